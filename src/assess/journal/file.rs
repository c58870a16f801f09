//! The journal's file of JSON lines. It is only ever added to.

use super::look::{Entry, Look};
use crate::{Error, Result, words::shortened};
use chrono::Utc;
use std::{
    fs::File,
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::OnceLock,
};

const FORMAT: u32 = 2;
/// A command may name thousands of files, and each of their lines has it.
const LONGEST_COMMAND: usize = 300;
const LINE_START: &str = "{\"format\"";

pub struct Journal {
    path: PathBuf,
    /// How many looks it had when this study's were added.
    earlier_looks: OnceLock<usize>,
}

impl Journal {
    /// Finds out now, and not after the work, if the file is damaged or cannot be written.
    pub fn open(path: &Path) -> Result<Self> {
        let journal = Self { path: path.to_owned(), earlier_looks: OnceLock::new() };
        journal.record(&[], "").map(|_| journal)
    }

    pub fn earlier_looks(&self) -> Option<usize> {
        self.earlier_looks.get().copied()
    }

    /// The text of the journal at `path` as it stood with so many looks. The file is only read.
    pub fn as_it_stood(path: &Path, looks: usize) -> Result<String> {
        let bytes = std::fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
        let journal = Self { path: path.to_owned(), earlier_looks: OnceLock::new() };
        let entries = journal.parse(&String::from_utf8_lossy(&bytes))?;
        Ok(entries.iter().take(looks).map(|entry| format!("{}\n", serde_json::json!(entry))).collect())
    }

    /// Adds one study's looks, and gives all that the journal then has, in order.
    pub fn record(&self, looks: &[Look], command: &str) -> Result<Vec<Entry>> {
        let failed = |cause| Error::io("write", &self.path, cause);
        let mut file = File::options().create(true).read(true).append(true).open(&self.path).map_err(failed)?;
        let mut bytes = Vec::new();
        file.lock().and_then(|()| file.read_to_end(&mut bytes)).map_err(failed)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut entries = self.parse(&text)?;

        if !looks.is_empty() {
            self.earlier_looks.get_or_init(|| entries.len());
        }
        let is_unfinished = !text.is_empty() && !text.ends_with('\n');
        let mut added = String::from(if is_unfinished && !looks.is_empty() { "\n" } else { "" });
        let (time, command) = (Utc::now(), shortened(command, LONGEST_COMMAND));
        for (at, look) in looks.iter().enumerate() {
            let after_torn_line = is_unfinished && at == 0;
            let entry = Entry { format: FORMAT, look: look.clone(), time, command: command.clone(), after_torn_line };
            added += &format!("{}\n", serde_json::json!(entry));
            entries.push(entry);
        }
        file.write_all(added.as_bytes())
            .and_then(|()| file.sync_data())
            .and_then(|()| file.unlock())
            .map_err(failed)?;
        Ok(entries)
    }

    fn parse(&self, text: &str) -> Result<Vec<Entry>> {
        let place = |number: usize| format!("{}, line {number}", self.path.display());
        let damaged = |number: usize| {
            bad_data!(
                "{}: not a line of a fairodds journal. Mend or delete it, or give --journal another file",
                place(number)
            )
        };
        // A line that a kill cut short is the last, or the next whole one says so.
        let (mut entries, mut torn) = (Vec::new(), None);
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            match serde_json::from_str::<Entry>(line) {
                Ok(entry) if entry.format > FORMAT => {
                    let format = entry.format;
                    return Err(bad_data!(
                        "{}: its format is {format}, and this fairodds reads up to {FORMAT}. Upgrade fairodds",
                        place(number)
                    ));
                }
                Ok(entry) => match torn.take() {
                    Some(number) if !entry.after_torn_line => return Err(damaged(number)),
                    _ => entries.push(entry),
                },
                Err(_) if line.trim().is_empty() => {}
                Err(_) if line.starts_with(LINE_START) || LINE_START.starts_with(line.trim_end()) => {
                    torn = torn.or(Some(number));
                }
                Err(_) => return Err(damaged(torn.unwrap_or(number))),
            }
        }
        match torn {
            Some(number) if text.ends_with('\n') => Err(damaged(number)),
            _ => Ok(entries),
        }
    }
}
