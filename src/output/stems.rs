//! Names as the stems of files.

use std::collections::HashSet;

/// In bytes. Most file systems allow 255, with the ending.
const MAX_STEM: usize = 150;
/// After a stem or a heading, it marks standard errors.
pub(super) const SIGMA: &str = ".sigma";

/// The same for names that a disk which ignores case may take for one, such as `ς`, `σ` and `Σ`.
pub(super) fn caseless(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

/// For each name, a stem of its own on every file system. A name must begin with a word of ours, since Windows
/// reserves some, such as `con` and `aux`.
pub(super) fn of<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |name: &String| {
        let safe = name.replace(|c: char| !c.is_alphanumeric() && !".-~".contains(c), "_");
        let safe = &safe[..safe.floor_char_boundary(MAX_STEM)];
        let files = |stem: &str| ["", SIGMA].map(|ending| caseless(&format!("{stem}{ending}")));
        let (mut stem, mut number) = (safe.to_owned(), 1);
        while files(&stem).iter().any(|file| taken.contains(file)) {
            number += 1;
            stem = format!("{safe}~{number}");
        }
        taken.extend(files(&stem));
        stem
    };
    names.into_iter().map(stem).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_that_would_share_a_file_are_numbered() {
        let names = ["t.a/b", "t.A:B", "t.a_b~2", "t.ς", "t.Σ", "t.x", "t.x.Sigma"].map(String::from);
        assert_eq!(super::of(&names), ["t.a_b", "t.A_B~2", "t.a_b~2~2", "t.ς", "t.Σ~2", "t.x", "t.x.Sigma~2"]);
        let long = Vec::from_iter((0..200).map(|number| format!("t.{}{number}", "𠀀".repeat(60))));
        assert!(super::of(&long).iter().all(|stem| stem.len() < 160));
    }
}
