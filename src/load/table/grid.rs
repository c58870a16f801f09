//! Rows of text cells, kept in one string.

use std::ops::Range;

#[derive(Clone, Copy)]
struct Place {
    first_cell: u32,
    width: u32,
    line: u32,
}

/// The rows that are not blank.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Where each cell of a row starts, and then where another would. One byte parts a cell from the next.
    starts: Vec<u32>,
    rows: Vec<Place>,
}

impl Grid {
    /// It has no rows yet. They are [marked](Self::mark_row) in this text.
    pub fn over(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            starts: Vec::with_capacity(text.len() / 4),
            rows: Vec::with_capacity(text.len() / 24),
        }
    }

    /// Adds the row that begins at `start` in the text, and whose cells have these `lengths`.
    #[inline]
    pub fn mark_row(&mut self, line: u32, start: usize, lengths: impl Iterator<Item = usize>) {
        let (first_cell, mut next) = (self.starts.len(), start);
        self.starts.push(start as u32);
        for length in lengths {
            next += length + 1;
            self.starts.push(next as u32);
        }
        let has_words = self.text.as_bytes()[start..next - 1].iter().any(u8::is_ascii_alphanumeric);
        self.end_row(line, first_cell, has_words);
    }

    pub fn push_row(&mut self, line: u32, cells: impl Iterator<Item: AsRef<str>>) {
        let first_cell = self.starts.len();
        self.starts.push(self.text.len() as u32);
        for cell in cells {
            self.text.push_str(cell.as_ref());
            self.text.push(' ');
            self.starts.push(self.text.len() as u32);
        }
        self.end_row(line, first_cell, false);
    }

    #[inline]
    fn end_row(&mut self, line: u32, first_cell: usize, has_words: bool) {
        let (row, width) = (self.rows.len(), self.starts.len() - 1 - first_cell);
        self.rows.push(Place { first_cell: first_cell as u32, width: width as u32, line });
        if !has_words && (0..width).all(|column| self.cell(row, column).is_empty()) {
            self.rows.pop();
            self.starts.truncate(first_cell);
        }
    }

    pub fn append(&mut self, later: &Self) {
        let (bytes, cells) = (self.text.len() as u32, self.starts.len() as u32);
        self.text.push_str(&later.text);
        self.starts.extend(later.starts.iter().map(|start| start + bytes));
        self.rows.extend(later.rows.iter().map(|place| Place { first_cell: place.first_cell + cells, ..*place }));
    }

    pub fn keep_rows(&mut self, rows: Range<usize>) {
        self.rows.truncate(rows.end);
        self.rows.drain(..rows.start);
    }

    /// The memory that it takes.
    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(&self.starts[..]) + size_of_val(&self.rows[..])
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn width(&self, row: usize) -> usize {
        self.rows[row].width as usize
    }

    #[inline]
    pub fn line(&self, row: usize) -> u32 {
        self.rows[row].line
    }

    #[inline(always)]
    fn span(&self, row: usize, column: usize) -> Range<usize> {
        let place = self.rows[row];
        if column >= place.width as usize {
            return 0..0;
        }
        let cell = place.first_cell as usize + column;
        self.starts[cell] as usize..self.starts[cell + 1] as usize - 1
    }

    /// A cell without its quotes and padding; empty past the end of the row.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let cell = unpadded(&self.text[self.span(row, column)]);
        cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, unpadded)
    }

    /// A cell's bytes, perhaps with padding. This is much quicker, for the loops that read millions.
    #[inline(always)]
    pub fn bytes(&self, row: usize, column: usize) -> &[u8] {
        match &self.text.as_bytes()[self.span(row, column)] {
            [b'"', inside @ .., b'"'] => inside,
            cell => cell,
        }
    }
}

pub fn unpadded(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'))
}
