//! Other people's files, which are not part of the project.

use std::path::{Path, PathBuf};

/// A file in the folder that `WGPHYS_SAMPLES` names; `None`, with a notice, where that is not set.
pub fn sample(name: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("WGPHYS_SAMPLES") else {
        eprintln!("skipped: WGPHYS_SAMPLES is not set");
        return None;
    };
    let path = Path::new(&folder).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    Some(path)
}
