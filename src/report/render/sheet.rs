//! A table of typed columns, as CSV or as a data frame.

use crate::{Error, Result, market::Money};
use chrono::NaiveDate;
use polars::prelude::{
    CompatLevel, DataFrame, Int32Chunked, Int128Chunked, IntoColumn, IntoSeries, IpcWriter, NamedFrom,
    ParquetCompression, ParquetWriter, PolarsResult, SerWriter, Series,
};
use rust_decimal::{Decimal, RoundingStrategy};
use serde::Serialize;
use serde_json::Value;

/// Decimal places in a frame's column of amounts: as many as money has, or more if a price needs them.
const PLACES: std::ops::RangeInclusive<u32> = 12..=18;
const DIGITS: usize = 38;

pub enum Values {
    Text(Vec<Option<String>>),
    Date(Vec<Option<NaiveDate>>),
    Amount(Vec<Option<Decimal>>),
    Real(Vec<Option<f64>>),
    Whole(Vec<Option<i64>>),
    Flag(Vec<Option<bool>>),
    /// Counts, fractions and amounts in one column. A frame has them all as floats.
    Figure(Vec<Option<Value>>),
}

/// What a column can be made of.
pub trait Cell: Sized {
    fn column(cells: Vec<Option<Self>>) -> Values;
}

macro_rules! cells {
    ($($type:ty => $kind:ident($convert:expr);)*) => {$(
        impl Cell for $type {
            fn column(cells: Vec<Option<Self>>) -> Values {
                Values::$kind(cells.into_iter().map(|cell| cell.map($convert)).collect())
            }
        }
    )*};
}

cells! {
    String => Text(|text| text);
    &str => Text(str::to_owned);
    NaiveDate => Date(|date| date);
    Decimal => Amount(|amount| amount);
    Money => Amount(Money::to_decimal);
    f64 => Real(|number| number);
    usize => Whole(|count| count as i64);
    u32 => Whole(i64::from);
    i32 => Whole(i64::from);
    bool => Flag(|flag| flag);
    Value => Figure(|figure| figure);
}

impl<T: Cell> Cell for Option<T> {
    fn column(cells: Vec<Option<Self>>) -> Values {
        T::column(cells.into_iter().map(Option::flatten).collect())
    }
}

/// A value as the JSON writes it, such as a side or a verdict.
pub fn word(value: impl Serialize) -> Option<String> {
    serde_json::to_value(value).ok()?.as_str().map(str::to_owned)
}

/// Users' text, with an apostrophe in front if a spreadsheet would take it for a formula.
pub fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    bad_data!("cannot write a table: {cause}. Use --no-report to do without")
}

pub struct Sheet {
    /// That of its file, without the extension.
    pub name: &'static str,
    rows: usize,
    columns: Vec<(String, Values)>,
}

/// A sheet that is being made from some rows.
pub struct Of<'a, R> {
    rows: &'a [R],
    sheet: Sheet,
}

impl<'a, R> Of<'a, R> {
    pub fn with<C: Cell>(mut self, name: &str, cell: impl Fn(&'a R) -> C) -> Self {
        self.sheet.columns.push((name.to_owned(), C::column(self.rows.iter().map(|row| Some(cell(row))).collect())));
        self
    }

    pub fn done(self) -> Sheet {
        self.sheet
    }
}

impl Sheet {
    pub fn of<'a, R>(name: &'static str, rows: &'a [R]) -> Of<'a, R> {
        Of { rows, sheet: Self { name, rows: rows.len(), columns: vec![] } }
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Written<'a> {
            Text(Option<String>),
            Date(Option<NaiveDate>),
            Amount(Option<Decimal>),
            Real(Option<f64>),
            Whole(Option<i64>),
            Flag(Option<bool>),
            Figure(Option<&'a Value>),
        }
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|(name, _)| name)).map_err(failed)?;
        for row in 0..self.rows {
            let cells = self.columns.iter().map(|(_, values)| match values {
                Values::Text(cells) => Written::Text(cells[row].as_deref().map(inert)),
                Values::Date(cells) => Written::Date(cells[row]),
                Values::Amount(cells) => Written::Amount(cells[row]),
                Values::Real(cells) => Written::Real(cells[row]),
                Values::Whole(cells) => Written::Whole(cells[row]),
                Values::Flag(cells) => Written::Flag(cells[row]),
                Values::Figure(cells) => Written::Figure(cells[row].as_ref()),
            });
            writer.serialize(cells.collect::<Vec<_>>()).map_err(failed)?;
        }
        writer.into_inner().map_err(failed)
    }

    pub fn frame(&self) -> Result<DataFrame> {
        let columns = self.columns.iter().map(|(name, values)| series(name, values).map(IntoColumn::into_column));
        columns.collect::<PolarsResult<_>>().and_then(|columns| DataFrame::new(self.rows, columns)).map_err(failed)
    }

    pub fn parquet(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let writer = ParquetWriter::new(&mut bytes).with_compression(ParquetCompression::Snappy).set_parallel(false);
        writer.finish(&mut self.frame()?).map_err(failed)?;
        Ok(bytes)
    }

    /// As a file of Arrow, which is how Python gets it.
    pub fn arrow(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let writer = IpcWriter::new(&mut bytes).with_compat_level(CompatLevel::oldest());
        writer.with_parallel(false).finish(&mut self.frame()?).map_err(failed)?;
        Ok(bytes)
    }
}

fn series(name: &str, values: &Values) -> PolarsResult<Series> {
    Ok(match values {
        Values::Text(cells) => Series::new(name.into(), cells),
        Values::Real(cells) => Series::new(name.into(), cells),
        Values::Whole(cells) => Series::new(name.into(), cells),
        Values::Flag(cells) => Series::new(name.into(), cells),
        Values::Date(cells) => {
            let days: Int32Chunked = cells.iter().map(|date| date.map(|date| date.to_epoch_days())).collect();
            days.with_name(name.into()).into_date().into_series()
        }
        Values::Amount(cells) => {
            let needed = cells.iter().flatten().map(|amount| amount.scale()).max().unwrap_or(0);
            let places = needed.clamp(*PLACES.start(), *PLACES.end());
            let digits = |amount: Decimal| {
                let amount = amount.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero);
                amount.mantissa().checked_mul(10_i128.pow(places - amount.scale()))
            };
            let digits: Int128Chunked = cells.iter().map(|amount| amount.and_then(digits)).collect();
            digits.with_name(name.into()).into_decimal(DIGITS, places as usize)?.into_series()
        }
        Values::Figure(cells) => {
            let number = |figure: &Value| figure.as_f64().or_else(|| figure.as_str()?.parse().ok());
            Series::new(name.into(), cells.iter().map(|figure| figure.as_ref().and_then(number)).collect::<Vec<_>>())
        }
    })
}
