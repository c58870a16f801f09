//! Delimited text to rows, a piece at a time.

use super::{
    archive::Stream,
    grid::Grid,
    input::{not_text, unreadable_place},
    origin::Origin,
    spaces,
};
use crate::{Error, Result};
use encoding_rs::{Decoder, Encoding, UTF_8};
use simd_csv::{ZeroCopyByteRecord, ZeroCopyReaderBuilder};
use std::io::Read;

/// The comma is last because it also appears inside numbers and dates.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
const SAMPLE_ROWS: usize = 200;
/// In bytes. The first piece shows how the cells are parted, and a later one with its cells fits a core's own cache.
const FIRST_PIECE: usize = 1 << 20;
const PIECE: usize = 1 << 17;
const LONGEST_ROW: usize = 1 << 24;

pub struct TextReader {
    origin: Origin,
    stream: Stream,
    decoder: Decoder,
    pub hasher: Option<blake3::Hasher>,
    bytes: Vec<u8>,
    /// What has been decoded and is not in a row yet.
    text: String,
    /// The lines before that text.
    pub lines: u32,
    pub separator: Option<u8>,
    is_spaced: bool,
    pub has_ended: bool,
    /// The bytes that have been read, and all that there are.
    pub read: u64,
    pub size: u64,
}

impl TextReader {
    pub fn new(origin: Origin, stream: Stream, size: u64, encoding: Option<&'static Encoding>, lines: u32) -> Self {
        Self {
            origin,
            stream,
            decoder: encoding.unwrap_or(UTF_8).new_decoder(),
            hasher: None,
            bytes: vec![],
            text: String::new(),
            lines,
            separator: None,
            is_spaced: false,
            has_ended: false,
            read: 0,
            size,
        }
    }

    /// The next rows, which may be none if the lines are blank.
    pub fn next(&mut self) -> Result<Option<Grid>> {
        if self.has_ended {
            return Ok(None);
        }
        self.decode(if self.read == 0 { FIRST_PIECE } else { PIECE.max(self.text.len()) })?;
        let end = if self.has_ended { self.text.len() } else { self.text.rfind('\n').map_or(0, |last| last + 1) };
        let text = &self.text[..end];
        let is_first = self.separator.is_none();
        let separator = self.separator.unwrap_or_else(|| separator(text));
        if !text.is_empty() {
            self.separator = Some(separator);
            self.is_spaced |= (is_first || separator == b'\t') && spaces::applies(text, separator);
        }
        let (grid, used) =
            if self.is_spaced { (spaces::rows(text, self.lines), end) } else { self.parse(text, separator)? };
        self.lines += line_ends(&text.as_bytes()[..used]);
        self.text.drain(..used);
        if self.text.len() > LONGEST_ROW {
            let fault =
                "the row that starts here is longer than the limit of 16 MB. Look for a quote that is not closed";
            return Err(self.origin.error_on_line(self.lines + 1, fault));
        }
        Ok(Some(grid))
    }

    fn decode(&mut self, size: usize) -> Result<()> {
        self.bytes.clear();
        self.bytes.reserve(size.min(self.size as usize + 1));
        let read = self.stream.by_ref().take(size as u64).read_to_end(&mut self.bytes);
        let read = read.map_err(|cause| Error::io("read", self.origin.name.as_ref(), cause))?;
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&self.bytes);
        }
        self.read += read as u64;
        self.has_ended = read < size;

        self.text.reserve(self.decoder.max_utf8_buffer_length(read).unwrap_or(read));
        let (.., is_malformed) = self.decoder.decode_to_string(&self.bytes, &mut self.text, self.has_ended);
        end_lines_at_lone_returns(&mut self.text);
        match unreadable_place(&self.text, is_malformed) {
            Some(place) => {
                let line = self.lines + line_ends(&self.text.as_bytes()[..place]) + 1;
                Err(self.origin.error_on_line(line, not_text(self.decoder.encoding())))
            }
            None => Ok(()),
        }
    }

    /// The rows, and how much of the text they take. A quoted cell may run on into the next piece.
    fn parse(&self, text: &str, separator: u8) -> Result<(Grid, usize)> {
        let (bytes, mut grid) = (text.as_bytes(), Grid::over(text));
        let has_quotes = memchr::memchr(b'"', bytes).is_some();
        let has_escapes = has_quotes && memchr::memmem::find(bytes, b"\"\"").is_some();
        let mut settings = ZeroCopyReaderBuilder::with_capacity(1 << 15);
        settings.delimiter(separator).has_headers(false).flexible(true);

        // A reader passes over a byte-order mark where it begins, and over blank lines.
        let mark_at = |start: usize| if text[start..].starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let (mut reader, mut start, mut line) = (settings.from_reader(bytes), mark_at(0), self.lines + 1);
        loop {
            let read = reader.read_byte_record();
            let record = match &read {
                Ok(Some(record)) => record,
                Ok(None) => return Ok((grid, bytes.len())),
                Err(cause) => return Err(self.origin.error(cause)),
            };
            let row = record.as_slice();
            while let Some(&end @ (b'\n' | b'\r')) = bytes.get(start) {
                line += u32::from(end == b'\n');
                start += 1;
            }
            let runs_on = has_quotes
                && (memchr::memchr(b'\n', row).is_some() || start + row.len() + 2 >= bytes.len() && is_open(row));
            if runs_on && has_quote_inside_a_cell(record) {
                // It is a mark of inches, say, and encloses nothing.
                let row = text[start..].lines().next().unwrap_or("");
                grid.push_row(line, row.split(char::from(separator)));
                start += row.len();
                reader = settings.from_reader(&bytes[start..]);
                continue;
            } else if runs_on && is_open(row) && !self.has_ended {
                return Ok((grid, start));
            } else if runs_on && swallows_rows(row, separator) {
                return Err(self
                    .origin
                    .error_on_line(line, "a quote opens here and is not closed. Close or remove it"));
            }
            if has_escapes && row.windows(2).any(|pair| pair == b"\"\"") {
                grid.push_row(line, record.unescaped_iter().map(|cell| String::from_utf8_lossy(&cell).into_owned()));
            } else {
                grid.mark_row(line, start, row, record.len(), |column| record.get(column).unwrap_or(row));
            }
            line += if runs_on { line_ends(row) } else { 0 };
            start += row.len();
        }
    }
}

fn line_ends(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}

/// As old Macs wrote them. One at the very end may yet be followed by a line feed.
fn end_lines_at_lone_returns(text: &mut String) {
    let is_lone = |&at: &usize| !matches!(text.as_bytes().get(at + 1), None | Some(b'\n' | b'\r'));
    let lone: Vec<usize> = memchr::memchr_iter(b'\r', text.as_bytes()).filter(is_lone).collect();
    for at in lone {
        text.replace_range(at..=at, "\n");
    }
}

fn separator(text: &str) -> u8 {
    let rows_split = SEPARATORS.map(|separator| {
        let splits = |row: &csv::StringRecord| row.iter().filter(|cell| !cell.trim().is_empty()).count() > 1;
        let mut settings = csv::ReaderBuilder::new();
        settings.delimiter(separator).has_headers(false).flexible(true);
        let rows =
            || settings.from_reader(text.as_bytes()).records().take(SAMPLE_ROWS).flatten().filter(splits).count();
        memchr::memchr(separator, text.as_bytes()).map_or(0, |_| rows())
    });
    let most = rows_split.into_iter().max().unwrap_or(0);
    SEPARATORS.into_iter().zip(rows_split).find(|&(_, rows)| rows * 2 > most).map_or(b',', |(separator, _)| separator)
}

/// Whether a quote in it has not been closed.
fn is_open(text: &[u8]) -> bool {
    memchr::memchr_iter(b'"', text).count() % 2 == 1
}

fn has_quote_inside_a_cell(record: &ZeroCopyByteRecord) -> bool {
    let first_to_run_on = record.iter().find(|cell| cell.contains(&b'\n') || is_open(cell));
    first_to_run_on.is_some_and(|cell| !cell.trim_ascii_start().starts_with(b"\""))
}

/// A stray quote makes the rows after it part of one cell, and they would vanish unnoticed.
fn swallows_rows(row: &[u8], separator: u8) -> bool {
    let mut later_lines = row.split(|&byte| byte == b'\n').skip(1);
    let starts_a_row = |line: &[u8]| {
        let inside_the_cell = line.split(|&byte| byte == b'"').next().unwrap_or(line);
        line.first().is_some_and(u8::is_ascii_digit) && inside_the_cell.contains(&separator)
    };
    is_open(row) || later_lines.any(starts_a_row)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<(u32, Vec<String>)>> {
        let stream = Box::new(std::io::Cursor::new(text.to_owned()));
        let (mut reader, mut rows) = (TextReader::new(Origin::default(), stream, 0, None, 0), Vec::new());
        reader.separator = Some(b',');
        while let Some(grid) = reader.next()? {
            let cells = |row| (0..grid.width(row)).map(|column| grid.cell(row, column).to_owned()).collect();
            rows.extend((0..grid.len()).map(|row| (grid.line(row), cells(row))));
        }
        Ok(rows)
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(2_000))]

        #[test]
        fn cells_are_those_of_the_csv_crate(text in "(([1.aé ]{0,9}|\"[1a, ]{0,5}\"|\"a\na\"|\"a\"\"a\")(,|\r?\n)){0,40}") {
            let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
            let records = reader.records().map(|row| row.unwrap().iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>());
            let expected: Vec<_> = records.filter(|cells| cells.iter().any(|cell| !cell.is_empty())).collect();
            assert_eq!(rows(&text).unwrap().into_iter().map(|(_, cells)| cells).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn rows_keep_their_lines_from_piece_to_piece() {
        // Each round takes five lines: a cell of two, a blank one, a mark of inches, and a plain row.
        let found = rows(&"1,\"two\r\nlines\"\r\n\r\n2,5\" disk\r\n3,plain\r\n".repeat(100_000)).unwrap();
        assert_eq!(found.len(), 300_000);
        for (round, rows) in (0..).zip(found.chunks(3)) {
            let read: Vec<_> = rows.iter().map(|(line, cells)| (line - 5 * round, cells[1].as_str())).collect();
            assert_eq!(read, [(1, "two\r\nlines"), (4, "5\" disk"), (5, "plain")]);
        }
    }
}
