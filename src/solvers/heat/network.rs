//! The body as a network of conductances, about one state. Twin: `shaders/heat/operator.wgsl`.

use std::sync::Arc;

use rayon::prelude::*;

use super::balance::State;
use crate::error::Result;
use crate::gpu::{Gpu, Real, Shader, wgsl};
use crate::numerics::cg::{Cg, GpuCg, GpuOperator};
use crate::numerics::sparse::Sparse;
use crate::numerics::vector;

pub(super) struct Network {
    /// From an unknown to the next along each axis, and to its electrons.
    strides: Vec<usize>,
    /// For each unknown, its conductance to the surroundings, and along each stride.
    links: Vec<[f64; 5]>,
}

pub(super) fn operator_shader(strides: &[usize]) -> Shader {
    let stride = |shader: Shader, link: usize| {
        shader.constant(&format!("STRIDE_{link}"), strides.get(link).copied().unwrap_or(0))
    };
    (0..4).fold(Shader::default(), stride).constant("LINKS", strides.len()).include(wgsl!("heat/operator.wgsl"))
}

impl Network {
    pub fn new(state: &State<impl Fn(usize) -> f64 + Sync>) -> Self {
        let (body, grid) = (state.body, &state.body.grid);
        let links = |unknown: usize| {
            let (own, mut links) = (state.point(unknown), [0.0; 5]);
            for side in grid.sides() {
                let flow = state.flow(unknown, &own, side, grid.position(unknown, side.axis));
                match flow.surface {
                    Some(_) => links[0] += flow.conductance * grid.area(unknown, side),
                    None if side.upper => links[1 + side.axis] = flow.conductance * grid.area(unknown, side),
                    None => {}
                }
            }
            if unknown + grid.cells < body.unknowns() {
                links[1 + grid.lines.len()] = body.material(unknown).coupling * grid.volume(unknown);
            }
            links
        };
        let mut links: Vec<[f64; 5]> = (0..body.unknowns()).into_par_iter().map(links).collect();
        // Electrons that do not exist are tied down as firmly as their lattice is linked.
        for idle in (grid.cells..body.unknowns()).filter(|&unknown| body.is_idle(unknown)) {
            links[idle][0] = vector::largest(&links[idle - grid.cells]).max(f64::MIN_POSITIVE);
        }
        Self { strides: grid.strides.iter().copied().chain((body.fields() > 1).then_some(grid.cells)).collect(), links }
    }

    pub fn largest(&self) -> f64 {
        vector::largest(self.links.as_flattened())
    }

    /// The largest factor by which a conductance differs from that of an `other` state.
    pub fn change(&self, other: &Self) -> f64 {
        let pairs = self.links.as_flattened().par_iter().zip(other.links.as_flattened());
        pairs.map(|(a, b)| (a / b).max(b / a)).reduce(|| 1.0, f64::max)
    }

    /// Over `scale`.
    pub fn matrix(&self, scale: f64) -> Sparse {
        Sparse::from_rows(self.links.len(), self.links.len(), [1, 1], |unknown, row| {
            row.add(unknown, &[self.links[unknown][0] / scale]);
            for (link, &stride) in (1..).zip(&self.strides) {
                let behind = unknown.checked_sub(stride).map(|behind| (behind, self.links[behind][link]));
                for (other, conductance) in behind.into_iter().chain([(unknown + stride, self.links[unknown][link])]) {
                    if conductance > 0.0 {
                        row.add(unknown, &[conductance / scale]);
                        row.add(other, &[-conductance / scale]);
                    }
                }
            }
        })
    }

    pub fn on_gpu<T: Real>(&self, gpu: &Arc<Gpu>, scale: f64) -> Result<Box<dyn Cg>> {
        let values = (0..=self.strides.len())
            .flat_map(|link| self.links.iter().map(move |links| T::nearest(links[link] / scale)));
        let bindings = vec![gpu.table("the conductances", &Vec::from_iter(values))?.binding()];
        let operator = GpuOperator {
            shader: operator_shader(&self.strides),
            bindings,
            turns: self.strides.len(),
            before: Vec::new(),
        };
        Ok(Box::new(GpuCg::<T>::new(gpu, self.links.len(), |_| Ok(operator))?))
    }
}
