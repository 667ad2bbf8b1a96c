//! Materials as sums of free atoms.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;
use std::sync::LazyLock;

use glam::DVec4;

use super::AVOGADRO_BARN;
use super::data::DATA;
use super::element::{EdgedCurve, Element};

const ALIASES: [(&str, &str); 3] = [
    ("air", "Air, Dry (near sea level)"),
    ("water", "Water, Liquid"),
    ("PMMA", "Polymethyl Methacrylate (Lucite, Perspex)"),
];
/// By atomic number. Other spellings follow a slash.
const ELEMENT_NAMES: &str = "hydrogen helium lithium beryllium boron carbon nitrogen oxygen fluorine neon sodium \
    magnesium aluminium/aluminum silicon phosphorus sulfur/sulphur chlorine argon potassium calcium scandium titanium \
    vanadium chromium manganese iron cobalt nickel copper zinc gallium germanium arsenic selenium bromine krypton \
    rubidium strontium yttrium zirconium niobium molybdenum technetium ruthenium rhodium palladium silver cadmium \
    indium tin antimony tellurium iodine xenon caesium/cesium barium lanthanum cerium praseodymium neodymium \
    promethium samarium europium gadolinium terbium dysprosium holmium erbium thulium ytterbium lutetium hafnium \
    tantalum tungsten rhenium osmium iridium platinum gold mercury thallium lead bismuth polonium astatine radon \
    francium radium actinium thorium protactinium uranium neptunium plutonium americium curium berkelium californium";

/// Each English name, with its element's symbol.
fn element_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    let elements = ELEMENT_NAMES.split(' ').zip(&DATA.elements);
    elements.flat_map(|(names, element)| names.split('/').map(|name| (name, element.symbol.as_str())))
}

/// Mass fractions by atomic number. Vacuum has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Composition(BTreeMap<usize, f64>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Material {
    pub composition: Composition,
    /// g/cm³.
    pub density: f64,
}

pub(crate) fn built_in_names() -> Vec<&'static str> {
    let elements = DATA.elements.iter().map(|element| element.symbol.as_str());
    let compounds = DATA.compounds.iter().map(|compound| compound.name.as_str());
    ["vacuum"]
        .into_iter()
        .chain(ALIASES.map(|alias| alias.0))
        .chain(elements)
        .chain(element_names().map(|name| name.0))
        .chain(compounds)
        .collect()
}

/// A built-in material, and its density if that is known.
pub(crate) fn built_in(name: &str) -> Option<(Composition, Option<f64>)> {
    if name == "vacuum" {
        return Some((Composition::default(), Some(0.0)));
    }
    let name = ALIASES.into_iter().chain(element_names()).find(|alias| alias.0 == name).map_or(name, |alias| alias.1);
    if let Some(element) = Element::by_symbol(name) {
        return Some((Composition::of([(element.atomic_number, 1.0)]), element.record.density));
    }
    let compound = DATA.compounds.iter().find(|compound| compound.name == name)?;
    Some((Composition::of(compound.mass_fractions.iter().copied()), Some(compound.density)))
}

impl Composition {
    /// From masses by atomic number, in any proportion.
    pub fn of(masses: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut fractions = BTreeMap::new();
        for (atomic_number, mass) in masses.into_iter().filter(|part| part.1 > 0.0) {
            *fractions.entry(atomic_number).or_default() += mass;
        }
        let total: f64 = fractions.values().sum();
        fractions.values_mut().for_each(|mass| *mass /= total);
        Self(fractions)
    }

    /// `NaI`, `Ca10(PO4)6(OH)2`, `Cd0.9Zn0.1Te`.
    pub fn from_formula(formula: &str) -> Result<Self, String> {
        if formula.len() > 256 {
            return Err("a formula may have 256 characters at most".into());
        }
        let plain = |c: char| ('₀'..='₉').zip('0'..='9').find(|pair| pair.0 == c).map_or(c, |pair| pair.1);
        let formula: String = formula.chars().filter(|c| !c.is_whitespace()).map(plain).collect();
        let mut chars = formula.chars().peekable();
        let masses = formula_group(&mut chars)?;
        if let Some(c) = chars.next() {
            return Err(format!("unexpected {c:?} in the formula; symbols start with a capital, as in NaI"));
        }
        if !masses.iter().map(|part| part.1).sum::<f64>().is_normal() {
            return Err("the formula has no atoms, or too many".into());
        }
        Ok(Self::of(masses))
    }

    pub fn fractions(&self) -> impl Iterator<Item = (&'static Element, f64)> + '_ {
        self.0.iter().map(|(&atomic_number, &fraction)| (Element::get(atomic_number), fraction))
    }
}

/// The masses of the atoms up to the end of a formula or of a bracket.
fn formula_group(chars: &mut Peekable<Chars>) -> Result<Vec<(usize, f64)>, String> {
    let mut masses = Vec::new();
    while let Some(first) = chars.next_if(|&c| c == '(' || c.is_ascii_uppercase()) {
        let part = if first == '(' {
            let inner = formula_group(chars)?;
            chars.next_if_eq(&')').ok_or("a bracket in the formula is not closed")?;
            inner
        } else {
            let symbol: String = [first].into_iter().chain(chars.next_if(char::is_ascii_lowercase)).collect();
            let element = Element::by_symbol(&symbol).ok_or(format!("{symbol:?} is no element from H to Cf"))?;
            vec![(element.atomic_number, element.record.atomic_weight)]
        };
        let digits: String = std::iter::from_fn(|| chars.next_if(|&c| c.is_ascii_digit() || c == '.')).collect();
        let count = if digits.is_empty() { Ok(1.0) } else { digits.parse::<f64>() };
        let count = count.map_err(|_| format!("{digits:?} in the formula is no number"))?;
        masses.extend(part.into_iter().map(|(atomic_number, mass)| (atomic_number, mass * count)));
    }
    Ok(masses)
}

impl Material {
    pub fn is_vacuum(&self) -> bool {
        self.density == 0.0
    }

    /// Each element, with its atoms per barn·cm.
    pub fn atoms(&self) -> impl Iterator<Item = (&'static Element, f64)> + '_ {
        let per_weight = self.density * AVOGADRO_BARN;
        self.composition
            .fractions()
            .map(move |(element, share)| (element, share * per_weight / element.record.atomic_weight))
    }

    /// In 1/cm, for Rayleigh, Compton, photoeffect and pair production.
    pub fn attenuation(&self, energy: f64) -> DVec4 {
        self.atoms().map(|(element, atoms)| atoms * element.cross_sections(energy)).sum()
    }

    /// Averaged by mass.
    pub fn mean_atomic_number(&self) -> f64 {
        self.composition.fractions().map(|(element, share)| share * element.atomic_number as f64).sum()
    }
}

/// The collision kerma in air from unit fluence, E μ_en/ρ, in keV cm²/g.
pub(crate) fn air_kerma_per_fluence(energy: f64) -> f64 {
    static AIR: LazyLock<Vec<(EdgedCurve, f64)>> = LazyLock::new(|| {
        let curve = |(element, share): (&Element, f64)| {
            element.record.nist.as_ref().map(|table| (EdgedCurve::new(&table.energies, &table.mu_en), share))
        };
        built_in("air").iter().flat_map(|(air, _)| air.fractions()).filter_map(curve).collect()
    });
    energy * AIR.iter().map(|(mu_en, share)| share * mu_en.at(energy)).sum::<f64>()
}
