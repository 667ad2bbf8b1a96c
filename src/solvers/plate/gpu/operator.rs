//! The stiffness times a vector in WGSL, element by element.

use super::{Element, WORKGROUP_SIZE, element_shader};
use crate::error::Result;
use crate::gpu::{Buffer, Dispatch, Gpu, Shader, wgsl};
use crate::numerics::cg::GpuOperator;
use crate::solvers::plate::element::PackedStiffness;
use crate::solvers::plate::model::Model;

pub(in crate::solvers::plate) fn force_shader() -> Shader {
    element_shader().include(wgsl!("plate/corner_forces.wgsl"))
}

pub(in crate::solvers::plate) fn operator_shader() -> Shader {
    Shader::default().include(wgsl!("plate/operator.wgsl"))
}

/// The elements' forces on some of the nodes, as an operator of conjugate gradients.
pub(in crate::solvers::plate) struct Elements<'a> {
    model: &'a Model,
    gpu: &'a Gpu,
    /// Where the force on each corner goes. Those on other nodes go to one spare slot.
    slots: Vec<[u32; 3]>,
    first_slots: Vec<u32>,
    forces: Buffer<[f32; 3]>,
}

impl<'a> Elements<'a> {
    pub fn new(model: &'a Model, gpu: &'a Gpu, nodes: &[u32]) -> Result<Self> {
        let corners = |&node: &u32| model.corners_at(node as usize);
        let spare = nodes.iter().map(|node| corners(node).len() as u32).sum::<u32>();
        let (mut slots, mut first_slots) = (vec![[spare; 3]; model.element_count()], vec![0]);
        (0..).zip(nodes.iter().flat_map(corners)).for_each(|(slot, (element, corner))| slots[element][corner] = slot);
        nodes.iter().for_each(|node| first_slots.push(first_slots[first_slots.len() - 1] + corners(node).len() as u32));
        Ok(Self { model, gpu, slots, first_slots, forces: gpu.storage("the corners' forces", spare as usize + 1)? })
    }

    /// Those of these `indices`, with their nodes at their `place` in a vector.
    pub fn table(&self, indices: impl Iterator<Item = usize>, place: impl Fn(u32) -> u32) -> Result<Buffer<Element>> {
        let element = |index: usize| {
            let [first, second] = self.model.element(index).0.map(|offset| offset.as_vec2());
            Element {
                offsets: [first.x, first.y, second.x, second.y],
                nodes: self.model.setup.mesh.triangles[index].map(&place),
                slots: self.slots[index],
                unused: 0,
                padding: 0,
            }
        };
        self.gpu.table("the elements", &Vec::from_iter(indices.map(element)))
    }

    /// What finds the forces of the elements in `table`, from the `motions` of these `nodes`.
    pub fn forces(
        &self,
        table: &Buffer<Element>,
        stiffnesses: &Buffer<PackedStiffness>,
        nodes: &[u32],
        motions: &Buffer<f32>,
    ) -> Result<Dispatch> {
        let freedoms = nodes.iter().map(|&node| self.model.freedoms[node as usize].0.map(|entry| entry as f32));
        let bindings = [
            table.binding(),
            stiffnesses.read_only(),
            self.gpu.table("the supports", &Vec::from_iter(freedoms))?.binding(),
            motions.read_only(),
            self.forces.binding(),
        ];
        let groups = table.len().div_ceil(WORKGROUP_SIZE) as u32;
        Ok((self.gpu.kernel(&force_shader(), "find_corner_forces", &bindings)?, groups))
    }

    pub fn operator(&self, before: Vec<Dispatch>) -> Result<GpuOperator> {
        Ok(GpuOperator {
            shader: operator_shader(),
            bindings: vec![self.gpu.table("the nodes' corners", &self.first_slots)?.binding(), self.forces.read_only()],
            turns: self.first_slots.windows(2).map(|pair| (pair[1] - pair[0]) as usize).max().unwrap_or(0),
            before,
        })
    }
}
