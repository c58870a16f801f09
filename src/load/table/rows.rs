//! Some consecutive rows of a file, of any format.

use super::{
    grid::Grid,
    origin::Origin,
    typed::{Column, Frame},
};
use crate::{
    Error, Result,
    load::{memory::check_free, options::Mark},
    market::Packed,
    warning::Warning,
    words::count,
};
use std::{fmt::Display, ops::Range};

/// Places in a grid are counted in 32 bits.
const MOST_BYTES_AT_ONCE: usize = u32::MAX as usize;

pub enum Cells {
    Text(Grid),
    Typed(Frame),
}

pub struct Table {
    pub origin: Origin,
    /// What parts the cells of a text file.
    pub separator: Option<u8>,
    /// The workbook stores numbers as numbers, so they are written here with a decimal point.
    pub typed_numbers: bool,
    /// The workbook counts its days from 1904.
    pub counts_from_1904: bool,
    /// What was left out in making it.
    pub warnings: Vec<Warning>,
    pub(super) cells: Cells,
}

impl Table {
    pub(super) fn new(origin: &Origin, cells: Cells) -> Self {
        Self {
            origin: origin.clone(),
            separator: None,
            typed_numbers: false,
            counts_from_1904: false,
            warnings: vec![],
            cells,
        }
    }

    pub(super) fn append(&mut self, later: &Self) -> Result<()> {
        if self.size() + later.size() > MOST_BYTES_AT_ONCE {
            return Err(self.error("it must be read at once, and has over 4 GB of cells. Split it by symbol"));
        }
        // A buffer that grows is copied into one of twice its size.
        check_free(2 * self.size()).map_err(|cause| cause.at(&self.origin.name))?;
        let fits = match (&mut self.cells, &later.cells) {
            (Cells::Text(own), Cells::Text(later)) => {
                own.append(later);
                true
            }
            (Cells::Typed(own), Cells::Typed(later)) => {
                own.append(later);
                true
            }
            _ => false,
        };
        if fits {
            Ok(())
        } else {
            Err(later
                .error_at(0, "its format differs from that of the folder's first file. Write the whole folder again"))
        }
    }

    /// Drops every other row. Only text has rows to drop, besides a header.
    pub fn keep_rows(&mut self, rows: Range<usize>) {
        match &mut self.cells {
            Cells::Text(grid) => grid.keep_rows(rows),
            Cells::Typed(frame) => frame.has_header &= rows.start == 0,
        }
    }

    /// About how much memory it takes.
    pub fn size(&self) -> usize {
        match &self.cells {
            Cells::Text(grid) => grid.size(),
            Cells::Typed(frame) => frame.len() * frame.width() * size_of::<f64>(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.cells {
            Cells::Text(grid) => grid.len(),
            Cells::Typed(frame) => frame.len(),
        }
    }

    #[inline]
    pub fn width(&self, row: usize) -> usize {
        match &self.cells {
            Cells::Text(grid) => grid.width(row),
            Cells::Typed(frame) => frame.width(),
        }
    }

    #[inline]
    pub fn line(&self, row: usize) -> u32 {
        match &self.cells {
            Cells::Text(grid) => grid.line(row),
            Cells::Typed(frame) => frame.line(row),
        }
    }

    /// A cell as text, without its padding; empty past the end of the row. A typed value is printed for this, so it
    /// serves to tell what a column is, and for messages. Values are read with [`typed`](Self::typed).
    pub fn cell(&self, row: usize, column: usize) -> &str {
        match &self.cells {
            Cells::Text(grid) => grid.cell(row, column),
            Cells::Typed(frame) => frame.cell(row, column),
        }
    }

    /// The same quickly, perhaps with its padding.
    #[inline]
    pub fn bytes(&self, row: usize, column: usize) -> &[u8] {
        match &self.cells {
            Cells::Text(grid) => grid.bytes(row, column),
            Cells::Typed(frame) => frame.bytes(row, column),
        }
    }

    /// The typed column that has this cell, and the cell's place in it. None for text.
    #[inline]
    pub fn typed(&self, row: usize, column: usize) -> Option<(&Column, usize)> {
        match &self.cells {
            Cells::Text(_) => None,
            Cells::Typed(frame) => frame.typed(row, column),
        }
    }

    /// Adds the plain numbers in one column of these `rows`, which are in order, and none for any other cell.
    pub fn read_numbers(&self, rows: &[u32], column: usize, mark: Mark, numbers: &mut Vec<Packed>) {
        match &self.cells {
            Cells::Text(grid) => grid.read_numbers(rows, column, mark, numbers),
            Cells::Typed(frame) => frame.read_numbers(rows, column, mark, numbers),
        }
    }

    /// Whether a column's values are typed, and not text.
    pub fn is_typed(&self, column: usize) -> bool {
        self.len() > 0 && self.typed(self.len() - 1, column).is_some()
    }

    /// A cell's number as a float, if it is a finite one.
    pub fn float(&self, row: usize, column: usize, mark: Mark) -> Option<f64> {
        match self.typed(row, column) {
            Some((values, place)) => values.float(place),
            None => mark.parse_float(self.cell(row, column)),
        }
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }

    /// The width without empty cells at the end.
    pub fn filled_width(&self, row: usize) -> usize {
        (0..self.width(row)).rfind(|&column| !self.cell(row, column).is_empty()).map_or(0, |last| last + 1)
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
        self.origin.error(message)
    }

    pub fn error_at(&self, row: usize, message: impl Display) -> Error {
        self.origin.error_on_line(self.line(row), message)
    }
}
