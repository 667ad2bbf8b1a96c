//! What a run leaves behind: summary, tables, fields, plots and report. It knows no solver.

mod charts;
mod comparison;
mod export;
mod figure;
mod files;
mod findings;
mod folder;
mod layout;
mod lock;
mod plot;
mod quantity;
mod ranking;
mod report;
mod selection;
mod series;
mod stored;
mod study;
mod summary;
mod tables;
mod writer;

pub(crate) use comparison::Comparison;
pub(crate) use export::{Export, Frames};
pub(crate) use figure::{Backdrop, Content, Curve, Figure, Label, Mark, Section, Shading, Surface};
pub(crate) use files::write_check;
pub use findings::{Check, Warning};
pub(crate) use folder::{CHECKPOINT, Folder, SUMMARY};
pub(crate) use layout::Layout;
pub use quantity::Quantity;
pub(crate) use quantity::{Axis, Coordinates};
pub(crate) use ranking::{Contender, Entry, Ranking};
pub(crate) use selection::Selection;
pub(crate) use stored::{Stored, read_summary};
pub(crate) use study::{Setting, Study, Variant};
pub use summary::{Status, Summary};
pub(crate) use writer::Writer;
