//! "Did you mean" for keys, names and units.

use crate::formats::text::quoted;

/// Lists of valid words up to this length are spelt out in messages.
const LISTED: usize = 16;
/// A longer word is like none, and would be slow to compare.
const LONGEST: usize = 1000;

/// The valid word most like `word`, if any is like it.
pub(crate) fn nearest<'a>(word: &str, valid: &[&'a str]) -> Option<&'a str> {
    let word = (word.len() <= LONGEST).then(|| word.to_lowercase())?;
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let spelling = strsim::normalized_damerau_levenshtein(&word, &candidate);
        let is_part = word.len() >= 3 && candidate.contains(&word);
        if is_part { 0.8 + 0.2 * spelling } else { spelling }
    };
    let ranked = valid.iter().rev().map(|&candidate| (likeness(candidate), candidate));
    ranked.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// The message for a `word` that is not among the `valid` ones of its kind.
pub(crate) fn unknown(kind: &str, word: &str, valid: &[&str]) -> String {
    let hint = match nearest(word, valid) {
        Some(best) => format!("; did you mean {best:?}?"),
        None if (1..=LISTED).contains(&valid.len()) => format!("; choose from {}", valid.join(", ")),
        None => String::new(),
    };
    format!("unknown {kind} {}{hint}", quoted(word))
}
