//! The kernels of conjugate gradients and multigrid against their twins.

use std::sync::Arc;

use super::*;
use crate::gpu::validation::Record;
use crate::gpu::{Gpu, Real, Shader, wgsl};
use crate::numerics::communicator::Alone;
use crate::numerics::multigrid::gpu::{coarsest_shader, smoothing_shader, transfer_shader};
use crate::numerics::random::Random;
use crate::numerics::sparse::Sparse;
use crate::numerics::sparse::gpu::{operator_shader, product_shader, strip_shader};
use crate::numerics::vector;
use crate::testing::gpus;

/// Diffusion on a grid 37 wide, with varying coefficients.
fn diffusion(rows: usize) -> Arc<Sparse> {
    Arc::new(Sparse::from_rows(rows, rows, [1, 1], |index, row| {
        for column in [1, 37].into_iter().flat_map(|offset| [index.wrapping_sub(offset), index + offset]) {
            let coupling = 0.5 + Random::new(0, index.wrapping_add(column) as u64).uniform();
            row.add(index, &[coupling]);
            (column < rows).then(|| row.add(column, &[-coupling]));
        }
    }))
}

fn on_gpu<T: Real>(gpu: &Arc<Gpu>, matrix: &Sparse, by_diagonals: bool) -> Box<dyn Cg> {
    let offsets = matrix.diagonal_offsets().filter(|_| by_diagonals);
    Box::new(GpuCg::<T>::new(gpu, matrix.rows(), |z| matrix.operator::<T>(gpu, offsets.as_deref(), z)).unwrap())
}

/// The verdict, the norms and x, after `passes` in two batches.
fn iterate(
    mut cg: Box<dyn Cg>,
    matrix: &Arc<Sparse>,
    multigrid: bool,
    rhs: &[f64],
    passes: usize,
) -> (Verdict, Vec<f64>, Vec<f64>) {
    let preconditioner = if multigrid {
        Preconditioner::Multigrid(Hierarchy::scalar(matrix.clone()))
    } else {
        Preconditioner::Jacobi(matrix.diagonal())
    };
    cg.precondition(preconditioner).unwrap();
    cg.start(rhs, Goal { reduction: 1e-4, energy_norm: multigrid });
    let mut norms = Vec::new();
    cg.iterate(1, &mut norms).unwrap();
    (cg.iterate(passes - 1, &mut norms).unwrap(), norms, cg.solution().unwrap())
}

#[test]
fn iterations_match_their_twins_at_awkward_sizes() {
    for (rows, multigrid, passes) in
        [(1, false, 4), (257, false, 12), (263_167, false, 4), (211, true, 4), (20_011, true, 30)]
    {
        let (matrix, mut random) = (diffusion(rows), Random::new(1, 0));
        let rhs: Vec<f64> = (0..rows).map(|_| random.uniform()).collect();
        let twin = iterate(Box::new(CpuCg::new(matrix.clone(), &Alone)), &matrix, multigrid, &rhs, passes);
        assert_eq!(twin.0 == Verdict::Converged, multigrid || rows == 1);
        for gpu in gpus().iter().filter_map(|device| device.gpu()) {
            let mut ways = vec![(on_gpu::<f32>(gpu, &matrix, true), 1e-4), (on_gpu::<f32>(gpu, &matrix, false), 1e-4)];
            // The smoother's weights are f32 in any case.
            ways.extend(
                gpu.has_f64().then(|| (on_gpu::<f64>(gpu, &matrix, true), if multigrid { 1e-7 } else { 1e-12 })),
            );
            for (cg, tolerance) in ways {
                let (verdict, norms, mut x) = iterate(cg, &matrix, multigrid, &rhs, passes);
                assert_eq!((verdict, norms.len()), (twin.0, twin.1.len()), "{rows} rows");
                vector::update(&mut x, &twin.2, |x, twin| x - twin);
                assert!(
                    vector::largest(&x) <= tolerance * vector::largest(&twin.2),
                    "{rows} rows: {}",
                    vector::largest(&x)
                );
            }
        }
    }
}

#[test]
fn zero_divisors_give_verdicts() {
    let saddle = Arc::new(Sparse::from_rows(2, 2, [1, 1], |_, row| (0..2).for_each(|column| row.add(column, &[1.0]))));
    for (rhs, expected) in [([0.0, 0.0], Verdict::Converged), ([1.0, -1.0], Verdict::NoCurvature)] {
        let on_gpus = gpus().iter().map(|device| on_gpu::<f32>(device.gpu().unwrap(), &saddle, false));
        for cg in on_gpus.chain([Box::new(CpuCg::new(saddle.clone(), &Alone)) as Box<dyn Cg>]) {
            let (verdict, _, x) = iterate(cg, &saddle, false, &rhs, 5);
            assert_eq!((verdict, x), (expected, vec![0.0; 2]));
        }
    }
}

#[test]
fn shaders_translate_and_share_their_layout() {
    for jacobi in [false, true] {
        let descend = gpu::shader::<f32>(Shader::default(), jacobi).include(wgsl!("numerics/cg_descend.wgsl"));
        descend.assert_translates(true);
        const OFFSETS: &[(&str, usize)] = &[
            ("goal", 0),
            ("is_energy_norm", 4),
            ("directed", 4 * gpu::DIRECTED),
            ("descended", 32),
            ("norms", 4 * gpu::NORMS),
        ];
        descend.assert_layouts(&[Record { name: "Scalars", size: 4 * (gpu::NORMS + HISTORY), offsets: OFFSETS }]);
        for diagonals in [None, Some(15)] {
            direct_shader::<f32>(operator_shader(diagonals), jacobi).assert_translates(true);
        }
    }
    [1, 3, 6].into_iter().for_each(|size| smoothing_shader::<f32>(size).assert_translates(true));
    [[1, 1], [3, 3], [3, 6], [6, 3], [6, 6]]
        .into_iter()
        .for_each(|block| transfer_shader::<f32>(block).assert_translates(true));
    product_shader::<f32>().assert_translates(true);
    gpu_strips::border_shader::<f32>().assert_translates(true);
    [None, Some(15)].into_iter().for_each(|own| strip_shader::<f32>(operator_shader(own)).assert_translates(true));
    coarsest_shader::<f32>(16).assert_translates(true);
}
