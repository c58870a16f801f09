//! A number in one word, so that millions of prices stay small.

use super::money::narrow;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// A decimal of seventeen digits, or none. The lowest five bits are its decimal places, and the rest its digits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packed(i64);

const MOST_PLACES: u32 = 28;

/// What one unit in the last place is worth, by the number of places.
static UNITS: [f64; 32] = {
    let (mut units, mut power, mut places) = ([f64::NAN; 32], 1.0, 0);
    while places <= MOST_PLACES as usize {
        units[places] = 1.0 / power;
        power *= 10.0;
        places += 1;
    }
    units
};

impl Packed {
    pub const NONE: Self = Self(31);
    /// No number, where a spreadsheet shows an error such as `#DIV/0!`.
    pub const ERROR: Self = Self(30);

    pub fn new(number: Option<Decimal>) -> Self {
        let fits = |number: &Decimal| number.mantissa().unsigned_abs() < 1 << 58;
        let fitting = |number: Decimal| match number.normalize() {
            _ if fits(&number) => Some(number),
            short if fits(&short) => Some(short),
            long => long.round_sf(17).filter(fits),
        };
        number.and_then(fitting).map_or(Self::NONE, |number| Self::of_digits(number.mantissa() as i64, number.scale()))
    }

    /// There must be at most seventeen `digits`, and 28 `places`.
    #[inline]
    pub fn of_digits(digits: i64, places: u32) -> Self {
        Self(digits << 5 | i64::from(places))
    }

    #[inline]
    fn places(self) -> u32 {
        (self.0 & 31) as u32
    }

    #[inline]
    pub fn is_none(self) -> bool {
        self.places() > MOST_PLACES
    }

    /// It does not stop at the first, so that it can use vector instructions.
    #[inline]
    pub fn is_any_none(numbers: &[Self]) -> bool {
        numbers.iter().fold(false, |found, number| found | number.is_none())
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    #[inline]
    pub fn get(self) -> Option<Decimal> {
        let digits = self.0 >> 5;
        if self.is_none() { None } else { Some(narrow(digits.unsigned_abs(), digits < 0, self.places())) }
    }

    /// The number to fifteen digits, or NaN for none. It serves for comparing prices, and never for money.
    #[inline]
    pub fn roughly(self) -> f64 {
        (self.0 >> 5) as f64 * UNITS[self.places() as usize]
    }
}
