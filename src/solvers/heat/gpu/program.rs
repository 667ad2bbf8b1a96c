//! The shaders of a transient, specialised for a scene.

use super::fusion::{GENERAL_WINDOW, Marcher, SMALL, Window};
use super::layout::WORKGROUP_SIZE;
use crate::gpu::{Shader, wgsl};

/// What every shader starts from: the constants, `Real`, and the state.
pub(crate) struct Program {
    common: Shader,
    is_wide: bool,
}

impl Program {
    pub fn new(constants: Shader, is_wide: bool) -> Self {
        let state: &[_] = if is_wide {
            &wgsl!("common/fixed_point.wgsl", "heat/state_wide.wgsl")
        } else {
            &wgsl!("heat/state_float.wgsl")
        };
        Self {
            common: constants.include(wgsl!("common/dispatch.wgsl", "heat/body.wgsl")).include(state.iter().copied()),
            is_wide,
        }
    }

    fn sized(&self, threads: usize) -> Shader {
        self.common.clone().constant("WORKGROUP_SIZE", threads)
    }

    fn with_balance(&self) -> Shader {
        self.sized(WORKGROUP_SIZE).include(wgsl!(
            "heat/points.wgsl",
            "heat/surface.wgsl",
            "heat/sources.wgsl",
            "heat/balance.wgsl"
        ))
    }

    pub fn euler(&self) -> Shader {
        self.with_balance().include(wgsl!("heat/watch.wgsl", "heat/euler.wgsl"))
    }

    /// Stages 1 and 2 lack earlier increments; 3 stands for all later ones.
    pub fn rkl2(&self, stage: usize) -> Shader {
        self.with_balance().constant("STAGE", stage).include(wgsl!("heat/rkl2.wgsl"))
    }

    pub fn commit(&self) -> Shader {
        self.sized(WORKGROUP_SIZE).include(wgsl!("heat/commit.wgsl"))
    }

    pub fn survey(&self, compares: bool) -> Shader {
        self.with_balance().constant("COMPARES", compares).include(wgsl!("heat/survey.wgsl"))
    }

    /// With its entry point.
    pub fn fused(&self, marcher: Marcher, steps: usize) -> (Shader, &'static str) {
        let plain = |window: Window, files: &[_]| {
            let quad = if self.is_wide { wgsl!("heat/quad_wide.wgsl") } else { wgsl!("heat/quad_float.wgsl") };
            let shader = marching(self.sized(window.workgroup_size()), window).include(quad);
            (shader.include(wgsl!("heat/fused_plain.wgsl")).include(files.iter().copied()), "fused_plain")
        };
        let (shader, entry) = match marcher {
            Marcher::Linear(window) if self.is_wide => {
                plain(window, &wgsl!("heat/march_changes.wgsl", "heat/potential_linear.wgsl"))
            }
            Marcher::Linear(window) => plain(window, &wgsl!("heat/march_levels.wgsl")),
            Marcher::Tabled(window) => plain(window, &wgsl!("heat/march_changes.wgsl", "heat/potential_tabled.wgsl")),
            Marcher::Mixed => {
                (marching(self.with_balance(), SMALL).include(wgsl!("heat/fused_mixed.wgsl")), "fused_mixed")
            }
            Marcher::General => {
                let shader = self.with_balance().constant("WINDOW", GENERAL_WINDOW);
                (shader.include(wgsl!("heat/watch.wgsl", "heat/fused_general.wgsl")), "fused_general")
            }
        };
        (shader.constant("FUSED_STEPS", steps).include(wgsl!("heat/tile.wgsl")), entry)
    }
}

fn marching(shader: Shader, Window { threads, rows, quads, shuffles, .. }: Window) -> Shader {
    let shader = shader.constant("THREADS_ACROSS", threads[1]).constant("ROWS", rows).constant("QUADS", quads);
    let columns = if shuffles { wgsl!("heat/columns_shuffled.wgsl") } else { wgsl!("heat/columns_shared.wgsl") };
    shader.include(wgsl!("heat/march.wgsl")).include(columns)
}
