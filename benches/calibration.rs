//! How often a scan finds an edge that is not there, and how often it finds one that is.
//!
//! `cargo bench --bench calibration`

mod markets;

use chrono::{Datelike, NaiveDate, Weekday};
use fairodds::study::ScanResult;
use markets::{MARKETS, Market};

const MOVES: usize = 5_030;
const PERMUTATIONS: usize = 999;
const NULL_MARKETS: u64 = 2_000;
const PLANTED_MARKETS: u64 = 250;

fn power(market: Market, rule: &str, size: f64, on: fn(NaiveDate) -> bool) -> f64 {
    let planted = |date| if on(date) { size } else { 0.0 };
    let survives = |scan: &ScanResult| scan.rules.iter().any(|found| found.rule == rule && found.p_adjusted <= 0.05);
    100.0 * market.share_of_scans(PLANTED_MARKETS, MOVES, PERMUTATIONS, planted, survives)
}

fn main() {
    println!(
        "| market | false alarms | Monday, 10bp | Monday, 15bp | the 1st of the month, 40bp |\n|---|---|---|---|---|"
    );
    for market in MARKETS {
        let alarms = market.share_of_scans(NULL_MARKETS, MOVES, PERMUTATIONS, |_| 0.0, |scan| scan.survivors > 0);
        let monday = |size| power(market, "mon", size, |date| date.weekday() == Weekday::Mon);
        println!(
            "| {market:?} | {:.2}% | {:.0}% | {:.0}% | {:.0}% |",
            100.0 * alarms,
            monday(-0.0010),
            monday(-0.0015),
            power(market, "dom=1", 0.0040, |date| date.day() == 1)
        );
    }
}
