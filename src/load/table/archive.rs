//! What a file's bytes are, and what is packed in them.

use crate::{Error, Result, load::memory::check_free, words::some_of};
use bytes::Bytes;
use std::io::{self, Cursor, Read, Seek};
use zip::ZipArchive;

pub const MAX_BYTES: u64 = 4_000_000_000;
pub const MAX_ROWS: usize = 100_000_000;
/// So much of a file's start shows its format.
pub const SIGNATURE: usize = 512;

pub fn too_large() -> Error {
    bad_data!("larger than the limit of 4 GB a file, once unpacked. Split it by symbol")
}

pub fn too_many_rows() -> Error {
    bad_data!("larger than the limit of 100 million rows. Split it by symbol")
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    bad_data!("not a readable archive or workbook ({cause}). Download or pack it again")
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Parquet,
    Arrow,
    ArrowStream,
    Json,
    /// A workbook, or an archive.
    Zip,
    OldWorkbook,
    Gzip,
    Zstandard,
}

impl Format {
    /// Refuses a format that is known and is not read.
    pub fn of(start: &[u8]) -> Result<Self> {
        let unpack = |name| Err(bad_data!("{name} archives are not read. Unpack it, or pack it as .gz, .zst or .zip"));
        let export = |name| Err(bad_data!("{name} is not read. Export it as CSV, Parquet or Arrow"));
        let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
        let marks: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect();
        match start {
            [b'P', b'A', b'R', b'1', ..] => Ok(Self::Parquet),
            [b'A', b'R', b'R', b'O', b'W', b'1', ..] => Ok(Self::Arrow),
            [0xff, 0xff, 0xff, 0xff, ..] => Ok(Self::ArrowStream),
            [b'P', b'K', 3, 4, ..] => Ok(Self::Zip),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Ok(Self::OldWorkbook),
            [0x1f, 0x8b, ..] => Ok(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Ok(Self::Zstandard),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => unpack("xz"),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => unpack("bzip2 (.bz2)"),
            [b'7', b'z', 0xbc, 0xaf, ..] => unpack("7z"),
            [b'R', b'a', b'r', b'!', 0x1a, ..] => unpack("rar"),
            _ if start.get(257..262) == Some(b"ustar") && start.contains(&0) => unpack("tar"),
            [b'F', b'E', b'A', b'1', ..] => export("The first version of Feather"),
            [0x89, b'H', b'D', b'F', ..] => export("HDF5"),
            [0x80, 2..=5, ..] => export("A Python pickle"),
            _ if start.starts_with(b"SQLite format 3") => export("An SQLite database"),
            _ if matches!(&marks[..], b"[{" | b"{\"" | b"[[" | b"[]") => Ok(Self::Json),
            _ => Ok(Self::Text),
        }
    }
}

pub type Stream = Box<dyn Read + Send>;

/// The bytes as a stream, which is unpacked if they are in a `format` that packs one.
pub fn stream(bytes: &Bytes, format: Format) -> Result<Stream> {
    let stored = Cursor::new(bytes.clone());
    Ok(match format {
        Format::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(stored)),
        Format::Zstandard => Box::new(zstd::Decoder::with_buffer(stored).map_err(damaged)?),
        _ => Box::new(stored),
    })
}

#[derive(Clone, Copy, Default)]
pub struct Measure {
    pub bytes: u64,
    pub lines: usize,
}

/// Goes through a stream and keeps nothing, so that one past a limit is refused before it takes any memory.
/// The outer error is a refusal, and the inner one a failure to read.
pub fn measure(mut stream: impl Read, is_text: bool) -> Result<io::Result<Measure>> {
    let (mut buffer, mut measure, mut ends_a_line) = (vec![0; 1 << 17], Measure::default(), true);
    loop {
        let read = match stream.read(&mut buffer) {
            Ok(read) => read,
            Err(cause) => return Ok(Err(cause)),
        };
        measure.bytes += read as u64;
        measure.lines += memchr::memchr_iter(b'\n', &buffer[..read]).count() + usize::from(read == 0 && !ends_a_line);
        if measure.bytes > MAX_BYTES {
            return Err(too_large());
        } else if is_text && measure.lines > MAX_ROWS {
            return Err(too_many_rows());
        } else if read == 0 {
            return Ok(Ok(measure));
        }
        ends_a_line = buffer[read - 1] == b'\n';
    }
}

/// The outer error is a refusal, and the inner one a failure to read.
pub fn read_sized(source: impl Read, size: u64) -> Result<io::Result<Bytes>> {
    if size > MAX_BYTES {
        return Err(too_large());
    }
    check_free(size as usize)?;
    let mut bytes = Vec::with_capacity(size as usize);
    let outcome = source.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(outcome.map(|_| bytes.into())) }
}

/// The one file in a zip archive. None if it is a workbook.
pub fn only_member(bytes: &Bytes) -> Result<Option<Bytes>> {
    let mut zip = Zip::open(Cursor::new(&bytes[..]))?;
    match zip.members().as_deref() {
        None if zip.0.decompressed_size().is_some_and(|size| size > u128::from(MAX_BYTES)) => Err(too_large()),
        None => Ok(None),
        Some([member]) => zip.read(member).map(Some),
        Some(members) => Err(bad_data!(
            "the archive holds {} files, and one is wanted: {}. Unpack it",
            members.len(),
            some_of(members, 5)
        )),
    }
}

pub struct Zip<R>(ZipArchive<R>);

impl<R: Read + Seek> Zip<R> {
    pub fn open(source: R) -> Result<Self> {
        ZipArchive::new(source).map(Self).map_err(damaged)
    }

    /// The files in order of name, or none if this is a workbook.
    pub fn members(&self) -> Option<Vec<String>> {
        let mut names: Vec<String> = self.0.file_names().flatten().map(String::from).collect();
        if names.iter().any(|name| ["[Content_Types].xml", "mimetype"].contains(&name.as_str())) {
            return None;
        }
        names.retain(|name| !name.ends_with('/') && !name.rsplit('/').next().is_some_and(is_clutter));
        names.sort();
        Some(names)
    }

    pub fn read(&mut self, member: &str) -> Result<Bytes> {
        let file = self.0.by_name(member).map_err(damaged)?;
        let size = file.size();
        read_sized(file.take(size.saturating_add(1)), size)?.map_err(damaged)
    }
}

/// Hidden files, Office's locks, Spark's markers and notes are not what a user means by a folder.
pub fn is_clutter(name: &str) -> bool {
    let starts =
        [".", "~$", "readme", "license", "_success", "_metadata", "_common_metadata", "_committed", "_started"];
    starts.iter().any(|start| name.to_lowercase().starts_with(start))
}
