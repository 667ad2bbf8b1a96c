//! Numbers as data files spell them.

use super::text::quoted;

/// A finite number; also with a decimal comma, a typeset minus, or Fortran's `1.0D+3`.
pub(crate) fn real(text: &str) -> Option<f64> {
    let plain = || text.replace(',', ".").replace(['−', '–'], "-").replace(['D', 'd'], "e").parse().ok();
    // A comma at the end is a separator.
    text.parse().ok().or_else(|| if text.ends_with(',') { None } else { plain() }).filter(|x: &f64| x.is_finite())
}

/// A count or an index, which scripts also write as `3.0e+00`.
pub(super) fn count(text: &str) -> Option<usize> {
    text.parse::<u32>().ok().map(|count| count as usize).or_else(|| whole(real(text)?))
}

pub(super) fn whole(value: f64) -> Option<usize> {
    (value.fract() == 0.0 && (0.0..1e15).contains(&value)).then_some(value as usize)
}

/// The real part, which is NaN for a gap, and the imaginary one of a cell such as `1+2i`.
pub(super) fn complex(cell: &str) -> Option<(f64, Option<f64>)> {
    if let Some(real) = real(cell).or_else(|| is_gap(cell).then_some(f64::NAN)) {
        return Some((real, None));
    }
    let parts = cell.trim_matches(['(', ')']).strip_suffix(['i', 'j'])?;
    let mut signs = parts.rmatch_indices(['+', '-']).map(|sign| sign.0);
    let (first, second) = parts.split_at(signs.find(|&at| !parts[..at].ends_with(['e', 'E', 'd', 'D'])).unwrap_or(0));
    let part = |text: &str| real(text).or(text.parse().ok().filter(|value: &f64| value.is_nan()));
    Some((if first.is_empty() { 0.0 } else { part(first)? }, Some(part(second)?)))
}

/// Whether a cell says that it has no value.
fn is_gap(cell: &str) -> bool {
    ["", "nan", "-nan", "na", "n/a", "#n/a", "null"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether `text` starts with a spreadsheet's error in any language: `#DIV/0!`, `#NAME?`, `#ЗНАЧ!`, `#N/A`.
pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let word: String = rest.chars().take(16).take_while(|&c| !c.is_whitespace() && !",;\"".contains(c)).collect();
    let is_shouted = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    is_shouted && word.ends_with(['!', '?']) || ["N/A", "N/B", "N/D", "NV", "Н/Д"].contains(&&*word)
}

/// Whether a program wrote this where it had no finite number.
pub(super) fn is_placeholder(cell: &str) -> bool {
    is_gap(cell) || is_spreadsheet_error(cell) || ["none", "inf", "-inf"].contains(&&*cell.to_lowercase())
}

/// Why a cell is refused.
pub(super) fn fault(cell: &str) -> String {
    let is_grouped = cell.split([',', '.', '\'', '’', ' ', '\u{a0}', '\u{202f}']).skip(1).any(|part| part.len() == 3)
        && !cell.contains(|c: char| c.is_alphabetic() || "%/:".contains(c));
    format!("{} is not a number{}", quoted(cell), if is_grouped { "; do not group its thousands" } else { "" })
}

/// Watches the numbers of a file for commas and points that may group thousands.
#[derive(Default)]
pub(super) struct Marks<'a> {
    comma: Mark<'a>,
    point: Mark<'a>,
}

#[derive(Default)]
struct Mark<'a> {
    /// The line and the text of the first number in which it may do so.
    doubtful: Option<(usize, &'a str)>,
    /// Whether it can only mark decimals in some number.
    is_decimal: bool,
}

impl<'a> Marks<'a> {
    pub fn see(&mut self, line: usize, cell: &'a str) {
        let (sign, mark) = if cell.contains(',') { (',', &mut self.comma) } else { ('.', &mut self.point) };
        let Some((whole, rest)) = cell.split_once(sign) else { return };
        let whole = whole.trim_start_matches(['-', '+', '−', '–']);
        let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
        if is_group && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            mark.doubtful.get_or_insert((line, cell));
        } else {
            mark.is_decimal = true;
        }
    }

    /// Semicolons separate cells where the point groups thousands. The error is what follows the file's name.
    pub fn check(&self, has_semicolons: bool) -> Result<(), String> {
        let Self { comma, point } = self;
        let (sign, (line, cell), advice) = match (comma.doubtful, point.doubtful) {
            (Some(first), _) if !comma.is_decimal => ("comma", first, "use a decimal point"),
            (_, Some(first)) if comma.is_decimal => ("point", first, "use one decimal mark"),
            (_, Some(first)) if has_semicolons && !point.is_decimal => ("point", first, "use no semicolons"),
            _ => return Ok(()),
        };
        Err(format!(":{line}: the {sign} in {cell:?} may mark decimals or thousands; {advice}, and no grouping"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn every_spelling_reads_back(
            [a, b] in [prop::num::f64::NORMAL; 2],
            point in "[.,]",
            exponent in "[eEdD]",
            minus in "[-−]",
        ) {
            let spelt = |text: String| text.replace('.', &point).replace('e', &exponent);
            prop_assert_eq!(real(&spelt(format!("{a:e}")).replace('-', &minus)), Some(a));
            prop_assert_eq!(complex(&spelt(format!("{a:e}{b:+e}i"))), Some((a, Some(b))));
        }

        #[test]
        fn no_cell_is_infinite(cell in "([-+−.,eDij()é]|9{1,3}|inf|nan){0,7}") {
            prop_assert!(!complex(&cell).is_some_and(|(a, b)| a.is_infinite() || b.is_some_and(f64::is_infinite)));
        }
    }
}
