//! The embedded atomic data. `data/photon/` says where it comes from.

use std::io::Read;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

pub(crate) static DATA: LazyLock<Data> = LazyLock::new(|| {
    let mut json = String::new();
    flate2::read::GzDecoder::new(&include_bytes!("../../../../data/photon/photon_data.json.gz")[..])
        .read_to_string(&mut json)
        .expect("the embedded data is gzipped text");
    serde_json::from_str(&json).expect("the embedded data has this layout")
});

#[derive(Deserialize)]
pub(crate) struct Data {
    /// sin(θ/2)/λ in 1/Å, at which F and S are given.
    pub x: Vec<f64>,
    /// Z = 1..=98.
    pub elements: Vec<ElementRecord>,
    pub compounds: Vec<Compound>,
}

/// Cross sections are in barn per atom.
#[derive(Deserialize)]
pub(crate) struct ElementRecord {
    pub symbol: String,
    pub atomic_weight: f64,
    pub density: Option<f64>,
    /// In increasing energy.
    pub edges: Vec<Edge>,
    /// An edge is one energy listed twice.
    #[serde(rename = "photo_keV")]
    pub photo_energies: Vec<f64>,
    pub photo: Vec<f64>,
    #[serde(rename = "keV")]
    pub energies: Vec<f64>,
    pub rayleigh: Vec<f64>,
    pub compton: Vec<f64>,
    pub pair: Vec<f64>,
    pub triplet: Vec<f64>,
    #[serde(rename = "F")]
    pub form_factor: Vec<f64>,
    #[serde(rename = "S")]
    pub scattering_function: Vec<f64>,
    /// For a vacancy in K, L1, L2 and L3, in this order.
    pub relaxation: IndexMap<String, Vec<Transition>>,
    pub nist: Option<NistTable>,
}

#[derive(Deserialize)]
pub(crate) struct Edge {
    pub shell: String,
    #[serde(rename = "keV")]
    pub energy: f64,
    /// The photoeffect just above the edge, over that just below.
    pub jump: f64,
}

#[derive(Deserialize)]
pub(crate) struct Transition {
    pub probability: f64,
    /// Of its X-ray; zero for a Coster-Kronig move.
    pub energy: f64,
    /// The K or L vacancy that it leaves.
    pub vacancy: Option<String>,
}

/// Hubbell and Seltzer's coefficients, in cm²/g.
#[derive(Deserialize)]
pub(crate) struct NistTable {
    #[serde(rename = "keV")]
    pub energies: Vec<f64>,
    #[cfg(test)]
    pub mu: Vec<f64>,
    pub mu_en: Vec<f64>,
}

#[derive(Deserialize)]
pub(crate) struct Compound {
    pub name: String,
    pub density: f64,
    /// By atomic number.
    pub mass_fractions: Vec<(usize, f64)>,
}
