//! Whether the outlook keeps its promises, on real prices and on made-up ones, and what it costs.
//!
//! `cargo bench --bench outlook`. The vendor files are in `FAIRODDS_CORPUS`, or else in ../shared/prices.

#[allow(dead_code)]
mod markets;

use chrono::{Datelike, NaiveDate, Weekday};
use cpu_time::ProcessTime;
use fairodds::study::{self, Input, Settings};
use markets::{Market, weekdays};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;
use serde_json::Value;
use std::{collections::HashMap, path::PathBuf};

const DAYS: usize = 5_030;
/// That of normal returns of 1% a day.
const USUAL_MOVE: f64 = 0.011_17;
const CURRENCIES: &str =
    "Australia,Canada,Denmark,Euro,Japan,New Zealand,Norway,Singapore,South Africa,Sweden,Switzerland,United Kingdom";

fn settings(flags: &[(&str, &str)]) -> Settings {
    flags
        .iter()
        .chain(&[("no-report", "true")])
        .fold(Settings::new(), |all, (name, value)| all.with(name, value).unwrap())
}

/// A made-up crash may look like a split, so the gate is off.
fn made_up(flags: &[(&str, &str)]) -> Settings {
    settings(flags).with("keep-doubtful", true).unwrap()
}

fn record(name: &str, files: &[PathBuf], flags: &[(&str, &str)]) {
    let study = study::outlook(&files.iter().map(Input::path).collect::<Vec<_>>(), &settings(flags)).unwrap();
    let json: Value = serde_json::from_str(&study.to_json().unwrap()).unwrap();
    let record = json.pointer("/list/record").unwrap_or(&json["results"][0]["record"]);
    let [ratio, low, high] =
        ["/ratio", "/interval/0", "/interval/1"].map(|key| record.pointer(key).unwrap().as_f64().unwrap());
    println!("| {name} | {} | {ratio:.2} | {low:.2} to {high:.2} |", study.results.len());
}

fn records() {
    println!("| markets | symbols | ratio | 95% interval |\n|---|---|---|---|");
    record("Crude", &["data/wti.csv".into()], &[]);
    record("The euro's rates", &["data/euro".into()], &[]);
    let corpus = PathBuf::from(std::env::var_os("FAIRODDS_CORPUS").unwrap_or("../shared/prices".into()));
    if corpus.is_dir() {
        let us = ["long/sp500_yahoo_1927.csv", "long/djia_measuringworth_1885.csv"].map(|file| corpus.join(file));
        record("World indices", &[corpus.join("panel/world_indices.csv")], &[("drop-doubtful", "true")]);
        record("The S&P 500 and the Dow", &us, &[]);
        record(
            "Currencies against the dollar",
            &[corpus.join("long/fx_h10_wide_1971.csv")],
            &[("symbols", CURRENCIES)],
        );
    }
}

/// Each day's planted return: an effect for each of its cells, and one for the called days, all drawn as the model says.
fn planted(seed: u64, is_called: fn(NaiveDate) -> bool) -> HashMap<NaiveDate, f64> {
    let mut random = Random::seed_from_u64(seed);
    let own_size = match random.random::<f64>() {
        ..0.99 => 0.03,
        ..0.999 => 0.1,
        _ => 0.3,
    };
    let mut normal = || (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
    let (own, mut effects, mut planted) = (own_size * normal(), HashMap::new(), HashMap::new());
    let dates: Vec<NaiveDate> = weekdays().take(DAYS + 30).collect();
    for month in dates.chunk_by(|a, b| a.month() == b.month()) {
        for (&date, first) in month.iter().zip(1..) {
            let last = month.len() as i32 + 1 - first;
            let cells = [
                Some(("weekday", date.weekday() as i32)),
                Some(("month", date.month() as i32)),
                if first <= 10 { Some(("tdom", first)) } else { (last <= 10).then_some(("tdom", -last)) },
                (first <= 3 || last == 1).then_some(("turn of the month", 0)),
                (date.month() == 1 && first <= 2 || date.month() == 12 && last <= 5).then_some(("turn of the year", 0)),
                (!(5..=10).contains(&date.month())).then_some(("winter", 0)),
            ];
            let shared: f64 =
                cells.into_iter().flatten().map(|cell| *effects.entry(cell).or_insert_with(|| 0.03 * normal())).sum();
            planted.insert(date, USUAL_MOVE * (shared + if is_called(date) { own } else { 0.0 }));
        }
    }
    planted
}

fn coverage(rule: &str, is_called: fn(NaiveDate) -> bool) {
    const MARKETS: u64 = 1_000;
    let is_covered = |&seed: &u64| {
        let planted = planted(seed, is_called);
        let mean = |called: bool| {
            let own: Vec<f64> =
                weekdays().take(DAYS).filter(|date| is_called(*date) == called).map(|date| planted[&date]).collect();
            own.iter().sum::<f64>() / own.len() as f64
        };
        let prices = Input::bytes("market", Market::Drift.prices(seed, DAYS, |date| planted[&date]));
        let study =
            study::run(&[prices], &made_up(&[("long", rule), ("permutations", "19"), ("threads", "1")])).unwrap();
        let (low, high) = study.results[0].outlook.unwrap().interval;
        (low..=high).contains(&(mean(true) - mean(false)))
    };
    let covered = (0..MARKETS).into_par_iter().filter(is_covered).count();
    println!(
        "The interval of `{rule}` covers its true effect in {:.1}% of {MARKETS} markets.",
        100.0 * covered as f64 / MARKETS as f64
    );
}

fn winners_of_noise() {
    const MARKETS: u64 = 200;
    let best = |seed: u64| {
        let prices = Input::bytes("market", Market::Garch.prices(seed, DAYS, |_| 0.0));
        let study =
            study::scan(&[prices], &made_up(&[("top", "1"), ("permutations", "19"), ("threads", "1")])).unwrap();
        let best = &study.results[0].rules[0];
        (best.outlook.unwrap().effect, best.effect.unwrap())
    };
    let (expected, past): (Vec<f64>, Vec<f64>) = (0..MARKETS).into_par_iter().map(best).unzip();
    let share = expected.iter().sum::<f64>() / past.iter().sum::<f64>();
    println!("On {MARKETS} markets with no edge, the best rule's outlook is {share:.2} of its past effect.");
}

fn screener() {
    let prices = |seed: u64| Input::bytes(&format!("S{seed}"), Market::Drift.prices(seed, DAYS, |_| 0.0));
    let list: Vec<Input> = (0..500).map(prices).collect();
    let start = ProcessTime::now();
    let study = study::outlook(&list, &settings(&[])).unwrap();
    println!(
        "A screener of {} symbols over twenty years takes {:.1?} of CPU time.",
        study.results.len(),
        start.elapsed()
    );
}

fn main() {
    records();
    println!();
    coverage("mon", |date| date.weekday() == Weekday::Mon);
    coverage("thu#2", |date| date.weekday() == Weekday::Thu && (8..15).contains(&date.day()));
    winners_of_noise();
    screener();
}
