//! Seasonal windows as differences of a running sum: the explorer's figures, and what luck alone gives.

use super::board::{Arena, Board};
use crate::{
    bits::Bits,
    scan::{WINDOW_LENGTHS, random},
    score::stats,
    study::result::{Explorer, Luck},
    threads::in_parallel,
};
use chrono::{Datelike, NaiveDate};
use rand::RngExt;
use std::collections::HashMap;

const YEAR: usize = 365;
const MARKETS: u64 = 200;
const SHORTEST: usize = *WINDOW_LENGTHS.start() as usize;
const LONGEST: usize = *WINDOW_LENGTHS.end() as usize;

pub struct Seasons {
    first_year: i32,
    entries: Vec<Option<f64>>,
    exits: Vec<Option<f64>>,
}

impl Seasons {
    pub fn new(arena: &Arena) -> Self {
        let tape = &arena.tape;
        let (mut closes, mut sum) = (vec![(tape.entry(tape.first()).moment.date, 0.0)], 0.0);
        for found in tape.scored() {
            sum += tape.moves.total_return(found).max(-0.99).ln_1p();
            closes.push((found.date, sum));
        }
        let (first, last) = (closes[0].0, tape.last().date);
        let all = NaiveDate::from_yo_opt(first.year(), 1)
            .unwrap_or(first)
            .iter_days()
            .take_while(|date| date.year() <= last.year());
        let days: Vec<Option<NaiveDate>> = all
            .filter(|date| (date.month(), date.day()) != (2, 29))
            .map(|date| (first..=last).contains(&date).then_some(date))
            .collect();
        let entries = days
            .iter()
            .map(|&day| {
                Some(closes[closes.partition_point(|close| Some(close.0) < day).min(closes.len() - 1)].1)
                    .filter(|_| day.is_some())
            })
            .collect();
        let exits = days
            .iter()
            .map(|&day| Some(closes[closes.partition_point(|close| Some(close.0) <= day).checked_sub(1)?].1))
            .collect();
        Self { first_year: first.year(), entries, exits }
    }

    /// The window's log return in each year that has the whole of it.
    fn years(&self, entry: usize, length: usize) -> impl Iterator<Item = f64> {
        (entry..self.entries.len())
            .step_by(YEAR)
            .filter_map(move |day| Some((*self.exits.get(day + length)?)? - self.entries[day]?))
    }

    pub fn explorer(&self, arena: &Arena, board: &Board) -> Explorer {
        let rows: HashMap<&Bits, usize> =
            board.places.iter().zip(0..).map(|(place, row)| (arena.days(&place.entry), row)).collect();
        let (millionths, resamples) = (
            |sums: &[Option<f64>]| sums.iter().map(|sum| sum.map(|sum| (sum * 1e6).round() as i32)).collect(),
            arena.subject.setup.tests.shuffles.count + 1,
        );
        let since_new_year = |day: usize| {
            self.exits
                .chunks(YEAR)
                .filter_map(|year| Some(year[day]? - year[2]?).filter(|_| year[YEAR - 3].is_some()))
                .collect::<Vec<_>>()
        };
        let average = (0..YEAR)
            .map(since_new_year)
            .map(|sums| (stats::mean(&sums).unwrap_or(0.0) as f32, stats::deviation(&sums).unwrap_or(0.0) as f32))
            .collect();
        let (entries, exits) = (millionths(&self.entries), millionths(&self.exits));
        let mut all = Explorer {
            shortest: SHORTEST,
            longest: LONGEST,
            first_year: self.first_year,
            entries,
            exits,
            average,
            years: vec![],
            rises: vec![],
            falls: vec![],
            mean: vec![],
            t: vec![],
            reaching: vec![],
            resamples,
            outlook: vec![],
        };
        for (rule, (entry, length)) in
            (0..YEAR).flat_map(|entry| (SHORTEST..=LONGEST).map(move |length| (entry, length))).enumerate()
        {
            let returns: Vec<f64> = self.years(entry, length).map(f64::exp_m1).collect();
            let row = rows.get(&arena.matched.days[rule].slice(0..arena.tape.len())).map(|&row| &board.rows[row]);
            all.years.push(returns.len() as u16);
            all.rises.push(returns.iter().filter(|&&change| change > 1e-9).count() as u16);
            all.falls.push(returns.iter().filter(|&&change| change < -1e-9).count() as u16);
            all.mean.push((stats::mean(&returns).unwrap_or(0.0) * 1e5).round() as i32);
            all.t.push(row.map(|row| (row.t * row.side.sign() * 100.0).round() as i16));
            all.outlook.push(row.and_then(|row| row.outlook?.yearly_net).map(|net| net.to_f64().round() as i64));
            all.reaching.push(row.map(|row| (row.p_adjusted * resamples as f64).round() as u32));
        }
        all
    }

    /// A market with no season is this one with each year's days turned round by a random number.
    pub fn luck(&self, arena: &Arena, board: &Board) -> Option<Luck> {
        let (best, lengths) = (&board.places[0].entry, LONGEST - SHORTEST + 1);
        let rule = Some(arena.contest.candidate(best).rule).filter(|&rule| rule < YEAR * lengths)?;
        let returns: Vec<f64> = self.years(rule / lengths, SHORTEST + rule % lengths).collect();
        let (wins, years) = (returns.iter().filter(|&&change| change * best.side.sign() > 1e-9).count(), returns.len());
        let sums: Vec<f64> = self.exits.iter().flatten().copied().collect();
        let changes: Vec<f32> = sums.windows(2).map(|pair| (pair[1] - pair[0]) as f32).collect();
        let seed = arena.subject.setup.tests.shuffles.seed;
        let lucky = in_parallel(1..=MARKETS, |market| has_window(&changes, seed, market, wins, years - wins))
            .into_iter()
            .filter(|&has| has)
            .count();
        Some(Luck { wins, years, share: lucky as f64 / MARKETS as f64 })
    }
}

fn has_window(changes: &[f32], seed: u64, market: u64, wins: usize, losses: usize) -> bool {
    let (mut random, mut sums) = (random(seed, market), vec![0.0]);
    for year in changes.chunks(YEAR) {
        let (early, late) = year.split_at(random.random_range(0..year.len()));
        late.iter().chain(early).for_each(|change| sums.push(sums[sums.len() - 1] + change));
    }
    (SHORTEST..=LONGEST).filter(|&length| length < sums.len()).any(|length| {
        let (mut rises, mut falls, mut years) = ([0_u16; YEAR], [0_u16; YEAR], [0_u16; YEAR]);
        for (entries, exits) in sums.chunks(YEAR).zip(sums[length..].chunks(YEAR)) {
            for (day, (entry, exit)) in entries.iter().zip(exits).enumerate().take(YEAR) {
                (rises[day], falls[day], years[day]) =
                    (rises[day] + u16::from(exit > entry), falls[day] + u16::from(exit < entry), years[day] + 1);
            }
        }
        let as_good = |day: usize| {
            usize::from(rises[day].max(falls[day])) + 1 >= wins
                && usize::from(years[day] - rises[day].max(falls[day])) <= losses
        };
        (0..YEAR).any(as_good)
    })
}
