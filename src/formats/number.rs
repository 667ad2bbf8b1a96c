//! Numbers, rounded for people to read.

/// `value` without the last digits' noise from a change of unit.
pub(crate) fn tidy(value: f64) -> f64 {
    rounded(value, 14)
}

/// To `digits` significant digits.
pub(crate) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// At most `digits` significant digits, with an exponent if the number is very large or small.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    let value = rounded(value, digits);
    match value.abs() {
        0.0 => "0".into(),
        size if (1e-3..1e6).contains(&size) => value.to_string(),
        size if size.is_finite() => format!("{value:e}"),
        _ => "undefined".into(),
    }
}

/// `value ± sigma`, both down to the second digit of `sigma`.
pub(crate) fn with_error(value: f64, sigma: Option<f64>) -> String {
    // Below this, an error is the rounding of sums whose terms are all alike.
    let Some(sigma) = sigma.filter(|sigma| *sigma > 1e-8 * value.abs()) else {
        return significant(value, 6);
    };
    let size = value.abs().max(sigma);
    let exponent = if (1e-3..1e6).contains(&size) { 0 } else { size.log10().floor() as i32 };
    let (value, sigma) = (value / 10f64.powi(exponent), sigma / 10f64.powi(exponent));
    let decimals = (1.0 - sigma.log10().floor()).max(0.0) as usize;
    let both = format!("{value:.decimals$} ± {sigma:.decimals$}");
    if exponent == 0 { both } else { format!("({both})e{exponent}") }
}

/// A size in memory.
pub(crate) fn bytes(count: u64) -> String {
    let (size, unit) = if count >= 1_000_000_000 { (1e9, "GB") } else { (1e6, "MB") };
    format!("{} {unit}", significant(count as f64 / size, 3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_shown_to_the_second_digit_of_its_error() {
        assert_eq!(with_error(300.3951, Some(0.1712)), "300.40 ± 0.17");
        assert_eq!(with_error(3.7771e-14, Some(2.1e-17)), "(3.7771 ± 0.0021)e-14");
        assert_eq!(with_error(0.1 + 0.2, None), "0.3");
        assert_eq!(with_error(f64::NAN, Some(f64::NAN)), "undefined");
        assert_eq!(significant(2_718_281_828.0, 3), "2.72e9");
    }
}
