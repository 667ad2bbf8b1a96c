//! The elements in f64 on the host. Twins: `shaders/plate/`.

use glam::{DMat3, DVec3, DVec4};
use rayon::prelude::*;

use super::element::{self, PackedStiffness, Pair, Stiffness};
use super::kernels::{Kernels, Sections};
use super::material::{Mode, Step};
use super::model::{Model, PER_TASK};
use crate::error::Result;
use crate::numerics::cg::{Cg, CpuCg, Operator};
use crate::numerics::communicator::Alone;

struct Tangent<'a> {
    model: &'a Model,
    stiffnesses: Vec<Stiffness>,
}

impl Operator for Tangent<'_> {
    fn apply(&mut self, x: &[f64], y: &mut [f64]) {
        let model = self.model;
        y.copy_from_slice(x);
        model.project(y);
        let forces = |(index, [first, mixed, second]): (usize, &Stiffness)| {
            let [a, b] = model.element(index).bend(model.motions(index, y));
            [*first * a + *mixed * b, mixed.transpose() * a + *second * b]
        };
        let forces: Vec<Pair> = self.stiffnesses.par_iter().enumerate().with_min_len(PER_TASK).map(forces).collect();
        model.gather(&forces, y);
        model.project(y);
    }
}

pub(super) struct CpuKernels<'a> {
    cg: CpuCg<Tangent<'a>>,
    state: Vec<DVec4>,
    sections: Vec<Sections>,
}

impl<'a> CpuKernels<'a> {
    pub fn new(model: &'a Model) -> Self {
        let count = model.element_count();
        Self {
            cg: CpuCg::new(Tangent { model, stiffnesses: vec![[DMat3::ZERO; 3]; count] }, &Alone),
            state: vec![DVec4::ZERO; count * model.setup.material.fields_per_element()],
            sections: vec![Sections::default(); count],
        }
    }
}

impl Kernels for CpuKernels<'_> {
    fn respond(&mut self, increment: &[f64], step: &Step, mode: Mode) -> Result<Vec<Pair>> {
        let Tangent { model, stiffnesses } = &mut self.cg.operator;
        let material = &model.setup.material;
        let respond =
            |(index, (state, stiffness, sections)): (usize, (&mut [DVec4], &mut Stiffness, &mut Sections))| {
                let element = model.element(index);
                let (bend, third) = (element.bend(model.motions(index, increment)), element.area() / 3.0);
                let mut forces = [DVec3::ZERO; 2];
                *stiffness = [DMat3::ZERO; 3];
                for (point, state) in state.chunks_mut(material.fields_per_element() / 3).enumerate() {
                    let b = element.curvatures(point);
                    let curvature = b[0] * bend[0] + b[1] * bend[1];
                    let (mut moment, mut tangent, mut surface) = (DVec4::ZERO, DMat3::ZERO, DVec4::ZERO);
                    for (&[height, weight], state) in
                        material.layers.iter().zip(state.chunks_mut(1 + material.terms.len()))
                    {
                        let (stress, own) = material.respond(step, mode, state, height * curvature);
                        moment += weight * (height * stress.truncate()).extend(if stress.w > 0.0 { 0.5 } else { 0.0 });
                        tangent += third * weight * height * height * own;
                        surface = stress;
                    }
                    (0..2).for_each(|i| forces[i] += third * (b[i].transpose() * moment.truncate()));
                    stiffness
                        .iter_mut()
                        .zip([(0, 0), (0, 1), (1, 1)])
                        .for_each(|(block, (i, j))| *block += b[i].transpose() * tangent * b[j]);
                    if mode == Mode::Commit {
                        sections[point] = [moment, surface].map(|part| part.as_vec4().into());
                    }
                }
                forces
            };
        let elements = (self.state.par_chunks_mut(material.fields_per_element()), stiffnesses, &mut self.sections);
        Ok(elements.into_par_iter().enumerate().map(respond).collect())
    }

    fn stiffnesses(&mut self) -> Result<Vec<PackedStiffness>> {
        Ok(self.cg.operator.stiffnesses.par_iter().map(element::pack).collect())
    }

    fn sections(&mut self) -> Result<Vec<Sections>> {
        Ok(self.sections.clone())
    }

    fn cg(&mut self) -> &mut dyn Cg {
        &mut self.cg
    }

    fn state(&mut self) -> Result<Vec<[f64; 4]>> {
        Ok(self.state.iter().map(DVec4::to_array).collect())
    }

    fn set_state(&mut self, state: &[[f64; 4]]) {
        self.state = state.iter().copied().map(DVec4::from).collect();
    }
}
