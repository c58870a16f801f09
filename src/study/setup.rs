//! Settings checked and turned into the values that the engine and the tests take.

use super::Settings;
use crate::{
    Result,
    calendar::{Exchange, Schedule},
    engine::{Charge, Costs, Sizing, Terms, Window, share},
    load::{Fingerprint, Mark, ReadOptions, SpreadUnit, read_dates},
    market::{Money, to_f64},
    rule::name_in_rules,
    scan::Shuffles,
    score::bookmaker::Odds,
    words::{excerpt, grouped},
};
use chrono::{Datelike, NaiveDate, NaiveTime};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

const MAX_PERMUTATIONS: usize = 10_000_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tests {
    pub shuffles: Shuffles,
    pub most_shuffles: usize,
    pub alpha: f64,
    pub odds: Odds,
    pub clip: bool,
}

/// Everything but the prices and the strategy that one symbol's result depends on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub window: Window,
    pub terms: Terms,
    pub schedule: Schedule,
    pub tests: Tests,
}

/// A setting that has a default always has a value.
pub fn required<T>(value: Result<Option<T>>) -> Result<T> {
    value?.ok_or_else(|| bad_usage!("a setting has no value"))
}

impl Setup {
    /// The files that are read join `sources`.
    pub fn new(settings: &Settings, sources: &mut Vec<Fingerprint>) -> Result<Self> {
        let (from, to) = period(settings)?;
        let window = Window {
            hold: required(settings.choice("hold"))?,
            from,
            to,
            flat_band: to_f64(rate(settings, "flat-band")?),
        };
        Ok(Self { window, terms: terms(settings)?, tests: tests(settings)?, schedule: schedule(settings, sources)? })
    }
}

pub fn date(settings: &Settings, name: &str) -> Result<Option<NaiveDate>> {
    settings.read(name, "a date such as 2020-06-30", |text| {
        text.parse().ok().filter(|date: &NaiveDate| (1600..=2400).contains(&date.year()))
    })
}

pub fn period(settings: &Settings) -> Result<(Option<NaiveDate>, Option<NaiveDate>)> {
    match (date(settings, "from")?, date(settings, "to")?) {
        (Some(from), Some(to)) if from > to => {
            Err(bad_usage!("--from {from} is after --to {to}, so the period has no days. Swap them"))
        }
        period => Ok(period),
    }
}

fn rate(settings: &Settings, name: &str) -> Result<Decimal> {
    share(settings.text(name).unwrap_or("0")).map_err(|cause| cause.at(format!("--{name}")))
}

fn terms(settings: &Settings) -> Result<Terms> {
    let amount = |name| {
        settings.read(name, "a number from 0.000001 to below 10^15, or money overflows", |text| {
            Mark::Point.parse(text).filter(|amount| (1e-6..1e15).contains(&to_f64(*amount)))
        })
    };
    let stake = required(amount("stake"))?;
    let sizing = match amount("units")? {
        Some(units) => Sizing::Units(units),
        None if settings.given("compound") => Sizing::Compound,
        None => Sizing::Stake(stake),
    };
    let least = |text: &str| match format!("{}/order", text.trim_end_matches("/order")).parse() {
        Ok(Charge::PerOrder(amount)) => Money::new(amount).ok(),
        _ => None,
    };
    let costs = Costs {
        spread: required(settings.parsed("spread"))?,
        commission: required(settings.parsed("commission"))?,
        min_commission: required(settings.read("min-commission", "an amount for each order, such as 1/order", least))?,
        slippage: required(settings.parsed("slippage"))?,
        borrow: rate(settings, "borrow")?,
    };
    Ok(Terms {
        sizing,
        capital: Money::new(amount("capital")?.unwrap_or(stake))?,
        multiplier: required(amount("multiplier"))?,
        costs,
    })
}

fn tests(settings: &Settings) -> Result<Tests> {
    let shuffles = |name| required(settings.number(name, 1..=MAX_PERMUTATIONS, "from 1 to 10,000,000"));
    let alpha = required(settings.number("alpha", f64::MIN_POSITIVE..1.0, "between 0 and 1, such as 0.05"))?;
    let count = shuffles("permutations")?;
    if 1.0 / (count + 1) as f64 > alpha {
        let least = grouped(((1.0 / alpha).ceil() as u64).saturating_sub(1));
        return Err(bad_usage!(
            "--permutations {count} cannot give a p-value as low as --alpha {alpha}. Use at least {least}, or raise --alpha"
        ));
    }
    Ok(Tests {
        shuffles: Shuffles { count, seed: required(settings.number("seed", .., "a whole number"))? },
        most_shuffles: shuffles("max-permutations")?,
        alpha,
        odds: required(settings.choice("odds"))?,
        clip: !settings.given("no-clip"),
    })
}

pub fn schedule(settings: &Settings, sources: &mut Vec<Fingerprint>) -> Result<Schedule> {
    let exchange = settings.text("exchange").map(Exchange::named).transpose()?;
    let mut schedule =
        Schedule { exchange: exchange.map(|exchange| exchange.codes[0].to_owned()), ..Schedule::default() };
    let mut read = |path: &str| {
        let (dates, source) = beside_prices(settings, |options| read_dates(&settings.file(path), options))?;
        sources.push(source);
        Ok::<_, crate::Error>(dates)
    };
    if let Some(path) = settings.text("holidays") {
        schedule.holidays = read(path)?.into_iter().map(|(date, name)| (date, name_in_rules(&name))).collect();
    }
    for event in settings.list("events") {
        let named = event
            .split_once('=')
            .map(|(name, path)| (name_in_rules(name), path))
            .filter(|(name, path)| !name.is_empty() && !path.is_empty());
        let (name, path) = named.ok_or_else(|| {
            bad_usage!("--events is `{}`, but it must be NAME=FILE, such as fomc=fomc.csv", excerpt(event))
        })?;
        let dates = schedule.events.entry(name).or_default();
        dates.extend(read(path)?.into_iter().map(|(date, _)| date));
        dates.sort_unstable();
    }
    Ok(schedule)
}

/// Reads a file of dates or calls. The market's clock applies to it. The flags for spelling describe
/// the prices, so they apply only if it cannot be read without them.
pub fn beside_prices<T>(settings: &Settings, read: impl Fn(&ReadOptions) -> Result<T>) -> Result<T> {
    let ReadOptions { date_format, encoding, decimal, tz, day_ends, .. } = read_options(settings)?;
    let clock = ReadOptions { tz, day_ends, ..ReadOptions::default() };
    read(&clock).or_else(|_| read(&ReadOptions { date_format, encoding, decimal, ..clock }))
}

pub fn read_options(settings: &Settings) -> Result<ReadOptions> {
    settings.needs("spread-unit", &["spread-column"])?;
    let text = |name| settings.text(name).map(str::to_owned);
    let (percent, basis_point) = (Decimal::new(1, 2), Decimal::new(1, 4));
    fn one_of<T: Copy, const N: usize>(choices: [(&str, T); N]) -> impl Fn(&str) -> Option<T> {
        move |text| choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, value)| *value)
    }
    let units = [
        ("bp", SpreadUnit::Share(basis_point)),
        ("percent", SpreadUnit::Share(percent)),
        ("%", SpreadUnit::Share(percent)),
        ("price", SpreadUnit::Price),
        ("points", SpreadUnit::Points),
    ];
    Ok(ReadOptions {
        keep_extremes: settings.given("export"),
        column: text("column"),
        date_column: text("date-column"),
        date_format: text("date-format"),
        decimal: settings.read(
            "decimal",
            "`.` or `,`",
            one_of([(".", Mark::Point), ("point", Mark::Point), (",", Mark::Comma), ("comma", Mark::Comma)]),
        )?,
        encoding: settings.read(
            "encoding",
            "the name of an encoding, such as windows-1252, gbk or utf-16le",
            |name| encoding_rs::Encoding::for_label(name.as_bytes()),
        )?,
        sheet: text("sheet"),
        tz: settings.read("tz", "a zone such as America/New_York", |name| name.parse().ok())?,
        day_ends: settings.read("day-ends", "a time such as 17:00", |time| {
            time.replace("24:00", "00:00").parse::<NaiveTime>().ok()
        })?,
        returns: settings.read(
            "returns",
            "percent or fraction",
            one_of([("percent", percent), ("fraction", Decimal::ONE)]),
        )?,
        price_only: settings.given("price-only"),
        spread_column: text("spread-column"),
        spread_unit: settings.read("spread-unit", "bp, percent, price or points", one_of(units))?,
    })
}
