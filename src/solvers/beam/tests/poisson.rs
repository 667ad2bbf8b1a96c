use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::super::benchmarks::poisson::Problem;
use crate::Device;
use crate::numerics::vector::largest;
use crate::scene::units::constants::VACUUM_PERMITTIVITY;
use crate::testing::gpus;

fn devices() -> [Device; 2] {
    [gpus()[1].clone(), Device::open(Some("cpu"), false).unwrap()]
}

/// The largest error, over the largest value.
fn misfit(found: &[f64], expected: impl Iterator<Item = f64>) -> f64 {
    let expected: Vec<f64> = expected.collect();
    assert!(found.iter().all(|value| value.is_finite()));
    largest(&Vec::from_iter(found.iter().zip(&expected).map(|(a, b)| a - b))) / largest(&expected)
}

/// The potential of a unit charge that fills a `cell` at `offset` (Qiang et al., PRST-AB 9, 044204).
fn of_a_cell(offset: DVec3, cell: DVec3) -> f64 {
    let term = |[x, y, z]: [f64; 3], r: f64| y * z * (x / y.hypot(z)).asinh() - x * x / 2.0 * (y * z / (x * r)).atan();
    let corner = |i: usize| {
        let signs = DVec3::from([1, 2, 4].map(|bit| if i & bit > 0 { 1.0 } else { -1.0 }));
        let p = offset + signs * cell / 2.0;
        signs.element_product() * (0..3).map(|axis| term([0, 1, 2].map(|k| p[(axis + k) % 3]), p.length())).sum::<f64>()
    };
    (0..8).map(corner).sum::<f64>() / (4.0 * PI * cell.element_product())
}

/// Three charges, two of them in opposite corners.
fn scattered(problem: &Problem) -> (Vec<u32>, [(DVec3, f64); 3]) {
    let places: Vec<DVec3> = problem.places().collect();
    let (mut charges, sources) =
        (vec![0; places.len()], [(0, 1000), (places.len() / 3, 3000), (places.len() - 1, 2000)]);
    sources.iter().for_each(|&(node, units)| charges[node] = units);
    (charges, sources.map(|(node, units)| (places[node], units.into())))
}

#[test]
fn open_space_agrees_with_the_sum_over_cells() {
    for (nodes, rungs) in [
        ([8, 8, 8], [0.0, 0.0]),
        ([16, 8, 64], [-13.0, 22.0]),
        ([128, 32, 8], [80.0, 71.0]),
        ([8, 256, 16], [-80.0, -50.0]),
    ] {
        let problem = Problem { nodes, rungs, grounded: false, periodic: false };
        let (charges, sources) = scattered(&problem);
        for device in devices() {
            let exact = |p: DVec3| sources.iter().map(|(at, units)| units * of_a_cell(p - at, problem.cell())).sum();
            let error = misfit(&problem.solve(&charges, &device).unwrap().0, problem.places().map(exact));
            assert!(error < 1e-5, "{nodes:?} on {}: {error:e}", device.name());
        }
    }
}

#[test]
fn a_periodic_line_agrees_with_the_sum_over_images() {
    let problem = Problem { nodes: [8, 16, 8], rungs: [-5.0, -11.0], grounded: false, periodic: true };
    let (charges, sources) = scattered(&problem);
    // The sum diverges, but not its differences. Far cells are points.
    let image = |offset: DVec3| {
        if offset.z.abs() < 100.0 { of_a_cell(offset, problem.cell()) } else { 1.0 / (4.0 * PI * offset.length()) }
    };
    let chain =
        |offset: DVec3| (-2000..=2000).map(|period| image(offset + 8.0 * f64::from(period) * DVec3::Z)).sum::<f64>();
    let exact =
        Vec::from_iter(problem.places().map(|p| sources.iter().map(|(at, units)| units * chain(p - at)).sum::<f64>()));
    for device in devices() {
        let found = problem.solve(&charges, &device).unwrap().0;
        let error = misfit(
            &Vec::from_iter(found.iter().map(|value| value - found[100])),
            exact.iter().map(|value| value - exact[100]),
        );
        assert!(error < 1e-5, "{}: {error:e}", device.name());
    }
}

#[test]
fn a_sine_mode_in_a_grounded_box_has_its_closed_form() {
    let (size, density) = (DVec3::new(0.04, 0.03, 0.02), 1e-6);
    for (nodes, periodic) in [([8, 16, 32], false), ([128, 64, 8], false), ([16, 8, 16], true)] {
        let cell = size / DVec3::from(nodes.map(|nodes| nodes as f64));
        let problem = Problem {
            nodes,
            rungs: [cell.x, cell.y].map(|side| 8.0 * (side / cell.z).log2()),
            grounded: true,
            periodic,
        };
        let waves = PI * DVec3::new(1.0, 2.0, if periodic { 4.0 } else { 3.0 }) / size;
        let mode = |p: DVec3| (waves * p * cell.z + f64::from(periodic) * DVec3::Z).map(f64::sin).element_product();
        let amplitude = if periodic { density / (VACUUM_PERMITTIVITY * waves.length_squared()) } else { 0.4150720692 };
        // Charges cannot be negative, so the mode comes in two parts.
        let volts = density * cell.element_product() / (1e9 * VACUUM_PERMITTIVITY * cell.z);
        for device in devices() {
            let part = |sign: f64| {
                problem
                    .solve(&Vec::from_iter(problem.places().map(|p| (1e9 * sign * mode(p)).round() as u32)), &device)
                    .unwrap()
                    .0
            };
            let found = Vec::from_iter(
                part(1.0).into_iter().zip(part(-1.0)).map(|(positive, negative)| volts * (positive - negative)),
            );
            let error = misfit(&found, problem.places().map(|p| amplitude * mode(p)));
            println!("sine mode on {nodes:?}, {}: {error:.1e}", device.name());
            assert!(error < 1e-5, "{nodes:?} on {}: {error:e}", device.name());
        }
    }
}

/// The potential in volts of 10 pC, sampled at the nodes of a grid whose cell's z is `unit` mm.
fn of_a_gaussian(problem: &Problem, unit: f64, center: DVec3, sigma: f64) -> Vec<f64> {
    let charges = Vec::from_iter(
        problem
            .places()
            .map(|p| (1e9 * (-0.5 * (unit * p).distance_squared(center) / (sigma * sigma)).exp()).round() as u32),
    );
    let total = 1e9 * (TAU * sigma * sigma).powf(1.5) / (unit * problem.cell()).element_product();
    let volts = 1e-11 / (total * VACUUM_PERMITTIVITY * 1e-3 * unit);
    problem.solve(&charges, &gpus()[0]).unwrap().0.into_iter().map(|value| volts * value).collect()
}

#[test]
fn the_field_of_a_gaussian_converges_in_second_order() {
    let exact = [(0.5, 11094.08862), (1.0, 17862.58331), (2.0, 16594.07346), (3.0, 9693.664925), (5.0, 3594.965208)];
    let error = |n: usize| {
        let (problem, per_mm) =
            (Problem { nodes: [n; 3], rungs: [0.0; 2], grounded: false, periodic: false }, n as f64 / 16.0);
        let potential = of_a_gaussian(&problem, 1.0 / per_mm, DVec3::splat(8.0), 1.0);
        let node = |r: f64| n / 2 * (1 + n + n * n) + (r * per_mm) as usize;
        let found = exact.map(|(r, _)| (potential[node(r) - 1] - potential[node(r) + 1]) * 1e3 * per_mm / 2.0);
        misfit(&found, exact.iter().map(|point| point.1))
    };
    let [coarse, fine, finer] = [32, 64, 128].map(error);
    println!("Gaussian in open space, cells of σ/2, σ/4 and σ/8: {coarse:.4}, {fine:.4}, {finer:.4}");
    assert!(fine < 0.03 && [coarse / fine, fine / finer].iter().all(|ratio| (3.5..4.5).contains(ratio)));
}

#[test]
fn a_gaussian_in_a_grounded_box_agrees_with_the_sine_series() {
    let (n, size) = (128, DVec3::new(40.0, 30.0, 20.0));
    let problem = Problem { nodes: [n; 3], rungs: [8.0, 8.0 * 1.5f64.log2()], grounded: true, periodic: false };
    let potential = of_a_gaussian(&problem, size.z / n as f64, DVec3::new(15.0, 15.0, 8.0), 1.5);
    for (place, volts, field) in [
        ([15.0, 15.0, 8.0], 40.95554621, [-11.70173, 0.0, -193.046476]),
        ([17.5, 15.0, 8.0], 25.76931189, [8164.530938, 0.0, -184.299973]),
        ([15.0, 15.0, 12.5], 13.53131559, [-11.225544, 0.0, 4286.264855]),
        ([30.0, 22.5, 10.0], 0.7325849981, [139.079194, 91.894601, 8.93773]),
    ] {
        // The places are on nodes along x and y.
        let at = |place: DVec3| {
            let node = place / size * n as f64;
            let below = node.x.round() as usize + n * (node.y.round() as usize + n * node.z as usize);
            potential[below] + node.z.fract() * (potential[below + n * n] - potential[below])
        };
        let (place, cell) = (DVec3::from(place), size / n as f64);
        let found =
            DVec3::from(DVec3::AXES.map(|axis| at(place - axis * cell) - at(place + axis * cell))) / (2e-3 * cell);
        let errors = [at(place) / volts - 1.0, found.distance(field.into()) / 8164.5];
        println!("Gaussian in a box at {place}: potential {:+.1e}, field {:.1e} of the peak", errors[0], errors[1]);
        assert!(errors[0].abs() < 0.01 && errors[1] < 0.03);
    }
}
