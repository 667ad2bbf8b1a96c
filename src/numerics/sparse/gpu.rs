//! Sparse matrices on a GPU. Twins: `shaders/numerics/rows.wgsl` and `operator_*.wgsl`.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Sparse;
use crate::error::Result;
use crate::gpu::{Binding, Buffer, Dispatch, Gpu, Real, Shader, wgsl};
use crate::numerics::cg::{GpuOperator, StripOperator};

/// Their offsets fill WebGPU's 64 KiB uniform buffer.
const MAX_DIAGONALS: usize = 4096;
/// From so many on, a product is worth a dispatch of its own.
const MANY_ENTRIES: usize = 1_000_000;
const WORKGROUP_SIZE: usize = 128;
/// Half of lavapipe's loop turns a dispatch.
const SOFTWARE_TURNS: usize = 32_000;

/// The buffer that `rows.wgsl` reads.
fn pattern(gpu: &Gpu, starts: &[usize], columns: &[u32]) -> Result<Binding> {
    let starts = [starts.len() - 1].into_iter().chain(starts.iter().copied()).map(|start| start as u32);
    Ok(gpu.table("a matrix's columns", &[&starts.collect::<Vec<_>>(), columns].concat())?.binding())
}

impl Sparse {
    /// Its pattern, and `values` in its place.
    pub fn upload<T: Real>(&self, gpu: &Gpu, values: &[T]) -> Result<[Binding; 2]> {
        check_loop(gpu, self.longest_row() * self.block_len())?;
        let bytes = size_of_val(values).max(4 * (self.starts.len() + 1 + self.columns.len()));
        gpu.check_fit(self.rows(), "rows of such a matrix", bytes as f64 / self.rows() as f64)?;
        Ok([pattern(gpu, &self.starts, &self.columns)?, gpu.table("a matrix", values)?.binding()])
    }

    /// The offsets of the main and upper diagonals that hold entries, unless there are too many.
    pub fn diagonal_offsets(&self) -> Option<Vec<usize>> {
        let add_row = |mut offsets: Vec<usize>, row: usize| {
            for offset in self.row_columns(row).iter().filter_map(|&column| (column as usize).checked_sub(row)) {
                if let Err(place) = offsets.binary_search(&offset) {
                    offsets.insert(place, offset);
                }
                (offsets.len() <= MAX_DIAGONALS).then_some(())?;
            }
            Some(offsets)
        };
        let rows = (0..self.rows()).into_par_iter().with_min_len(self.rows_per_task());
        let parts: Vec<Vec<usize>> = rows.try_fold(Vec::new, add_row).collect::<Option<_>>()?;
        let offsets: BTreeSet<usize> = parts.into_iter().flatten().chain([0]).collect();
        (offsets.len() <= MAX_DIAGONALS).then(|| offsets.into_iter().collect())
    }

    /// A plain symmetric matrix: by the diagonals at `offsets` if they are given, else by rows.
    pub fn operator<T: Real>(&self, gpu: &Gpu, offsets: Option<&[usize]>, z: &Buffer<T>) -> Result<GpuOperator> {
        let (shader, len) = (operator_shader(offsets.map(<[usize]>::len)), self.rows());
        let Some(offsets) = offsets else {
            let rows = self.upload(gpu, &T::narrow(&self.values))?;
            if self.values.len() < MANY_ENTRIES {
                return Ok(GpuOperator {
                    shader,
                    bindings: rows.into(),
                    turns: self.longest_row(),
                    before: Vec::new(),
                });
            }
            // In software, the loops of neighbouring threads add up.
            check_loop(gpu, 8 * self.longest_row())?;
            let product = gpu.storage::<T>("a vector of unknowns", len)?;
            let kernel = gpu.kernel(
                &product_shader::<T>(),
                "multiply_rows",
                &[rows, [z.read_only(), product.binding()]].concat(),
            )?;
            return Ok(prepared(&product, vec![(kernel, groups(len))]));
        };
        gpu.check_fit(len, "rows of such a matrix", (offsets.len() * size_of::<T>()) as f64)?;
        let value = |i: usize| {
            let (row, offset) = (i % len, offsets[i / len]);
            T::nearest(self.get(row, row + offset).map_or(0.0, |value| value[0]))
        };
        let values: Vec<T> = (0..offsets.len() * len).into_par_iter().map(value).collect();
        let padded: Vec<[u32; 4]> = offsets.iter().map(|&offset| [offset as u32; 4]).collect();
        let bindings = vec![
            gpu.uniform("the matrix's offsets", &padded)?.binding(),
            gpu.table("the matrix's diagonals", &values)?.binding(),
        ];
        Ok(GpuOperator { shader, bindings, turns: offsets.len(), before: Vec::new() })
    }

    /// These are the entries of a strip's `border` rows in the columns of its `rim`; `within` has all its others.
    pub fn strip_operator<T: Real>(
        &self,
        gpu: &Gpu,
        (within, len): (GpuOperator, usize),
        border: &[u32],
        [z, rim]: [&Buffer<T>; 2],
    ) -> Result<StripOperator> {
        check_loop(gpu, self.longest_row())?;
        let starts = Vec::from_iter(self.starts.iter().map(|&start| start as u32));
        let image = gpu.storage::<T>("a vector of unknowns", len)?;
        let own = [
            z.read_only(),
            rim.read_only(),
            image.binding(),
            gpu.table("the halo's columns", &[&[border.len() as u32], border, &starts, &self.columns].concat())?
                .binding(),
            gpu.table("the halo's entries", &T::narrow(&self.values))?.binding(),
        ];
        let entries = ["multiply_interior", "add_couplings"];
        let kernels =
            gpu.kernels(&strip_shader::<T>(within.shader), &entries, &[&own[..], &within.bindings].concat())?;
        Ok(StripOperator {
            interior: prepared(&image, [within.before, vec![(kernels[0].clone(), groups(len))]].concat()),
            on_rim: vec![(kernels[1].clone(), groups(border.len()))],
        })
    }
}

fn groups(rows: usize) -> u32 {
    rows.div_ceil(WORKGROUP_SIZE) as u32
}

/// The operator whose `product` the kernels that come `before` it make.
fn prepared<T>(product: &Buffer<T>, before: Vec<Dispatch>) -> GpuOperator {
    let shader = Shader::default().include(wgsl!("numerics/operator_product.wgsl"));
    GpuOperator { shader, bindings: vec![product.read_only()], turns: 1, before }
}

pub(in crate::numerics) fn strip_shader<T: Real>(within: Shader) -> Shader {
    let files = wgsl!("common/dispatch.wgsl", "numerics/product_strip.wgsl");
    within.real::<T>().constant("WORKGROUP_SIZE", WORKGROUP_SIZE).include(files)
}

pub(in crate::numerics) fn operator_shader(diagonals: Option<usize>) -> Shader {
    match diagonals {
        Some(count) => {
            Shader::default().constant("DIAGONALS", count).include(wgsl!("numerics/operator_diagonals.wgsl"))
        }
        None => Shader::default().include(wgsl!("numerics/rows.wgsl", "numerics/operator_rows.wgsl")),
    }
}

pub(in crate::numerics) fn product_shader<T: Real>() -> Shader {
    let files = wgsl!("common/dispatch.wgsl", "numerics/rows.wgsl", "numerics/product_rows.wgsl");
    Shader::default().real::<T>().constant("WORKGROUP_SIZE", WORKGROUP_SIZE).include(files)
}

fn check_loop(gpu: &Gpu, turns: usize) -> Result<()> {
    if gpu.is_software() && turns > SOFTWARE_TURNS {
        return Err(gpu.error(
            "this device cuts long loops short, and the matrix has too long a row; use a real GPU, or --device cpu",
        ));
    }
    Ok(())
}
