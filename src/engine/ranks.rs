//! Calls from each symbol's rank on the same month, or weekday, of earlier years.

use super::{replay::Record, tape::Tape};
use crate::market::Side;
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const FEWEST_YEARS: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RankBy {
    SameMonth,
    SameWeekday,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rank {
    pub by: RankBy,
    pub years: u32,
    #[serde(default)]
    pub top: usize,
    #[serde(default)]
    pub bottom: usize,
}

impl Rank {
    /// How many symbols it holds on a side.
    pub fn places(self, side: Side) -> usize {
        if side == Side::Long { self.top } else { self.bottom }
    }

    /// The share of the leg's size that each of them has.
    pub fn size_of(self, side: Side) -> f64 {
        1.0 / self.places(side).max(1) as f64
    }
}

/// Months or days, numbered so that one of the same kind comes every `cycle`.
#[derive(Clone, Copy)]
pub struct Periods(pub RankBy);

impl Periods {
    pub fn number(self, date: NaiveDate) -> i32 {
        if self.0 == RankBy::SameMonth { date.year() * 12 + date.month0() as i32 } else { date.num_days_from_ce() }
    }

    fn cycle(self) -> i32 {
        if self.0 == RankBy::SameMonth { 12 } else { 7 }
    }

    fn in_years(self, years: i32) -> i32 {
        if self.0 == RankBy::SameMonth { years * 12 } else { years * 364 }
    }
}

/// One symbol's score in each period that it has, once it has five years of them. All that a score uses ended a cycle ago.
fn scores(tape: &Tape, periods: Periods, years: i32) -> Vec<(i32, f64)> {
    let mut kinds: Vec<Vec<(i32, f64)>> = vec![vec![]; periods.cycle() as usize];
    for moves in tape.moves.all.chunk_by(|a, b| periods.number(a.date) == periods.number(b.date)) {
        let (number, growth) = (
            periods.number(moves[0].date),
            moves.iter().map(|price_move| 1.0 + tape.moves.total_return(price_move)).product::<f64>(),
        );
        kinds[number.rem_euclid(periods.cycle()) as usize]
            .push((number, if moves.len() == 1 { tape.moves.total_return(&moves[0]) } else { growth - 1.0 }));
    }
    // A weekday is sometimes a holiday.
    let fewest = if periods.0 == RankBy::SameMonth { FEWEST_YEARS } else { FEWEST_YEARS * 45 } as usize;
    let mut scores = Vec::new();
    for kind in &kinds {
        // The sum of the changes from `oldest` up to the period in hand.
        let (mut oldest, mut sum) = (0, 0.0);
        for (at, &(number, change)) in kind.iter().enumerate() {
            while kind[oldest].0 < number - periods.in_years(years) {
                sum -= kind[oldest].1;
                oldest += 1;
            }
            if at - oldest >= fewest && number - kind[0].0 >= periods.in_years(FEWEST_YEARS) {
                // Rounded, so that equal means tie whichever way their floats were added.
                scores.push((number, (sum / (at - oldest) as f64 * 1e13).round()));
            }
            sum += change;
        }
    }
    scores
}

/// A record for each symbol. Ties go to the earlier symbol.
pub fn ranked_records(tapes: &[&Tape], rank: Rank) -> Vec<Record> {
    let (periods, mut ranked) = (Periods(rank.by), BTreeMap::<i32, Vec<(usize, f64)>>::new());
    for (symbol, tape) in tapes.iter().enumerate() {
        scores(tape, periods, rank.years as i32)
            .into_iter()
            .for_each(|(number, score)| ranked.entry(number).or_default().push((symbol, score)));
    }
    let mut held: Vec<BTreeMap<i32, Side>> = vec![BTreeMap::new(); tapes.len()];
    ranked.retain(|_, symbols| symbols.len() >= rank.top + rank.bottom);
    let first_ranked = ranked.keys().next().copied().unwrap_or(i32::MAX);
    for (number, mut symbols) in ranked {
        symbols.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (side, chosen) in
            [(Side::Long, &symbols[..rank.top]), (Side::Short, &symbols[symbols.len() - rank.bottom..])]
        {
            for &(symbol, _) in chosen {
                held[symbol].insert(number, side);
            }
        }
    }
    let record = |(symbol, tape): (usize, &&Tape)| {
        let sides: Vec<_> = tape
            .scored()
            .iter()
            .map(|price_move| held[symbol].get(&periods.number(price_move.date)).copied())
            .collect();
        let sizes = sides.iter().map(|side| rank.size_of(side.unwrap_or(Side::Long))).collect();
        let warm_up = tape.scored().partition_point(|price_move| periods.number(price_move.date) < first_ranked);
        Record { sides, sizes, warm_up, ..Record::default() }
    };
    tapes.iter().enumerate().map(record).collect()
}
