//! A Parquet file to a table.

use super::{Table, table::MAX_ROWS};
use crate::Result;
use chrono::{DateTime, NaiveDate};
use chrono_tz::Tz;
use polars::prelude::{AnyValue, DataFrame, ParquetReader, PolarsResult, SerReader, TimeUnit};
use std::{io::Cursor, panic::catch_unwind};

pub fn fill(table: &mut Table, bytes: &[u8]) -> Result<()> {
    // polars panics on some damaged files and on column types that it was built without.
    let frame = match catch_unwind(|| read(bytes)) {
        Ok(Ok(Some(frame))) => frame,
        Ok(Ok(None)) => return Err(table.too_large()),
        Ok(Err(cause)) => return Err(table.error(format!("not a readable Parquet file ({cause}). Export it again"))),
        Err(_) => {
            return Err(table.error("a damaged Parquet file, or one with nested columns. Export plain columns again"));
        }
    };
    table.typed_numbers = true;
    let columns: Vec<_> = frame.columns().iter().map(|column| column.as_materialized_series().rechunk()).collect();
    table.push_cells(0, &columns.iter().map(|column| column.name().to_string()).collect::<Vec<_>>())?;
    let mut values: Vec<_> = columns.iter().map(|column| column.iter()).collect();
    for row in 1..=frame.height() {
        let cells: Vec<_> = values.iter_mut().filter_map(Iterator::next).map(cell_text).collect();
        table.push_cells(row, &cells)?;
    }
    Ok(())
}

fn read(bytes: &[u8]) -> PolarsResult<Option<DataFrame>> {
    let mut reader = ParquetReader::new(Cursor::new(bytes));
    if reader.num_rows()? > MAX_ROWS { Ok(None) } else { reader.finish().map(Some) }
}

fn cell_text(value: AnyValue) -> String {
    match value {
        AnyValue::Null => String::new(),
        AnyValue::Float64(number) => number.to_string(),
        AnyValue::Float32(number) => number.to_string(),
        AnyValue::Date(days) => {
            NaiveDate::from_epoch_days(days).map_or_else(|| format!("day {days}"), |date| date.to_string())
        }
        AnyValue::Datetime(ticks, unit, zone) => {
            stamp_text(ticks, unit, zone.map(|zone| zone.as_str())).unwrap_or_else(|| format!("tick {ticks}"))
        }
        other => other.str_value().into_owned(),
    }
}

fn stamp_text(ticks: i64, unit: TimeUnit, zone: Option<&str>) -> Option<String> {
    let instant = match unit {
        TimeUnit::Nanoseconds => DateTime::from_timestamp_nanos(ticks),
        TimeUnit::Microseconds => DateTime::from_timestamp_micros(ticks)?,
        TimeUnit::Milliseconds => DateTime::from_timestamp_millis(ticks)?,
    };
    Some(match zone {
        Some(zone) => instant.with_timezone(&zone.parse::<Tz>().ok()?).to_rfc3339(),
        None => instant.naive_utc().to_string(),
    })
}
