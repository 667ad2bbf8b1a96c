//! What a run leaves behind: summary, tables, fields, plots and report. It knows no solver.

mod charts;
mod export;
mod figure;
mod files;
mod findings;
mod folder;
mod layout;
mod plot;
mod quantity;
mod report;
mod selection;
mod stored;
mod summary;
mod tables;

pub(crate) use export::{Export, Writer};
pub(crate) use figure::{Backdrop, Content, Curve, Figure, Label, Mark, Section, Shading, Surface};
pub(crate) use files::{write_check, write_run};
pub use findings::{Check, Warning};
pub(crate) use folder::Folder;
pub(crate) use layout::Layout;
pub use quantity::Quantity;
pub(crate) use quantity::{Axis, Coordinates};
pub(crate) use selection::Selection;
pub(crate) use stored::read_results;
pub use summary::{Status, Summary};
