//! `species`, and energies that may be per atomic mass unit.

use crate::error::Result;
use crate::scene::units::constants::{ATOMIC_MASS, ELEMENTARY_CHARGE, SPEED_OF_LIGHT};
use crate::scene::units::{CHARGE, Dimension, ENERGY, MASS};
use crate::scene::{Field, nearest};
use crate::solvers::beam::species::Species;

/// Rows of symbol, Z, A and the neutral atom's mass in u.
const ATOMS: &str = include_str!("../../../../data/beam/atomic_masses.csv");
const FORMS: &str = r#"a name such as "proton", "H-" or "12C6+", or {"charge": "6 e", "mass": "12 u"}"#;

// Masses in u (CODATA 2018).
const ELECTRON: f64 = 5.485_799_090_65e-4;
const PROTON: f64 = 1.007_276_466_621;
const DEUTERON: f64 = 2.013_553_212_745;
const EV: f64 = ELEMENTARY_CHARGE / (ATOMIC_MASS * SPEED_OF_LIGHT * SPEED_OF_LIGHT);

/// Names, charge in e, and mass. The binding energies are the atom's, and that of the second electron or nucleus.
const NAMED: [(&[&str], i32, f64); 11] = [
    (&["proton", "H+", "1H+"], 1, PROTON),
    (&["deuteron", "D+", "2H+"], 1, DEUTERON),
    (&["triton", "T+", "3H+"], 1, 3.015_500_716_21),
    (&["helion", "3He2+"], 2, 3.014_932_247_175),
    (&["alpha", "4He2+"], 2, 4.001_506_179_127),
    (&["H-", "1H-"], -1, PROTON + 2.0 * ELECTRON - (13.598 + 0.754) * EV),
    (&["D-", "2H-"], -1, DEUTERON + 2.0 * ELECTRON - (13.602 + 0.755) * EV),
    (&["H2+", "H₂+"], 1, 2.0 * PROTON + ELECTRON - (13.598 + 2.651) * EV),
    (&["electron"], -1, ELECTRON),
    (&["positron"], 1, ELECTRON),
    (&["antiproton"], -1, PROTON),
];

/// A name, or `{"charge", "mass"}`.
pub(super) fn read(field: &Field) -> Result<Species> {
    if let Some(name) = field.as_text() {
        let (charge, mass) = by_name(name).map_err(|cause| field.error(cause))?;
        return Ok(Species { charge: f64::from(charge) * ELEMENTARY_CHARGE, mass: mass * ATOMIC_MASS });
    }
    field.entries().map_err(|_| field.error(format!("expected {FORMS}")))?;
    field.keys(&["charge", "mass"])?;
    let given = field.require("charge")?;
    let charge = match given.number() {
        Ok(count) if count.fract() == 0.0 && count.abs() <= 1e9 => count * ELEMENTARY_CHARGE,
        Ok(_) => return Err(given.error("expected a whole number of e, or a quantity such as \"1.6e-19 C\"")),
        Err(_) => given.quantity(Dimension { example: "e", ..CHARGE })?,
    };
    if charge == 0.0 {
        return Err(given.error("must not be zero"));
    }
    Ok(Species { charge, mass: field.require("mass")?.positive(Dimension { example: "u", ..MASS })? })
}

/// An energy per ion, or per atomic mass unit, that is not negative.
pub(super) fn energy(field: &Field, species: &Species) -> Result<f64> {
    let divisor = field.as_text().and_then(|text| text.rsplit_once('/')).map(|parts| parts.1.trim());
    let energy = match divisor {
        Some("u") => field.quantity(Dimension::of("keV/u"))? * (species.mass / ATOMIC_MASS),
        Some(_) => return Err(field.error("expected an energy per ion, such as \"10 MeV\", or in MeV/u")),
        None => field.quantity(ENERGY)?,
    };
    if energy < 0.0 { Err(field.error("must not be negative")) } else { Ok(energy) }
}

/// The charge in e and the mass in u.
fn by_name(name: &str) -> Result<(i32, f64), String> {
    let plain =
        |c| "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻−".chars().zip("0123456789+--".chars()).find(|pair| pair.0 == c).map_or(c, |pair| pair.1);
    let typed: String = name.trim().chars().map(plain).collect();
    let listed = |name: &str| NAMED.iter().find(|entry| entry.0.contains(&name)).map(|entry| (entry.1, entry.2));
    if let Some(found) = listed(&typed) {
        return Ok(found);
    }
    let Some((nucleons, symbol, charge)) = nuclide(&typed) else {
        let names: Vec<&str> = NAMED.iter().flat_map(|entry| entry.0).copied().collect();
        // He2+ is one letter from H2+, and another ion.
        return Err(match nearest(&typed, &names).filter(|best| best.len() > 5 || best.eq_ignore_ascii_case(&typed)) {
            Some(best) => format!("unknown species {name:?}; did you mean {best:?}?"),
            None => format!("unknown species {name:?}; a nuclide needs its mass number and charge. Give {FORMS}"),
        });
    };
    let atoms = ATOMS.lines().skip(1).filter_map(|line| {
        let mut cells = line.split(',');
        let symbol = cells.next().filter(|other| other.eq_ignore_ascii_case(symbol))?;
        Some((symbol, cells.next()?.parse().ok()?, cells.next()?.parse().ok()?, cells.next()?.parse().ok()?))
    });
    let isotopes: Vec<(&str, i32, u32, f64)> = atoms.collect();
    let &(spelt, protons, lightest, _) = isotopes.first().ok_or_else(|| format!("unknown element {symbol:?}"))?;
    // CO is not Co.
    if spelt != symbol {
        return Err(format!("unknown element {symbol:?}; did you mean {spelt:?}?"));
    }
    let &(.., mass) = isotopes.iter().find(|isotope| isotope.2 == nucleons).ok_or_else(|| {
        format!("{symbol} has mass numbers from {lightest} to {}, not {nucleons}", isotopes[isotopes.len() - 1].2)
    })?;
    if charge == 0 || !(-2..=protons).contains(&charge) {
        return Err(format!("an ion of {symbol} has a charge from 2- to {protons}+, and not 0"));
    }
    let count = if charge.abs() > 1 { charge.abs().to_string() } else { String::new() };
    let usual = format!("{nucleons}{symbol}{count}{}", if charge > 0 { '+' } else { '-' });
    Ok(listed(&usual).unwrap_or((charge, mass - f64::from(charge) * ELECTRON)))
}

/// The mass number, symbol and charge of `12C6+`, `12C+6`, `4He++` or `C-12 6+`.
fn nuclide(name: &str) -> Option<(u32, &str, i32)> {
    fn run(text: &str, wanted: fn(&char) -> bool) -> (&str, &str) {
        text.split_at(text.find(|c| !wanted(&c)).unwrap_or(text.len()))
    }
    let (before, rest) = run(name, char::is_ascii_digit);
    let (symbol, rest) = run(rest.trim_start(), char::is_ascii_alphabetic);
    let (nucleons, charge) =
        if before.is_empty() { run(rest.strip_prefix('-')?, char::is_ascii_digit) } else { (before, rest) };
    let charge = charge.trim_start_matches([' ', '^']);
    let (mark, sign) = if charge.contains('-') { ('-', -1) } else { ('+', 1) };
    let digits = charge.strip_suffix(mark).or(charge.strip_prefix(mark))?;
    let count = match run(digits, char::is_ascii_digit) {
        (digits, "") if !digits.is_empty() => digits.parse().ok()?,
        _ if charge.chars().all(|c| c == mark) => i32::try_from(charge.len()).ok()?,
        _ => return None,
    };
    Some((nucleons.parse().ok()?, symbol, sign * count))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use super::*;
    use crate::scene::Document;

    fn with<T>(value: &str, read: impl Fn(&Field) -> Result<T>) -> Result<T, String> {
        let text = format!(r#"{{"units": {{"energy": "MeV"}}, "value": {value}}}"#);
        let document = Document::parse(&text, Path::new("scene.json"), &[]).unwrap();
        read(&document.root().require("value").unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn ions_have_their_charge_and_rest_energy() {
        // In keV: CODATA 2018, and A u plus AME2020's mass excess minus the electrons.
        let atom = |nucleons: f64, excess: f64, charge: f64| nucleons * 931_494.102_42 + excess - charge * 510.998_95;
        for (value, charge, energy) in [
            (r#""proton""#, 1.0, 938_272.088_16),
            (r#""H-1 1+""#, 1.0, 938_272.088_16),
            (r#""antiproton""#, -1.0, 938_272.088_16),
            (r#""H⁻""#, -1.0, 938_272.088_16 + 1_021.997_9 - 0.014_35),
            (r#""H₂⁺""#, 1.0, 1_876_544.176_32 + 510.998_95 - 0.016_25),
            (r#""D-""#, -1.0, 1_875_612.942_57 + 1_021.997_9 - 0.014_36),
            (r#""triton""#, 1.0, 2_808_921.132_98),
            (r#""helion""#, 2.0, 2_808_391.607_43),
            (r#""4He++""#, 2.0, 3_727_379.406_6),
            (r#""electron""#, -1.0, 510.998_95),
            (r#""¹²C⁶⁺""#, 6.0, atom(12.0, 0.0, 6.0)),
            (r#""C-12 6+""#, 6.0, atom(12.0, 0.0, 6.0)),
            (r#""18O-""#, -1.0, atom(18.0, -782.816, -1.0)),
            (r#""40Ar+8""#, 8.0, atom(40.0, -35_039.9, 8.0)),
            (r#""238U35+""#, 35.0, atom(238.0, 47_307.7, 35.0)),
            (r#"{"charge": "6 e", "mass": "12 u"}"#, 6.0, atom(12.0, 0.0, 0.0)),
            (r#"{"charge": -1, "mass": "938.27 MeV/c2"}"#, -1.0, 938_270.0),
        ] {
            let ion = with(value, read).unwrap();
            assert!((ion.charge / ELEMENTARY_CHARGE - charge).abs() < 1e-12, "{value}");
            assert!((ion.rest_energy() / energy - 1.0).abs() < 1e-9, "{value}: {}", ion.rest_energy());
        }
    }

    #[test]
    fn doubtful_ions_are_refused() {
        for (value, message) in [
            (r#""Protons""#, "did you mean \"proton\""),
            (r#""He2+""#, "mass number and charge"),
            (r#""12C""#, "mass number and charge"),
            (r#""¹⁶O₂⁺""#, "unknown species"),
            (r#""40AR8+""#, "did you mean \"Ar\""),
            (r#""12C7+""#, "to 6+"),
            (r#""120C6+""#, "mass numbers from 8"),
            (r#"{"charge": 1.6e-19, "mass": "1 u"}"#, "whole number"),
            (r#"{"charge": 0, "mass": "1 u"}"#, "not be zero"),
            (r#"{"charge": 1, "mass": 12}"#, "\"12 u\""),
            ("12", "expected a name"),
        ] {
            let error = with(value, read).unwrap_err();
            assert!(error.contains(message), "{value}: {error}");
        }
    }

    #[test]
    fn energies_are_per_ion_or_per_atomic_mass_unit() {
        let alpha = with(r#""alpha""#, read).unwrap();
        let energy = |value| with(value, |field| energy(field, &alpha));
        assert_eq!([energy("2"), energy(r#""0 eV""#)], [Ok(2000.0), Ok(0.0)]);
        assert!((energy(r#""10 MeV/u""#).unwrap() - 40_015.061_791_27).abs() < 1e-6);
        assert!(energy(r#""-1 keV/u""#).unwrap_err().contains("negative"));
        assert!(energy(r#""1 MeV/c""#).unwrap_err().contains("MeV/u"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_name_is_an_ion_or_refused(name in "[0-9²]{0,3}[CHUeé]{0,2}[-+ ⁺0-9]{0,12}") {
            prop_assert!(!by_name(&name).is_ok_and(|(charge, mass)| charge == 0 || mass <= 0.0));
        }
    }
}
