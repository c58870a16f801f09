//! The true levels of a back-adjusted series, from a file or from a column beside it.

use crate::{
    Result,
    load::{Fingerprint, Input, Loaded, ReadOptions, ReadSymbol, read_prices},
    market::{Levels, Prices, Series},
    settings::{Settings, beside_prices, keys, period, read_options},
};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use std::collections::BTreeMap;

/// What a file says of the levels.
pub struct ListedLevels {
    file: String,
    closes: BTreeMap<NaiveDate, Decimal>,
    /// With their first days.
    contracts: Vec<(NaiveDate, String)>,
}

impl ListedLevels {
    /// None unless `--level` names a file. That file joins `sources`.
    pub fn of_file(settings: &Settings, sources: &mut Vec<Fingerprint>) -> Result<Option<Self>> {
        let is_file = |name: &String| (keys::LEVEL.file_in)(name).is_some() || settings.is_attached(name);
        let Some(path) = settings.get(&keys::LEVEL).filter(is_file) else { return Ok(None) };
        let file = settings.file(&path);
        let read = |options: &ReadOptions| {
            let found = read_prices(&file, &ReadOptions { crosses_zero: true, ..options.clone() }, &|_| true)?;
            found.into_iter().map(|(_, loaded)| loaded).collect::<Result<Vec<Loaded>>>()
        };
        let [loaded] = &beside_prices(settings, &["level"], read)?[..] else {
            return Err(bad_data!("{path}: it holds several series, and one is wanted. Keep one level for each date"));
        };
        sources.push(loaded.source.clone());
        Ok(Some(Self::of(path, loaded)))
    }

    fn of(file: String, loaded: &Loaded) -> Self {
        Self { file, closes: closes_of(loaded).collect(), contracts: loaded.contracts.clone() }
    }

    /// The levels in a `column` of the file that the symbol came from.
    pub fn of_column(settings: &Settings, column: String, symbol: &str, file: &Input) -> Result<Self> {
        let options = ReadOptions { column: Some(column), ..read_options(settings) };
        let mut found: Vec<ReadSymbol> = read_prices(file, &options, &|_| true)?;
        let loaded = found.swap_remove(found.iter().position(|(name, _)| name == symbol).unwrap_or(0)).1?;
        Ok(Self::of(file.name(), &loaded))
    }

    /// A day without a level takes that of the day before, moved as the series moved. `own` are the contracts that
    /// the series names, which count if the levels name none.
    pub fn beside(&self, series: &Prices, own: &[(NaiveDate, String)], settings: &Settings) -> Result<Levels> {
        let (dates, adjusted, scored) = (series.bars.dates(), series.bars.closes(), period(settings));
        let mut closes: Vec<Decimal> = Vec::new();
        for (bar, &date) in dates.iter().enumerate() {
            let Some((&last, &level)) = self.closes.range(..=date).next_back() else {
                return Err(bad_data!("--level has no value for {date}. Give levels from the start of the series"));
            };
            if scored.contains(date) {
                Series::check_age(&self.file, last, date, Series::PRICE_DAYS)?;
            }
            closes.push(match closes.last() {
                Some(before) if last < date => before + adjusted[bar] - adjusted[bar - 1],
                _ => level,
            });
        }
        Ok(with_contracts(closes, series, if self.contracts.is_empty() { own } else { &self.contracts }))
    }
}

/// The levels of a `series`, with the contract that each of its days is in. `starts` are the contracts' first days.
pub fn with_contracts(closes: Vec<Decimal>, series: &Prices, starts: &[(NaiveDate, String)]) -> Levels {
    let mut levels = Levels { closes, listed: vec![], contracts: vec![] };
    for date in series.bars.dates() {
        let named = starts[..starts.partition_point(|(start, _)| start <= date)].last().map(|(_, name)| name);
        if let Some(name) = named.filter(|&name| levels.contracts.last() != Some(name)) {
            levels.contracts.push(name.clone());
        }
        levels.listed.push(levels.contracts.len().saturating_sub(1) as u16);
    }
    levels
}

fn closes_of(loaded: &Loaded) -> impl Iterator<Item = (NaiveDate, Decimal)> {
    loaded.instrument.prices().into_iter().flat_map(|prices| prices.bars.iter()).map(|bar| (bar.date, bar.close))
}
