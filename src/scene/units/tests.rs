use proptest::prelude::*;

use super::*;

#[test]
fn typed_and_typeset_units_convert() {
    for (text, dimension, expected) in [
        ("5mm", LENGTH, 5e-3),
        (" 2 µm ", LENGTH, 2e-6),
        ("−3 in", LENGTH, -0.0762),
        ("5eV", ENERGY, 5e-3),
        ("1.5e0MeV", ENERGY, 1500.0),
        ("2.7 g/cm³", DENSITY, 2700.0),
        ("2.7 g cm^-3", DENSITY, 2700.0),
        ("3 /cm2", FLUENCE, 3e4),
        ("3 1/(cm²·s)", FLUENCE_RATE, 3e4),
        ("3 cm⁻² s⁻¹", FLUENCE_RATE, 3e4),
        ("1 uCi", ACTIVITY, 37e3),
        ("3.6 mGy/h", DOSE_RATE, 1e-6),
        ("90°", ANGLE, std::f64::consts::FRAC_PI_2),
        ("80 kJ/mol", Dimension::of("J/mol"), 8e4),
        ("1000 darcy", AREA, 9.869_233e-10),
        ("1e6 mD", AREA, 9.869_233e-10),
        ("2 atm", PRESSURE, 202_650.0),
        ("2 cP", Dimension::of("Pa*s"), 2e-3),
        ("20 kcal/mol", Dimension::of("J/mol"), 83_680.0),
        ("2 min", TIME, 120.0),
        ("-12 kG", MAGNETIC_FIELD, -1.2),
        ("20 kV/cm", ELECTRIC_FIELD, 2e6),
        ("2e", CHARGE, 3.204_353_268e-19),
        ("1 mA/MHz", CHARGE, 1e-9),
        ("1 eV/c²", MASS, 1.782_661_921_627_898e-36),
        ("3 mm mrad", EMITTANCE, 3e-6),
        ("2 um", LENGTH, 2e-6),
        ("2\u{202f}\u{3bc}m", LENGTH, 2e-6),
        ("52 W/(m·K)", CONDUCTIVITY, 52.0),
        ("52 W∙m⁻¹∙\u{212a}⁻¹", CONDUCTIVITY, 52.0),
        ("52 W/(m·°C)", CONDUCTIVITY, 52.0),
        ("3 kW/m²", HEAT_FLUX, 3e3),
        ("20 °C", TEMPERATURE, 293.15),
        ("20ºC", TEMPERATURE, 293.15),
        ("20° C", TEMPERATURE, 293.15),
        ("20 (℃)", TEMPERATURE, 293.15),
        ("–40 ℉", TEMPERATURE, 233.15),
        ("20 °C", TEMPERATURE_DIFFERENCE, 20.0),
    ] {
        assert!((convert(text, dimension).unwrap() / expected - 1.0).abs() < 1e-14, "{text}");
    }
}

#[test]
fn doubtful_quantities_are_refused() {
    for (text, dimension, message) in [
        ("5", LENGTH, "has no unit"),
        ("5 kg", LENGTH, "wrong dimension"),
        ("1,5 cm", LENGTH, "decimal point"),
        ("1 mev", ENERGY, "meV or MeV"),
        ("1 1/cm2*s", FLUENCE_RATE, "ambiguous"),
        ("1 (m", LENGTH, "cannot read"),
        ("2 111 mm", LENGTH, "cannot read"),
        (&format!("1 {}m", "(".repeat(99)), LENGTH, "64 characters at most"),
        ("cm", LENGTH, "does not start with a number"),
    ] {
        assert!(convert(text, dimension).unwrap_err().contains(message), "{text}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_unit_is_refused_or_has_a_size(unit in "[-mkcsgµ²()/*^ 0-9]{0,12}") {
        prop_assert!(factor(&unit, LENGTH).map_or_else(|message| !message.is_empty(), |size| size > 0.0));
    }

    #[test]
    fn typed_and_typeset_units_agree(number in -1e9..1e9f64, blank in "[ \u{a0}]?", prefix in 0..3usize) {
        let (typed, typeset, size) = [("u", "µ", 1e-6), ("", "", 1.0), ("k", "k", 1e3)][prefix];
        for unit in [format!("{typed}W/m2/K"), format!("{typeset}W/(m²·K)"), format!("{typeset}W m⁻² °C⁻¹")] {
            prop_assert_eq!(convert(&format!("{number:e}{blank}{unit}"), HEAT_TRANSFER), Ok(number * size));
        }
    }
}
