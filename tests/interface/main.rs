//! What users meet: scenes and their errors, the commands, and a run's folder.

mod commands;
#[path = "../common/desk.rs"]
mod desk;
mod expectations;
mod folders;
mod proofs;
#[path = "../common/samples.rs"]
mod samples;
mod scenes;

use desk::{Desk, Outcome, read_npy};
use serde_json::Value;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format1");
const SCENE: &str = r#"// A comment.
{
  "version": 1,
  "solver": "photon",
  "units": { "length": "mm", "energy": "keV" },
  "bodies": [
    { "name": "disc", "material": "Al", "shape": { "cylinder": { "radius": 20, "z": [0, "1 cm"] } } },
  ],
  "source": {
    "beam": { "pencil": { "position": [0, 0, -5], "direction": [0, 0, 1] } },
    "spectrum": { "lines": [{ "energy": "0.1 MeV" }] }
  },
  "histories": 2e3,
  "tallies": { "depth": { "score": "energy", "bins": { "z": { "from": 0, "to": 10, "count": 4 } } } }
}"#;

impl Desk {
    /// With `scene.json` on it.
    fn new() -> Self {
        let desk = Self::empty();
        desk.write("scene.json", SCENE);
        desk
    }
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}
