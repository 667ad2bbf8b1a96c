//! Shaders, composed of embedded files and generated constants.

use super::Real;

/// A piece of WGSL, and the name that errors give it.
#[derive(Clone, Copy)]
pub(crate) struct SourceFile {
    pub path: &'static str,
    pub text: &'static str,
}

/// Embeds files of `shaders/`.
macro_rules! wgsl {
    ($($path:literal),+ $(,)?) => {
        [$($crate::gpu::SourceFile {
            path: $path,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path)),
        }),+]
    };
}
pub(crate) use wgsl;

/// A value that WGSL can spell. Text is none, so nothing that a user typed reaches a shader.
pub(crate) trait Literal {
    fn spell(self) -> String;
}

impl Literal for bool {
    fn spell(self) -> String {
        self.to_string()
    }
}

impl Literal for u32 {
    fn spell(self) -> String {
        format!("{self}u")
    }
}

impl Literal for usize {
    fn spell(self) -> String {
        format!("{self}u")
    }
}

impl Literal for f64 {
    fn spell(self) -> String {
        format!("{:e}f", self as f32)
    }
}

/// WGSL declarations may come in any order, so composing is joining.
#[derive(Clone, Default)]
pub(crate) struct Shader {
    constants: Vec<String>,
    files: Vec<SourceFile>,
}

impl Shader {
    pub fn constant(mut self, name: &str, value: impl Literal) -> Self {
        self.constants.push(format!("const {name} = {};\n", value.spell()));
        self
    }

    pub fn include(mut self, files: impl IntoIterator<Item = SourceFile>) -> Self {
        self.files.extend(files);
        self
    }

    /// Includes `mul_wide` and the two-word accumulators in `sums`, which the caller binds.
    pub fn wide_integers(self, has_int64: bool) -> Self {
        let form = if has_int64 { wgsl!("common/wide_int64.wgsl") } else { wgsl!("common/wide_portable.wgsl") };
        self.include(wgsl!("common/wide.wgsl")).include(form)
    }

    /// Makes `Real` stand for `T`.
    pub fn real<T: Real>(mut self) -> Self {
        // Directives come first.
        self.constants.insert(0, T::DECLARATION.into());
        self
    }

    pub(super) fn source(&self) -> String {
        #[cfg(test)]
        use super::tampering::text_of;
        #[cfg(not(test))]
        let text_of = |file: &SourceFile| file.text;
        self.constants.concat() + &String::from_iter(self.files.iter().map(text_of))
    }

    /// The file and line behind a line of [`Self::source`].
    pub(super) fn locate(&self, line: u32) -> String {
        let mut line = (line as usize).saturating_sub(self.constants.len());
        for file in &self.files {
            let length = file.text.lines().count();
            if (1..=length).contains(&line) {
                return format!("shaders/{}:{line}", file.path);
            }
            line = line.saturating_sub(length);
        }
        "the generated constants".into()
    }
}
