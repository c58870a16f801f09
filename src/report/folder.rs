//! Writes a report whole or not at all, and never over a file that fairodds did not write.
//!
//! A manifest in the folder lists each file of the report with its hash, so a file that someone
//! has since edited counts as theirs.

use crate::{Error, Result, load::Fingerprint};
use std::{
    collections::BTreeSet,
    fs, io,
    path::{Component, Path, PathBuf},
    sync::Mutex,
};

const MANIFEST: &str = ".fairodds";
pub const FRONT_PAGE: &str = "index.html";

/// Each file's path in the folder, with its hash.
type Files = BTreeSet<(String, String)>;

/// A report being written, out of sight.
pub struct Staged {
    folder: PathBuf,
    staging: tempfile::TempDir,
    files: Mutex<Files>,
}

/// Temporary files are private unless asked otherwise, and these become ordinary ones.
pub(super) fn temporary(_mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".fairodds-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(_mode));
    builder
}

pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// Refuses, before any long work, a folder that a report plainly cannot go into.
pub fn check_folder(folder: &Path) -> Result<()> {
    if let Some(file) = folder.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
        return Err(bad_data!("{} is a file, not a folder. Choose another folder with --out", file.display()));
    }
    check_free(folder, [FRONT_PAGE, "result.json"].into_iter(), &manifest(folder))
}

fn manifest(folder: &Path) -> Files {
    let text = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    text.lines()
        .filter_map(|line| line.split_once("  "))
        .filter(|(_, name)| inside(name))
        .map(|(hash, name)| (name.to_owned(), hash.to_owned()))
        .collect()
}

fn is_ours(folder: &Path, name: &str, known: &Files) -> bool {
    let path = folder.join(name);
    path.symlink_metadata().is_ok_and(|entry| entry.is_file())
        && fs::read(path).is_ok_and(|bytes| known.contains(&(name.to_owned(), Fingerprint::of("", &bytes).blake3)))
}

fn check_free<'a>(folder: &Path, mut names: impl Iterator<Item = &'a str>, known: &Files) -> Result<()> {
    let blocked = |name: &str| Path::new(name).ancestors().skip(1).any(|part| folder.join(part).is_file());
    match names
        .find(|name| blocked(name) || folder.join(name).symlink_metadata().is_ok() && !is_ours(folder, name, known))
    {
        Some(name) => Err(bad_data!(
            "{} is in the way, and fairodds did not write it as it stands. Move it, or choose another folder with --out",
            folder.join(name).display()
        )),
        None => Ok(()),
    }
}

fn write_manifest<'a>(folder: &Path, files: impl Iterator<Item = &'a (String, String)>) -> io::Result<()> {
    fs::write(folder.join(MANIFEST), files.map(|(name, hash)| format!("{hash}  {name}\n")).collect::<String>())
}

impl Staged {
    pub fn new(folder: &Path) -> Result<Self> {
        check_folder(folder)?;
        let beside = if folder.is_dir() { folder } else { parent(folder) };
        let staging = fs::create_dir_all(beside)
            .and_then(|()| temporary(0o777).tempdir_in(beside))
            .map_err(|cause| Error::io("write in", beside, cause))?;
        Ok(Self { folder: folder.to_owned(), staging, files: Mutex::default() })
    }

    pub fn add(&self, name: String, contents: &[u8]) -> Result<()> {
        let path = self.staging.path().join(&name);
        fs::create_dir_all(parent(&path))
            .and_then(|()| fs::write(&path, contents))
            .map_err(|cause| Error::io("write", &self.folder.join(&name), cause))?;
        let entry = (name, Fingerprint::of("", contents).blake3);
        self.files.lock().unwrap_or_else(std::sync::PoisonError::into_inner).insert(entry);
        Ok(())
    }

    /// Puts the report in its place.
    pub fn commit(self) -> Result<()> {
        let (folder, staging) = (&self.folder, self.staging.path());
        let new = self.files.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
        let old = manifest(folder);
        check_free(folder, new.iter().map(|(name, _)| name.as_str()), &old)?;
        let moved = if folder.is_dir() {
            replace(folder, staging, &old, &new)
        } else {
            write_manifest(staging, new.iter()).and_then(|()| fs::rename(staging, folder))
        };
        moved.map_err(|cause| Error::io("write", folder, cause))
    }
}

/// The front page goes first and comes back last, so a mix of two reports never looks like one.
fn replace(folder: &Path, staging: &Path, old: &Files, new: &Files) -> io::Result<()> {
    write_manifest(folder, old.union(new))?;
    let front = |(name, _): &&(String, String)| name == FRONT_PAGE;
    for (name, _) in old.iter().filter(front).chain(old).filter(|(name, _)| is_ours(folder, name, old)) {
        fs::remove_file(folder.join(name))?;
        // This stops at the first folder that still holds something.
        let _ = Path::new(name)
            .ancestors()
            .skip(1)
            .filter(|part| *part != Path::new(""))
            .try_for_each(|part| fs::remove_dir(folder.join(part)));
    }
    for (name, _) in new.iter().filter(|file| !front(file)).chain(new.iter().filter(front)) {
        fs::create_dir_all(parent(&folder.join(name)))?;
        fs::rename(staging.join(name), folder.join(name))?;
    }
    write_manifest(folder, new.iter())
}
