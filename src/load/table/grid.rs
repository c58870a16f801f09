//! Rows of text cells, kept in one string.

use crate::{
    load::{cells::ShortCell, options::Mark},
    market::Packed,
    processor::with_newest_instructions,
};
use std::ops::Range;

/// The numbers of so many rows are read together.
const BLOCK: usize = 128;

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

    /// Adds the `row` that begins at `start` in the text. `cell` gives each of its cells, as a part of that `row`.
    #[inline]
    pub fn mark_row<'a>(
        &mut self,
        line: u32,
        start: usize,
        row: &[u8],
        width: usize,
        cell: impl Fn(usize) -> &'a [u8],
    ) {
        let first_cell = self.starts.len();
        self.starts
            .extend((0..width).map(|column| (start + (cell(column).as_ptr().addr() - row.as_ptr().addr())) as u32));
        self.starts.push((start + row.len() + 1) as u32);
        self.end_row(line, first_cell, row.iter().any(u8::is_ascii_alphanumeric));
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
        if !has_words && self.is_blank(row) {
            self.rows.pop();
            self.starts.truncate(first_cell);
        }
    }

    #[inline(never)]
    fn is_blank(&self, row: usize) -> bool {
        (0..self.width(row)).all(|column| self.cell(row, column).is_empty())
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

    #[inline]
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
    #[inline]
    pub fn bytes(&self, row: usize, column: usize) -> &[u8] {
        match &self.text.as_bytes()[self.span(row, column)] {
            [b'"', inside @ .., b'"'] => inside,
            cell => cell,
        }
    }

    /// Adds the plain numbers in one column of these `rows`, and none for any other cell.
    pub fn read_numbers(&self, rows: &[u32], column: usize, mark: Mark, numbers: &mut Vec<Packed>) {
        for block in rows.chunks(BLOCK) {
            // Short cells are gathered first, so that they can all be read at once with vector instructions.
            let (mut words, mut read) = ([ShortCell::UNREADABLE; BLOCK], [Packed::NONE; BLOCK]);
            for (word, &row) in words.iter_mut().zip(block) {
                *word = ShortCell::new(self.bytes(row as usize, column));
            }
            with_newest_instructions(
                #[inline(always)]
                || (0..BLOCK).for_each(|place| read[place] = mark.parse_short(words[place])),
            );
            if Packed::is_any_none(&read[..block.len()]) {
                for (number, &row) in read.iter_mut().zip(block).filter(|(number, _)| number.is_none()) {
                    *number = mark.parse_usual(self.bytes(row as usize, column));
                }
            }
            numbers.extend_from_slice(&read[..block.len()]);
        }
    }
}

pub fn unpadded(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'))
}
