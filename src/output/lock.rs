//! Holding a folder against other runs. The lock is the operating system's, so it ends with its process.
//!
//! Its file is also a journal of the names that a run has put in the folder but no summary lists yet. So the files of
//! a killed run are still known to be ours.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

const NAME: &str = ".wgphys-lock";
/// Another run may remove the file, or its empty folder, just as this one opens it.
const ATTEMPTS: usize = 8;

pub(super) struct Lock {
    file: File,
    path: PathBuf,
    /// The folders that were made for it, innermost first. They go with it if they are empty.
    made: Vec<PathBuf>,
    pub journal: Vec<String>,
}

fn try_lock(folder: &Path, path: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::options().read(true).append(true).create(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => return Err(io::ErrorKind::WouldBlock.into()),
        Err(TryLockError::Error(cause)) => log::warn!("{} cannot be locked: {cause}", folder.display()),
        Ok(()) => {}
    }
    let is_in_place = Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?;
    is_in_place.then_some(file).ok_or(io::ErrorKind::NotFound.into())
}

impl Lock {
    /// Makes `folder` if need be. The error is `WouldBlock` if another run holds it.
    pub fn take(folder: &Path) -> io::Result<Self> {
        let made = folder.ancestors().take_while(|own| !own.exists()).map(Path::to_owned).collect();
        let path = folder.join(NAME);
        let mut attempts = (0..ATTEMPTS).map(|_| try_lock(folder, &path));
        let settled = attempts.find(|own| !own.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound));
        let (mut file, mut bytes) = (settled.ok_or(io::ErrorKind::NotFound)??, Vec::new());
        file.read_to_end(&mut bytes)?;
        let journal = String::from_utf8_lossy(&bytes).lines().filter(|line| !line.is_empty()).map(Into::into).collect();
        Ok(Self { file, path, made, journal })
    }

    pub fn record(&mut self, names: Vec<String>) -> io::Result<()> {
        // A full disk may have cut the last line short.
        self.file.write_all(format!("\n{}\n", names.join("\n")).as_bytes())?;
        self.journal.extend(names);
        self.file.sync_all()
    }

    /// A summary lists them all now.
    pub fn forget(&mut self) {
        self.file.set_len(0).ok();
        self.journal.clear();
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.journal.is_empty() {
            fs::remove_file(&self.path).ok();
            self.made.iter().try_for_each(fs::remove_dir).ok();
        }
    }
}
