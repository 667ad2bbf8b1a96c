//! Formulas in SI, evaluated on the host.

use super::{Field, unknown};
use crate::error::Result;

/// Of brackets and signs, which the parser follows by recursion.
const MAX_DEPTH: usize = 100;
const MAX_LENGTH: usize = 2000;

type Function = (&'static str, fn(f64) -> f64);
type Operation = fn(f64, f64) -> f64;

const FUNCTIONS: [Function; 21] = [
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("sinh", f64::sinh),
    ("cosh", f64::cosh),
    ("tanh", f64::tanh),
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log10", f64::log10),
    ("sqrt", f64::sqrt),
    ("abs", f64::abs),
    ("floor", f64::floor),
    ("step", |x| f64::from(x >= 0.0)),
    ("erf", libm::erf),
    ("erfc", libm::erfc),
    ("j0", libm::j0),
    ("j1", libm::j1),
    ("cbrt", f64::cbrt),
];
const OF_TWO: [(&str, Operation); 2] = [("min", f64::min), ("max", f64::max)];

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Number(f64),
    Variable(usize),
    Call(fn(f64) -> f64, Box<Self>),
    Join(Operation, Box<[Self; 2]>),
}

struct Parser<'a> {
    rest: &'a str,
    variables: &'a [&'a str],
    depth: usize,
}

impl Formula {
    /// `values` are those of the variables, in the order in which they were named.
    pub fn at(&self, values: &[f64]) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Variable(index) => values[*index],
            Self::Call(function, argument) => function(argument.at(values)),
            Self::Join(operation, parts) => operation(parts[0].at(values), parts[1].at(values)),
        }
    }

    pub fn uses(&self, variable: usize) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Variable(index) => *index == variable,
            Self::Call(_, argument) => argument.uses(variable),
            Self::Join(_, parts) => parts.iter().any(|part| part.uses(variable)),
        }
    }

    fn parse(text: &str, variables: &[&str]) -> Result<Self, String> {
        if text.chars().count() > MAX_LENGTH {
            return Err(format!("a formula has {MAX_LENGTH} characters at most"));
        }
        let text = text.replace(['−', '–'], "-").replace(['×', '·', '⋅'], "*").replace("**", "^").replace('π', "pi");
        let mut parser = Parser { rest: text.trim_start(), variables, depth: 0 };
        let whole = parser.sum().and_then(|sum| {
            if parser.rest.is_empty() { Ok(sum) } else { Err("expected an operator, such as *".into()) }
        });
        whole.map_err(|cause| {
            format!("at character {}: {cause}", text.chars().count() - parser.rest.chars().count() + 1)
        })
    }
}

impl Parser<'_> {
    fn take(&mut self, sign: char) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, sign: char) -> Result<(), String> {
        self.take(sign).then_some(()).ok_or_else(|| format!("expected {sign}"))
    }

    fn chain(
        &mut self,
        signs: [(char, Operation); 2],
        part: fn(&mut Self) -> Result<Formula, String>,
    ) -> Result<Formula, String> {
        let mut left = part(self)?;
        while let Some((_, operation)) = signs.into_iter().find(|sign| self.take(sign.0)) {
            left = Formula::Join(operation, Box::new([left, part(self)?]));
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Formula, String> {
        self.chain([('+', |a, b| a + b), ('-', |a, b| a - b)], |own| {
            own.chain([('*', |a, b| a * b), ('/', |a, b| a / b)], Self::signed)
        })
    }

    /// A power binds more tightly than the sign before it, and groups from the right.
    fn signed(&mut self) -> Result<Formula, String> {
        self.depth += 1;
        let signed = if self.depth > MAX_DEPTH {
            return Err(format!("it is nested too deeply: the limit is {MAX_DEPTH}"));
        } else if self.take('-') {
            Formula::Call(|x| -x, Box::new(self.signed()?))
        } else if self.take('+') {
            self.signed()?
        } else {
            let base = self.atom()?;
            if self.take('^') { Formula::Join(f64::powf, Box::new([base, self.signed()?])) } else { base }
        };
        self.depth -= 1;
        Ok(signed)
    }

    fn atom(&mut self) -> Result<Formula, String> {
        if self.take('(') {
            return self.sum().and_then(|inner| self.expect(')').map(|()| inner));
        }
        let text = self.rest;
        let run = |wanted: fn(char) -> bool| text.find(|c| !wanted(c)).unwrap_or(text.len());
        let digits = if text.starts_with(['e', 'E']) { 0 } else { run(|c| c.is_ascii_digit() || ".eE+-".contains(c)) };
        if let Some((number, end)) = (1..=digits).rev().find_map(|end| Some((text[..end].parse().ok()?, end))) {
            self.rest = text[end..].trim_start();
            return Ok(Formula::Number(number));
        }
        let (name, after) = text.split_at(run(|c| c.is_alphanumeric() || c == '_'));
        let (function, operation) =
            (FUNCTIONS.iter().find(|own| own.0 == name), OF_TWO.iter().find(|own| own.0 == name));
        let value = self.variables.iter().position(|&own| own == name).map(Formula::Variable);
        let value = value.or((name == "pi").then_some(Formula::Number(std::f64::consts::PI)));
        match name {
            "" => return Err("expected a number, a name or a bracket".into()),
            "log" => return Err("log is ambiguous; write ln or log10".into()),
            _ if value.is_some() || function.is_some() || operation.is_some() => self.rest = after.trim_start(),
            _ if after.trim_start().starts_with('(') => {
                return Err(unknown("function", name, &[&FUNCTIONS.map(|own| own.0)[..], &["min", "max"]].concat()));
            }
            _ => return Err(format!("{name} is no variable here; this formula is in {}", self.variables.join(", "))),
        }
        if let Some(value) = value {
            return Ok(value);
        }
        self.expect('(')?;
        let mut call = self.sum()?;
        if let Some(&(_, operation)) = operation {
            self.expect(',')?;
            call = Formula::Join(operation, Box::new([call, self.sum()?]));
        }
        self.expect(')')?;
        Ok(if let Some(&(_, function)) = function { Formula::Call(function, Box::new(call)) } else { call })
    }
}

impl Field<'_> {
    /// Reads `{"formula": ...}` in these `variables`. The object may have `further` keys.
    pub fn formula(&self, variables: &[&str], further: &[&str]) -> Result<Formula> {
        self.keys(&[&["formula", "units"], further].concat())?;
        if self.optional("units", |units| units.choice("system of units", &[("SI", ())]))?.is_none()
            && !self.is_all_si()
        {
            return Err(self.error(
                "a formula is in SI and kelvin, which this scene is not; add \"units\": \"SI\" beside it to say so",
            ));
        }
        let text = self.require("formula")?;
        Formula::parse(text.text()?, variables).map_err(|cause| text.error(cause))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn formulas_read_as_on_paper() {
        for (text, value) in [
            ("-x^2", -9.0),
            ("1/2", 0.5),
            ("2^3^2", 512.0),
            ("2**-1", 0.5),
            (" 8 / 4 / 2 - 1 - 1e1+1.5E-1 ", -9.85),
            ("max(T, 2*x) × −step(x - 3)", -6.0),
            ("exp(ln(T))*cos(pi)", -4.0),
        ] {
            assert!((Formula::parse(text, &["x", "T"]).unwrap().at(&[3.0, 4.0]) - value).abs() < 1e-12, "{text}");
        }
        for (text, message) in [
            ("log(x)", "ln or log10"),
            ("2x", "character 2: expected an operator"),
            ("1 + t", "character 5: t is no variable"),
            ("sqr(x)", "did you mean \"sqrt\""),
            ("min(x)", "expected ,"),
            ("(x", "expected )"),
            ("1,5", "expected an operator"),
            ("", "expected a number"),
            (&"(".repeat(500), "nested too deeply"),
            (&"x+".repeat(MAX_LENGTH), "2000 characters at most"),
        ] {
            assert!(Formula::parse(text, &["x", "T"]).unwrap_err().contains(message), "{text}");
        }
    }

    #[test]
    fn the_longest_and_the_deepest_fit_the_stack() {
        let longest = format!("{}x", "x+".repeat(MAX_LENGTH / 2 - 1));
        let deepest = format!("{}x{}", "abs(".repeat(MAX_DEPTH - 1), ")".repeat(MAX_DEPTH - 1));
        for (text, value) in [(longest, 1000.0), (deepest, 1.0)] {
            assert_eq!(Formula::parse(&text, &["x"]).unwrap().clone().at(&[1.0]), value);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_is_a_formula_or_has_a_place_of_error(text in "([-+*/^(), x1.eéπ²]|sin|max){0,14}") {
            prop_assert!(Formula::parse(&text, &["x"]).map(|formula| formula.at(&[1.0])).err().is_none_or(|error| error.starts_with("at character")));
        }

        #[test]
        fn a_written_formula_has_rusts_value([a, b, c, x] in prop::array::uniform4(0.1..9.0f64), blank in " ?") {
            let text = format!("{a:e} - {b} / x * {c} + -x ^ {a} / ( {b} - max( x , {c} ) )").replace(' ', &blank);
            let value = a - b / x * c + -x.powf(a) / (b - x.max(c));
            prop_assert_eq!(Formula::parse(&text, &["x"]).unwrap().at(&[x]), value);
        }
    }
}
