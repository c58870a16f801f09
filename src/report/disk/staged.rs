//! Writes a report whole or not at all.

use super::{
    folder::{Folder, parent, temporary},
    manifest::{self, Entry, Manifest},
    replace::{READY, finish},
};
use crate::{Error, Result};
use std::{
    collections::HashSet,
    fs,
    path::Path,
    sync::{Mutex, PoisonError},
};

/// A report being written, out of sight.
pub struct Staged<'a> {
    folder: &'a Path,
    staging: tempfile::TempDir,
    files: Mutex<Manifest>,
}

/// What becomes of the earlier report's files that the new one does not have.
#[derive(Clone, Copy, PartialEq)]
pub enum Leftovers {
    Remove,
    Keep,
}

impl<'a> Staged<'a> {
    pub fn new(folder: &'a Folder) -> Result<Self> {
        let folder = folder.path();
        let staging = temporary(0o777).tempdir_in(folder).map_err(|cause| Error::io("write in", folder, cause))?;
        Ok(Self { folder, staging, files: Mutex::default() })
    }

    pub fn add(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.staging.path().join(name);
        fs::create_dir_all(parent(&path))
            .and_then(|()| fs::write(&path, contents))
            .map_err(|cause| Error::io("write", &self.folder.join(name), cause))?;
        let entry = Entry::new(name, contents);
        self.files.lock().unwrap_or_else(PoisonError::into_inner).insert(entry);
        Ok(())
    }

    /// Puts the report in its place. Returns the names of the leftovers that were kept.
    pub fn commit(self, leftovers: Leftovers) -> Result<Vec<String>> {
        let folder = self.folder;
        let (old, new) = (manifest::read(folder), self.files.into_inner().unwrap_or_else(PoisonError::into_inner));
        manifest::check_free(folder, new.iter().map(|entry| entry.name.as_str()), &old)?;
        let names: HashSet<&str> = new.iter().map(|entry| entry.name.as_str()).collect();
        let stays = |entry: &&Entry| {
            leftovers == Leftovers::Keep && !names.contains(entry.name.as_str()) && folder.join(&entry.name).exists()
        };
        let kept: Manifest = old.iter().filter(stays).cloned().collect();
        let (staging, ready) = (self.staging.path(), folder.join(READY));
        manifest::write(staging, staging, new.union(&kept))
            .and_then(|()| fs::rename(staging, &ready))
            .and_then(|()| finish(folder))
            .map_err(|cause| Error::io("write", folder, cause))?;
        Ok(kept.into_iter().map(|entry| entry.name).collect())
    }
}
