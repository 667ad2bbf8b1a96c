//! The built-in bodies.

use std::f64::consts::PI;

use crate::solvers::{Benchmark, Example, Measure, Reference, Work, benchmark_scene, example, reference};

pub(super) const EXAMPLES: &[Example] =
    &[example!("heat", "cryogenic_cell"), example!("heat", "laser_spot"), example!("heat", "chip")];

const SMALL_SQUARE: &[&str] =
    &["grid.x.to=0.192", "grid.x.count=192", "grid.y.to=0.192", "grid.y.count=192", "probes.far=[0.1605, 0.1765]"];
const SMALL_CYLINDER: &[&str] =
    &["grid.r.to=0.256", "grid.r.count=256", "grid.z.to=0.192", "grid.z.count=192", "probes.far=[0.2405, 0.1285]"];

pub(super) const REFERENCES: &[Reference] = &[
    reference!("heat", "nafems_t2"),
    reference!("heat", "nafems_t3"),
    reference!("heat", "nafems_t4"),
    reference!("heat", "nafems_hollow_cylinder"),
    reference!("heat", "kirchhoff_rod"),
    reference!("heat", "layers_in_contact"),
    reference!("heat", "heated_cylinder").slow(),
    reference!("heat", "cooling_box").quick_with(&["grid.x.count=25", "grid.y.count=20", "grid.z.count=15"]),
    reference!("heat", "heat_wave").slow().also_with(&["time.method=euler"]),
    reference!("heat", "gaussian_pulse").slow(),
    reference!("heat", "thermal_spike").slow(),
    reference!("heat", "cryogenic_cell").slow(),
    reference!("heat", "slow_decay").slow(),
    reference!("heat", "fused_mode").quick_with(SMALL_SQUARE).also_with(&["precision=f32"]),
    reference!("heat", "fused_ripple").quick_with(SMALL_SQUARE),
    reference!("heat", "fused_layers").quick_with(SMALL_CYLINDER),
];

/// The grid shrinks and its cells stay, so the mode decays as before.
fn axes(cells: f64) -> Vec<String> {
    ["r", "z"].map(|axis| format!(r#"grid.{axis}={{"from": 0, "to": {}, "count": {cells}}}"#, cells / 1e3)).into()
}

/// A wall does not show at a probe that is `CLEAR` cells away.
fn mode(share: f64) -> Vec<String> {
    const CLEAR: f64 = 125.0;
    let (cells, [radial, axial]) = ((2000.0 * share.sqrt()).round().max(CLEAR), [44.372_883_572_5, 14.0 * PI]);
    let (far, decay) = ((cells - CLEAR + 0.5) / 1e3, (-(radial * radial + axial * axial) * 5e-4).exp());
    let temperature = 300.0 + 100.0 * libm::j0(radial * far) * (axial * far).cos() * decay;
    [axes(cells), vec![format!("probes.far=[{far}, {far}]"), format!("expect.1.value={temperature}")]].concat()
}

/// Whole half waves of the mode, and layers of whole cells.
fn layers(share: f64) -> Vec<String> {
    let layer = 16.0 * (64.0 * share.sqrt()).round().max(1.0);
    let at = |edge: u8| f64::from(edge) * layer / 1e3;
    let regions = (1..4).map(|own| format!("regions.{own}.r=[{}, {}]", at(own), at(own + 1)));
    let last_crest = 0.128 * ((4.0 * layer - 1.0) / 128.0).floor() + 5e-4;
    let probes = [format!("probes.crest.0={}", at(2)), format!("probes.far=[{}, {last_crest}]", 0.875 * at(4))];
    regions.chain(axes(4.0 * layer)).chain(probes).collect()
}

// An update is two differences, four products and a sum. A byte of state is moved for each: 8 in 8 steps, or 16 in 16.
const FAST: Benchmark = Benchmark {
    name: "heat.fast",
    scene: benchmark_scene!("heat.fast"),
    unit: "cell updates/s",
    counted: "cell updates",
    scaled: mode,
    measure: Measure::Advances(|_, done| Work::new(done, 1.0, 7.0)),
};

pub(super) const BENCHMARKS: &[Benchmark] = &[
    FAST,
    Benchmark { name: "heat.wide", scene: benchmark_scene!("heat.wide"), ..FAST },
    Benchmark {
        name: "heat.nonlinear",
        scene: benchmark_scene!("heat.nonlinear"),
        scaled: layers,
        // The table takes about 18 more, and 8 steps are fused.
        measure: Measure::Advances(|_, done| Work::new(done, 2.0, 25.0)),
        ..FAST
    },
];
