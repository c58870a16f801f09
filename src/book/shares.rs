//! How a leg's weight is shared among the symbols that are active.

use crate::{
    engine::{Move, Record, Tape},
    panel::Activity,
};
use chrono::NaiveDate;
use std::collections::HashMap;

/// A trade keeps the share that it was entered at, until the right one is this far from it.
const BAND: f64 = 0.1;

/// For each symbol and scored day, how many of the leg's symbols are active at its entry.
pub fn active_counts(tapes: &[&Tape], activities: &[&Activity]) -> Vec<Vec<usize>> {
    let mut known: HashMap<(NaiveDate, NaiveDate), usize> = HashMap::new();
    let mut counts: Vec<Vec<usize>> = Vec::new();
    for (number, tape) in tapes.iter().enumerate() {
        if number > 0 && std::ptr::eq(tape.scored(), tapes[number - 1].scored()) {
            counts.push(counts[number - 1].clone());
            continue;
        }
        let count = |price_move: &Move| {
            let (entry, exit) = (tape.entry_date(price_move), price_move.date);
            let active = || activities.iter().filter(|activity| activity.is_active(entry, exit)).count().max(1);
            *known.entry((entry, exit)).or_insert_with(active)
        };
        counts.push(tape.scored().iter().map(count).collect());
    }
    counts
}

/// The record's sizes, each times the symbol's `shares` of that day. Either is empty if all of it is 1.
pub fn shared_sizes(record: &Record, tape: &Tape, shares: &[f64]) -> Vec<f64> {
    if shares.is_empty() {
        return record.sizes.clone();
    }
    let (mut sizes, mut held) = (Vec::new(), shares[0]);
    for (day, &share) in shares.iter().enumerate() {
        let goes_on = day > 0 && tape.joins_next(day - 1) && record.sides[day] == record.sides[day - 1];
        if !goes_on || (held / share - 1.0).abs() > BAND {
            held = share;
        }
        sizes.push(held * record.sizes.get(day).copied().unwrap_or(1.0));
    }
    sizes
}
