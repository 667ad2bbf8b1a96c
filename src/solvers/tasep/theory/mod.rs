//! What is known exactly, or in the limit of long times and large sizes.

pub(super) mod bethe;
pub(super) mod derrida_lebowitz;
pub(super) mod kpz;
pub(super) mod line;
pub(super) mod phases;
