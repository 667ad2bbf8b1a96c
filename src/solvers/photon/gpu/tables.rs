//! The read-only buffers. Twin: `shaders/photon/materials.wgsl`.
//!
//! `entries` starts with one for each region. A material then has, for each energy interval,
//! the lines of (μ, the share of photoeffects that emit); for each again, the start and the rise
//! of the four channels; and its table of angles. An element that fluoresces has, for each
//! interval, the line of its cross section for emitting, and where its cascades are.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, DVec4};
use rayon::prelude::*;

use super::angle_table;
use crate::numerics::alias::AliasTable;
use crate::solvers::photon::model::{Medium, Model};
use crate::solvers::photon::physics::attenuation::{EnergyGrid, Line};
use crate::solvers::photon::physics::element::Element;
use crate::solvers::photon::physics::material::Material;
use crate::solvers::photon::spectrum::Spectrum;

type Entry = [u32; 4];

pub(super) struct Tables {
    pub entries: Vec<Entry>,
    pub words: Vec<u32>,
    /// Whether any photoeffect can emit an X-ray.
    pub has_fluorescence: bool,
}

/// An element's table, and its cross section for a photoeffect that emits an X-ray.
struct Emitter {
    base: u32,
    cross_section: Vec<Line<f64>>,
}

fn entry(values: DVec4) -> Entry {
    bytemuck::cast(values.as_vec4().to_array())
}

impl Tables {
    pub fn new(model: &Model) -> Self {
        let (setup, regions) = (&model.setup, model.setup.bodies.len() + 1);
        let mut tables = Self { entries: vec![[0; 4]; regions], words: Vec::new(), has_fluorescence: false };
        let mut emitters = BTreeMap::new();
        for (element, _) in setup.materials.iter().flat_map(Material::atoms) {
            emitters.entry(element.atomic_number).or_insert_with(|| tables.add_emitter(element, &model.grid));
        }
        tables.has_fluorescence = emitters.values().any(Option::is_some);

        let angles = |medium: &Medium| {
            medium.angles.as_ref().map(|angles| angle_table::build(angles, setup.source.spectrum.max_energy()))
        };
        let angles: Vec<_> = model.media.par_iter().map(angles).collect();
        let mut bases = Vec::new();
        for ((material, medium), angles) in setup.materials.iter().zip(&model.media).zip(angles) {
            let emitting = material
                .atoms()
                .filter_map(|(element, atoms)| Some((emitters[&element.atomic_number].as_ref()?, atoms)));
            bases.push(tables.add_material(medium, &emitting.collect::<Vec<_>>()));
            tables.add_entries(angles.into_iter().flatten().map(entry));
        }
        for region in 0..regions {
            let [base, fluorescence_base] = bases[setup.material_index(region)];
            let listed = setup.bodies.get(region).map_or(0, |body| body.listed as u32);
            tables.entries[region] =
                [base, fluorescence_base, listed, (setup.specific_volume(region) as f32).to_bits()];
        }
        tables
    }

    /// About how large they will be, without building them.
    pub fn estimated_bytes(model: &Model) -> u64 {
        let per_material = 5 * model.grid.intervals.len() + angle_table::len(model.setup.source.spectrum.max_energy());
        (model.media.len() * per_material * size_of::<Entry>()) as u64
    }

    fn add_entries(&mut self, entries: impl IntoIterator<Item = Entry>) -> u32 {
        let base = self.entries.len();
        self.entries.extend(entries);
        base as u32
    }

    pub fn add_words(&mut self, words: impl IntoIterator<Item = u32>) -> u32 {
        let base = self.words.len();
        self.words.extend(words);
        base as u32
    }

    pub fn add_floats(&mut self, values: impl Iterator<Item = f64>) -> u32 {
        self.add_words(values.map(|value| (value as f32).to_bits()))
    }

    pub fn add_lines(&mut self, lines: &[Line<f64>]) -> u32 {
        self.add_entries(lines.iter().map(|line| entry(DVec4::new(line.start, line.rise, 0.0, 0.0))))
    }

    pub fn add_spectrum(&mut self, spectrum: &Spectrum) -> u32 {
        let pieces: Vec<DVec3> =
            spectrum.pieces.iter().map(|piece| DVec3::new(piece.low, piece.high, piece.start_density)).collect();
        self.add_alias_table(&spectrum.choice, &pieces)
    }

    /// Two entries a slot: its own outcome with the probability of keeping it, then its alias.
    fn add_alias_table(&mut self, table: &AliasTable, outcomes: &[DVec3]) -> u32 {
        let slots = table.0.iter().zip(outcomes);
        self.add_entries(
            slots.flat_map(|(slot, own)| [own.extend(slot.keep), outcomes[slot.alias].extend(0.0)]).map(entry),
        )
    }

    /// `None` if the element emits nothing on this grid.
    fn add_emitter(&mut self, element: &Element, grid: &EnergyGrid) -> Option<Emitter> {
        // Cascades change only at the edges of shells: (their probability, base and count).
        let mut by_shells: BTreeMap<usize, (f64, [u32; 2])> = BTreeMap::new();
        let mut cross_section = grid.tabulate(|energy| element.photo(energy));
        let mut places = Vec::new();
        for (interval, line) in grid.intervals.iter().zip(&mut cross_section) {
            let (probability, place) =
                *by_shells.entry(element.vacancies(interval.middle()).count()).or_insert_with(|| {
                    let cascades = element.cascades(interval.middle());
                    let weights: Vec<f64> = cascades.iter().map(|cascade| cascade.probability).collect();
                    let x_rays: Vec<DVec3> = cascades.iter().map(|cascade| cascade.x_rays.into()).collect();
                    (
                        weights.iter().sum(),
                        [self.add_alias_table(&AliasTable::new(&weights), &x_rays), weights.len() as u32],
                    )
                });
            *line = Line { start: line.start * probability, rise: line.rise * probability };
            places.push(place);
        }
        places.iter().any(|place| place[1] > 0).then(|| {
            let base = self.add_lines(&cross_section);
            for (entry, place) in self.entries[base as usize..].iter_mut().zip(places) {
                entry[2..].copy_from_slice(&place);
            }
            Emitter { base, cross_section }
        })
    }

    /// Returns where its entries and its list of `emitters` start.
    fn add_material(&mut self, medium: &Medium, emitters: &[(&Emitter, f64)]) -> [u32; 2] {
        let totals = medium.attenuation.iter().enumerate().map(|(interval, channels)| {
            // At the two ends of the cell.
            let ends = |start: f64, rise: f64| DVec2::new(start, start + rise);
            let lines = emitters.iter().map(|(emitter, atoms)| (emitter.cross_section[interval], atoms));
            let emitting: DVec2 = lines.map(|(line, atoms)| *atoms * ends(line.start, line.rise)).sum();
            let share = emitting / ends(channels.start.z, channels.rise.z).max(DVec2::splat(1e-300));
            entry(DVec4::new(channels.start.element_sum(), channels.rise.element_sum(), share.x, share.y - share.x))
        });
        let base = self.add_entries(totals);
        self.add_entries(medium.attenuation.iter().flat_map(|channels| [entry(channels.start), entry(channels.rise)]));
        // The heaviest first: it is the likeliest.
        let list = emitters.iter().rev().flat_map(|(emitter, atoms)| [emitter.base, (*atoms as f32).to_bits()]);
        [base, self.add_words(list.chain([0]))]
    }
}
