// What every stage of a step sees. Host side: src/solvers/porous/gpu/.
//
// Temperatures are above the ambient one, pressures above the still atmosphere's, and densities above its as well.

// The fields of `state`.
const SOLID = 0u;
const GAS = 1u;
const OXYGEN = 2u;
const CONVERSION = 3u;
const PRESSURE = 4u;
const DENSITY = 5u;
const FIELDS = 6u;

// The lists in `work`. The first three have an old and a new half, as `state` has.
const FLUX = 0u;
const BURNT = FLUX + 2u * FACES;
// The power from the solid to the gas, per volume.
const GIVEN = BURNT + 2u * CELLS;
// How a face's flux grows with the drop in pressure across it.
const MOBILITY = GIVEN + 2u * CELLS;
// Of density, in this step.
const GAIN = MOBILITY + FACES;
// The solid's rise, if it gave the gas as much as in the last step.
const CONDUCTED = GAIN + CELLS;
// The inverse of the stable step.
const STIFFNESS = CONDUCTED + CELLS;
const PARTIALS = STIFFNESS + CELLS;

struct Air {
    temperature: f32,
    gravity: f32,
    gas_constant: f32,
    specific_heat: f32,
    conductivity: f32,
    sutherland_coefficient: f32,
    sutherland_temperature: f32,
    most_oxygen: f32,
}

struct Bed {
    porosity: f32,
    porosity_gain: f32,
    permeability: f32,
    added_mass: f32,
    heat_exchange: f32,
    conductivity: f32,
    diffusivity: f32,
    capacity: f32,
    capacity_gain: f32,
    fuel: f32,
    // Per volume that burns through.
    gas_release: f32,
    oxygen_use: f32,
    heat_release: f32,
    ln_rate: f32,
    activation_temperature: f32,
    grain: f32,
}

// A cell's extent along one axis.
struct Span {
    // From the end that the front moves away from.
    centre: f32,
    depth: f32,
    measure: f32,
    girths: array<f32, 2>,
    // Of the still atmosphere.
    pressure: f32,
    density: f32,
}

struct Source {
    first: array<u32, 2>,
    end: array<u32, 2>,
}

struct Probe {
    cells: array<u32, 4>,
    weights: array<f32, 4>,
}

// No array may be empty.
struct Tables {
    air: Air,
    beds: array<Bed, BEDS>,
    spans: array<Span, ACROSS + ALONG>,
    sources: array<Source, SOURCES + 1u>,
    probes: array<Probe, PROBES + 1u>,
    // Where each patch begins in `patch_faces`, which holds 4 × cell + side.
    patch_starts: array<u32, PATCHES + 1u>,
    patch_faces: array<u32, PATCH_FACES + 1u>,
    // A byte for each cell, its bed; and then for each face of the boundary, its patch plus one.
    bytes: array<u32>,
}

// A patch at one moment.
struct Condition {
    is_open: u32,
    // If it is open, in fixed point.
    pressure: array<u32, 2>,
    // Inward, if it is not.
    flux: f32,
    temperature: f32,
    oxygen: f32,
    oxygen_transfer: f32,
    heat_flux: f32,
    heat_transfer: f32,
    ambient: f32,
}

struct Step {
    length: f32,
    // A step that changes a cell by more is rejected.
    most_conversion: f32,
    most_heating: f32,
    conditions: array<Condition, PATCHES + 1u>,
    heating: array<f32, SOURCES + 1u>,
}

struct Ledger {
    // The steps accepted in this batch. After a rejection the rest repeat that step, in vain.
    step: u32,
    old_half: u32,
    is_halted: u32,
    // The gravest: its code in the top byte, and its cell below.
    fault: atomic<u32>,
    cycles: array<u32, 4>,
    records: array<f32>,
}

@group(0) @binding(0) var<storage, read> tables: Tables;
@group(0) @binding(1) var<storage, read> schedule: array<Step>;
@group(0) @binding(2) var<storage, read_write> state: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> work: array<f32>;
@group(0) @binding(4) var<storage, read_write> ledger: Ledger;
@group(0) @binding(5) var<storage, read_write> couplings: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> vectors: array<f32>;
@group(0) @binding(7) var<storage, read> convergence: Convergence;

var<private> step_number: u32;
var<private> old_half: u32;
var<private> dt: f32;

fn begin_stage() {
    step_number = ledger.step;
    old_half = ledger.old_half;
    dt = schedule[step_number].length;
}

fn report(fault: u32, cell: u32) {
    atomicMax(&ledger.fault, (fault << 24u) | cell);
}

// Notes how the solve before this stage went.
fn note_solve(id: Invocation, solve: u32) {
    if item_index(id) == 0u && (solve == 0u || !EXPLICIT) {
        ledger.cycles[solve] = max(ledger.cycles[solve], convergence.cycles);
        if convergence.is_solved == 0u {
            report(UNSOLVED - 2u * solve, 0u);
        }
    }
}
