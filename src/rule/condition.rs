//! Terms that depend on prices.

use crate::{Result, calendar::Period, market::Point};
use rust_decimal::Decimal;
use std::fmt;

/// A figure that is known when a call is made.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    /// A constant, perhaps in percent.
    Number(Decimal, bool),
    Close,
    /// Each over so many of the last known days.
    Return(usize),
    Average(usize),
    Volatility(usize),
    /// The return from the close before the called day's week, month, quarter or year.
    ReturnSoFar(Period),
    Series(String),
    /// The return between two points, ending on the day of the entry.
    Move(Point, Point),
}

pub const PERIODS: [(&str, Period); 4] =
    [("week", Period::Week), ("month", Period::Month), ("quarter", Period::Quarter), ("year", Period::Year)];

pub const SIGNS: [&str; 4] = ["<=", ">=", "<", ">"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub left: Figure,
    /// One of [`SIGNS`].
    pub sign: &'static str,
    pub right: Figure,
}

/// Prices that can say whether a condition holds.
pub trait Conditions {
    /// The calendar's days on which there is enough history to say, each with the answer.
    fn answers(&self, condition: &Condition) -> Result<Vec<(usize, bool)>>;
}

impl Condition {
    pub fn holds(&self, left: f64, right: f64) -> bool {
        // A return of exactly 2% must equal 2%, whichever way its float was rounded.
        if (left - right).abs() <= 1e-12 * left.abs().max(right.abs()).max(1e-2) {
            return self.sign.ends_with('=');
        }
        (left < right) == self.sign.starts_with('<')
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number, is_percent) => write!(f, "{number}{}", if *is_percent { "%" } else { "" }),
            Self::Close => f.write_str("close"),
            Self::Return(days) => write!(f, "return({days})"),
            Self::Average(days) => write!(f, "average({days})"),
            Self::Volatility(days) => write!(f, "volatility({days})"),
            Self::ReturnSoFar(period) => write!(f, "return({})", PERIODS[*period as usize].0),
            Self::Series(name) => write!(f, "series:{name}"),
            Self::Move(from, to) => write!(f, "move({from}..{to})"),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.left, self.sign, self.right)
    }
}
