//! The elements in WGSL, with the material's state on the GPU. Only f32 is used there.

pub(super) mod operator;

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::element::{PackedStiffness, Pair};
use super::kernels::{Kernels, Sections};
use super::material::{self, Material, Mode, RETURN_ITERATIONS, TANGENT_FLOOR};
use super::model::{Model, PER_TASK};
use crate::error::Result;
use crate::gpu::{Buffer, Dispatch, Gpu, Shader, StageTimes, Stream, record, wgsl};
use crate::numerics::cg::{Cg, GpuCg};
use operator::Elements;

const WORKGROUP_SIZE: usize = 128;

record! {
    struct Element {
        offsets: [f32; 4],
        nodes: [u32; 3],
        unused: u32,
        slots: [u32; 3],
        padding: u32,
    }

    struct Step {
        moduli: [f32; 3],
        mode: u32,
        yield_stress: f32,
        hardening: f32,
        unused: [u32; 2],
    }
}

fn element_shader() -> Shader {
    Shader::default()
        .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
        .include(wgsl!("common/dispatch.wgsl", "plate/element.wgsl"))
}

pub(super) fn response_shader(material: &Material) -> Shader {
    element_shader()
        .constant("PLASTIC", material.is_plastic())
        .constant("TERMS", material.terms.len())
        .constant("LAYERS", material.layers.len())
        .constant("RETURN_ITERATIONS", RETURN_ITERATIONS)
        .constant("TANGENT_FLOOR", TANGENT_FLOOR)
        .constant("PREDICT", Mode::Predict as u32)
        .constant("COMMIT", Mode::Commit as u32)
        .include(wgsl!("plate/material.wgsl", "plate/respond.wgsl"))
}

/// About what a run takes of a GPU's memory.
pub(super) fn memory(model: &Model) -> u64 {
    // The sections count twice, for their staging buffer.
    let per_element = size_of::<(Element, PackedStiffness, [Sections; 2], [f32; 15])>()
        + 16 * model.setup.material.fields_per_element();
    // Multigrid: seven blocks a node, two transfers of two each, and a third again for the coarser levels.
    let per_node = 120 + if model.setup.multigrid { 750 } else { 0 };
    (per_element * model.element_count() + per_node * model.positions.len()) as u64
}

fn padded(pairs: &[[f64; 2]]) -> Vec<[f32; 4]> {
    pairs.iter().map(|&[x, y]| [x as f32, y as f32, 0.0, 0.0]).collect()
}

pub(super) struct GpuKernels<'a> {
    model: &'a Model,
    gpu: Arc<Gpu>,
    stream: Stream,
    respond: Dispatch,
    cg: GpuCg<f32>,
    step: Buffer<Step>,
    terms: Buffer<[f32; 4]>,
    state: Buffer<[f32; 4]>,
    pairs: Buffer<[[f32; 3]; 2]>,
    stiffnesses: Buffer<PackedStiffness>,
    sections: Buffer<Sections>,
}

impl<'a> GpuKernels<'a> {
    pub fn new(model: &'a Model, gpu: &Arc<Gpu>) -> Result<Self> {
        let (material, count) = (&model.setup.material, model.element_count());
        // Multigrid's finest matrix has a block of 36 bytes for each node, and two for each side.
        let blocks = if model.setup.multigrid { 3.0 * model.positions.len() as f64 / count as f64 + 2.0 } else { 0.0 };
        let fields = (16 * material.fields_per_element()).max(size_of::<Sections>());
        gpu.check_fit(count, "elements", (36.0 * blocks).max(fields as f64))?;
        let state = gpu.storage("the material's state", count * material.fields_per_element())?;
        let (sections, stiffnesses) = (gpu.storage("the moments", count)?, gpu.storage("the stiffness", count)?);
        let pairs = gpu.storage("the elements' forces", count)?;
        let nodes = Vec::from_iter(0..model.positions.len() as u32);
        let elements = Elements::new(model, gpu, &nodes)?;
        let table = elements.table(0..count, |node| node)?;
        let (step, terms) =
            (gpu.table("a step", &[Step::default()])?, gpu.uniform("the terms", &padded(&material.step(0.0).terms))?);
        let layers = gpu.uniform("the layers", &padded(&material.layers))?;
        let groups = count.div_ceil(WORKGROUP_SIZE) as u32;
        let respond = gpu.kernel(
            &response_shader(material),
            "respond",
            &[
                step.binding(),
                terms.binding(),
                layers.binding(),
                state.binding(),
                table.binding(),
                pairs.binding(),
                stiffnesses.binding(),
                sections.binding(),
            ],
        )?;

        let operator = |z: &Buffer<f32>| elements.operator(vec![elements.forces(&table, &stiffnesses, &nodes, z)?]);
        let cg = GpuCg::new(gpu, model.unknowns(), operator)?;
        Ok(Self {
            model,
            stream: Stream::new(gpu)?,
            gpu: gpu.clone(),
            respond: (respond, groups),
            cg,
            step,
            terms,
            state,
            pairs,
            stiffnesses,
            sections,
        })
    }
}

/// Turns `rows` lists of equal length into their columns.
fn transposed<T: Copy>(values: &[T], rows: usize) -> impl Iterator<Item = T> {
    (0..values.len()).map(move |i| values[i % rows * (values.len() / rows) + i / rows])
}

impl Kernels for GpuKernels<'_> {
    fn respond(&mut self, increment: &[f64], step: &material::Step, mode: Mode) -> Result<Vec<Pair>> {
        let (model, material) = (self.model, &self.model.setup.material);
        // Bends are small differences, and so are taken in f64.
        let bend =
            |index| model.element(index).bend(model.motions(index, increment)).map(|half| half.as_vec3().to_array());
        let bends: Vec<_> = (0..model.element_count()).into_par_iter().with_min_len(PER_TASK).map(bend).collect();
        self.gpu.write(&self.pairs, &bends);
        let (yield_stress, hardening) = (material.yield_stress.unwrap_or(0.0) as f32, material.hardening as f32);
        self.gpu.write(
            &self.step,
            &[Step {
                moduli: step.moduli.as_vec3().into(),
                mode: mode as u32,
                yield_stress,
                hardening,
                unused: [0; 2],
            }],
        );
        self.gpu.write(&self.terms, &padded(&step.terms));
        self.stream.dispatch(&self.respond.0, self.respond.1);
        let forces = self.stream.read(&self.pairs)?;
        Ok(forces
            .par_iter()
            .with_min_len(PER_TASK)
            .map(|pair| pair.map(|half| DVec3::from(Vec3::from(half))))
            .collect())
    }

    fn stiffnesses(&mut self) -> Result<Vec<PackedStiffness>> {
        self.stream.read(&self.stiffnesses)
    }

    fn sections(&mut self) -> Result<Vec<Sections>> {
        self.stream.read(&self.sections)
    }

    fn cg(&mut self) -> &mut dyn Cg {
        &mut self.cg
    }

    fn state(&mut self) -> Result<Vec<[f64; 4]>> {
        let state = self.stream.read(&self.state)?;
        Ok(transposed(&state, self.model.setup.material.fields_per_element())
            .map(|field| field.map(f64::from))
            .collect())
    }

    fn set_state(&mut self, state: &[[f64; 4]]) {
        let state: Vec<_> =
            transposed(state, self.model.element_count()).map(|field| field.map(|entry| entry as f32)).collect();
        self.gpu.write(&self.state, &state);
    }

    fn times(&self) -> StageTimes {
        let mut times = self.stream.kernel_times().clone();
        times.merge(&self.cg.kernel_times());
        times
    }
}
