//! A binary float as the shortest decimal that gives it back, which is the one that its writer meant.

use crate::{market::Packed, processor::with_newest_instructions};

const BLOCK: usize = 128;
/// Below this a whole number of digits is exact as a float, and so is the check that it gives the float back.
const LIMIT: f64 = 1e15;
/// Ten to this power, times a float's 53 bits, fits in 128.
const MOST_PLACES: u32 = 22;

/// Reads one column. Its prices mostly have the same few decimal places, so those are tried first.
pub struct Floats {
    places: u32,
    power: f64,
}

impl Default for Floats {
    fn default() -> Self {
        Self { places: 0, power: 1.0 }
    }
}

impl Floats {
    /// None unless it is a number below 10^15.
    #[inline]
    pub fn double(&mut self, value: f64) -> Packed {
        let digits = (value * self.power + 0.5_f64.copysign(value)) as i64;
        if digits as f64 / self.power == value && digits.unsigned_abs() < LIMIT as u64 {
            let (digits, places) = without_last_zeros(digits, self.places);
            return Packed::of_digits(digits, places);
        }
        self.of_other_places(value)
    }

    /// The same for many. Those that have the places of the ones before, as most do, are read with vector instructions.
    pub fn doubles(&mut self, values: &[f64], numbers: &mut Vec<Packed>) {
        for block in values.chunks(BLOCK) {
            let (mut read, power, places) = ([Packed::NONE; BLOCK], self.power, self.places);
            let read = &mut read[..block.len()];
            with_newest_instructions(
                #[inline(always)]
                || {
                    for place in 0..block.len() {
                        read[place] = with_these_places(block[place], power, places);
                    }
                },
            );
            if Packed::is_any_none(read) {
                for (number, &value) in read.iter_mut().zip(block).filter(|(number, _)| number.is_none()) {
                    *number = self.double(value);
                }
            }
            numbers.extend_from_slice(read);
        }
    }

    fn of_other_places(&mut self, value: f64) -> Packed {
        let Some((digits, places)) = shortest(value, f64::MANTISSA_DIGITS, f64::DIGITS) else { return Packed::NONE };
        if digits.unsigned_abs() < LIMIT as u64 / 100 {
            *self = Self { places, power: 10_f64.powi(places as i32) };
        }
        Packed::of_digits(digits, places)
    }

    pub fn single(value: f32) -> Packed {
        let decimal = shortest(value.into(), f32::MANTISSA_DIGITS, f32::DIGITS);
        decimal.map_or(Packed::NONE, |(digits, places)| Packed::of_digits(digits, places))
    }
}

/// None unless the value has just so many `places`, or one fewer. It has no branch. `power` is ten to the `places`.
#[inline]
fn with_these_places(value: f64, power: f64, places: u32) -> Packed {
    // Adding this rounds to a whole number, and leaves that in the float's lowest bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let rounded = |number: f64| number + ROUNDER - ROUNDER;
    let digits = rounded(value * power);
    let (tenth, hundredth) = (rounded(digits * 0.1), rounded(digits * 0.01));
    let is_shorter = (tenth * 10.0 == digits) & (places > 0);
    let is_exact = (digits / power == value) & (digits.abs() < LIMIT) & ((hundredth * 100.0 != digits) | (places < 2));
    let whole = ((if is_shorter { tenth } else { digits }) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64;
    if is_exact { Packed::of_digits(whole, places - u32::from(is_shorter)) } else { Packed::NONE }
}

#[inline]
fn without_last_zeros(mut digits: i64, mut places: u32) -> (i64, u32) {
    while places > 0 && digits % 10 == 0 {
        digits /= 10;
        places -= 1;
    }
    (digits, places)
}

/// The digits and places of a float that has so many `bits`, and always keeps `sure_digits`.
fn shortest(value: f64, bits: u32, sure_digits: u32) -> Option<(i64, u32)> {
    let size = value.abs();
    if size.is_nan() || size >= LIMIT {
        return None;
    } else if size < 1e-22 {
        return Some((0, 0));
    }
    // The size is `mantissa` over two to the power `shift`, and the next float is `gap` further on.
    let mantissa = u128::from(size.to_bits() & ((1 << 52) - 1) | 1 << 52);
    let (shift, gap) = (1_075 - (size.to_bits() >> 52) as u32, 1_u128 << (f64::MANTISSA_DIGITS - bits));
    let whole_digits = size.log10().floor() as i32 + 1;
    let mut places = (sure_digits as i32 - whole_digits).clamp(0, MOST_PLACES as i32) as u32;
    loop {
        let power = 10_u128.pow(places);
        let (exact, half) = (mantissa * power, 1 << (shift - 1));
        let digits = (exact + half) >> shift;
        if 2 * (digits << shift).abs_diff(exact) < gap * power || places == MOST_PLACES {
            return Some(without_last_zeros(if value < 0.0 { -(digits as i64) } else { digits as i64 }, places));
        }
        places += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn a_float_reads_as_it_prints(numbers in prop::collection::vec((-1e3..1e3_f64, -3..3, 0..18), 1..50)) {
            let mut floats = Floats::default();
            for (number, magnitude, places) in numbers {
                let double: f64 = format!("{:.*}", places as usize, number * 10_f64.powi(magnitude)).parse().unwrap();
                let (double, single) = (double + 0.0, double as f32 + 0.0);
                prop_assert_eq!(floats.double(double).get().unwrap().to_string(), double.to_string());
                prop_assert_eq!(Floats::single(single).get().unwrap().to_string(), single.to_string());
            }
        }
    }

    #[test]
    fn many_read_as_each_does() {
        let values: Vec<f64> =
            (-5_000..5_000).map(|step| f64::from(step * 7) / 1_000.0).chain([f64::NAN, 1e300]).collect();
        let mut numbers = Vec::new();
        Floats::default().doubles(&values, &mut numbers);
        assert_eq!(numbers, values.iter().map(|&value| Floats::default().double(value)).collect::<Vec<_>>());
    }

    #[test]
    fn what_is_no_price_is_none() {
        for value in [f64::NAN, f64::INFINITY, -1e15] {
            assert!(Floats::default().double(value).is_none());
        }
    }
}
