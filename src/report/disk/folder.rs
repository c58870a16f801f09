//! A report's folder, held by one run at a time.

use super::{
    manifest,
    replace::{FRONT_PAGE, RESULT, finish},
};
use crate::{Error, Result};
use same_file::Handle;
use std::{
    collections::HashSet,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

const LOCK: &str = ".fairodds-lock";
const STAGED: &str = ".fairodds-staged-";
/// A run that is leaving may remove the lock, or an empty folder, from under one that is arriving.
const ATTEMPTS: usize = 5;

/// The system lets go of the lock if the run is killed.
pub struct Folder {
    path: PathBuf,
    lock: Option<File>,
    /// The folders that were made for it, innermost first. They go again if they stay empty.
    made: Vec<PathBuf>,
}

impl Folder {
    /// Taking the lock shows, before any long work, that the folder can be written.
    pub fn lock(path: &Path) -> Result<Self> {
        if let Some(file) = path.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
            return Err(bad_data!("{} is a file, not a folder. Choose another folder with --out", file.display()));
        }
        let missing = path.ancestors().take_while(|path| !path.exists());
        let mut folder = Self { path: path.to_owned(), lock: None, made: missing.map(Path::to_owned).collect() };
        let mut attempts = (0..ATTEMPTS).map(|_| take_lock(path));
        let is_settled =
            |attempt: &io::Result<_>| !attempt.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound);
        let attempt = attempts.find(is_settled).unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()));
        folder.lock = attempt.map_err(|cause| Error::io("write in", path, cause))?;
        if folder.lock.is_none() {
            return Err(bad_data!(
                "{} is in use by another run of fairodds. Wait for it, or choose another folder with --out",
                path.display()
            ));
        }
        folder.clear_staged();
        finish(path).map_err(|cause| Error::io("write in", path, cause))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses a folder where a report would replace something of the user's, or a file that is read.
    pub fn check(&self, files_read: &[PathBuf]) -> Result<()> {
        let (known, read) = (manifest::read(&self.path), HashSet::<&PathBuf>::from_iter(files_read));
        let mut files = known.iter().map(|entry| self.path.join(&entry.name));
        if let Some(file) = files.find(|file| file.canonicalize().is_ok_and(|file| read.contains(&file))) {
            return Err(bad_data!(
                "{} is an input, and a report in its folder would remove it. Choose another folder with --out",
                file.display()
            ));
        }
        manifest::check_free(&self.path, [FRONT_PAGE, RESULT].into_iter(), &known)
    }

    /// What a killed run left half written. Should it stay, it does no harm.
    fn clear_staged(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(STAGED) && entry.path().is_dir() {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

/// None if another run has it.
fn take_lock(folder: &Path) -> io::Result<Option<File>> {
    fs::create_dir_all(folder)?;
    let path = folder.join(LOCK);
    // Windows does not lock a file that is open only for appending.
    let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        // Some network file systems have no locks. A report is still written whole or not at all.
        Err(TryLockError::Error(_)) => Ok(Some(file)),
        Ok(()) if Handle::from_file(file.try_clone()?)? == Handle::from_path(&path)? => Ok(Some(file)),
        Ok(()) => Err(io::ErrorKind::NotFound.into()),
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if let Some(lock) = &self.lock {
            let _ = fs::remove_file(self.path.join(LOCK));
            // A forked child shares the lock, so closing the file would not be enough.
            let _ = lock.unlock();
        }
        for folder in &self.made {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Temporary files are private unless asked otherwise, and these become ordinary ones.
pub fn temporary(_mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(STAGED);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(_mode));
    builder
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}
