use crate::{Error, Result};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Every amount has this many decimal places, so sums are exact in any order.
const PLACES: u32 = 12;
/// A thousand million million, in units of the last place. Two such amounts still add exactly.
const LIMIT: i128 = 10_i128.pow(15 + PLACES);
/// An amount whose upper word is under this is within the limit, which is quicker to see.
const UPPER_WORD: i64 = (LIMIT >> 64) as i64;

const POWERS_OF_TEN: [i64; 19] = {
    let mut powers = [1; 19];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};
const FLOAT_POWERS_OF_TEN: [f64; 29] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22, 1e23, 1e24, 1e25, 1e26, 1e27, 1e28,
];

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
    #[inline]
    pub fn to_f64(self) -> f64 {
        i64::try_from(self.0).map_or_else(|_| wide_float(self.0), |digits| digits as f64) / 1e12
    }

    /// The amount in units of its last decimal place.
    pub(crate) fn trillionths(self) -> i128 {
        self.0
    }

    pub(crate) fn new(amount: Decimal) -> Result<Self> {
        Self::scaled(amount.mantissa(), amount.scale())
    }

    /// `a` times `b`, rounded half away from zero so that long and short mirror each other.
    #[inline(always)]
    pub(crate) fn product(a: Decimal, b: Decimal) -> Result<Self> {
        let size = match (size(a), size(b)) {
            (Some(x), Some(y)) if let Some(size) = Self::of_words(x, y, a.scale() + b.scale()) => size,
            _ => Self::wide_product([a.abs(), b.abs()])?,
        };
        Ok(if a.is_sign_negative() == b.is_sign_negative() { size } else { size.negated() })
    }

    /// The factors are copied into an array, which lets the usual path keep them in registers.
    #[cold]
    fn wide_product([a, b]: [Decimal; 2]) -> Result<Self> {
        match (a.mantissa().checked_mul(b.mantissa()), a.scale() + b.scale()) {
            (Some(digits), scale @ ..=50) => Self::scaled(digits, scale),
            _ => Self::new(a.checked_mul(b).ok_or_else(overflow)?),
        }
    }

    #[inline(always)]
    pub(crate) fn times(self, factor: Decimal) -> Result<Self> {
        let product = match (u64::try_from(self.0), size(factor)) {
            (Ok(x), Some(y)) if let Some(size) = Self::of_words(x, y, PLACES + factor.scale()) => size,
            _ => self.wide_times(factor.abs())?,
        };
        Ok(if factor.is_sign_negative() { product.negated() } else { product })
    }

    #[inline(never)]
    fn wide_times(self, factor: Decimal) -> Result<Self> {
        match self.0.checked_mul(factor.mantissa()) {
            Some(digits) => Self::scaled(digits, PLACES + factor.scale()),
            None => Self::product(Decimal::from_i128_with_scale(self.0, PLACES), factor),
        }
    }

    #[inline(always)]
    pub(crate) fn plus(self, other: Self) -> Result<Self> {
        Self::within_limit(self.0 + other.0)
    }

    #[inline(always)]
    pub(crate) fn minus(self, other: Self) -> Result<Self> {
        Self::within_limit(self.0 - other.0)
    }

    #[inline]
    pub(crate) fn negated(self) -> Self {
        Self(-self.0)
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The amount in another currency, of which one of its own buys `rate`.
    #[inline(always)]
    pub(crate) fn converted(self, rate: f64) -> Result<Self> {
        let converted = if rate == 1.0 { self } else { self.wide_times(rounded(rate)?)? };
        Ok(converted)
    }

    pub(crate) fn total(amounts: impl IntoIterator<Item = Self>) -> Result<Self> {
        amounts.into_iter().try_fold(Self::ZERO, Self::plus)
    }

    fn scaled(digits: i128, scale: u32) -> Result<Self> {
        let power = 10_i128.pow(scale.abs_diff(PLACES));
        if scale <= PLACES {
            return Self::within_limit(digits.checked_mul(power).ok_or_else(overflow)?);
        }
        let size = (digits.unsigned_abs() + power as u128 / 2) / power as u128;
        Self::within_limit(size as i128 * digits.signum())
    }

    /// What `scaled` makes of a product, several times faster. None unless each step fits in machine words.
    #[inline(always)]
    fn of_words(a: u64, b: u64, scale: u32) -> Option<Self> {
        let digits = u128::from(a) * u128::from(b);
        let power = POWERS_OF_TEN.get(scale.abs_diff(PLACES) as usize)?.unsigned_abs();
        let size = if scale <= PLACES {
            u128::from(u64::try_from(digits).ok()?) * u128::from(power)
        } else {
            let raised = digits + u128::from(power / 2);
            match u64::try_from(raised) {
                // A constant divides much faster, and this one serves whole basis points.
                Ok(raised) if power == 10_000 => (raised / 10_000).into(),
                Ok(raised) => (raised / power).into(),
                Err(_) => raised / u128::from(power),
            }
        };
        ((size >> 64) < UPPER_WORD as u128).then_some(Self(size as i128))
    }

    #[inline(always)]
    fn within_limit(units: i128) -> Result<Self> {
        if !(-UPPER_WORD..UPPER_WORD).contains(&((units >> 64) as i64)) {
            Self::check_limit(units)?;
        }
        Ok(Self(units))
    }

    #[cold]
    fn check_limit(units: i128) -> Result<()> {
        if -LIMIT < units && units < LIMIT { Ok(()) } else { Err(overflow()) }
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

/// Its digits without their sign, if they fit in one word.
#[inline(always)]
fn size(value: Decimal) -> Option<u64> {
    let parts = value.unpack();
    (parts.hi == 0).then(|| u64::from(parts.mid) << 32 | u64::from(parts.lo))
}

/// Its digits with their sign, if they fit in one word, as nearly all do.
#[inline(always)]
fn word(value: Decimal) -> Option<i64> {
    let parts = value.unpack();
    let size = i64::from(parts.mid) << 32 | i64::from(parts.lo);
    (parts.hi == 0 && size >= 0).then(|| if parts.negative { -size } else { size })
}

/// Kept out of line, or the compiler would do this slow conversion for narrow amounts too.
#[inline(never)]
fn wide_float(digits: i128) -> f64 {
    digits as f64
}

#[inline(always)]
pub(crate) fn to_f64(value: Decimal) -> f64 {
    word(value).map_or_else(|| wide_float(value.mantissa()), |digits| digits as f64)
        / FLOAT_POWERS_OF_TEN[value.scale() as usize]
}

/// `a - b`. Prices have few digits, and in one word they subtract several times faster.
#[inline(always)]
pub(crate) fn difference(a: Decimal, b: Decimal) -> Decimal {
    let scale = a.scale().max(b.scale());
    let digits = |value: Decimal| match scale - value.scale() {
        0 => word(value),
        places => word(value)?.checked_mul(*POWERS_OF_TEN.get(places as usize)?),
    };
    if let (Some(x), Some(y)) = (digits(a), digits(b))
        && let Some(digits) = x.checked_sub(y)
    {
        return narrow(digits.unsigned_abs(), digits < 0, scale);
    }
    wide_difference([a, b])
}

#[cold]
fn wide_difference([a, b]: [Decimal; 2]) -> Decimal {
    a - b
}

/// Quicker than a comparison with zero.
#[inline(always)]
pub(crate) fn is_positive(value: Decimal) -> bool {
    value.is_sign_positive() && !value.is_zero()
}

#[inline(always)]
pub(crate) fn half(value: Decimal) -> Decimal {
    match u32::try_from(value.mantissa()) {
        Ok(digits) if value.scale() < Decimal::MAX_SCALE => narrow(u64::from(digits) * 5, false, value.scale() + 1),
        _ => value * Decimal::new(5, 1),
    }
}

/// `Decimal::new`, in a form that stays in registers.
#[inline(always)]
pub(crate) fn narrow(digits: u64, negative: bool, scale: u32) -> Decimal {
    Decimal::from_parts(digits as u32, (digits >> 32) as u32, 0, negative, scale)
}

/// The same digits with this sign. Unlike `abs` and negation, it stays in registers.
#[inline(always)]
pub(crate) fn signed(value: Decimal, negative: bool) -> Decimal {
    let parts = value.unpack();
    Decimal::from_parts(parts.lo, parts.mid, parts.hi, negative, parts.scale)
}

/// A ratio as a decimal of about 14 significant digits: short enough to multiply quickly.
#[inline(always)]
pub(crate) fn rounded(value: f64) -> Result<Decimal> {
    if value.is_nan() || value.abs() >= 1e18 {
        return Err(overflow());
    }
    let binary_exponent = (value.abs().to_bits() >> 52) as i32 - 1023;
    let scale = (13 - (binary_exponent * 30_103).div_euclid(100_000)).clamp(0, 28);
    let digits = value * FLOAT_POWERS_OF_TEN[scale as usize];
    Ok(narrow(((digits.abs() + 0.5) as i64).unsigned_abs(), digits < 0.0, scale as u32))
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

    proptest::proptest! {
        #![proptest_config(crate::seeded(2_000))]

        #[test]
        fn the_short_cuts_agree_with_decimal(a: i64, b: i64, shifts in [0..64, 0..64], scales in [0..=28_u32, 0..=28_u32]) {
            let (a, b) = (Decimal::new(a >> shifts[0], scales[0]), Decimal::new(b >> shifts[1], scales[1]));
            assert_eq!(difference(a, b), a - b);
            assert_eq!(half(a), a * decimal("0.5"));
            assert_eq!(Money::product(a, b).ok(), Money::wide_product([a, b]).ok());
            if let Ok(amount) = Money::new(a) {
                assert_eq!(amount.times(b).ok(), amount.wide_times(b).ok());
            }
        }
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
