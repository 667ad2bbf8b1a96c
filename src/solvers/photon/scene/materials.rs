//! Materials: a name, a formula or mass fractions, at any density.

use crate::error::Result;
use crate::formats::number::significant;
use crate::scene::{Field, units, unknown};
use crate::solvers::photon::physics::material::{Composition, Material, built_in, built_in_names};

/// g/cm³.
const DENSITY_RANGE: std::ops::RangeInclusive<f64> = 1e-12..=1e4;
/// Published mass fractions are rounded.
const SUM_TOLERANCE: f64 = 2e-3;

/// The scene's own materials, which hide built-in ones of the same name.
pub(super) struct Library<'a> {
    defined: Vec<(&'a str, Material)>,
    pub used: Vec<Material>,
}

impl<'a> Library<'a> {
    pub fn read(root: &Field<'a>) -> Result<Self> {
        let mut library = Self { defined: Vec::new(), used: Vec::new() };
        for (name, field) in root.optional("materials", Field::entries)?.unwrap_or_default() {
            field.check_name(name)?;
            library.defined.push((name, library.material(&field)?));
        }
        Ok(library)
    }

    /// The index among those in use of the material that `field` names or defines.
    pub fn select(&mut self, field: &Field) -> Result<usize> {
        Ok(self.index(self.material(field)?))
    }

    pub fn index(&mut self, material: Material) -> usize {
        self.used.iter().position(|used| *used == material).unwrap_or_else(|| {
            self.used.push(material);
            self.used.len() - 1
        })
    }

    fn material(&self, field: &Field) -> Result<Material> {
        let (composition, usual_density) = match field.as_text() {
            Some(name) => self.look_up(name, field)?,
            None => {
                field.keys(&["name", "formula", "mass_fractions", "density"])?;
                match field.exactly_one(&["name", "formula", "mass_fractions"])? {
                    ("name", name) => self.look_up(name.text()?, &name)?,
                    ("formula", text) => {
                        (Composition::from_formula(text.text()?).map_err(|cause| text.error(cause))?, None)
                    }
                    (_, fractions) => (self.mixture(&fractions)?, None),
                }
            }
        };
        let density = field.optional("density", density)?.or(usual_density);
        let density = density.ok_or_else(|| field.error("this material needs a \"density\""))?;
        if usual_density == Some(0.0) && density > 0.0 {
            return Err(field.error("vacuum has no density"));
        }
        field.assume("density", format!("{} {}", significant(density * 1000.0, 12), units::DENSITY.unit));
        Ok(Material { composition, density })
    }

    fn look_up(&self, name: &str, field: &Field) -> Result<(Composition, Option<f64>)> {
        let own = self.defined.iter().find(|defined| defined.0 == name);
        let own = own.map(|(_, material)| (material.composition.clone(), Some(material.density)));
        own.or_else(|| built_in(name)).ok_or_else(|| {
            let names: Vec<&str> = self.defined.iter().map(|defined| defined.0).chain(built_in_names()).collect();
            field.error(match Composition::from_formula(name) {
                // A formula is nothing like the elements that it is spelt like.
                Ok(_) => format!(
                    "unknown material {name:?}; for a formula, write {{\"formula\": {name:?}, \"density\": ...}}"
                ),
                Err(_) => format!("{} (`wgphys materials` lists the built-in ones)", unknown("material", name, &names)),
            })
        })
    }

    fn mixture(&self, field: &Field) -> Result<Composition> {
        let (mut masses, mut total) = (Vec::new(), 0.0);
        for (name, entry) in field.entries()? {
            let share = entry.percentage().filter(|&share| share >= 0.0).map_or_else(|| entry.non_negative(), Ok)?;
            let (part, _) = self.look_up(name, &entry)?;
            masses.extend(part.fractions().map(|(element, fraction)| (element.atomic_number, share * fraction)));
            total += share * part.fractions().map(|(_, fraction)| fraction).sum::<f64>();
        }
        if (total - 1.0).abs() > SUM_TOLERANCE {
            return Err(field.error(format!("the mass fractions add up to {}, not 1", significant(total, 6))));
        }
        Ok(Composition::of(masses))
    }
}

fn density(field: &Field) -> Result<f64> {
    Some(field.positive(units::DENSITY)? / 1000.0)
        .filter(|density| DENSITY_RANGE.contains(density))
        .ok_or_else(|| field.error("a density must be from 1e-12 to 1e4 g/cm3"))
}
