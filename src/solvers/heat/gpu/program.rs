//! The shaders of a transient, specialised for a scene.

use super::tiles::{FUSED_STEPS, SHORT};
use crate::gpu::{Shader, wgsl};

/// What every shader starts from: the constants, `Real`, and the state.
pub(crate) struct Program {
    common: Shader,
    is_wide: bool,
}

impl Program {
    pub fn new(constants: Shader, is_wide: bool) -> Self {
        let state: &[_] =
            if is_wide { &wgsl!("common/wide.wgsl", "heat/state_wide.wgsl") } else { &wgsl!("heat/state_float.wgsl") };
        Self {
            common: constants.include(wgsl!("common/dispatch.wgsl", "heat/body.wgsl")).include(state.iter().copied()),
            is_wide,
        }
    }

    fn with_balance(&self) -> Shader {
        self.common.clone().include(wgsl!(
            "heat/points.wgsl",
            "heat/surface.wgsl",
            "heat/sources.wgsl",
            "heat/balance.wgsl"
        ))
    }

    pub fn euler(&self) -> Shader {
        self.with_balance().include(wgsl!("heat/euler.wgsl"))
    }

    /// Stages 1 and 2 lack earlier increments; 3 stands for all later ones.
    pub fn rkl2(&self, stage: usize) -> Shader {
        self.with_balance().constant("STAGE", stage).include(wgsl!("heat/rkl2.wgsl"))
    }

    pub fn commit(&self) -> Shader {
        self.common.clone().include(wgsl!("heat/commit.wgsl"))
    }

    pub fn survey(&self, compares: bool) -> Shader {
        self.with_balance().constant("COMPARES", compares).include(wgsl!("heat/survey.wgsl"))
    }

    pub fn fused_plain(&self, rows: usize) -> Shader {
        let state = if self.is_wide { wgsl!("heat/fused_wide.wgsl") } else { wgsl!("heat/fused_float.wgsl") };
        marching(self.common.clone(), rows).include(wgsl!("heat/fused_plain.wgsl")).include(state)
    }

    pub fn fused_mixed(&self) -> Shader {
        marching(self.with_balance(), SHORT).include(wgsl!("heat/fused_mixed.wgsl"))
    }
}

fn marching(shader: Shader, rows: usize) -> Shader {
    shader.constant("ROWS", rows).constant("FUSED_STEPS", FUSED_STEPS).include(wgsl!("heat/march.wgsl"))
}
