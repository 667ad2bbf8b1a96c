//! The assembled stiffness, and the preconditioners that are made of it.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::element::{self, PackedStiffness};
use super::model::Model;
use super::supports::Freedom;
use crate::numerics::cg::Preconditioner;
use crate::numerics::multigrid::{Hierarchy, Transfer};
use crate::numerics::sparse::{Row, Sparse};

fn add(row: &mut Row, column: usize, block: DMat3) {
    row.add(column, &block.transpose().to_cols_array());
}

/// A block between two nodes, without what their supports hold.
fn between(model: &Model, [row, column]: [usize; 2], block: DMat3) -> DMat3 {
    match [row, column].map(|node| model.freedoms[node]) {
        [Freedom::FULL, Freedom::FULL] => block,
        [left, right] => left.matrix() * block * right.matrix(),
    }
}

/// Between the mesh and those that it was refined from, finest first, by the element's own rule for
/// the middle of a side.
pub(super) fn transfers(model: &Model) -> Vec<Arc<Transfer>> {
    let mut count = model.positions.len();
    let level = |parents: &Vec<[u32; 2]>| {
        let (fine, coarse) = (count, count - parents.len());
        count = coarse;
        Transfer::new(Sparse::from_rows(fine, coarse, [3, 3], |node, row| {
            let Some(new) = node.checked_sub(coarse) else { return add(row, node, DMat3::IDENTITY) };
            let [a, b] = parents[new].map(|end| end as usize);
            let shift = model.positions[node] - model.positions[a].midpoint(model.positions[b]);
            for (end, other) in [(a, b), (b, a)] {
                let rule = element::rigid(shift) * element::to_middle(model.positions[other] - model.positions[end]);
                add(row, end, between(model, [node, end], rule));
            }
        }))
    };
    model.setup.mesh.parents.iter().rev().filter(|_| model.setup.multigrid).map(level).collect()
}

/// What the supports hold is cut loose. If the matrix `is_definite`, that keeps a stiffness of its own.
pub(super) fn assemble(model: &Model, stiffnesses: &[PackedStiffness], is_definite: bool) -> Sparse {
    Sparse::from_rows(model.positions.len(), model.positions.len(), [3, 3], |node, row| {
        let mut own = DMat3::ZERO;
        for (index, corner) in model.corners_at(node) {
            let blocks = model.element(index).stiffness_row(corner, &element::unpack(&stiffnesses[index]));
            own += blocks[corner];
            model
                .nodes_of(index)
                .into_iter()
                .zip(blocks)
                .for_each(|(other, block)| add(row, other, between(model, [node, other], block)));
        }
        if is_definite {
            let (slope, held) = ((own.y_axis.y + own.z_axis.z) / 2.0, DMat3::IDENTITY - model.freedoms[node].matrix());
            add(row, node, held * DMat3::from_diagonal(DVec3::new(own.x_axis.x, slope, slope)));
        }
    })
}

pub(super) fn build(model: &Model, stiffnesses: &[PackedStiffness], transfers: &[Arc<Transfer>]) -> Preconditioner {
    let matrix = assemble(model, stiffnesses, true);
    match model.setup.multigrid {
        true => Preconditioner::Multigrid(Hierarchy::bending(matrix, &model.positions, transfers)),
        false => Preconditioner::Jacobi(matrix.diagonal()),
    }
}
