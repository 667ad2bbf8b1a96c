use super::cpu::{Matrix, Row, tabulate};
use super::gpu::{Multigrid, RECORDS, SOLUTION, plane, shaders};
use super::{Method, Smoother};
use crate::gpu::{Real, Stream};

/// What is conducted between two places along an axis, and what flows along the second.
struct Medium {
    conductivity: fn([f64; 2], usize) -> f64,
    flow: f64,
}

const EVEN: Medium = Medium { conductivity: |_, _| 1.0, flow: 0.0 };
const BAFFLED: Medium =
    Medium { conductivity: |[u, v], _| if u < 0.7 && (0.4..0.43).contains(&v) { 1e-9 } else { 1.0 }, flow: 0.0 };
const STRETCHED: Medium = Medium { conductivity: |[u, v], axis| 1e3f64.powf([u - v, v - u][axis]), flow: 0.0 };
const WINDY: Medium = Medium { flow: 5.0, ..EVEN };

/// Held at zero beyond the ends of the second axis.
fn matrix(counts: [usize; 2], medium: &Medium) -> Matrix {
    let row = |place: [usize; 2]| {
        let coupling = |side: usize| {
            let (axis, mut face) = (side / 2, place.map(|own| own as f64 + 0.5));
            face[axis] += [-0.5, 0.5][side % 2];
            let is_wall = axis == 0 && [0.0, counts[0] as f64].contains(&face[0]);
            let conducted = (medium.conductivity)([0, 1].map(|axis| face[axis] / counts[axis] as f64), axis);
            f64::from(!is_wall) * conducted + f64::from(side == 2 && place[1] > 0) * medium.flow
        };
        Row { couplings: [0, 1, 2, 3].map(coupling), own: 1e-7 + f64::from(place[1] == 0) * medium.flow }
    };
    Matrix { counts, rows: tabulate(counts, row) }
}

fn on_gpu(device: &crate::Device, matrix: &Matrix, rhs: &[f64], method: Method, most: u32) -> (Vec<f64>, u32) {
    let (gpu, plane) = (device.gpu().unwrap(), plane(matrix.counts));
    let (multigrid, mut stream) = (Multigrid::new(gpu, matrix.counts).unwrap(), Stream::new(gpu).unwrap());
    let mut vectors = Vec::from_iter(matrix.rows.iter().map(|row| row.own));
    vectors.resize(plane, 0.0);
    gpu.write(&multigrid.vectors, &f32::narrow(&[&vectors, rhs].concat()));
    gpu.write(&multigrid.couplings, &Vec::from_iter(matrix.rows.iter().map(|row| row.couplings.map(|own| own as f32))));
    stream.dispatch_all(
        "solve",
        multigrid.solve(gpu, method).unwrap().dispatches(most).map(|(kernel, groups)| (kernel, *groups)),
    );
    let convergence = stream.read(&multigrid.convergence).unwrap()[0];
    assert_eq!(convergence.is_solved, 1, "{:?} {method:?}", matrix.counts);
    (
        f32::widen(&stream.read(&multigrid.vectors).unwrap()[SOLUTION as usize * plane..][..rhs.len()]),
        convergence.cycles,
    )
}

#[test]
fn shaders_translate() {
    shaders().iter().for_each(|shader| shader.assert_translates(true));
    shaders()[1].assert_layouts(RECORDS);
}

#[test]
fn a_known_solution_comes_back_in_a_few_cycles_on_any_grid() {
    use Smoother::{FineLines, Lines, Points};
    let large = crate::testing::sized(150.0, 1100.0) as usize;
    for (counts, medium, smoother, most) in [
        ([1, 1], &EVEN, Points, 0),
        ([37, 1], &EVEN, Points, 0),
        ([1, 301], &WINDY, Lines, 0),
        ([2, 2], &EVEN, Points, 4),
        ([32, 31], &EVEN, Points, 8),
        ([3, 500], &EVEN, Points, 8),
        ([large, 97], &EVEN, Points, 10),
        ([large, large], &BAFFLED, Points, 40),
        ([49, large], &WINDY, Points, 15),
        ([5, 7], &EVEN, FineLines, 6),
        ([67, large], &EVEN, FineLines, 10),
        ([large, 67], &STRETCHED, Lines, 15),
    ] {
        let (matrix, method) = (matrix(counts, medium), Method { smoother, is_symmetric: medium.flow == 0.0 });
        let wave = |place: [usize; 2], axis: usize| (3.0 * (place[axis] as f64 + 0.5) / counts[axis] as f64).sin();
        let known = tabulate(counts, |place| (1.0 + wave(place, 0)) * wave(place, 1));
        let rhs = tabulate(counts, |place| matrix.product(&known, place));
        let mut found =
            Vec::from_iter(crate::testing::gpus().iter().map(|device| on_gpu(device, &matrix, &rhs, method, most)));
        found.push(matrix.solve(rhs, method).unwrap());
        for (x, cycles) in &found {
            let error = x.iter().zip(&known).map(|(x, known)| (x - known).abs()).sum::<f64>() / x.len() as f64;
            println!("{counts:?} {smoother:?}: {cycles} cycles, mean error {error:.1e}");
            assert!(error < 1e-3 && *cycles <= most, "{counts:?} {smoother:?}");
        }
    }
}
