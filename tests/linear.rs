//! The sparse solver, through the library's public interface.

#[path = "common/devices.rs"]
mod devices;
#[path = "common/samples.rs"]
mod samples;

use std::ops::ControlFlow;
use std::path::Path;

use devices::{gpus, sized};
use samples::sample;
use serde_json::{Value, json};
use wgphys::{Device, Error, ErrorKind, Scene, SparseMatrix, Status, Summary};

type Entries = Vec<(usize, usize, f64)>;

/// With optional features, without, and the host.
fn devices() -> [Device; 3] {
    [gpus()[0].clone(), gpus()[1].clone(), Device::open(Some("cpu"), false).unwrap()]
}

fn scene(matrix: &Path, mut keys: Value) -> Result<Scene, Error> {
    (keys["version"], keys["solver"], keys["matrix"]) = (json!(1), json!("linear"), json!(matrix));
    Scene::parse(&keys.to_string(), "test.json", &[])
}

fn run(matrix: &Path, keys: Value, device: &Device) -> Result<Summary, Error> {
    scene(matrix, keys)?.run(device, |_| ControlFlow::Continue(()))
}

fn number(summary: &Summary, name: &str) -> f64 {
    summary.result(name).unwrap().values()[0]
}

fn went_on_in_f64(warnings: &[wgphys::Warning]) -> bool {
    warnings.iter().any(|warning| warning.code() == "double_precision")
}

/// Diffusion on a square, with `conductivity` by column, and fixed values beyond its edges.
fn diffusion(side: usize, conductivity: impl Fn(usize) -> f64) -> Entries {
    let mut entries = Vec::new();
    for (i, j) in (0..side).flat_map(|i| (0..side).map(move |j| (i, j))) {
        for (a, b) in [(i + 1, j), (i.wrapping_sub(1), j), (i, j + 1), (i, j.wrapping_sub(1))] {
            let coupling = 2.0 / (1.0 / conductivity(j) + 1.0 / conductivity(b.min(side)));
            entries.push((i * side + j, i * side + j, coupling));
            entries.extend((a < side && b < side).then(|| (i * side + j, a * side + b, -coupling)));
        }
    }
    entries
}

/// Second differences times themselves: a beam, whose condition grows as the fourth power of its rows.
fn beam(rows: usize) -> Entries {
    let second = |centre: usize| {
        [(centre.wrapping_sub(1), -1.0), (centre, 2.0), (centre + 1, -1.0)]
            .into_iter()
            .filter(move |term| term.0 < rows)
    };
    let stiffness = |centre: usize| 0.7 + 0.3 * (centre as f64).sin();
    (0..rows)
        .flat_map(|centre| {
            second(centre).flat_map(move |(i, a)| second(centre).map(move |(j, b)| (i, j, a * b * stiffness(centre))))
        })
        .collect()
}

fn saved(rows: usize, entries: &Entries) -> tempfile::NamedTempFile {
    let lines: String = entries.iter().map(|(i, j, value)| format!("{} {} {value:e}\n", i + 1, j + 1)).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        format!("%%MatrixMarket matrix coordinate real general\n{rows} {rows} {}\n{lines}", entries.len()),
    )
    .unwrap();
    file
}

/// Solves, and holds the answer to the tolerance by a product of the test's own.
fn solve(entries: &Entries, rhs: &[f64], tolerance: f64, device: &Device) -> Result<wgphys::Solution, Error> {
    let solution = SparseMatrix::from_entries(rhs.len(), entries.iter().copied())?.solve(rhs, tolerance, device)?;
    let mut residual = rhs.to_vec();
    entries.iter().for_each(|&(i, j, value)| residual[i] -= value * solution.values()[j]);
    let norm = |values: &[f64]| values.iter().fold(0.0, |sum: f64, value| sum.hypot(*value));
    assert!(norm(&residual) <= tolerance * norm(rhs), "on {}", device.name());
    Ok(solution)
}

#[test]
fn sample_matrices_take_scipys_iterations_in_f64_and_solve_in_f32() {
    for (name, scipy) in
        [("1138_bus.mtx", 936.0), ("Trefethen_20b.mtx", 9.0), ("bcsstk13.mtx.gz", 1357.0), ("nos1.mtx", 379.0)]
    {
        let Some(path) = sample(&format!("linear/matrices/{name}")) else { return };
        for device in devices() {
            let double = run(&path, json!({"precision": "f64", "preconditioner": "jacobi"}), &device).unwrap();
            let mixed = run(&path, json!({}), &device).unwrap();
            let multigrid = run(&path, json!({"preconditioner": "multigrid"}), &device).unwrap();
            let iterations = [&double, &mixed, &multigrid].map(|summary| number(summary, "iterations"));
            println!("{name} on {}: {iterations:?} iterations in f64, mixed, and under multigrid", device.name());
            assert!((iterations[0] / scipy - 1.0).abs() <= 0.1 && !went_on_in_f64(mixed.warnings()));
            assert!(
                [double, mixed, multigrid]
                    .iter()
                    .all(|summary| summary.passed() && number(summary, "relative_residual") <= 1e-8)
            );
        }
    }
}

#[test]
fn other_samples_are_refused_by_name_or_serve_as_a_right_hand_side() {
    let Some(folder) = sample("linear/matrices") else { return };
    for device in devices() {
        for (name, cause) in
            [("jagmesh7.mtx", "indefinite"), ("west0067.mtx", "not symmetric"), ("ones19_array.mtx", "not square")]
        {
            let error = run(&folder.join(name), json!({}), &device).unwrap_err();
            assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
        }
        assert!(
            run(&folder.join("Trefethen_20b.mtx"), json!({"rhs": folder.join("ones19_array.mtx")}), &device)
                .unwrap()
                .passed()
        );
    }
}

#[test]
fn a_sine_is_an_eigenvector_of_diffusion_at_any_scale() {
    let (side, angle) = (40, std::f64::consts::PI / 41.0);
    let mode: Vec<f64> = (0..side * side)
        .map(|i| (angle * (i / side + 1) as f64).sin() * (angle * (i % side + 1) as f64).sin())
        .collect();
    for (device, scale) in
        devices().into_iter().flat_map(|device| [1e-120, 0.3, 1e60].map(|scale| (device.clone(), scale)))
    {
        let solution = solve(&diffusion(side, |_| scale), &mode, 1e-11, &device).unwrap();
        let eigenvalue = 4.0 * scale * (1.0 - angle.cos());
        assert!(solution.values().iter().zip(&mode).all(|(x, mode)| (x * eigenvalue - mode).abs() < 1e-9));
        assert!(solution.warnings().is_empty());
    }
}

#[test]
fn multigrid_copes_with_size_and_contrast_and_takes_over_by_default() {
    let side = sized(120.0, 1000.0) as usize;
    let file = saved(side * side, &diffusion(side, |column| if column / 15 % 2 == 0 { 1.0 } else { 1e4 }));
    for device in devices() {
        let [multigrid, auto] =
            ["multigrid", "auto"].map(|method| run(file.path(), json!({"preconditioner": method}), &device).unwrap());
        println!(
            "{side}² on {}: {} and {} iterations",
            device.name(),
            number(&multigrid, "iterations"),
            number(&auto, "iterations")
        );
        assert!(multigrid.passed() && multigrid.warnings().is_empty() && number(&multigrid, "iterations") <= 40.0);
        assert!(auto.passed() && number(&auto, "iterations") <= 2100.0);
    }
}

#[test]
fn refinement_that_stalls_goes_on_in_f64_and_says_so() {
    let mut penalised = diffusion(10, |_| 1.0);
    penalised.push((0, 0, 1e30));
    for device in gpus() {
        assert!(went_on_in_f64(solve(&beam(600), &[1.0; 600], 1e-4, device).unwrap().warnings()));
        assert!(went_on_in_f64(solve(&penalised, &[1.0; 100], 1e-10, device).unwrap().warnings()));
    }
}

#[test]
fn a_residual_may_grow_on_the_way_where_rows_differ_in_scale() {
    for device in devices() {
        solve(&vec![(0, 0, 1.0), (0, 1, 1e9), (1, 0, 1e9), (1, 1, 4e18)], &[1.0, 0.0], 1e-6, &device).unwrap();
    }
}

#[test]
fn faults_are_named_under_multigrid_and_the_default_right_hand_side() {
    let indefinite = saved(400, &[diffusion(20, |_| 1.0), (0..400).map(|i| (i, i, -0.3)).collect()].concat());
    let half_loose = saved(3, &vec![(0, 0, 1.0), (1, 1, 1.0), (1, 2, -1.0), (2, 1, -1.0), (2, 2, 1.0)]);
    for device in devices() {
        for (file, method, cause) in [(&indefinite, "multigrid", "indefinite"), (&half_loose, "jacobi", "singular")] {
            let message = run(file.path(), json!({"preconditioner": method}), &device).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}

#[test]
fn faults_are_named() {
    let shifted = |shift: f64| [diffusion(10, |_| 1.0), (0..100).map(|i| (i, i, shift)).collect()].concat();
    // A chain of springs that nothing holds, in unknowns of different sizes.
    let size = |i: usize| 1.0 + (i % 3) as f64;
    let spring = |i: usize| [(i, i, 1.0), (i + 1, i + 1, 1.0), (i, i + 1, -1.0), (i + 1, i, -1.0)];
    let loose: Entries = (0..99).flat_map(spring).collect();
    let scaled: Entries = loose.iter().map(|&(i, j, value)| (i, j, value * size(i) * size(j))).collect();
    let rhs: Vec<f64> = (0..100).map(|i| 2.0 + f64::from(i).sin()).collect();
    for device in devices() {
        for (entries, tolerance, cause) in [
            (shifted(-1.0), 1e-8, "indefinite"),
            (shifted(-5.0), 1e-8, "change its sign"),
            (loose.clone(), 1e-8, "singular"),
            (scaled.clone(), 1e-8, "singular"),
            (diffusion(9, |_| 1.0), 1e-8, "singular: row 81 is empty"),
            ([shifted(0.0), vec![(3, 5, 0.1)]].concat(), 1e-8, "not symmetric: entry (3, 5)"),
            (shifted(0.0).into_iter().filter(|entry| entry.0 >= entry.1).collect(), 1e-8, "one triangle is empty"),
            (shifted(0.1), 1e-20, "unreachable"),
            (vec![(0, 100, 1.0)], 1e-8, "outside 100 rows"),
        ] {
            let message = solve(&entries, &rhs, tolerance, &device).unwrap_err().to_string();
            assert!(message.contains(cause), "{cause} on {}: {message}", device.name());
        }
        assert_eq!(solve(&shifted(0.0), &[0.0; 100], 1e-8, &device).unwrap().values(), [0.0; 100]);
    }
}

#[test]
fn a_matrix_and_a_device_can_serve_another_thread() {
    let (matrix, device) = (SparseMatrix::from_entries(1, [(0, 0, 4.0)]).unwrap(), &gpus()[0]);
    let solution = std::thread::scope(|scope| scope.spawn(|| matrix.solve(&[2.0], 1e-8, device)).join());
    assert_eq!(solution.unwrap().unwrap().into_values(), [0.5]);
}

#[test]
fn a_run_that_is_cut_short_fails_or_resumes_on_another_device() {
    let file = saved(900, &diffusion(30, |_| 1.0));
    let limited = run(file.path(), json!({"max_iterations": 7}), &gpus()[0]).unwrap();
    assert_eq!((limited.status(), number(&limited, "iterations")), (Status::Failed, 7.0));

    let scene = scene(file.path(), json!({"storage": "csr"})).unwrap();
    let partial = scene
        .run(&gpus()[0], |progress| if progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        .unwrap();
    assert!(partial.status() == Status::Partial && number(&partial, "relative_residual") < 1.0);
    let resumed = scene.resume(partial.checkpoint().unwrap(), &devices()[2], |_| ControlFlow::Continue(())).unwrap();
    assert!(resumed.passed() && number(&resumed, "max_error") < 1e-6);
}
