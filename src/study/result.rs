//! What every study returns, and the parts that its results share.

use super::{list::ListSummary, options::Command, request::Request, store::Tables};
use crate::{Error, Result, engine::Tape, load::Fingerprint, market::PriceSeries};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The format of result.json. A later version that changes it must still open this one.
pub const SCHEMA: u32 = 1;

/// The outcome of a study: a result for each symbol or model, and all that is needed to repeat it.
///
/// Printing it gives the terminal summary.
#[derive(Debug, Serialize, Deserialize)]
pub struct Study<R> {
    pub(crate) schema: u32,
    pub(crate) command: Command,
    pub(crate) version: String,
    pub(crate) reproduce: String,
    pub(crate) settings: Map<String, Value>,
    pub(crate) inputs: Vec<Fingerprint>,
    /// Doubts about the study as a whole. Each result has its own as well.
    pub warnings: Vec<String>,
    /// The symbols that gave no result.
    pub failed: Vec<Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) list: Option<ListSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) joint: Option<super::scorecard::Joint>,
    /// One for each symbol or model, in the order given.
    pub results: Vec<R>,
    #[serde(skip)]
    pub(crate) tables: Tables,
    #[serde(skip)]
    pub(crate) kept: super::store::Kept,
}

impl<R> Study<R> {
    pub(crate) fn new(request: &Request, inputs: Vec<Fingerprint>, results: Vec<R>) -> Self {
        let mut settings = request.settings.effective(request.command);
        let differences =
            |own: Map<String, Value>| own.into_iter().filter(|(key, value)| settings.get(key) != Some(value)).collect();
        let by_symbol: Map<_, _> = request
            .by_symbol
            .iter()
            .map(|(symbol, own)| (symbol.clone(), Value::Object(differences(own.effective(request.command)))))
            .collect();
        settings.extend((!by_symbol.is_empty()).then(|| ("symbol".to_owned(), by_symbol.into())));
        let mut seen = std::collections::HashSet::new();
        Self {
            schema: SCHEMA,
            command: request.command,
            version: env!("CARGO_PKG_VERSION").into(),
            reproduce: request.reproduce.clone(),
            settings,
            inputs: inputs
                .into_iter()
                .chain(request.sources.clone())
                .filter(|input| seen.insert(input.name.clone()))
                .collect(),
            warnings: vec![],
            failed: vec![],
            list: None,
            joint: None,
            results,
            tables: Tables::default(),
            kept: Default::default(),
        }
    }

    /// The same study with only this result and its tables.
    pub(crate) fn of_one(&self, result: R, source: Option<&Fingerprint>, tables: Tables) -> Self {
        let prices = self.list.as_ref().map_or(0, |list| list.price_files);
        Self {
            schema: self.schema,
            command: self.command,
            version: self.version.clone(),
            reproduce: self.reproduce.clone(),
            settings: self.settings.clone(),
            inputs: source.into_iter().chain(self.inputs.iter().skip(prices)).cloned().collect(),
            warnings: vec![],
            failed: vec![],
            list: None,
            joint: None,
            results: vec![result],
            tables,
            kept: Default::default(),
        }
    }

    /// The study, unless every symbol failed.
    pub(crate) fn unless_empty(self) -> Result<Self> {
        match (self.results.is_empty(), self.failed.first()) {
            (true, Some(failure)) => Err(failure.to_error()),
            _ => Ok(self),
        }
    }

    pub(crate) fn alpha(&self) -> f64 {
        self.settings.get("alpha").and_then(Value::as_f64).unwrap_or(0.05)
    }
}

/// A symbol that gave no result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    /// The symbol, or the name of a file that could not be read.
    pub symbol: String,
    /// The cause and the remedy.
    pub error: String,
    #[serde(skip)]
    kind: Option<crate::ErrorKind>,
}

impl Failure {
    pub(crate) fn new(symbol: String, error: &Error) -> Self {
        Self { symbol, error: error.to_string(), kind: Some(error.kind()) }
    }

    pub(crate) fn to_error(&self) -> Error {
        Error::new(self.kind.unwrap_or(crate::ErrorKind::Data), self.to_string())
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (symbol, error) = (crate::words::printable(&self.symbol), &self.error);
        // An error from the reader starts with the file's name, which is usually the symbol.
        if error.split(": ").next().is_some_and(|place| place.contains(&format!("{symbol}."))) {
            f.write_str(error)
        } else {
            write!(f, "{symbol}: {error}")
        }
    }
}

/// A symbol's whole file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Data {
    /// Days with a price.
    pub days: usize,
    /// The first date.
    pub first: NaiveDate,
    /// The last date.
    pub last: NaiveDate,
    /// The first close as the file prints it; `None` for a file of returns.
    pub first_close: Option<Decimal>,
    /// The last close as the file prints it; `None` for a file of returns.
    pub last_close: Option<Decimal>,
}

impl Data {
    pub(crate) fn of(series: &PriceSeries) -> Self {
        let (first, last, priced) = (series.first(), series.last(), !series.from_returns);
        Self {
            days: series.bars.len(),
            first: first.date,
            last: last.date,
            first_close: priced.then_some(first.close),
            last_close: priced.then_some(last.close),
        }
    }
}

/// The days that were scored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Span {
    /// How many there are.
    pub days: usize,
    /// The first.
    pub first: NaiveDate,
    /// The last.
    pub last: NaiveDate,
}

impl Span {
    pub(crate) fn of(tape: &Tape, days: std::ops::Range<usize>) -> Self {
        Self {
            days: days.len(),
            first: tape.date(&tape.scored()[days.start]),
            last: tape.date(&tape.scored()[days.end - 1]),
        }
    }

    pub(crate) fn whole(tape: &Tape) -> Self {
        Self::of(tape, 0..tape.scored().len())
    }
}

/// A symbol's p-value, allowing for the other symbols in its list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AcrossList {
    /// The symbol's own p-value, from more shuffles if it was near the floor.
    pub p: f64,
    /// How many shuffles that took.
    pub permutations: usize,
    /// How many symbols were tried.
    pub symbols: usize,
    /// Holm's adjusted p-value, on which the verdict rests.
    pub p_holm: f64,
    /// The Benjamini-Hochberg adjusted p-value.
    pub p_bh: f64,
}

impl AcrossList {
    pub(crate) fn alone(p: f64, permutations: usize) -> Self {
        Self { p, permutations, symbols: 1, p_holm: p, p_bh: p }
    }
}
