use crate::{Error, Result};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Every amount has this many decimal places, so sums are exact in any order.
const PLACES: u32 = 12;
/// A thousand million million, in units of the last place. Two such amounts still add exactly.
const LIMIT: i128 = 10_i128.pow(15 + PLACES);
const POWERS_OF_TEN: [i128; 39] = {
    let mut powers = [1; 39];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// An exact decimal amount in the currency of the prices. In JSON it is a string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Money(i128);

impl Money {
    pub(crate) const ZERO: Self = Self(0);

    /// The exact amount.
    pub fn to_decimal(self) -> Decimal {
        Decimal::from_i128_with_scale(self.0, PLACES).normalize()
    }

    /// The nearest float, for statistics.
    pub fn to_f64(self) -> f64 {
        float(self.0) / 1e12
    }

    /// The amount in units of its last decimal place.
    pub(crate) fn trillionths(self) -> i128 {
        self.0
    }

    pub(crate) fn new(amount: Decimal) -> Result<Self> {
        Self::scaled(amount.mantissa(), amount.scale())
    }

    /// `a` times `b`, rounded half away from zero so that long and short mirror each other.
    pub(crate) fn product(a: Decimal, b: Decimal) -> Result<Self> {
        match (a.mantissa().checked_mul(b.mantissa()), a.scale() + b.scale()) {
            (Some(digits), scale @ ..=50) => Self::scaled(digits, scale),
            _ => Self::new(a.checked_mul(b).ok_or_else(overflow)?),
        }
    }

    pub(crate) fn times(self, factor: Decimal) -> Result<Self> {
        Self::product(Decimal::from_i128_with_scale(self.0, PLACES), factor)
    }

    pub(crate) fn plus(self, other: Self) -> Result<Self> {
        Self::within_limit(self.0 + other.0)
    }

    pub(crate) fn minus(self, other: Self) -> Result<Self> {
        Self::within_limit(self.0 - other.0)
    }

    pub(crate) fn total(amounts: impl IntoIterator<Item = Self>) -> Result<Self> {
        amounts.into_iter().try_fold(Self::ZERO, Self::plus)
    }

    fn scaled(digits: i128, scale: u32) -> Result<Self> {
        let power = POWERS_OF_TEN[scale.abs_diff(PLACES) as usize];
        if scale <= PLACES {
            return Self::within_limit(digits.checked_mul(power).ok_or_else(overflow)?);
        }
        let size = (digits.unsigned_abs() + power as u128 / 2) / power as u128;
        Self::within_limit(size as i128 * digits.signum())
    }

    fn within_limit(units: i128) -> Result<Self> {
        if -LIMIT < units && units < LIMIT { Ok(Self(units)) } else { Err(overflow()) }
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact = self.to_decimal();
        f.precision().map_or(exact, |places| exact.round_dp(places as u32)).fmt(f)
    }
}

impl From<Money> for String {
    fn from(money: Money) -> Self {
        money.to_string()
    }
}

impl TryFrom<String> for Money {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::new(text.parse().map_err(|_| bad_data!("`{text}` is not an amount of money"))?)
    }
}

#[cold]
pub(crate) fn overflow() -> Error {
    bad_data!(
        "money overflows the limit of 10^15. Use a smaller --stake, --units or --multiplier, \
         drop --compound, or check the prices with `fairodds inspect`"
    )
}

/// Wide integers convert slowly, and most amounts are narrow.
fn float(digits: i128) -> f64 {
    #[inline(never)]
    fn wide(digits: i128) -> f64 {
        digits as f64
    }
    i64::try_from(digits).map_or_else(|_| wide(digits), |narrow| narrow as f64)
}

pub(crate) fn to_f64(value: Decimal) -> f64 {
    float(value.mantissa()) / float(POWERS_OF_TEN[value.scale() as usize])
}

/// A ratio as a decimal of about 14 significant digits: short enough to multiply quickly.
pub(crate) fn rounded(value: f64) -> Result<Decimal> {
    if value.is_nan() || value.abs() >= 1e18 {
        return Err(overflow());
    }
    let binary_exponent = (value.abs().to_bits() >> 52) as i32 - 1023;
    let scale = (13 - (binary_exponent * 30_103).div_euclid(100_000)).clamp(0, 28);
    let digits = value * float(POWERS_OF_TEN[scale as usize]);
    Ok(Decimal::new((digits + 0.5_f64.copysign(digits)) as i64, scale as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decimal(text: &str) -> Decimal {
        text.parse().unwrap()
    }

    #[test]
    fn products_are_exact_to_twelve_places_and_mirror() {
        let product = |a, b| Money::product(decimal(a), decimal(b)).unwrap().to_string();
        assert_eq!(product("0.1", "0.3"), "0.03");
        assert_eq!(product("0.000001", "0.0000015"), "0.000000000002");
        assert_eq!(product("-0.000001", "0.0000015"), "-0.000000000002");
        assert_eq!(product("2.0000000000000000000000000", "3.0000000000000000000000000"), "6");
    }

    #[test]
    fn too_much_money_is_an_error() {
        let big = Money::new(decimal("900000000000000")).unwrap();
        assert!(big.plus(big).is_err());
        assert!(Money::product(Decimal::MAX, Decimal::MAX).is_err());
    }

    #[test]
    fn ratios_keep_fourteen_digits() {
        assert_eq!(rounded(10_000.0 / 0.1).unwrap(), decimal("100000"));
        assert_eq!(rounded(1.0 / 3.0).unwrap(), decimal("0.33333333333333"));
        assert!(rounded(f64::INFINITY).is_err());
    }
}
