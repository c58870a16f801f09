//! Simulated markets with no calendar edge, unless one is planted.

use chrono::{Datelike, NaiveDate, Weekday};
use fairodds::study::{self, Input, Settings};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Market {
    /// Normal returns of 1% a day about a mean of 4bp, which the others share.
    Drift,
    /// GARCH(1,1) with weights 0.09 and 0.90, and Student's t shocks of five degrees of freedom.
    Garch,
    /// Each return carries 0.15 of the one before.
    Autocorrelated,
    /// Mondays are one and a half times as volatile.
    VolatileMondays,
}

pub const MARKETS: [Market; 4] = [Market::Drift, Market::Garch, Market::Autocorrelated, Market::VolatileMondays];

/// Mondays to Fridays from the first Monday of 1999.
pub fn weekdays() -> impl Iterator<Item = NaiveDate> {
    let first = NaiveDate::from_ymd_opt(1999, 1, 4).unwrap();
    first.iter_days().filter(|date| date.weekday().number_from_monday() <= 5)
}

impl Market {
    /// A price file with so many moves, each with `planted` added to its return.
    pub fn prices(self, seed: u64, moves: usize, planted: impl Fn(NaiveDate) -> f64) -> String {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed * 4 + self as u64);
        let mut normal = || {
            (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * (std::f64::consts::TAU * random.random::<f64>()).cos()
        };
        let (mut close, mut variance, mut shock) = (100.0, 1.0, 0.0_f64);
        let mut text = String::from("date,close\n");
        for date in weekdays().take(moves + 1) {
            variance = 0.01 + 0.09 * shock.powi(2) + 0.90 * variance;
            shock = match self {
                Self::Garch => normal() * (variance * 3.0 / (0..5).map(|_| normal().powi(2)).sum::<f64>()).sqrt(),
                Self::Autocorrelated => 0.15 * shock + normal(),
                Self::VolatileMondays if date.weekday() == Weekday::Mon => 1.5 * normal(),
                _ => normal(),
            };
            close *= (1.0004 + 0.01 * shock + planted(date)).max(0.1);
            text += &format!("{date},{close:.8}\n");
        }
        text
    }

    /// The share of so many markets in which `found` holds of a scan by the classic universe.
    pub fn share_of_scans(
        self,
        markets: u64,
        moves: usize,
        permutations: usize,
        planted: impl Fn(NaiveDate) -> f64,
        found: impl Fn(&study::ScanResult) -> bool,
    ) -> f64 {
        let scan = |seed: u64| {
            let settings = Settings::new().with("permutations", permutations)?.with("seed", seed)?.with("top", 0)?;
            let prices = Input::bytes("market", self.prices(seed, moves, &planted));
            study::scan(&[prices], &settings.with("no-report", true)?)
        };
        (0..markets).filter(|&seed| found(&scan(seed).unwrap().results[0])).count() as f64 / markets as f64
    }
}
