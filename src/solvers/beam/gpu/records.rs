//! The structs that the shaders share with the host.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::gpu::record;
use crate::solvers::beam::particle::{self, MAX_HALF_TURNS, Motion};

record! {
    struct Particle {
        position: [f32; 3],
        state: u32,
        momentum: [f32; 3],
        ticks: u32,
    }

    struct Source {
        frame: [[f32; 4]; 3],
        origin: [f32; 3],
        scale: f32,
        low: [f32; 3],
        oscillator: u32,
        high: [f32; 3],
        rate: f32,
        shape: [[f32; 4]; 3],
        table: [u32; 4],
    }

    struct Monitor {
        point: [f32; 3],
        radius: f32,
        normal: [f32; 3],
        fate: u32,
        after_turns: u32,
        first_edge: u32,
        edges: u32,
        first_sum: u32,
    }

    struct Setup {
        low: [f32; 3],
        unused: u32,
        high: [f32; 3],
        light_step: f32,
        electric: f32,
        magnetic: f32,
        oscillator: u32,
        rate: f32,
        energy_range: [f32; 2],
        turns: u32,
        two: u32,
        fate_sums: u32,
        cut_off_sum: u32,
        loop_cap_sum: u32,
        tick_bits: u32,
    }

    struct Leg {
        first: u32,
        steps: u32,
        kick: f32,
        row: u32,
    }

    struct Grid {
        axes: [[f32; 4]; 3],
        center: [f32; 3],
        periodic: u32,
        per_cell: [f32; 3],
        stale: u32,
        gain: [f32; 3],
        far_gain: f32,
        stretch: [f32; 3],
        fitted: u32,
        centroid: [f32; 3],
        unused: u32,
        aspect: [f32; 2],
        rungs: [i32; 2],
    }

    struct Settings {
        size: [f32; 3],
        reach: f32,
        center: [f32; 3],
        wavelength: f32,
        strength: f32,
        unused: [f32; 3],
    }
}

pub(super) fn floats(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

pub(super) fn doubles(values: &[f32]) -> DVec3 {
    Vec3::from_slice(values).as_dvec3()
}

pub(crate) fn narrow(particles: &[particle::Particle]) -> Vec<Particle> {
    let narrow = |ion: &particle::Particle| Particle {
        position: floats(ion.motion.position),
        state: ion.fate * (MAX_HALF_TURNS + 1) + ion.half_turns,
        momentum: floats(ion.motion.momentum),
        ticks: ion.ticks,
    };
    particles.par_iter().map(narrow).collect()
}

pub(super) fn widen(particles: &[Particle]) -> Vec<particle::Particle> {
    let widen = |ion: &Particle| particle::Particle {
        motion: Motion { position: doubles(&ion.position), momentum: doubles(&ion.momentum) },
        fate: ion.state / (MAX_HALF_TURNS + 1),
        half_turns: ion.state & MAX_HALF_TURNS,
        ticks: ion.ticks,
    };
    particles.par_iter().map(widen).collect()
}
