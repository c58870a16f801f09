//! Puts a finished report in the place of an earlier one. A kill at any moment leaves one of them whole.

use super::manifest::{self, Entry, Manifest, is_ours};
use std::{collections::HashSet, fs, io, path::Path};

pub const FRONT_PAGE: &str = "index.html";
pub const RESULT: &str = "result.json";
/// The folder in which the new report is whole, until all of it is in place.
pub const READY: &str = ".fairodds-ready";
const FORWARD: &str = "<!doctype html><meta http-equiv=\"refresh\" content=\"0; url=.fairodds-ready/index.html\">";

/// Puts the report that is ready in place, if there is one. Meanwhile the front page leads to it.
pub fn finish(folder: &Path) -> io::Result<()> {
    let ready = folder.join(READY);
    if manifest::holds_report(&ready) {
        let (mut old, new) = (manifest::read(folder), manifest::read(&ready));
        old.insert(Entry::new(FRONT_PAGE, FORWARD.as_bytes()));
        manifest::write(folder, &ready, old.union(&new))?;
        let known: Manifest = old.union(&new).cloned().collect();
        // What the user has edited since a kill is theirs.
        let is_free = |name: &str| !folder.join(name).exists() || is_ours(folder, name, &known);
        if is_free(FRONT_PAGE) {
            let _ = fs::remove_file(ready.join(".next"));
            fs::write(ready.join(".next"), FORWARD)?;
            fs::rename(ready.join(".next"), folder.join(FRONT_PAGE))?;
        }
        let mut names: Vec<&str> = new.iter().map(|entry| entry.name.as_str()).collect();
        let stays: HashSet<&str> = names.iter().copied().collect();
        for entry in old.iter().filter(|entry| !stays.contains(&*entry.name) && is_ours(folder, &entry.name, &old)) {
            remove(folder, &entry.name)?;
        }
        names.sort_by_key(|name| (*name == FRONT_PAGE, *name != RESULT));
        for name in names.into_iter().filter(|name| ready.join(name).exists() && is_free(name)) {
            copy_in(&ready, folder, name)?;
        }
        manifest::write(folder, &ready, new.iter())?;
        manifest::remove(&ready)?;
    }
    if ready.exists() { fs::remove_dir_all(ready) } else { Ok(()) }
}

fn remove(folder: &Path, name: &str) -> io::Result<()> {
    fs::remove_file(folder.join(name))?;
    // This stops at the first folder that still holds something.
    let mut parents = Path::new(name).ancestors().skip(1).filter(|part| *part != Path::new(""));
    let _ = parents.try_for_each(|part| fs::remove_dir(folder.join(part)));
    Ok(())
}

/// The file appears whole, and stays in the `ready` folder too.
fn copy_in(ready: &Path, folder: &Path, name: &str) -> io::Result<()> {
    let (from, next, to) = (ready.join(name), ready.join(".next"), folder.join(name));
    let _ = fs::remove_file(&next);
    // A link takes no time or room, but some file systems have none.
    fs::hard_link(&from, &next).or_else(|_| fs::copy(&from, &next).map(drop))?;
    fs::create_dir_all(to.parent().unwrap_or(folder))?;
    fs::rename(&next, to)
}
