//! What the command line cannot bring about.

mod limits;
mod manual;
mod mutants;
mod schema;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use super::{Job, Observer, Scene};
use crate::error::Error;
use crate::gpu::Device;
use crate::output::{Status, Stored};
use crate::solvers::{Progress, Share};
use crate::testing;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format1");

/// Loses its device after a few pieces of work.
struct Saboteur<'a>(&'a Device, usize);

impl Observer for Saboteur<'_> {
    fn progress(&mut self, _: &Progress) -> ControlFlow<()> {
        self.1 += 1;
        self.0.gpu().filter(|_| self.1 == 3).inspect(|gpu| gpu.lose());
        ControlFlow::Continue(())
    }

    fn not_saved(&mut self, cause: &Error) {
        panic!("{cause}");
    }
}

#[test]
fn a_lost_device_leaves_the_last_checkpoint() {
    let (device, folder) = (testing::spare_device(), tempfile::tempdir().unwrap());
    let scene = Scene::load(format!("{FIXTURES}/photon/scene.json"), &["histories=2e4"]).unwrap();
    let job = Job::new(&scene, Share::WHOLE, folder.path(), false).unwrap();
    let message = job.run(device, Duration::ZERO, &mut Saboteur(device, 0)).err().unwrap().to_string();
    assert!(
        message.contains("the device was lost") && message.contains("goes on from the last checkpoint"),
        "{message}"
    );
    assert_eq!(Stored::read(folder.path()).unwrap().status, Status::Partial);

    let (checkpoint, other) = (std::fs::read(folder.path().join("checkpoint")).unwrap(), testing::spare_device());
    let resumed = scene.resume(&checkpoint, other, |_| ControlFlow::Continue(())).unwrap();
    let unbroken = scene.run(other, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(format!("{:?}", resumed.results()), format!("{:?}", unbroken.results()));
}

/// A pulse ends on an output, so that some cells are saved at their peaks.
#[test]
fn heat_that_is_resumed_at_every_output_keeps_every_bit() {
    let (scene, device) = (Scene::load(format!("{FIXTURES}/heat/scene.json"), &[]).unwrap(), &testing::gpus()[0]);
    let mut resumed = scene.run(device, |_| ControlFlow::Break(())).unwrap();
    while let Some(checkpoint) = resumed.checkpoint() {
        resumed = scene.resume(checkpoint, device, |_| ControlFlow::Break(())).unwrap();
    }
    let unbroken = scene.run(device, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(format!("{:?}", resumed.results()), format!("{:?}", unbroken.results()));
}

/// The files of larger arrays are plain `.npy`, and are not kept with them.
#[test]
fn the_summaries_of_format_1_give_their_results() {
    for case in Path::new(FIXTURES).read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir())
    {
        let stored = Stored::read(&case.join("run")).unwrap();
        let inline = |name: &str| stored.json["results"][name].get("value");
        let results =
            stored.results(|name, axes| inline(name).is_some() && axes.iter().all(|axis| axis.len() > 0)).unwrap();
        assert!(results.len() > 4, "{}", case.display());
        for result in results {
            let values = serde_json::json!(result.values());
            assert_eq!(inline(result.name()), Some(if result.axes.is_empty() { &values[0] } else { &values }));
        }
    }
}
