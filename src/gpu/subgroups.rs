//! How a device divides a workgroup into subgroups. WGSL leaves that open, so it is tried.

use std::sync::Arc;

use super::{Gpu, Shader, Stream, wgsl};
use crate::error::Result;

fn shader(threads: usize) -> Shader {
    Shader::default().constant("WORKGROUP_SIZE", threads).include(wgsl!("common/seats.wgsl"))
}

impl Gpu {
    /// Whether so many `threads` make full subgroups, which are numbered without gaps.
    pub fn fills_subgroups(self: &Arc<Self>, threads: usize) -> Result<bool> {
        if self.narrowest_subgroup() == 0 {
            return Ok(false);
        }
        let (marks, mut stream) = (self.storage::<u32>("the seats", threads)?, Stream::new(self)?);
        stream.dispatch(&self.kernel(&shader(threads), "take_seats", &[marks.binding()])?, 1);
        Ok(stream.read(&marks)?.iter().all(|&mark| mark == 1))
    }
}

#[cfg(test)]
mod tests {
    use super::shader;
    use crate::gpu::tampering::with_fault;
    use crate::testing::gpus;

    #[test]
    fn gaps_between_subgroups_are_noticed() {
        shader(256).assert_translates(false);
        for gpu in gpus().iter().filter_map(|device| device.gpu()) {
            assert_eq!(gpu.fills_subgroups(256).unwrap(), gpu.narrowest_subgroup() > 0);
            let gaps = ["common/seats.wgsl", "subgroup * size", "2u * subgroup * size"];
            assert!(!with_fault(gaps, || gpu.fills_subgroups(256)).unwrap());
        }
    }
}
