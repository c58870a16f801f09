//! New and full moons, by the larger terms of Meeus, Astronomical Algorithms, chapter 49. They are good to a few minutes.

use chrono::{Datelike, NaiveDate};
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub enum Phase {
    New,
    Full,
}

const MOONS_A_YEAR: f64 = 12.3685;
/// The Julian day on which 1970 began.
const EPOCH: f64 = 2_440_587.5;

/// Days to add at a new moon and at a full one, for the sine of so many times the sun's anomaly, the moon's anomaly, and its latitude.
const TERMS: [([f64; 2], [f64; 3]); 13] = [
    ([-0.40720, -0.40614], [0.0, 1.0, 0.0]),
    ([0.17241, 0.17302], [1.0, 0.0, 0.0]),
    ([0.01608, 0.01614], [0.0, 2.0, 0.0]),
    ([0.01039, 0.01043], [0.0, 0.0, 2.0]),
    ([0.00739, 0.00734], [-1.0, 1.0, 0.0]),
    ([-0.00514, -0.00515], [1.0, 1.0, 0.0]),
    ([0.00208, 0.00209], [2.0, 0.0, 0.0]),
    ([-0.00111, -0.00111], [0.0, 1.0, -2.0]),
    ([-0.00057, -0.00057], [0.0, 1.0, 2.0]),
    ([0.00056, 0.00056], [1.0, 2.0, 0.0]),
    ([-0.00042, -0.00042], [0.0, 3.0, 0.0]),
    ([0.00042, 0.00042], [1.0, 0.0, 2.0]),
    ([0.00038, 0.00038], [1.0, 0.0, -2.0]),
];

/// The dates in UTC.
pub fn dates(years: RangeInclusive<i32>, phase: Phase) -> impl Iterator<Item = NaiveDate> {
    let moon_of = |year: i32| (f64::from(year - 2000) * MOONS_A_YEAR) as i32;
    let moons = moon_of(years.start() - 1)..moon_of(years.end() + 2);
    moons
        .filter_map(move |moon| NaiveDate::from_epoch_days((julian_day(moon, phase) - EPOCH).floor() as i32))
        .filter(move |date| years.contains(&date.year()))
}

/// Moons are numbered from the first new one of 2000.
fn julian_day(moon: i32, phase: Phase) -> f64 {
    let moons = f64::from(moon) + if matches!(phase, Phase::Full) { 0.5 } else { 0.0 };
    let centuries = moons / MOONS_A_YEAR / 100.0;
    let angles = [
        2.5534 + 29.105_356_70 * moons,
        201.5643 + 385.816_935_28 * moons + 0.010_758_2 * centuries.powi(2),
        160.7108 + 390.670_502_84 * moons - 0.001_611_8 * centuries.powi(2),
    ];
    let term = |(days, multiples): &([f64; 2], [f64; 3])| {
        let degrees: f64 = multiples.iter().zip(angles).map(|(times, angle)| times * angle).sum();
        days[phase as usize] * degrees.to_radians().sin()
    };
    // Astronomers' time was level with the clock's in 1900, and gains about a minute a century.
    let ahead_of_the_clock = 64.0 * (centuries + 1.0) / 86_400.0;
    let mean = 2_451_550.097_66 + 29.530_588_861 * moons + 0.000_154_37 * centuries.powi(2);
    mean + TERMS.iter().map(term).sum::<f64>() - ahead_of_the_clock
}
