//! A cycle as a list of dispatches.

use glam::DVec2;
use rayon::prelude::*;

use super::smoother::WEIGHTS;
use super::{Hierarchy, Level, Step};
use crate::error::Result;
use crate::gpu::{Buffer, Dispatch, Gpu, Real, Shader, wgsl};
use crate::numerics::sparse::Sparse;

const WORKGROUP_SIZE: usize = 128;
/// The threads that share a row of the coarsest level.
const SHARES: usize = 32;

fn shader<T: Real>() -> Shader {
    Shader::default().real::<T>().constant("WORKGROUP_SIZE", WORKGROUP_SIZE).include(wgsl!("common/dispatch.wgsl"))
}

fn block_shader<T: Real>([height, width]: [usize; 2]) -> Shader {
    shader::<T>()
        .constant("HEIGHT", height)
        .constant("WIDTH", width)
        .include(wgsl!("numerics/rows.wgsl", "numerics/blocks.wgsl"))
}

pub(in crate::numerics) fn smoothing_shader<T: Real>(size: usize) -> Shader {
    block_shader::<T>([size; 2])
        .constant("BENDING", size > 1)
        .constant("FIRST_WEIGHT", WEIGHTS[0])
        .constant("SECOND_WEIGHT", WEIGHTS[1])
        .include(wgsl!("numerics/multigrid_smooth.wgsl"))
}

pub(in crate::numerics) fn transfer_shader<T: Real>(block: [usize; 2]) -> Shader {
    block_shader::<T>(block).include(wgsl!("numerics/multigrid_transfer.wgsl"))
}

pub(in crate::numerics) fn coarsest_shader<T: Real>(shares: usize) -> Shader {
    shader::<T>().constant("SHARES", shares).include(wgsl!("numerics/multigrid_coarsest.wgsl"))
}

/// The dispatches that turn `residual` into `correction`.
pub(in crate::numerics) fn gpu_cycle<T: Real>(
    gpu: &Gpu,
    hierarchy: &Hierarchy,
    residual: &Buffer<T>,
    correction: &Buffer<T>,
) -> Result<Vec<Dispatch>> {
    let mut vectors = vec![[residual.clone(), correction.clone()]];
    for len in hierarchy.sizes().skip(1) {
        vectors.push([gpu.storage("a coarse level", len)?, gpu.storage("a coarse level", len)?]);
    }
    let levels = hierarchy.levels.iter().zip(vectors.windows(2));
    let levels: Vec<_> =
        levels.map(|(level, pair)| level_kernels(gpu, level, &pair[0], &pair[1])).collect::<Result<_>>()?;

    let [b, x] = &vectors[levels.len()];
    let factor = gpu.table("the coarsest level", &T::narrow(&hierarchy.coarsest_factor))?;
    let t = &gpu.storage::<T>("the coarsest level", hierarchy.coarsest_len)?;
    let shares = if gpu.is_software() { 1 } else { SHARES };
    let half = |entry, from: &Buffer<T>, to: &Buffer<T>| -> Result<Dispatch> {
        let kernel =
            gpu.kernel(&coarsest_shader::<T>(shares), entry, &[factor.binding(), from.read_only(), to.binding()])?;
        Ok((kernel, (hierarchy.coarsest_len * shares).div_ceil(WORKGROUP_SIZE) as u32))
    };
    let solve = [half("apply_transpose", b, t)?, half("apply_factor", t, x)?];
    let dispatches =
        |(depth, step): (usize, Step)| levels.get(depth).map_or(&solve[..], |kernels| &kernels[step as usize..][..1]);
    Ok(hierarchy.cycle().into_iter().flat_map(dispatches).cloned().collect())
}

/// In the order of [`Step`].
fn level_kernels<T: Real>(
    gpu: &Gpu,
    level: &Level,
    [b, x]: &[Buffer<T>; 2],
    [coarse_b, coarse_x]: &[Buffer<T>; 2],
) -> Result<[Dispatch; 6]> {
    let matrix = &level.matrix;
    let groups = |matrix: &Sparse| matrix.rows().div_ceil(WORKGROUP_SIZE) as u32;
    let t = &gpu.storage::<T>("a level's residual", matrix.unknowns())?;
    let positions: Vec<[T; 2]> =
        level.positions.iter().flatten().map(|position| position.to_array().map(T::nearest)).collect();
    let rows = matrix
        .upload(gpu, &if positions.is_empty() { T::narrow(&matrix.values) } else { row_form(matrix, &positions) })?;
    let fixed = [
        b.read_only(),
        gpu.table("a level's diagonal", &T::narrow(&level.smoother.inverses.values))?.binding(),
        gpu.table("a level's nodes", &positions)?.binding(),
    ];
    let smooth = |entry, from: &Buffer<T>, to: &Buffer<T>| {
        let bindings = [&rows[..], &[from.read_only(), to.binding()], &fixed].concat();
        Ok((gpu.kernel(&smoothing_shader::<T>(matrix.block[0]), entry, &bindings)?, groups(matrix)))
    };
    let transfer = |entry, matrix: &Sparse, from: &Buffer<T>, to: &Buffer<T>| {
        let bindings = [matrix.upload(gpu, &T::narrow(&matrix.values))?, [from.read_only(), to.binding()]].concat();
        Ok((gpu.kernel(&transfer_shader::<T>(matrix.block), entry, &bindings)?, groups(matrix)))
    };
    Ok([
        smooth("sweep_from_zero", x, t)?,
        smooth("first_sweep", x, t)?,
        smooth("second_sweep", t, x)?,
        smooth("find_residual", x, t)?,
        transfer("restrict_residual", &level.transfer.restriction, t, coarse_b)?,
        transfer("add_correction", &level.transfer.prolongation, coarse_x, x)?,
    ])
}

/// The values, with each diagonal block replaced by Σ A_ij R_ij, where R_ij carries node i's rigid
/// motion to node j. The sum nearly cancels, so it is taken in f64, over the positions as rounded.
fn row_form<T: Real>(matrix: &Sparse, positions: &[[T; 2]]) -> Vec<T> {
    let (size, len) = (matrix.block[0], matrix.block_len());
    let position = |node: usize| DVec2::from(positions[node].map(T::into));
    let mut values = T::narrow(&matrix.values);
    let mut rest = &mut values[..];
    let rows: Vec<_> =
        (0..matrix.rows()).filter_map(|row| rest.split_off_mut(..matrix.row_columns(row).len() * len)).collect();
    rows.into_par_iter().enumerate().with_min_len(matrix.rows_per_task()).for_each(|(row, values)| {
        let mut sums = [[0.0; 3]; 6];
        for (column, block) in matrix.row(row) {
            let offset = position(column) - position(row);
            for (sum, line) in sums.iter_mut().zip(block.chunks(size)) {
                *sum = [sum[0] + line[0], sum[1] + line[1] + line[0] * offset.x, sum[2] + line[2] + line[0] * offset.y];
            }
        }
        if let Ok(place) = matrix.row_columns(row).binary_search(&(row as u32)) {
            for (line, sum) in values[place * len..][..len].chunks_mut(size).zip(sums) {
                line[..3].copy_from_slice(&sum.map(T::nearest));
            }
        }
    });
    values
}
