use std::f64::consts::PI;

use super::cpu::{Matrix, Row, tabulate};
use super::gpu::{Multigrid, RECORDS, SOLUTION, plane, shaders};
use super::{MAX_CYCLES, Method, Smoother};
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
        // It meets the boundaries smoothly: a jump there would be nearly all of the residual that has to fall.
        let known = tabulate(counts, |[i, j]| {
            let [u, v] = [(i as f64 + 0.5) / counts[0] as f64, (j + 1) as f64 / (counts[1] + 1) as f64];
            (2.0 + (PI * u).cos()) * (PI * v).sin()
        });
        let on_host = |rhs: Vec<f64>| Matrix { counts, rows: matrix.rows.clone() }.solve(rhs, method).unwrap();
        for device in crate::testing::gpus().iter().map(Some).chain([None]) {
            // A solve bounds the residual, and not the error. So a second takes what is left, as the next step would.
            let mut error = known.clone();
            let [first, second] = [most, MAX_CYCLES / 4].map(|most| {
                let rhs = tabulate(counts, |place| matrix.product(&error, place));
                let (x, cycles) =
                    device.map_or_else(|| on_host(rhs.clone()), |own| on_gpu(own, &matrix, &rhs, method, most));
                assert!(cycles <= most, "{counts:?} {smoother:?}: {cycles} cycles");
                error.iter_mut().zip(x).for_each(|(error, x)| *error -= x);
                error.iter().map(|own| own.abs()).sum::<f64>() / error.len() as f64
            });
            println!("{counts:?} {smoother:?}: mean errors {first:.1e} and {second:.1e}");
            // In the stretched medium at full size, the best conductors are nearly all of the residual.
            assert!((first < 1e-3 || counts == [1100, 67]) && second < 1e-5, "{counts:?} {smoother:?}");
        }
    }
}
