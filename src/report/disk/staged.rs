//! Writes a report whole or not at all.

use super::{
    folder::{FRONT_PAGE, Folder, parent, temporary},
    manifest::{self, Entry, Manifest, is_ours},
};
use crate::{Error, Result};
use std::{
    collections::HashSet,
    fs, io,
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
        manifest::write(folder, self.staging.path(), old.union(&new))
            .and_then(|()| remove(folder, &(&old - &kept)))
            .and_then(|()| move_in(folder, self.staging.path(), &new))
            .and_then(|()| manifest::write(folder, self.staging.path(), new.union(&kept)))
            .map_err(|cause| Error::io("write", folder, cause))?;
        Ok(kept.into_iter().map(|entry| entry.name).collect())
    }
}

/// The front page goes first and comes back last, so a mix of two reports never looks like one.
fn front_first(files: &Manifest) -> Vec<&str> {
    let mut names: Vec<&str> = files.iter().map(|entry| entry.name.as_str()).collect();
    names.sort_by_key(|name| *name != FRONT_PAGE);
    names
}

fn remove(folder: &Path, old: &Manifest) -> io::Result<()> {
    for name in front_first(old).into_iter().filter(|name| is_ours(folder, name, old)) {
        fs::remove_file(folder.join(name))?;
        // This stops at the first folder that still holds something.
        let mut parents = Path::new(name).ancestors().skip(1).filter(|part| *part != Path::new(""));
        let _ = parents.try_for_each(|part| fs::remove_dir(folder.join(part)));
    }
    Ok(())
}

fn move_in(folder: &Path, staging: &Path, new: &Manifest) -> io::Result<()> {
    for name in front_first(new).into_iter().rev() {
        fs::create_dir_all(parent(&folder.join(name)))?;
        fs::rename(staging.join(name), folder.join(name))?;
    }
    Ok(())
}
