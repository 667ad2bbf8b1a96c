//! Physics solvers as WGSL compute shaders, for any GPU.
//!
//! Load a [`Scene`], open a [`Device`], run the one on the other, and read the [`Summary`]:
//!
//! ```
//! use std::ops::ControlFlow;
//! use wgphys::{Device, Scene};
//!
//! let text = r#"{
//!     "version": 1, "solver": "heat", "units": "SI", "time": "steady",
//!     "grid": { "x": { "from": 0, "to": "10 cm", "count": 50 } },
//!     "materials": { "steel": { "conductivity": 50 } },
//!     "regions": [{ "material": "steel" }],
//!     "boundaries": [{ "side": "x_min", "temperature": 300 }, { "side": "x_max", "heat_flux": 0 }],
//!     "probes": { "end": "10 cm" }
//! }"#;
//! let scene = Scene::parse(text, "wall.json", &["boundaries.1.heat_flux=20 kW/m2"])?;
//! let device = Device::open(None, false)?;
//! let summary = scene.run(&device, |progress| {
//!     println!("{} {}", progress.done, progress.unit);
//!     ControlFlow::Continue(())
//! })?;
//! assert!(summary.passed());
//!
//! // 300 K + q L / k
//! let end = summary.result("temperature.end").unwrap();
//! assert!((end.values()[0] - 340.0).abs() < 1e-4 && end.unit() == "K");
//! let field = summary.result("field.temperature").unwrap();
//! assert_eq!((field.axis_names(), field.shape()), (vec!["x"], vec![50]));
//! # Ok::<(), wgphys::Error>(())
//! ```
//!
//! To solve a sparse system without a scene, see [`SparseMatrix`].

#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[doc(hidden)]
pub mod cli;
mod error;
mod formats;
mod gpu;
mod numerics;
mod output;
mod run;
mod scene;
mod solvers;
#[cfg(test)]
mod testing;

pub use error::{Error, ErrorKind};
pub use gpu::Device;
pub use output::{Check, Quantity, Status, Summary, Warning};
pub use run::Scene;
pub use solvers::Progress;
pub use solvers::linear::{Solution, SparseMatrix};
