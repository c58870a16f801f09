//! What the files of one layout show together: the vendor's habits, and the market's days.

use super::{
    gate::{self, Findings},
    inference::{CONVINCING, Leaning},
    instrument::Loaded,
};
use crate::{
    calendar::{ByDate, Exchange, ExchangeChoice, is_daily},
    market::{Instrument, Prices, Venue, difference},
    words::count,
};
use chrono::{Datelike, NaiveDate};
use std::{cell::LazyCell, collections::BTreeMap, ops::RangeInclusive};

/// Fewer symbols are no market.
const FEWEST_SYMBOLS: usize = 3;
/// Plain splits for each year of a symbol. Closes as they traded have about one in thirty, and adjusted ones one in a thousand.
const SPLITS_IF_UNADJUSTED: f64 = 0.005;
const SPLITS_IF_ADJUSTED: f64 = 0.002;
const YEARS_TO_SHOW_NONE: f64 = 200.0;
/// A symbol that trades on more than this share of a market's closed days is in another market.
const MOST_TRADED_HOLIDAYS: f64 = 0.25;

/// The evidence in each symbol, added up by layout.
#[derive(Default)]
pub struct Survey(BTreeMap<String, Tally>);

#[derive(Default)]
struct Tally {
    symbols: usize,
    /// That the closes lack splits, and dividends.
    evidence: [f64; 2],
    years: f64,
    plain_splits: usize,
    /// The first and last dates of the daily ones, and how many traded on each day.
    lives: Vec<RangeInclusive<NaiveDate>>,
    trading: ByDate<usize>,
}

/// What was settled for each layout.
#[derive(Default)]
pub struct Neighbours(BTreeMap<String, Vendor>);

struct Vendor {
    closes_lack: [Option<bool>; 2],
    closes_are_adjusted: Option<bool>,
    /// The days on which most of its symbols traded, in order, and the other weekdays between those.
    open_days: Vec<NaiveDate>,
    shut_days: Vec<NaiveDate>,
    exchange: Option<(&'static Exchange, Venue)>,
}

/// Whether each bar holds a trade. One with no volume does not, and nor does a mere repeat of a price that mostly moves.
fn trades(prices: &Prices, volumes: Option<&[f64]>) -> Vec<bool> {
    let (dates, closes) = (prices.bars.dates(), prices.bars.closes());
    let has_volume = |bar: usize| volumes.is_some_and(|volumes| volumes[bar] > 0.0);
    let moves = |bar: usize| bar == 0 || !difference(closes[bar], closes[bar - 1]).is_zero();
    let has_volumes = gate::mostly_by_year(dates, has_volume);
    let mostly_moves = LazyCell::new(|| gate::mostly_by_year(dates, moves));
    let has_trade = |bar: usize| if has_volumes[bar] { has_volume(bar) } else { moves(bar) || !mostly_moves[bar] };
    (0..dates.len()).map(has_trade).collect()
}

impl Survey {
    pub fn add(&mut self, loaded: &Loaded) {
        let Instrument::Priced(prices) = &loaded.instrument else { return };
        let (tally, dates) = (self.0.entry(loaded.habits.layout.clone()).or_default(), prices.bars.dates());
        tally.symbols += 1;
        for (total, leaning) in tally.evidence.iter_mut().zip(loaded.habits.leanings) {
            *total += leaning.map_or(0.0, |leaning| leaning.evidence.clamp(-CONVINCING, CONVINCING));
        }
        tally.years += (dates[dates.len() - 1] - dates[0]).num_days() as f64 / 365.25;
        tally.plain_splits += loaded.habits.jumps.iter().filter(|jump| jump.is_plain_split()).count();
        if is_daily(dates) {
            tally.lives.push(dates[0]..=dates[dates.len() - 1]);
            let has_trade = trades(prices, loaded.volumes.as_deref());
            // A row that only repeats a price is a poor witness, but thin shares have many.
            (0..dates.len()).for_each(|bar| *tally.trading.entry(dates[bar]) += if has_trade[bar] { 4 } else { 1 });
            prices.void_days.iter().for_each(|day| *tally.trading.entry(*day) += 4);
        }
    }

    pub fn settle(self, choice: ExchangeChoice) -> Neighbours {
        let markets = self.0.into_iter().filter(|(_, tally)| tally.symbols >= FEWEST_SYMBOLS);
        Neighbours(markets.map(|(layout, tally)| (layout, tally.settle(choice))).collect())
    }
}

impl Tally {
    fn settle(self, choice: ExchangeChoice) -> Vendor {
        let mut firsts: Vec<NaiveDate> = self.lives.iter().map(|life| *life.start()).collect();
        let mut lasts: Vec<NaiveDate> = self.lives.iter().map(|life| *life.end()).collect();
        firsts.sort_unstable();
        lasts.sort_unstable();
        let alive = |date: NaiveDate| {
            firsts.partition_point(|first| *first <= date) - lasts.partition_point(|last| *last < date)
        };
        let is_open = |(date, votes): (NaiveDate, &usize)| {
            (*votes * 2 > 3 * alive(date) || alive(date) < FEWEST_SYMBOLS).then_some(date)
        };
        let open_days: Vec<NaiveDate> = self.trading.iter().filter_map(is_open).collect();
        let every_day = open_days
            .first()
            .into_iter()
            .flat_map(NaiveDate::iter_days)
            .take_while(|date| Some(date) < open_days.last());
        let is_shut = |date: &NaiveDate| {
            date.weekday().number_from_monday() <= 5
                && alive(*date) >= FEWEST_SYMBOLS
                && open_days.binary_search(date).is_err()
        };
        let shut_days: Vec<NaiveDate> = every_day.filter(is_shut).collect();
        let exchange = choice.agreeing(|_| open_days[..].into(), |_| false).map(|exchange| {
            let closures = exchange.closures_between(NaiveDate::MIN, NaiveDate::MAX);
            let is_unscheduled =
                |date: &&NaiveDate| exchange.years.contains(&date.year()) && closures.binary_search(date).is_err();
            let mut venue = Venue {
                is_a_markets: true,
                closed_days: shut_days.iter().filter(is_unscheduled).copied().collect(),
                ..exchange.venue(&open_days)
            };
            venue.extra_days.retain(|date| alive(*date) >= FEWEST_SYMBOLS);
            (exchange, venue)
        });
        let splits_a_year = self.plain_splits as f64 / self.years;
        let closes_are_adjusted = if self.plain_splits >= FEWEST_SYMBOLS && splits_a_year > SPLITS_IF_UNADJUSTED {
            Some(false)
        } else {
            (self.years >= YEARS_TO_SHOW_NONE && splits_a_year < SPLITS_IF_ADJUSTED).then_some(true)
        };
        let closes_lack = self.evidence.map(|evidence| (evidence.abs() > CONVINCING).then_some(evidence > 0.0));
        Vendor { closes_lack, closes_are_adjusted, open_days, shut_days, exchange }
    }
}

impl Neighbours {
    /// As [`ReadOptions`](crate::load::ReadOptions) takes them.
    pub fn habits(&self) -> BTreeMap<String, [Option<bool>; 2]> {
        self.0.iter().map(|(layout, vendor)| (layout.clone(), vendor.closes_lack)).collect()
    }

    /// Whether those habits would have the symbol adjusted otherwise, so that it must be read again.
    pub fn overrule(&self, loaded: &Loaded) -> bool {
        let Some(vendor) = self.0.get(&loaded.habits.layout) else { return false };
        let differs = |(own, lack): (Option<Leaning>, Option<bool>)| {
            own.zip(lack).is_some_and(|(own, lack)| {
                (own.is_uncertain || own.lack != lack) && Leaning::yields_to(own.evidence, lack)
            })
        };
        loaded.habits.leanings.into_iter().zip(vendor.closes_lack).any(differs)
    }

    /// Settles what the symbol's own file left open: its jumps, its days and its exchange.
    pub fn apply(&self, loaded: &mut Loaded, choice: ExchangeChoice, keeps_doubtful: bool) {
        let (Some(vendor), Instrument::Priced(prices)) = (self.0.get(&loaded.habits.layout), &mut loaded.instrument)
        else {
            return;
        };
        gate::void_jumps(prices, &loaded.habits.jumps, vendor.closes_are_adjusted, &mut loaded.gate);
        loaded.gate.tidy();
        if choice != ExchangeChoice::None
            && let Some(untraded) = vendor.untraded_closed_days(prices, loaded.volumes.as_deref())
        {
            if !untraded.is_empty() && untraded.len() < prices.bars.dates().len() && !keeps_doubtful {
                let kept: Vec<usize> =
                    (0..prices.bars.dates().len()).filter(|bar| untraded.binary_search(bar).is_err()).collect();
                *prices = prices.only(&kept);
                loaded.volumes = loaded.volumes.take().map(|volumes| kept.iter().map(|&bar| volumes[bar]).collect());
                loaded.gate.decisions.push(format!(
                    "it loses {} with no trade, from when the rest of its market was closed",
                    count(untraded.len(), "row")
                ));
            }
            vendor.give_exchange(prices, choice, &mut loaded.gate);
        }
        loaded.reading.decisions.retain(|decision| !gate::is_about_extra_days(decision));
        let new: Vec<String> = loaded
            .gate
            .decisions
            .iter()
            .filter(|decision| !loaded.reading.decisions.contains(decision))
            .cloned()
            .collect();
        loaded.reading.decisions.extend(new);
    }
}

impl Vendor {
    /// The bars, in order, that fall on the market's closed days and hold no trade. None if the symbol is in another market.
    fn untraded_closed_days(&self, prices: &Prices, volumes: Option<&[f64]>) -> Option<Vec<usize>> {
        let (dates, own) = (prices.bars.dates(), &prices.listing.venue.exchange);
        let is_elsewhere =
            own.is_some() && *own != self.exchange.as_ref().and_then(|(_, venue)| venue.exchange.clone());
        if is_elsewhere || !is_daily(dates) || self.open_days.is_empty() {
            return None;
        }
        let mut open = self.open_days.iter().peekable();
        let is_closed = |&bar: &usize| {
            while open.next_if(|day| **day < dates[bar]).is_some() {}
            open.peek() != Some(&&dates[bar])
        };
        let has_trade = LazyCell::new(|| trades(prices, volumes));
        let (traded, untraded): (Vec<usize>, Vec<usize>) =
            (0..dates.len()).filter(is_closed).partition(|&bar| has_trade[bar]);
        let holidays = self.shut_days.iter().filter(|day| (dates[0]..dates[dates.len() - 1]).contains(day)).count();
        (traded.len() as f64 <= (MOST_TRADED_HOLIDAYS * holidays as f64).max(1.0)).then_some(untraded)
    }

    fn give_exchange(&self, prices: &mut Prices, choice: ExchangeChoice, findings: &mut Findings) {
        let Some((exchange, market)) = &self.exchange else { return };
        if choice.given().is_some_and(|given| given.codes != exchange.codes) {
            return;
        }
        let (dates, mut venue) = (prices.bars.dates(), Venue { zone: prices.listing.venue.zone, ..market.clone() });
        let own_days: Vec<NaiveDate> =
            exchange.venue(dates).extra_days.into_iter().filter(|day| !market.extra_days.contains(day)).collect();
        findings.decisions.retain(|decision| !gate::is_about_extra_days(decision));
        findings.pins.retain(|(flag, _)| flag != "exchange");
        gate::record_exchange(exchange, choice, &own_days, findings);
        venue.extra_days.extend(own_days);
        venue.closed_days.retain(|day| dates.binary_search(day).is_err());
        prices.listing.venue = venue;
    }
}
