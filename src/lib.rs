//! Physics solvers as WGSL compute shaders, for any GPU.
//!
//! Load a [`Scene`], open a [`Device`], run the one on the other, and read the [`Summary`]:
//!
//! ```
//! use std::ops::ControlFlow;
//! use wgphys::{Device, Scene};
//!
//! let scene = Scene::load("scenes/photon/nai_detector.json", &["histories=2e4"])?;
//! let device = Device::open(None, false)?;
//! let summary = scene.run(&device, |progress| {
//!     println!("{} {}", progress.done, progress.unit);
//!     ControlFlow::Continue(())
//! })?;
//! let absorbed = summary.result("absorbed_energy.crystal").unwrap();
//! println!("{} {}", absorbed.values()[0], absorbed.unit());
//! assert!(summary.passed());
//! # Ok::<(), wgphys::Error>(())
//! ```
//!
//! To solve a sparse system without a scene, see [`SparseMatrix`].

#![deny(unsafe_code)]
#![warn(missing_docs)]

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
