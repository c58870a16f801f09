//! An input as one table after another, so that a large file is never held as cells all at once.

use super::{
    archive::{Format, MAX_ROWS, too_many_rows},
    excel,
    frames::{FrameReader, Wanted},
    grid::Grid,
    input::{Contents, Fingerprint, Input, Opened, Partition},
    origin::Origin,
    rows::{Cells, Table},
    text::TextReader,
};
use crate::{
    Result,
    load::{cells::is_number, options::ReadOptions},
};

enum Reader {
    Text(Box<TextReader>),
    Frame(Box<FrameReader>),
    /// A sheet comes at once, and is taken from here.
    Sheet(Option<Table>),
}

/// The file that is being read.
struct File {
    partition: Partition,
    reader: Reader,
    hash: Option<blake3::Hash>,
    lines_before: u32,
    has_begun: bool,
}

pub struct Batches<'a> {
    options: &'a ReadOptions,
    wanted: Wanted<'a>,
    origin: Origin,
    is_dataset: bool,
    waiting: std::vec::IntoIter<Partition>,
    file: Option<File>,
    /// The first row of the first file, which the later ones repeat.
    heading: Vec<String>,
    /// The last line that was read, counted over all the files.
    lines: u32,
    /// The hash of the one file, or a list of each one's keys and hash.
    hashes: String,
    /// About how many rows there are in all.
    pub expected_rows: usize,
}

impl<'a> Batches<'a> {
    /// The first rows, and the way to the rest. A format that stores its columns apart gives only those `wanted`.
    pub fn open(input: &Input, options: &'a ReadOptions, wanted: Wanted<'a>) -> Result<(Table, Self)> {
        let alone = || vec![Partition { file: input.clone(), keys: vec![] }];
        let mut batches = Self {
            options,
            wanted,
            origin: Origin::new(input.name()),
            is_dataset: input.partitions().is_some(),
            waiting: input.partitions().map_or_else(alone, <[_]>::to_vec).into_iter(),
            file: None,
            heading: vec![],
            lines: 0,
            hashes: String::new(),
            expected_rows: 0,
        };
        let empty = || bad_data!("{}: the file is empty. Check that the download or export finished", input.name());
        let first = batches.next()?.ok_or_else(empty)?;
        let rows = match batches.file.as_ref().map(|file| &file.reader) {
            Some(Reader::Text(text)) => (u64::from(text.lines) * text.size / text.read.max(1)) as usize,
            Some(Reader::Frame(frame)) => frame.rows,
            _ => first.len(),
        };
        batches.expected_rows = rows.saturating_mul(batches.waiting.len() + 1).min(MAX_ROWS);
        Ok((first, batches))
    }

    /// Whether any rows may be left.
    pub fn has_more(&self) -> bool {
        let in_this_file = self.file.as_ref().is_some_and(|file| match &file.reader {
            Reader::Text(text) => !text.has_ended,
            Reader::Frame(frames) => frames.rows_read < frames.rows,
            Reader::Sheet(_) => false,
        });
        in_this_file || self.waiting.len() > 0
    }

    /// Adds rows to the `table` until it takes `size` bytes. Says whether any may be left.
    pub fn extend(&mut self, table: &mut Table, size: usize) -> Result<bool> {
        while table.size() < size {
            let Some(later) = self.next()? else { return Ok(false) };
            table.append(&later)?;
        }
        Ok(true)
    }

    /// The next rows, of which there is one at least.
    pub fn next(&mut self) -> Result<Option<Table>> {
        loop {
            let mut file = match self.file.take() {
                Some(file) => file,
                None => match self.waiting.next() {
                    Some(partition) => self.open_file(partition)?,
                    None => return Ok(None),
                },
            };
            let Some(mut table) = self.read(&mut file)? else {
                self.close(file);
                continue;
            };
            if self.lines as usize > MAX_ROWS {
                return Err(too_many_rows().at(&self.origin.name));
            }
            if table.len() > 0 && !std::mem::replace(&mut file.has_begun, true) {
                self.drop_repeated_header(&mut table, &file.partition.file)?;
            }
            self.file = Some(file);
            if table.len() > 0 {
                return Ok(Some(table));
            }
        }
    }

    /// It is whole once the last rows have been read.
    pub fn fingerprint(&self) -> Fingerprint {
        let name = self.origin.name.clone();
        if self.is_dataset {
            Fingerprint::of(name, self.hashes.as_bytes())
        } else {
            Fingerprint { name, blake3: self.hashes.clone() }
        }
    }

    fn open_file(&mut self, partition: Partition) -> Result<File> {
        let (Opened { contents, hash }, name) = (partition.file.open()?, partition.file.name());
        self.origin.is_text = matches!(contents, Contents::Text { .. });
        self.origin.add_file(name.clone(), self.lines);
        let reader = match contents {
            Contents::Text { stream, size } => {
                let mut text = TextReader::new(self.origin.clone(), stream, size, self.options.encoding, self.lines);
                text.hasher = hash.is_none().then(blake3::Hasher::new);
                Reader::Text(text.into())
            }
            Contents::Whole(Format::Zip | Format::OldWorkbook, bytes) => {
                let mut table = Table::new(&self.origin, Cells::Text(Grid::default()));
                excel::fill(&mut table, &bytes, self.options, self.lines)?;
                Reader::Sheet(Some(table))
            }
            Contents::Whole(format, bytes) => {
                Reader::Frame(FrameReader::open(format, bytes, self.wanted).map_err(|cause| cause.at(name))?.into())
            }
        };
        Ok(File { partition, reader, hash, lines_before: self.lines, has_begun: false })
    }

    fn read(&mut self, file: &mut File) -> Result<Option<Table>> {
        let keys = &file.partition.keys;
        Ok(match &mut file.reader {
            Reader::Text(text) => text.next()?.map(|grid| {
                self.lines = text.lines + 1;
                let grid = if keys.is_empty() { grid } else { with_keys(&grid, keys, !file.has_begun) };
                Table { separator: text.separator, ..Table::new(&self.origin, Cells::Text(grid)) }
            }),
            Reader::Frame(frames) => {
                let frame =
                    frames.next(keys, file.lines_before).map_err(|cause| cause.at(file.partition.file.name()))?;
                self.lines = file.lines_before + frames.rows_read as u32;
                frame.map(|frame| Table::new(&self.origin, Cells::Typed(frame)))
            }
            Reader::Sheet(sheet) => sheet.take().inspect(|table| {
                self.lines = table.len().checked_sub(1).map_or(self.lines, |last| table.line(last));
            }),
        })
    }

    fn close(&mut self, file: File) {
        let of_stream = match file.reader {
            Reader::Text(text) => text.hasher.map(|hasher| hasher.finalize()),
            _ => None,
        };
        let hash = file.hash.or(of_stream).map(|hash| hash.to_string()).unwrap_or_default();
        self.hashes += &if self.is_dataset { format!("{:?} {hash}\n", file.partition.keys) } else { hash };
    }

    fn drop_repeated_header(&mut self, table: &mut Table, file: &Input) -> Result<()> {
        let first_row: Vec<String> = table.cells(0).take(table.filled_width(0)).map(str::to_owned).collect();
        if self.heading.is_empty() {
            self.heading = first_row;
        } else if first_row == self.heading {
            table.keep_rows(1..table.len());
        } else if matches!(table.cells, Cells::Typed(_)) || !self.heading.iter().any(|cell| is_number(cell)) {
            return Err(bad_data!(
                "{}: its columns differ from those of the folder's first file. Give every file the same columns, or move this one",
                file.name()
            ));
        }
        Ok(())
    }
}

/// The rows with a cell for each key, whose name heads it.
fn with_keys(grid: &Grid, keys: &[(String, String)], has_header: bool) -> Grid {
    let mut wider = Grid::default();
    for row in 0..grid.len() {
        let added = keys.iter().map(|(key, value)| if has_header && row == 0 { key.as_str() } else { value.as_str() });
        wider.push_row(grid.line(row), added.chain((0..grid.width(row)).map(|column| grid.cell(row, column))));
    }
    wider
}

/// All of an input at once.
pub fn read_table(input: &Input, options: &ReadOptions) -> Result<(Table, Fingerprint)> {
    let (mut table, mut batches) = Batches::open(input, options, &|_| None)?;
    batches.extend(&mut table, usize::MAX)?;
    Ok((table, batches.fingerprint()))
}
