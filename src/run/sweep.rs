//! `--sweep PATH=VALUES`: which variants a study has, and what their folders are called.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::source::{Source, sha256};
use crate::error::{Error, Result};
use crate::scene::list_of_values;

const MAX_VARIANTS: usize = 100_000;
/// In bytes, of a folder's name.
const MAX_NAME: usize = 120;

pub(crate) struct Sweep {
    pub(super) paths: Vec<String>,
    pub(super) is_zipped: bool,
    pub variants: Vec<Choice>,
}

/// A value for each path.
pub(crate) struct Choice {
    pub folder: String,
    /// As `--set` takes them.
    pub(super) settings: Vec<String>,
    /// For people.
    pub(super) texts: Vec<String>,
}

/// The path, and each value as `--set` takes it.
fn parse(argument: &str) -> Result<(String, Vec<String>)> {
    let refuse = |cause: &str| Error::input(format!("--sweep {argument}: {cause}"));
    let (path, text) = argument.split_once('=').ok_or_else(|| refuse("expected PATH=A,B,C"))?;
    let values = match list_of_values(text).or_else(|| list_of_values(&format!("[{text}]"))) {
        Some(values) => values,
        None if text.contains(['[', '{', '"']) => {
            return Err(refuse(
                "the values are not a valid JSON array; put words in quotes, or leave the brackets out",
            ));
        }
        None => text.split(',').map(|value| value.trim().into()).collect(),
    };
    if values.is_empty() || values.iter().any(String::is_empty) {
        return Err(refuse("a value is missing"));
    }
    Ok((path.trim().into(), values))
}

/// A name that is safe everywhere. One that had to change, or `is_ambiguous`, ends in a digest of the `settings`.
fn folder_name(plain: &str, settings: &[String], is_ambiguous: bool) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "=,.+-_".contains(c);
    let safe: String = plain.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    if safe == plain && !is_ambiguous && safe.len() <= MAX_NAME && !safe.starts_with('.') && !safe.ends_with('.') {
        return safe;
    }
    let digest = sha256(settings.join("\n").as_bytes()).unwrap_or_default();
    format!("{}~{digest:.8}", safe[..safe.floor_char_boundary(MAX_NAME)].trim_start_matches('.'))
}

impl Sweep {
    /// The grid of all values, the last path's varying fastest; or, if it `is_zipped`, the first of each, and so on.
    pub fn new(arguments: &[String], is_zipped: bool) -> Result<Self> {
        let (paths, lists): (Vec<String>, Vec<Vec<String>>) =
            arguments.iter().map(|own| parse(own)).collect::<Result<_>>()?;
        if let Some(index) = (1..paths.len()).find(|&index| paths[..index].contains(&paths[index])) {
            return Err(Error::input(format!("--sweep {}: this path is swept twice", paths[index])));
        } else if let Some(index) = lists.iter().position(|list| is_zipped && list.len() != lists[0].len()) {
            let [first, other] = [0, index].map(|index| format!("{} has {}", paths[index], lists[index].len()));
            return Err(Error::input(format!("--zip needs as many values for each path, but {first} and {other}")));
        }
        let grid = |lists: &[Vec<String>]| lists.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let count = if is_zipped { lists[0].len() } else { grid(&lists) };
        if count > MAX_VARIANTS {
            return Err(Error::input(format!("--sweep: a study can have {MAX_VARIANTS} variants at most")));
        }
        // The order of the flags changes neither a variant nor its folder.
        let mut in_order = Vec::from_iter(0..paths.len());
        in_order.sort_by_key(|&path| &paths[path]);
        let choice = |number: usize| {
            let place =
                |path: usize| if is_zipped { number } else { number / grid(&lists[path + 1..]) % lists[path].len() };
            let value = |path: usize| &lists[path][place(path)];
            let values = || in_order.iter().map(|&path| (&paths[path], value(path)));
            let unquoted = |value: &String| match serde_json::from_str(value) {
                Ok(Value::String(text)) => text,
                _ => value.clone(),
            };
            let plain =
                Vec::from_iter(values().map(|(path, value)| format!("{path}={}", unquoted(value).replace(' ', ""))));
            Choice {
                folder: plain.join(","),
                settings: values().map(|(path, value)| format!("{path}={value}")).collect(),
                texts: (0..paths.len()).map(|path| unquoted(value(path))).collect(),
            }
        };
        let mut variants = Vec::from_iter((0..count).map(choice));
        // Some file systems do not tell Co from CO.
        let mut namesakes = HashMap::<String, Vec<Vec<String>>>::new();
        for Choice { folder, texts, .. } in &variants {
            let others = namesakes.entry(folder.to_lowercase()).or_default();
            if others.contains(texts) {
                return Err(Error::input(format!(
                    "--sweep: the variant {folder} is repeated; to sweep a vector, write [[...], [...]]"
                )));
            }
            others.push(texts.clone());
        }
        for Choice { folder, settings, .. } in &mut variants {
            *folder = folder_name(folder, settings, namesakes[&folder.to_lowercase()].len() > 1);
        }
        Ok(Self { paths, is_zipped, variants })
    }

    /// The same for two studies of one scene and the same parameters.
    pub fn digest(&self, source: &Source) -> Result<String> {
        let paths = BTreeSet::from_iter(&self.paths);
        sha256(json!([source.digest()?, paths]).to_string().as_bytes()).map_err(Error::run)
    }
}
