//! Where a row came from, for messages.

use crate::Error;
use std::{
    fmt::Display,
    sync::{Arc, Mutex, PoisonError},
};

/// A file, or a folder whose files make one table. Lines are numbered on from one such file to the next.
#[derive(Clone, Default)]
pub struct Origin {
    pub name: String,
    /// Its rows are lines of text.
    pub is_text: bool,
    files: Arc<Mutex<Vec<File>>>,
}

struct File {
    name: String,
    lines_before: u32,
}

impl Origin {
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub(super) fn add_file(&self, name: String, lines_before: u32) {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).push(File { name, lines_before });
    }

    /// The file that has this line, and the line's number in it.
    fn place(&self, line: u32) -> (String, u32) {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        match files[..files.partition_point(|file| file.lines_before < line)].last() {
            Some(file) => (file.name.clone(), line - file.lines_before),
            None => (self.name.clone(), line),
        }
    }

    /// A line's number, with its file if there are several.
    pub fn line(&self, line: u32) -> String {
        match self.place(line) {
            (file, line) if file == self.name => line.to_string(),
            (file, line) => format!("{line} of {}", file.strip_prefix(&self.name).unwrap_or(&file).trim_matches('/')),
        }
    }

    pub fn error(&self, message: impl Display) -> Error {
        bad_data!("{}: {message}", self.name)
    }

    pub fn error_on_line(&self, line: u32, message: impl Display) -> Error {
        let (file, line) = self.place(line);
        bad_data!("{file}, {} {line}: {message}", if self.is_text { "line" } else { "row" })
    }
}
