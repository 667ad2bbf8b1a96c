//! The body as the shaders read it, and the constants that say where its parts lie.

use super::layout::{Layout, patch_rows};
use crate::gpu::{Real, Shader};
use crate::numerics::grid::Grid;
use crate::solvers::heat::boundary::NEWTON_STEPS;
use crate::solvers::heat::model::{Body, Model, Precision};
use crate::solvers::heat::passes::Pass;
use crate::solvers::heat::survey::EXTREMES;

/// In a cell's byte, for [`Body::is_plain`].
const PLAIN: u8 = 128;
/// In a source's record, in place of a side.
const VOLUME: usize = 6;

/// Of one slab.
pub(crate) struct Tables {
    pub rows: Vec<[f64; 4]>,
    pub words: Vec<u32>,
    /// Without any file.
    pub constants: Shader,
}

/// The uniform of one operation, which is the `number`th Euler step since a survey.
pub(super) fn stage<T: Real>(body: &Body, pass: &Pass, number: usize) -> Vec<T> {
    let mut values = [&pass.weights[..], &[pass.seconds, number as f64, 0.0, 0.0]].concat();
    values.extend(body.sources.iter().zip(&pass.loads.strengths).map(|(source, strength)| source.density * strength));
    values.resize(4 * patch_rows(body), 0.0);
    for own in &pass.loads.conditions {
        let rest = own.ambient - T::nearest(own.ambient).into();
        values.extend([
            own.ambient,
            rest,
            own.flux,
            own.coefficient,
            own.surroundings,
            own.emissivity,
            own.is_fixed.into(),
            0.0,
        ]);
    }
    values.into_iter().map(T::nearest).collect()
}

fn axis_rows(grid: &Grid) -> Vec<[f64; 4]> {
    let mut rows = vec![[0.0; 4]; 2 * (3 - grid.lines.len())];
    for line in &grid.lines {
        for position in 0..line.count() {
            let [lower, upper] = [false, true].map(|upper| line.exposure(position, upper));
            let [below, above] = line.weights(position);
            rows.extend([[below, above, line.depth(position), 0.0], [lower, upper, 0.0, 0.0]]);
        }
    }
    rows
}

impl Tables {
    /// No level exceeds `largest`.
    pub fn new(model: &Model, layout: &Layout, number: usize, largest: f64) -> Self {
        let (body, grid, slab) = (&model.body, &model.body.grid, &layout.slabs[number]);
        let mut own = Self { rows: axis_rows(grid), words: Vec::new(), constants: Shader::default() };
        let (law_rows, first_axis) = (own.rows.len(), 3 - grid.lines.len());
        own.add_laws(body, model.precision, largest);
        let contacts = own.add_scalars(&body.contacts);
        for source in &body.sources {
            let side = source.side.map_or(VOLUME, |side| 2 * (first_axis + side.axis) + usize::from(side.upper));
            let cellwise =
                source.cellwise.as_ref().map_or(0, |values| own.add_scalars(&values[layout.cells(&slab.held)]));
            let mut record = [
                side,
                source.heats_electrons.into(),
                source.material.map_or(0, |only| usize::from(only) + 1),
                cellwise,
                0,
                0,
                0,
                0,
            ];
            source
                .profiles
                .iter()
                .zip(4 + first_axis..)
                .for_each(|(profile, word)| record[word] = own.add_scalars(profile));
            own.words.extend(record.map(|word| word as u32));
        }
        let mut bytes = layout.pad(slab, 1, |cell| body.painted[cell] + PLAIN * u8::from(body.is_plain(cell)));
        bytes.extend(&body.face_patches);
        own.words.extend(bytemuck::pod_collect_to_vec::<u8, u32>(&bytes));
        let (watched_words, watched) = (own.words.len(), model.watched().into_iter().map(|own| layout.locate(own)));
        let watched = watched.zip(0..).filter(|((owner, _), _)| *owner == number);
        own.words.extend(watched.flat_map(|((_, index), place)| [index as u32, place]));

        for axis in 0..3usize {
            let count = axis.checked_sub(first_axis).map_or(1, |axis| grid.lines[axis].count());
            let faces = grid.faces_before(axis.saturating_sub(first_axis));
            own.constants =
                own.constants.constant(&format!("COUNT_{axis}"), count).constant(&format!("FACES_{axis}"), faces);
        }
        own.constants = own
            .constants
            .constant("FIRST_AXIS", first_axis)
            .constant("PITCH", layout.pitch)
            .constant("FIRST_CELL", slab.held.start * layout.layer)
            .constant("CELLS", slab.held.len() * layout.layer)
            .constant("FIRST_OWNED", (slab.owned.start - slab.held.start) * layout.layer)
            .constant("OWNED", slab.owned.len() * layout.layer)
            .constant("FIELDS", body.fields())
            .constant("MATERIALS", body.materials.len())
            .constant("SOURCES", body.sources.len())
            .constant("NONLINEAR", body.has_tables())
            .constant("RADIATES", body.radiates())
            .constant("NEWTON_STEPS", NEWTON_STEPS)
            .constant("QUANTUM", quantum(largest))
            .constant("PLAIN", u32::from(PLAIN))
            .constant("VOLUME", VOLUME)
            .constant("LAW_ROWS", law_rows)
            .constant("CONTACTS", contacts)
            .constant("STAGE_ROWS", layout.stage_rows)
            .constant("PATCH_ROWS", patch_rows(body))
            .constant("WATCHED", (own.words.len() - watched_words) / 2)
            .constant("WATCHED_WORDS", watched_words)
            .constant("EXTREMES", EXTREMES)
            .constant("FIRST_SURVEY_GROUP", slab.survey_groups.start)
            .constant("SURVEY_GROUPS", slab.survey_groups.len())
            .constant("DEPARTURES", layout.departures)
            .constant("WATCHED_LEVELS", layout.watched_levels)
            .constant("FACE_SUMS", layout.face_sums);
        own
    }

    /// The index of the first.
    fn add_scalars(&mut self, values: &[f64]) -> usize {
        let first = 4 * self.rows.len();
        self.rows.extend(values.chunks(4).map(|four| std::array::from_fn(|i| four.get(i).copied().unwrap_or(0.0))));
        first
    }

    fn add_laws(&mut self, body: &Body, precision: Precision, largest: f64) {
        let laws =
            || body.materials.iter().flat_map(|material| material.laws.iter().map(|law| (law, material.coupling)));
        let mut first = self.rows.len() + 3 * laws().count();
        for (law, coupling) in laws() {
            let ([low, high], key_0) = (law.valid(largest), first as f64 - f64::from(law.first_key()));
            self.rows.extend([
                [law.ends[0].into(), law.ends[1].into(), key_0, law.shift.into()],
                [1.0 / law.capacity, coupling, low, high],
                [law.rows[0].conductivity, first as f64, law.rows.len() as f64, 0.0],
            ]);
            first += 2 * law.rows.len();
        }
        // What f32 leaves of a row's temperature and potential.
        let rest = |value: f64| if precision == Precision::Double { 0.0 } else { value - f64::from(value as f32) };
        for (law, _) in laws() {
            self.rows.extend(law.rows.iter().map(|row| [row.temperature, row.warming, row.potential, row.slope]));
            self.rows.extend(
                law.rows
                    .iter()
                    .map(|row| [row.conductivity, row.conductivity_slope, rest(row.temperature), rest(row.potential)]),
            );
        }
    }
}

/// Of the wide state. It leaves a factor of two in which an overflow is seen.
pub(super) fn quantum(largest: f64) -> f64 {
    largest / 2f64.powi(62)
}
