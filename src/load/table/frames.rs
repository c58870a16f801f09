//! Parquet, Arrow and JSON, which polars reads.
//!
//! Nothing here uses polars' own threads. They would outlive the call, and a forked process would wait on them for ever.

use super::{
    archive::{Format, MAX_ROWS, too_many_rows},
    pandas::{self, Note},
    typed::{Column, Frame, Zone},
    wide_decimals,
};
use crate::{Result, load::memory::check_free};
use bytes::Bytes;
use polars::prelude::{
    ArrowDataType, ArrowField, ChunkedArray, DataFrame, DataType, FileMetadataRef, IpcReader, IpcStreamReader,
    JsonReader, ParallelStrategy, ParquetReader, PolarsDataType, PolarsError, PolarsResult, SerReader, Series,
    TimeUnit,
};
use polars_arrow::array::{PrimitiveArray, Utf8ViewArray};
use polars_parquet::parquet::schema::types::PhysicalType;
use std::{collections::HashMap, io::Cursor, panic::AssertUnwindSafe};

/// The rows of one table. With its columns of numbers, they fit a core's own cache.
const TABLE_ROWS: usize = 4_096;
/// The most rows that are decoded at once.
const DECODED_ROWS: usize = 1 << 21;
/// JSON takes so many times its own size to parse.
const JSON_OVERHEAD: usize = 24;
const DEEPEST_JSON: usize = 50;

/// Given a file's column names, says which to read. None is all of them.
pub type Wanted<'a> = &'a (dyn Fn(&[&str]) -> Option<Vec<bool>> + Sync);

/// A Parquet file, which is decoded a group of rows at a time.
struct Parquet {
    bytes: Bytes,
    metadata: FileMetadataRef,
    projection: Vec<usize>,
}

#[derive(Default)]
pub struct FrameReader {
    parquet: Option<Parquet>,
    note: Note,
    /// The columns of instants that do not say so, as Spark and Hive write them.
    in_utc: Vec<String>,
    /// The places of each column of decimals that is read as bytes.
    wide_decimals: HashMap<String, u32>,
    names: Vec<String>,
    /// The rows that have been decoded last, of which `handed_over` are in tables already.
    decoded: Vec<Column>,
    in_hand: usize,
    handed_over: usize,
    /// The rows in all the tables so far, and in the file.
    pub rows_read: usize,
    pub rows: usize,
    has_begun: bool,
}

impl FrameReader {
    pub fn open(format: Format, bytes: Bytes, wanted: Wanted) -> Result<Self> {
        let mut reader = Self::default();
        let frame = match format {
            Format::Parquet => {
                guarded("Parquet", || reader.open_parquet(bytes, wanted))?;
                if reader.rows >= MAX_ROWS {
                    return Err(too_many_rows());
                }
                return reader.decode_more().map(|()| reader);
            }
            Format::Arrow => reader.read_arrow(&bytes, wanted)?,
            Format::ArrowStream => guarded("Arrow", || {
                let mut file = IpcStreamReader::new(Cursor::new(bytes)).set_rechunk(false).with_n_rows(Some(MAX_ROWS));
                reader.note = note_among(file.custom_metadata()?.as_deref());
                file.finish()
            })?,
            _ => read_json(&bytes)?,
        };
        reader.rows = frame.height();
        if reader.rows >= MAX_ROWS {
            return Err(too_many_rows());
        }
        reader.take_in(&frame).map(|()| reader)
    }

    fn open_parquet(&mut self, bytes: Bytes, wanted: Wanted) -> PolarsResult<()> {
        let mut file = ParquetReader::new(Cursor::new(bytes.clone()));
        let (mut metadata, schema) = (file.get_metadata()?.clone(), file.schema()?);
        let note = |key: &str| metadata.key_value_metadata().iter().flatten().find(|note| note.key == key);
        self.note = Note::new(note(Note::KEY).and_then(|note| note.value.as_deref()));
        if self.note.is_empty() && note("ARROW:schema").is_none() {
            let columns = metadata.schema().columns().iter().map(|column| &column.descriptor.primitive_type);
            let instants = columns.filter(|column| column.physical_type == PhysicalType::Int96);
            self.in_utc = instants.map(|column| column.field_info.name.to_string()).collect();
        }
        self.rows = metadata.num_rows;
        self.wide_decimals = wide_decimals::declare_as_bytes(&mut metadata, &schema);
        self.parquet = Some(Parquet { bytes, projection: projection(&schema, wanted), metadata });
        Ok(())
    }

    fn read_arrow(&mut self, bytes: &Bytes, wanted: Wanted) -> Result<DataFrame> {
        let open = || IpcReader::new(Cursor::new(bytes.clone()));
        let rows = guarded("Arrow", || polars_arrow::io::ipc::read::get_row_count(&mut Cursor::new(bytes)))? as usize;
        if rows >= MAX_ROWS {
            return Err(too_many_rows());
        }
        let columns = projection(&*guarded("Arrow", || open().schema())?, wanted);
        check_free(2 * rows * columns.len() * size_of::<f64>())?;
        guarded("Arrow", || {
            self.note = note_among(open().custom_metadata()?.as_deref());
            open().with_projection(Some(columns)).set_rechunk(false).finish()
        })
    }

    /// Decodes the rest of the group of rows that is next.
    fn decode_more(&mut self) -> Result<()> {
        let Some(Parquet { bytes, metadata, projection }) = &self.parquet else { return Ok(()) };
        let mut end = 0_usize;
        for group in &metadata.row_groups {
            if end < self.rows_read + TABLE_ROWS {
                end = end.saturating_add(group.num_rows());
            }
        }
        let rows = end.saturating_sub(self.rows_read).min(DECODED_ROWS);
        check_free(2 * rows * projection.len() * size_of::<f64>())?;
        let frame = guarded("Parquet", || {
            let mut file = ParquetReader::new(Cursor::new(bytes.clone()));
            file.set_metadata(metadata.clone());
            file.read_parallel(ParallelStrategy::None)
                .with_projection(Some(projection.clone()))
                .with_slice(Some((self.rows_read, rows)))
                .finish()
        })?;
        if frame.height() == 0 && self.rows_read < self.rows && !projection.is_empty() {
            return Err(bad_data!("not a readable Parquet file (it has fewer rows than it says). Export it again"));
        }
        self.take_in(&frame)
    }

    fn take_in(&mut self, frame: &DataFrame) -> Result<()> {
        self.names.clear();
        self.decoded.clear();
        (self.in_hand, self.handed_over) = (frame.height(), 0);
        for series in frame.materialized_column_iter().filter(|series| !series.dtype().is_nested()) {
            let column = self.column(series.to_storage()).map_err(|cause| cause.at(format!("`{}`", series.name())))?;
            self.names.extend(column.is_some().then(|| series.name().to_string()));
            self.decoded.extend(column);
        }
        if self.names.is_empty() && frame.width() > 0 {
            return Err(bad_data!(
                "it has only lists and nested records. Write one flat record for each row, as pandas does with orient=\"records\""
            ));
        }
        Ok(())
    }

    /// None for a column that is neither numbers, times nor text.
    fn column(&self, series: &Series) -> Result<Option<Column>> {
        let name = series.name().as_str();
        let as_type = |kind: DataType| series.to_physical_repr().strict_cast(&kind).ok();
        let whole = || values(as_type(DataType::Int64)?.i64().ok()?);
        let double = || values(as_type(DataType::Float64)?.f64().ok()?).map(Column::Double);
        if let (Some(frequency), true) = (self.note.frequency(name), series.dtype().is_integer()) {
            return whole().map(|numbers| period_ends(&numbers, frequency)).transpose();
        }
        if let Some(&places) = self.wide_decimals.get(name) {
            return Ok(series.binary().ok().map(|bytes| wide_decimals::column(bytes.iter(), places)));
        }
        Ok(match series.dtype() {
            DataType::Float16 | DataType::Float32 => {
                as_type(DataType::Float32).and_then(|series| values(series.f32().ok()?)).map(Column::Single)
            }
            DataType::Float64 => double(),
            kind if kind.is_integer() => whole().map(Column::Whole).or_else(double),
            DataType::Decimal(_, places) => (series.decimal().ok())
                .and_then(|decimals| values(decimals.physical()))
                .map(|digits| Column::Decimal { digits, places: *places as u32 }),
            DataType::Date => as_type(DataType::Int32).and_then(|series| values(series.i32().ok()?)).map(Column::Date),
            DataType::Datetime(unit, zone) => {
                let zone = self.zone(name, zone.as_ref().map(|zone| zone.as_str()))?;
                whole().map(|ticks| Column::Stamp { ticks, ticks_a_second: ticks_a_second(*unit), zone })
            }
            DataType::Time => whole().map(|ticks| Column::Time { ticks, ticks_a_second: 1_000_000_000 }),
            DataType::Duration(unit) => {
                whole().map(|ticks| Column::Time { ticks, ticks_a_second: ticks_a_second(*unit) })
            }
            _ => series.strict_cast(&DataType::String).ok().and_then(|text| values(text.str().ok()?)).map(Column::Text),
        })
    }

    /// The Parquet format itself can only say that a column is in UTC.
    fn zone(&self, column: &str, declared: Option<&str>) -> Result<Option<Zone>> {
        let implied = self.in_utc.iter().any(|name| name == column).then_some("UTC");
        let name = match declared {
            None | Some("UTC" | "+00:00") => self.note.zone(column).or(declared).or(implied),
            other => other,
        };
        let unknown = |name| bad_data!("its time zone {name} is not known. Convert it to a zone such as Europe/London");
        name.map(|name| Zone::parse(name).ok_or_else(|| unknown(name))).transpose()
    }

    /// The next rows, with a column for each of the `keys` that the file lacks. The first table has the header.
    pub fn next(&mut self, keys: &[(String, String)], lines_before: u32) -> Result<Option<Frame>> {
        if self.names.is_empty() || self.has_begun && self.rows_read >= self.rows {
            return Ok(None);
        }
        if self.has_begun && self.handed_over == self.in_hand {
            self.decode_more()?;
        }
        let rows = TABLE_ROWS.min(self.in_hand - self.handed_over);
        let mut names = self.names.clone();
        let mut columns: Vec<_> =
            self.decoded.iter().map(|column| column.clone().sliced(self.handed_over, rows)).collect();
        for (key, value) in keys.iter().filter(|(key, _)| !self.names.contains(key)) {
            names.push(key.clone());
            columns.push(Column::Text(Utf8ViewArray::from_slice_values(vec![value.as_str(); rows])));
        }
        let frame = Frame::new(names, columns, lines_before + self.rows_read as u32, !self.has_begun);
        self.has_begun = true;
        self.handed_over += rows;
        self.rows_read += rows;
        Ok(Some(frame))
    }
}

/// The decoders panic on some damaged files.
fn guarded<T>(format: &str, read: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    let outcome = std::panic::catch_unwind(AssertUnwindSafe(read));
    let outcome = outcome.unwrap_or_else(|_| Err(PolarsError::ComputeError(BEYOND_POLARS.into())));
    outcome.map_err(|cause| {
        let cause = crate::words::shortened(&crate::words::printable(&cause.to_string()), 200);
        bad_data!("not a readable {format} file ({cause}). Export it again")
    })
}

const BEYOND_POLARS: &str =
    "it is damaged, or has what only Parquet is read with: compressed string views or 256-bit decimals";

fn note_among(notes: Option<&polars_arrow::datatypes::Metadata>) -> Note {
    Note::new(notes.and_then(|notes| notes.get(Note::KEY)).map(|json| json.as_str()))
}

/// The flat columns that are wanted, and any that hold dates.
fn projection(schema: &polars_arrow::datatypes::ArrowSchema, wanted: Wanted) -> Vec<usize> {
    let kind = |field: &ArrowField| match field.dtype {
        // polars has no such type, which matters only if the column is wanted.
        ArrowDataType::Decimal256(..) => DataType::Binary,
        _ => DataType::from_arrow_field(field),
    };
    let kinds = schema.iter_values().map(|field| (field.name.as_str(), kind(field)));
    let flat: Vec<_> = kinds.enumerate().filter(|(_, (_, kind))| !kind.is_nested()).collect();
    let used = wanted(&flat.iter().map(|(_, (name, _))| *name).collect::<Vec<_>>());
    let mut columns = Vec::new();
    for (place, (column, (_, kind))) in flat.iter().enumerate() {
        if used.as_ref().is_none_or(|used| used[place]) || kind.is_temporal() || kind.is_extension() {
            columns.push(*column);
        }
    }
    columns
}

/// A list of records, or one record to a line.
fn read_json(bytes: &[u8]) -> Result<DataFrame> {
    check_free(bytes.len() * JSON_OVERHEAD)?;
    let mut depth = 0_usize;
    for byte in bytes {
        depth = (depth + usize::from(matches!(byte, b'[' | b'{'))).saturating_sub(matches!(byte, b']' | b'}').into());
        if depth > DEEPEST_JSON {
            return Err(bad_data!("the JSON is nested over {DEEPEST_JSON} deep. Write one flat record for each row"));
        }
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    let lines: Vec<&[u8]> =
        text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect();
    // polars' reader of lines always uses its threads, so the lines are made a list.
    let is_record = |line: &[u8]| line.starts_with(b"{") && line.ends_with(b"}");
    let list = match lines.first() {
        Some(first) if is_record(first) => [&b"["[..], &lines.join(&b','), b"]"].concat(),
        _ => text.to_vec(),
    };
    guarded("JSON", || JsonReader::new(Cursor::new(list)).infer_schema_len(None).set_rechunk(false).finish())
}

/// A column's values in one array.
fn values<T: PolarsDataType>(column: &ChunkedArray<T>) -> Option<T::Array> {
    column.rechunk().downcast_iter().next().cloned()
}

fn ticks_a_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Milliseconds => 1_000,
        TimeUnit::Microseconds => 1_000_000,
        TimeUnit::Nanoseconds => 1_000_000_000,
    }
}

fn period_ends(numbers: &PrimitiveArray<i64>, frequency: &str) -> Result<Column> {
    let end = |number: Option<&i64>| {
        let Some(&number) = number.filter(|&&number| number != i64::MIN) else { return Ok(None) };
        let unknown = || bad_data!("periods of {frequency} are not read. Turn them into dates with to_timestamp()");
        pandas::period_end(frequency, number).map(|date| Some(date.to_epoch_days())).ok_or_else(unknown)
    };
    Ok(Column::Date(numbers.iter().map(end).collect::<Result<Vec<Option<i32>>>>()?.into()))
}
