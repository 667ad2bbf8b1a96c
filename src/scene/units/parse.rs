//! Unit expressions, typed (`W/m/K`, `g/cm3`, `m^-2`) or typeset (`W/(m·K)`, `µm`, `cm⁻²`).

use std::f64::consts::PI;
use std::iter::Peekable;
use std::str::Chars;

use super::constants::{ATOMIC_MASS, ELEMENTARY_CHARGE, SPEED_OF_LIGHT};
use crate::scene::nearest;

/// Powers of metre, kilogram, second, kelvin, radian, ampere and mole.
type Exponents = [i32; 7];

#[derive(Clone, Copy, Debug)]
pub(super) struct Unit {
    /// In SI.
    pub size: f64,
    pub exponents: Exponents,
}

const ONE: Unit = Unit { size: 1.0, exponents: [0; 7] };
const POUND_FORCE: f64 = 0.453_592_37 * 9.806_65;
const DARCY: f64 = 9.869_233e-13;
const MAX_LENGTH: usize = 64;
/// The scales of temperature that do not start at absolute zero, and their zeros in kelvin.
const ZEROS: [(&str, f64); 2] = [("degC", 273.15), ("degF", 459.67 / 1.8)];

/// Symbols that take a prefix.
const METRIC: [(&str, f64, Exponents); 25] = [
    ("m", 1.0, [1, 0, 0, 0, 0, 0, 0]),
    ("g", 1e-3, [0, 1, 0, 0, 0, 0, 0]),
    ("s", 1.0, [0, 0, 1, 0, 0, 0, 0]),
    ("K", 1.0, [0, 0, 0, 1, 0, 0, 0]),
    ("rad", 1.0, [0, 0, 0, 0, 1, 0, 0]),
    ("mol", 1.0, [0, 0, 0, 0, 0, 0, 1]),
    ("L", 1e-3, [3, 0, 0, 0, 0, 0, 0]),
    ("Hz", 1.0, [0, 0, -1, 0, 0, 0, 0]),
    ("Bq", 1.0, [0, 0, -1, 0, 0, 0, 0]),
    ("Ci", 3.7e10, [0, 0, -1, 0, 0, 0, 0]),
    ("N", 1.0, [1, 1, -2, 0, 0, 0, 0]),
    ("bar", 1e5, [-1, 1, -2, 0, 0, 0, 0]),
    ("Pa", 1.0, [-1, 1, -2, 0, 0, 0, 0]),
    ("P", 0.1, [-1, 1, -1, 0, 0, 0, 0]),
    ("darcy", DARCY, [2, 0, 0, 0, 0, 0, 0]),
    ("J", 1.0, [2, 1, -2, 0, 0, 0, 0]),
    ("cal", 4.184, [2, 1, -2, 0, 0, 0, 0]), // the thermochemical one
    ("eV", ELEMENTARY_CHARGE, [2, 1, -2, 0, 0, 0, 0]),
    ("W", 1.0, [2, 1, -3, 0, 0, 0, 0]),
    ("Gy", 1.0, [2, 0, -2, 0, 0, 0, 0]),
    ("A", 1.0, [0, 0, 0, 0, 0, 1, 0]),
    ("C", 1.0, [0, 0, 1, 0, 0, 1, 0]),
    ("V", 1.0, [2, 1, -3, 0, 0, -1, 0]),
    ("T", 1.0, [0, 1, -2, 0, 0, -1, 0]),
    ("G", 1e-4, [0, 1, -2, 0, 0, -1, 0]),
];

const PLAIN: [(&str, f64, Exponents); 20] = [
    ("in", 0.0254, [1, 0, 0, 0, 0, 0, 0]),
    ("inch", 0.0254, [1, 0, 0, 0, 0, 0, 0]),
    ("ft", 0.3048, [1, 0, 0, 0, 0, 0, 0]),
    ("lbf", POUND_FORCE, [1, 1, -2, 0, 0, 0, 0]),
    ("psi", POUND_FORCE / (0.0254 * 0.0254), [-1, 1, -2, 0, 0, 0, 0]),
    ("ksi", 1e3 * POUND_FORCE / (0.0254 * 0.0254), [-1, 1, -2, 0, 0, 0, 0]),
    ("atm", 101_325.0, [-1, 1, -2, 0, 0, 0, 0]),
    ("mD", 1e-3 * DARCY, [2, 0, 0, 0, 0, 0, 0]),
    ("cc", 1e-6, [3, 0, 0, 0, 0, 0, 0]),
    ("min", 60.0, [0, 0, 1, 0, 0, 0, 0]),
    ("h", 3600.0, [0, 0, 1, 0, 0, 0, 0]),
    ("d", 86_400.0, [0, 0, 1, 0, 0, 0, 0]),
    ("yr", 31_557_600.0, [0, 0, 1, 0, 0, 0, 0]), // the Julian year
    ("deg", PI / 180.0, [0, 0, 0, 0, 1, 0, 0]),
    ("c", SPEED_OF_LIGHT, [1, 0, -1, 0, 0, 0, 0]),
    ("e", ELEMENTARY_CHARGE, [0, 0, 1, 0, 0, 1, 0]),
    ("u", ATOMIC_MASS, [0, 1, 0, 0, 0, 0, 0]),
    // As differences.
    ("degC", 1.0, [0, 0, 0, 1, 0, 0, 0]),
    ("degF", 1.0 / 1.8, [0, 0, 0, 1, 0, 0, 0]),
    ("%", 0.01, [0; 7]),
];

const PREFIXES: [(&str, f64); 13] = [
    ("", 1.0),
    ("k", 1e3),
    ("c", 1e-2),
    ("m", 1e-3),
    ("M", 1e6),
    ("u", 1e-6),
    ("n", 1e-9),
    ("p", 1e-12),
    ("f", 1e-15),
    ("a", 1e-18),
    ("d", 0.1),
    ("G", 1e9),
    ("T", 1e12),
];

impl Unit {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let unreadable = || format!("cannot read the unit {text:?}");
        if text.chars().count() > MAX_LENGTH {
            return Err(format!("a unit has {MAX_LENGTH} characters at most"));
        }
        let typed = typed(text);
        let mut chars = typed.chars().peekable();
        let unit = product(&mut chars).map_err(|cause| cause.unwrap_or_else(unreadable))?;
        if text.is_empty() || chars.next().is_some() || !unit.size.is_normal() {
            return Err(unreadable());
        }
        Ok(unit)
    }

    fn times(self, other: Self, power: i32) -> Self {
        Self {
            size: self.size * other.size.powi(power),
            exponents: std::array::from_fn(|i| {
                self.exponents[i].saturating_add(other.exponents[i].saturating_mul(power))
            }),
        }
    }
}

/// The zero of a `unit` of temperature, in kelvin. That of a compound unit is 0.
pub(super) fn zero(unit: &str) -> f64 {
    let unit = typed(unit);
    ZEROS.iter().find(|zero| zero.0 == unit.trim_matches([' ', '(', ')'])).map_or(0.0, |zero| zero.1)
}

/// In ASCII, whichever of the signs that look alike a keyboard or a word processor gave.
fn typed(text: &str) -> String {
    let plain = |c: char| match c {
        '⁻' | '−' | '–' => '-',
        '·' | '⋅' | '∙' | '•' | '×' => '*',
        '∕' | '⁄' => '/',
        'º' | '˚' => '°',
        '\u{b5}' | '\u{3bc}' => 'u', // the micro sign and Greek mu
        '\u{212a}' => 'K',           // the kelvin sign
        _ if c.is_whitespace() => ' ',
        _ => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip('0'..='9').find(|pair| pair.0 == c).map_or(c, |pair| pair.1),
    };
    let text = String::from_iter(text.chars().map(plain)).replace('℃', "°C").replace('℉', "°F");
    text.replace("° C", "°C").replace("° F", "°F").replace('°', "deg")
}

/// An error of `None` is a fault of syntax.
type Parsed = Result<Unit, Option<String>>;

fn product(chars: &mut Peekable<Chars>) -> Parsed {
    let mut unit = ONE;
    let mut divided = false;
    loop {
        while chars.next_if_eq(&' ').is_some() {}
        if matches!(chars.peek(), None | Some(')')) {
            return Ok(unit);
        }
        let divides = chars.next_if(|&c| c == '*' || c == '/') == Some('/');
        if divided && !divides {
            return Err(Some("a product after / is ambiguous: write W/(m*K) or W/m/K".into()));
        }
        divided = divides;
        while chars.next_if_eq(&' ').is_some() {}
        unit = unit.times(power(chars)?, if divides { -1 } else { 1 });
    }
}

fn power(chars: &mut Peekable<Chars>) -> Parsed {
    if chars.next_if_eq(&'1').is_some() {
        // That of 1/s. The ones of "2 111 mm" are none.
        return matches!(chars.clone().find(|&c| c != ' '), None | Some('/' | ')')).then_some(ONE).ok_or(None);
    }
    let base = if chars.next_if_eq(&'(').is_some() {
        let inner = product(chars)?;
        chars.next_if_eq(&')').ok_or(None)?;
        inner
    } else {
        symbol(&take(chars, |c| c.is_alphabetic() || c == '%'))?
    };
    let caret = chars.next_if_eq(&'^').is_some();
    let exponent = take(chars, |c| c.is_ascii_digit() || c == '-');
    if exponent.is_empty() && !caret {
        return Ok(base);
    }
    Ok(ONE.times(base, exponent.parse::<i8>().map_err(|_| None)?.into()))
}

fn take(chars: &mut Peekable<Chars>, wanted: impl Fn(char) -> bool) -> String {
    std::iter::from_fn(|| chars.next_if(|&c| wanted(c))).collect()
}

fn symbol(word: &str) -> Parsed {
    let plain = PLAIN.iter().map(|unit| (PREFIXES[0], unit));
    let all = plain.chain(PREFIXES.iter().flat_map(|&prefix| METRIC.iter().map(move |unit| (prefix, unit))));
    if let Some(((_, scale), &(_, size, exponents))) =
        all.clone().find(|((prefix, _), unit)| word.strip_prefix(prefix) == Some(unit.0))
    {
        return Ok(Unit { size: scale * size, exponents });
    }
    if word.is_empty() {
        return Err(None);
    } else if word.ends_with("Sv") || word.ends_with("rem") || ["R", "mR", "uR"].contains(&word) {
        return Err(Some(format!("{word} is not supported: doses are absorbed ones, in Gy")));
    } else if ["π", "pi"].contains(&word) {
        return Err(Some("leave π out: an emittance is an rms one, such as \"5 mm mrad\"".into()));
    }
    let symbols: Vec<String> = all.map(|((prefix, _), unit)| format!("{prefix}{}", unit.0)).collect();
    let symbols: Vec<&str> = symbols.iter().map(String::as_str).collect();
    // "mev" could be meV or MeV, nine orders of magnitude apart: offer both.
    let mut alike: Vec<&str> = symbols.iter().copied().filter(|s| s.eq_ignore_ascii_case(word)).collect();
    if alike.is_empty() {
        alike.extend(nearest(word, &symbols));
    }
    let hint = if alike.is_empty() { String::new() } else { format!("; did you mean {}?", alike.join(" or ")) };
    Err(Some(format!("unknown unit {word:?}{hint}")))
}
