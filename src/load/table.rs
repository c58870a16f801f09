//! Rows of text cells, packed into one string so that ten million rows stay small.

use crate::{Error, Result, words::count};
use std::fmt::Display;

pub const MAX_ROWS: usize = 100_000_000;

/// The rows of a file that are not blank.
pub struct Table {
    pub name: String,
    /// What parts the cells of a text file. Parquet and Excel have none.
    pub separator: Option<u8>,
    /// The file stores numbers as numbers, so they are written here with a decimal point.
    pub typed_numbers: bool,
    text: String,
    /// Cell `n` is the text between `bounds[n]` and `bounds[n + 1]`.
    bounds: Vec<u32>,
    /// Row `n` is the cells between `row_starts[n]` and `row_starts[n + 1]`.
    row_starts: Vec<u32>,
    lines: Vec<u32>,
}

impl Table {
    pub fn new(name: String) -> Self {
        let (bounds, row_starts) = (vec![0], vec![0]);
        Self { name, separator: None, typed_numbers: false, text: String::new(), bounds, row_starts, lines: vec![] }
    }

    /// Adds the row whose cells lie end to end in `text` and finish at `ends`.
    pub fn push(&mut self, line: usize, text: &str, ends: impl Iterator<Item = usize>) -> Result<()> {
        if text.trim_start().is_empty() {
            return Ok(());
        }
        let start = self.text.len();
        self.text.push_str(text);
        self.bounds.extend(ends.map(|end| (start + end) as u32));
        if self.lines.len() >= MAX_ROWS || self.text.len().max(self.bounds.len()) > u32::MAX as usize {
            return Err(self.too_large());
        }
        self.row_starts.push(self.bounds.len() as u32 - 1);
        self.lines.push(line as u32);
        Ok(())
    }

    pub fn push_cells(&mut self, line: usize, cells: &[String]) -> Result<()> {
        let ends = cells.iter().scan(0, |end, cell| {
            *end += cell.len();
            Some(*end)
        });
        self.push(line, &cells.concat(), ends)
    }

    pub fn too_large(&self) -> Error {
        self.error("larger than the limit of 100 million rows and 4 GB of cells. Split it by symbol")
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn width(&self, row: usize) -> usize {
        (self.row_starts[row + 1] - self.row_starts[row]) as usize
    }

    /// The width without empty cells at the end.
    pub fn filled_width(&self, row: usize) -> usize {
        (0..self.width(row)).rfind(|&column| !self.cell(row, column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A cell without its padding; empty past the end of the row.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        if column >= self.width(row) {
            return "";
        }
        let index = self.row_starts[row] as usize + column;
        let cell = &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize];
        match cell.as_bytes() {
            [b'0'..=b'9', .., b'0'..=b'9'] => cell,
            _ => cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')),
        }
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }

    pub fn line(&self, row: usize) -> u32 {
        self.lines[row]
    }

    /// Refuses a row whose cells may have slid into the wrong columns.
    pub fn check_width(&self, row: usize, expected: usize) -> Result<()> {
        let width = self.width(row);
        if width < expected || (width > expected && self.filled_width(row) > expected) {
            let remedy = if width < expected {
                "Complete or delete the row"
            } else {
                "Put quotes around cells that hold the separator"
            };
            return Err(self
                .error_at(row, format!("{} where the table has {expected} columns. {remedy}", count(width, "cell"))));
        }
        Ok(())
    }

    pub fn error(&self, message: impl Display) -> Error {
        bad_data!("{}: {message}", self.name)
    }

    pub fn error_at(&self, row: usize, message: impl Display) -> Error {
        let unit = if self.separator.is_some() { "line" } else { "row" };
        bad_data!("{}, {unit} {}: {message}", self.name, self.line(row))
    }
}
