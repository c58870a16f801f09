//! The list of a report's files with their hashes. A file that someone has since edited counts as theirs.

use crate::{Result, load::Fingerprint};
use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    path::{Component, Path},
};

const NAME: &str = ".fairodds";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The path inside the folder.
    pub name: String,
    hash: String,
}

impl Entry {
    pub fn new(name: &str, contents: &[u8]) -> Self {
        Self { name: name.to_owned(), hash: Fingerprint::of("", contents).blake3 }
    }
}

pub type Manifest = BTreeSet<Entry>;

pub fn holds_report(folder: &Path) -> bool {
    folder.join(NAME).is_file()
}

pub fn read(folder: &Path) -> Manifest {
    let text = fs::read_to_string(folder.join(NAME)).unwrap_or_default();
    let is_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let lines = text.lines().filter_map(|line| line.split_once("  ")).filter(|(_, name)| is_inside(name));
    lines.map(|(hash, name)| Entry { name: name.to_owned(), hash: hash.to_owned() }).collect()
}

/// It is written in the `staging` folder and then moved, so that a kill or a full disk leaves the last one whole.
pub fn write<'a>(folder: &Path, staging: &Path, entries: impl Iterator<Item = &'a Entry>) -> io::Result<()> {
    let text: String = entries.map(|Entry { name, hash }| format!("{hash}  {name}\n")).collect();
    let next = staging.join(".fairodds-next");
    let mut file = fs::File::create(&next)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    drop(file);
    fs::rename(next, folder.join(NAME))
}

pub fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_file(folder.join(NAME))
}

pub fn is_ours(folder: &Path, name: &str, known: &Manifest) -> bool {
    let path = folder.join(name);
    path.symlink_metadata().is_ok_and(|entry| entry.is_file())
        && fs::read(path).is_ok_and(|contents| known.contains(&Entry::new(name, &contents)))
}

/// Refuses to write any of these names over something of the user's.
pub fn check_free<'a>(folder: &Path, mut names: impl Iterator<Item = &'a str>, known: &Manifest) -> Result<()> {
    let is_under_a_file = |name: &str| Path::new(name).ancestors().skip(1).any(|part| folder.join(part).is_file());
    let is_theirs = |name: &str| folder.join(name).symlink_metadata().is_ok() && !is_ours(folder, name, known);
    match names.find(|name| is_under_a_file(name) || is_theirs(name)) {
        Some(name) => Err(bad_data!(
            "{} is in the way, and fairodds did not write it as it stands. Move it, or choose another folder with --out",
            folder.join(name).display()
        )),
        None => Ok(()),
    }
}
