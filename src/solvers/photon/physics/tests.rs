use proptest::prelude::*;

use super::attenuation::EnergyGrid;
use super::element::Element;
use super::material::{Composition, Material, air_kerma_per_fluence, built_in, built_in_names};

fn unit_density(name: &str) -> Material {
    Material { composition: built_in(name).unwrap().0, density: 1.0 }
}

/// μ/ρ, as transport reads it from the grid.
fn tabulated(material: &Material) -> impl Fn(f64) -> f64 + use<> {
    let grid = EnergyGrid::new(std::slice::from_ref(material), 20_000.0);
    let table = grid.tabulate(|energy| material.attenuation(energy).element_sum());
    move |energy| grid.locate(energy).read(&table)
}

fn assert_within(found: f64, reference: f64, share: f64, label: &str) {
    assert!((found / reference - 1.0).abs() <= share, "{label}: {found} against {reference}");
}

#[test]
fn attenuation_matches_nist_at_round_energies() {
    let mut compared = 0;
    for record in (1..=92).map(|atomic_number| Element::get(atomic_number).record) {
        let (mu, nist) = (tabulated(&unit_density(&record.symbol)), record.nist.as_ref().unwrap());
        for (&energy, &reference) in nist.energies.iter().zip(&nist.mu) {
            let mantissa = energy / 10f64.powf(energy.log10().floor());
            let is_round = [1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0].contains(&mantissa);
            let is_edge = nist.energies.iter().filter(|&&other| other == energy).count() > 1;
            // Here NIST's two tables disagree with each other.
            let is_disputed = [("Yb", 10.0), ("Fr", 1.0)].contains(&(&record.symbol, energy));
            if is_round && !is_edge && !is_disputed {
                assert_within(mu(energy), reference, 0.003, &format!("{} at {energy} keV", record.symbol));
                compared += 1;
            }
        }
    }
    assert!(compared > 3200);
}

#[test]
fn edges_stay_sharp() {
    let (lead, uranium) = (tabulated(&unit_density("Pb")), tabulated(&unit_density("U")));
    assert_within(lead(88.0044), 1.910, 0.003, "Pb below its K edge");
    assert_within(lead(88.0046), 7.683, 0.003, "Pb above its K edge");
    let nist = Element::get(92).record.nist.as_ref().unwrap();
    let above = nist.energies.iter().rposition(|energy| (energy - 115.6).abs() < 0.1).unwrap();
    assert_within(uranium(115.61), nist.mu[above], 0.015, "U above its K edge");
}

#[test]
fn compounds_match_nist() {
    // Hubbell and Seltzer: keV, then μ/ρ of water and of air, and μ_en/ρ of air.
    for [energy, water, air, air_en] in [
        [10.0, 5.329, 5.120, 4.742],
        [60.0, 0.2059, 0.1875, 0.03041],
        [1000.0, 0.07072, 0.06358, 0.02789],
        [20_000.0, 0.01813, 0.01705, 0.01311],
    ] {
        assert_within(unit_density("water").attenuation(energy).element_sum(), water, 0.003, "water");
        assert_within(unit_density("air").attenuation(energy).element_sum(), air, 0.003, "air");
        assert_within(air_kerma_per_fluence(energy), energy * air_en, 0.003, "air kerma");
    }
}

#[test]
fn the_grid_follows_every_element_between_its_nodes() {
    for element in (1..=98).map(Element::get) {
        let material = unit_density(&element.record.symbol);
        let mu = tabulated(&material);
        for energy in (0..2000).map(|i| 20_000_f64.powf((f64::from(i) + 0.5) / 2000.0)) {
            // Between edges the data are broken lines, whose corners a cell cuts.
            let allowed =
                if element.record.edges.last().is_some_and(|edge| energy < edge.energy) { 3e-3 } else { 3e-5 };
            assert_within(
                mu(energy),
                material.attenuation(energy).element_sum(),
                allowed,
                &format!("{} at {energy}", element.record.symbol),
            );
        }
    }
}

#[test]
fn cascades_give_the_fluorescence_yield_of_lead() {
    let cascades = Element::get(82).cascades(100.0);
    let k_lines: f64 =
        cascades.iter().filter(|cascade| cascade.x_rays[0] > 70.0).map(|cascade| cascade.probability).sum();
    // XCOM's jump at the K edge, and xraylib's yield.
    assert_within(k_lines, (1.0 - 1.0 / 4.7314) * 0.9634, 1e-4, "K X-rays per photoeffect");
    assert!(Element::get(82).cascades(88.0).iter().all(|cascade| cascade.x_rays.iter().sum::<f64>() < 15.9));
}

#[test]
fn formulas_give_mass_fractions() {
    let shares =
        |formula| Composition::from_formula(formula).unwrap().fractions().map(|part| part.1).collect::<Vec<_>>();
    assert_within(shares("NaI")[0], 0.153_373, 1e-5, "sodium in NaI");
    assert_within(shares("H₂O")[0], 0.111_894, 1e-4, "hydrogen in water");
    assert_eq!(shares("Ca(OH)2"), shares("CaO2H2"));
    assert_eq!((shares("Co").len(), shares("CO").len(), shares("Cd0.9Zn0.1Te").len()), (1, 2, 3));
    for formula in ["", "nai", "Xx", "Ca(OH", "H0", "H2O)", "Es", "H1.2.3"] {
        assert!(Composition::from_formula(formula).is_err(), "{formula}");
    }
    assert_eq!(built_in_names().into_iter().filter_map(built_in).count(), 4 + 98 + 101 + 180);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_formula_is_refused_or_adds_up(formula in "[CHONaIl()0-9.é]{0,12}") {
        if let Ok(composition) = Composition::from_formula(&formula) {
            prop_assert!((composition.fractions().map(|part| part.1).sum::<f64>() - 1.0).abs() < 1e-12);
        }
    }
}

#[test]
fn elements_have_english_names() {
    for (name, symbol) in
        [("hydrogen", "H"), ("aluminum", "Al"), ("iron", "Fe"), ("iodine", "I"), ("lead", "Pb"), ("californium", "Cf")]
    {
        assert_eq!(built_in(name).unwrap(), built_in(symbol).unwrap());
    }
}
