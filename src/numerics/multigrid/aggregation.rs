//! Smoothed aggregation: a coarse node stands for a few strongly coupled nodes, and for the shapes
//! on them that strain the matrix least.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::Transfer;
use super::smoother::Smoother;
use crate::numerics::sparse::{Sparse, add_product};

/// Of a row's strongest coupling.
const STRONG: f64 = 0.25;
/// Smoothing a longer row would fill the coarse matrix.
const MAX_SMOOTHED_ROW: usize = 1000;
/// Times D⁻¹A over its largest eigenvalue, which the smoother overestimates by a tenth.
const DAMPING: f64 = 1.45;

/// The transfer to the next level and, in bending, the positions of its nodes.
pub(super) fn coarsen(
    matrix: &Sparse,
    smoother: &Smoother,
    positions: Option<&[DVec2]>,
) -> (Arc<Transfer>, Option<Vec<DVec2>>) {
    let filtered = positions.is_none().then(|| without_weak_couplings(matrix));
    let matrix = filtered.as_ref().unwrap_or(matrix);
    let (aggregates, count) = aggregate(matrix);
    let centres = positions.map(|positions| {
        let mut sums = vec![(DVec2::ZERO, 0.0); count];
        for (aggregate, position) in
            aggregates.iter().zip(positions).filter_map(|(own, position)| Some(((*own)?, position)))
        {
            sums[aggregate] = (sums[aggregate].0 + position, sums[aggregate].1 + 1.0);
        }
        sums.into_iter().map(|(sum, members)| sum / members).collect::<Vec<_>>()
    });

    let (height, width) = (matrix.block[0], if positions.is_some() { 6 } else { 1 });
    let tentative = Sparse::from_rows(matrix.rows(), count, [height, width], |node, row| {
        match (aggregates[node], positions.zip(centres.as_ref())) {
            (Some(own), Some((positions, centres))) => {
                row.add(own, taylor_shift(positions[node] - centres[own]).as_flattened())
            }
            (Some(own), None) => row.add(own, &[1.0]),
            (None, _) => {}
        }
    });
    // (I - ω D⁻¹A) T
    let prolongation = Sparse::from_rows(matrix.rows(), count, [height, width], |node, row| {
        tentative.row(node).for_each(|(column, block)| row.add(column, block));
        let inverse = &smoother.inverses.values[node * height * height..];
        for (neighbour, coupling) in matrix.row(node).filter(|_| matrix.row_columns(node).len() <= MAX_SMOOTHED_ROW) {
            let mut damped = [0.0; 36];
            add_product([height; 3], inverse, coupling, &mut damped);
            damped[..height * height].iter_mut().for_each(|value| *value *= -DAMPING);
            tentative
                .row(neighbour)
                .for_each(|(column, block)| add_product([height, height, width], &damped, block, row.at(column)));
        }
    });
    (Transfer::new(prolongation), centres)
}

/// A quadratic's value, slopes and second derivatives (xx, xy, yy) at `offset`, from those at zero.
/// With only the rigid motions, bending takes twice the iterations.
fn taylor_shift(DVec2 { x, y }: DVec2) -> [[f64; 6]; 6] {
    [
        [1.0, x, y, x * x / 2.0, x * y, y * y / 2.0],
        [0.0, 1.0, 0.0, x, y, 0.0],
        [0.0, 0.0, 1.0, 0.0, x, y],
        [0.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
    ]
}

/// They move onto the diagonal, which keeps the row sums.
fn without_weak_couplings(matrix: &Sparse) -> Sparse {
    let roots: Vec<f64> = matrix.diagonal().par_iter().map(|entry| entry.abs().sqrt()).collect();
    Sparse::from_rows(matrix.rows(), matrix.width, [1, 1], |node, row| {
        let strength =
            |(column, value): (usize, &[f64])| if column == node { 0.0 } else { value[0].abs() / roots[column] };
        let least = STRONG * matrix.row(node).map(strength).fold(0.0, f64::max);
        matrix.row(node).for_each(|entry| row.add(if strength(entry) > least { entry.0 } else { node }, entry.1));
    })
}

/// Each node's aggregate, and their number. A node with no neighbours needs none.
fn aggregate(matrix: &Sparse) -> (Vec<Option<usize>>, usize) {
    let neighbours = |node: usize| {
        matrix.row_columns(node).iter().map(|&column| column as usize).filter(move |&column| column != node)
    };
    let (mut cores, mut count) = (vec![None; matrix.rows()], 0);
    for node in 0..matrix.rows() {
        if cores[node].is_none()
            && neighbours(node).next().is_some()
            && neighbours(node).all(|other| cores[other].is_none())
        {
            neighbours(node).chain([node]).for_each(|member| cores[member] = Some(count));
            count += 1;
        }
    }
    // The rest join the core to which they are coupled most strongly.
    let join = |node: usize| {
        let taken = matrix.row(node).filter(|(column, _)| cores[*column].is_some());
        cores[node].or_else(|| cores[taken.max_by(|a, b| a.1[0].abs().total_cmp(&b.1[0].abs()))?.0])
    };
    ((0..matrix.rows()).into_par_iter().map(join).collect(), count)
}
