//! Picking built-in cases by name.

use crate::error::{Error, Result};
use crate::scene::unknown;

/// The `cases` that `names` pick, whole or by what comes before the dot; all, if there are no names.
pub(super) fn pick<T>(kind: &str, names: &[String], cases: Vec<T>, name_of: impl Fn(&T) -> &str) -> Result<Vec<T>> {
    let spellings = |case| {
        let whole: &str = name_of(case);
        [whole, whole.split('.').next().unwrap_or(whole)]
    };
    let known = Vec::from_iter(indexmap::IndexSet::<&str>::from_iter(cases.iter().flat_map(spellings)));
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(Error::input(unknown(kind, name, &known)));
    }
    let is_picked = |case| names.is_empty() || names.iter().any(|name| spellings(case).contains(&name.as_str()));
    let picks = Vec::from_iter(cases.iter().map(is_picked));
    Ok(cases.into_iter().zip(picks).filter_map(|(case, is_picked)| is_picked.then_some(case)).collect())
}
