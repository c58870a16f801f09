//! The parts that every kind of result has.

use crate::{Error, market::Money, score::Significance, warning::Warning};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// A warning as it is saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub code: String,
    pub message: String,
}

pub fn findings(warnings: &[Warning]) -> Vec<Finding> {
    warnings.iter().map(|warning| Finding { code: warning.code(), message: warning.to_string() }).collect()
}

pub fn sentences(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(Warning::to_string).collect()
}

/// The scored days whose prices are doubtful, and what they netted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DoubtfulPart {
    pub days: usize,
    pub net: Money,
}

impl DoubtfulPart {
    /// None if nothing was traded on those days. `of` ends the phrase "from 2 doubtful days".
    pub fn warning(self, whole: Money, of: String) -> Option<Warning> {
        let (part, whole) = (format!("{:.2}", self.net), format!("{whole:.2}"));
        (self.net != Money::ZERO).then_some(Warning::DoubtfulNet { days: self.days, part, whole, of })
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
    #[serde(skip)]
    pub(crate) is_too_short: bool,
}

impl Failure {
    pub(crate) fn new(symbol: String, error: &Error) -> Self {
        Self { symbol, error: error.to_string(), kind: Some(error.kind()), is_too_short: error.is_too_short() }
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

/// The two permutation tests of a record.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Whether the called days' returns differ from the others'. This decides the verdict.
    pub returns: Significance,
    /// Whether the called days' directions differ from the others'.
    pub informedness: Significance,
}

/// A symbol's p-value, allowing for the other symbols in its list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AcrossList {
    /// The symbol's own p-value, from more shuffles if it was near the floor.
    pub p: f64,
    /// How many shuffles that took: none if it came from the formula.
    pub permutations: usize,
    /// How many symbols were tried.
    pub symbols: usize,
    /// Holm's adjusted p-value, on which the verdict rests.
    pub p_holm: f64,
    /// The Benjamini-Hochberg adjusted p-value.
    pub p_bh: f64,
}

/// One control in a least-squares fit of the returns on the calls and all the controls.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coefficient {
    /// The rule, the figure or the factor.
    pub name: String,
    /// What 1 of it adds to the return. None if the controls before it explain it.
    pub coefficient: Option<f64>,
    /// Its standard error, from blocks of ten days.
    pub error: Option<f64>,
}
