//! What the gate's findings mean for one study's days.

use crate::{
    Result,
    engine::{Dates, Moves},
    load::{Jump, Loaded, PriceField, Refusal, Void, Voided},
    result::DataState,
    settings::Setup,
    warning::{Examples, Warning},
    words::{count, grouped},
};
use chrono::{Datelike, NaiveDate};
use std::collections::BTreeMap;

const MOST_VOID: f64 = 0.25;

/// The void prices that these moves would have traded at, or been stopped by if there are `exits`.
fn needed<'a>(loaded: &'a Loaded, moves: &'a Moves, exits: bool) -> impl Iterator<Item = &'a Voided> {
    loaded.gate.voided.iter().filter(move |voided| match voided.field {
        PriceField::Close => true,
        PriceField::Move => moves.hold.starts_the_day_before(),
        PriceField::Open => exits || moves.hold.uses_opens(),
        PriceField::High | PriceField::Low => exits,
    })
}

/// Refuses a study that the gate has a refusal for, or that needs void prices on too many of its days.
pub fn check_gate(loaded: &Loaded, moves: &Moves, setup: &Setup) -> Result<()> {
    let stands =
        |refusal: &&Refusal| refusal.days.is_empty() || refusal.days.iter().any(|&day| setup.period.contains(day));
    if let Some(refusal) = loaded.gate.refusals.iter().find(stands) {
        return Err(bad_data!("{}", refusal.message));
    }
    // A list would be biased without the symbols that have many faults, so those lose only their days.
    if setup.is_in_list {
        return Ok(());
    }
    let has_move = |date: NaiveDate| moves.all.binary_search_by_key(&date, |price_move| price_move.date).is_ok();
    let mut lost: Vec<&Voided> = needed(loaded, moves, false).filter(|voided| !has_move(voided.date)).collect();
    lost.dedup_by_key(|voided| voided.date);
    let in_period: Vec<&Voided> = lost.iter().copied().filter(|voided| setup.period.contains(voided.date)).collect();
    let Some(example) = in_period.get(in_period.len() / 2) else { return Ok(()) };
    let days = in_period.len() + moves.all.iter().filter(|price_move| setup.period.contains(price_move.date)).count();
    if in_period.len() as f64 <= MOST_VOID * days as f64 {
        return Ok(());
    }
    let remedy = match sound_years(&lost, moves) {
        Some(years) => format!("The sound years are {years}: keep to those with --from and --to"),
        None => "No year is sound: use another file".into(),
    };
    let other_hold = if example.field == PriceField::Open { ", use --hold close" } else { "" };
    Err(bad_data!(
        "{}: a price that the study needs is void on {} of its {}. On {}, for one, {}. {remedy}{other_hold}, or give --keep-doubtful to take the file at its word",
        loaded.source.name,
        grouped(in_period.len()),
        count(days, "day"),
        example.date,
        example.code.reason()
    ))
}

/// The years that lose few of their days, such as `1962 to 1970, 2014`.
fn sound_years(lost: &[&Voided], moves: &Moves) -> Option<String> {
    let mut spare_days = BTreeMap::<i32, f64>::new();
    moves.all.iter().for_each(|price_move| *spare_days.entry(price_move.date.year()).or_default() += MOST_VOID);
    lost.iter().for_each(|voided| *spare_days.entry(voided.date.year()).or_default() -= 1.0 - MOST_VOID);
    let sound: Vec<i32> = spare_days.into_iter().filter(|(_, spare)| *spare >= 0.0).map(|(year, _)| year).collect();
    let stretch = |years: &[i32]| match years {
        [first, .., last] => format!("{first} to {last}"),
        one => one[0].to_string(),
    };
    (!sound.is_empty()).then(|| sound.chunk_by(|a, b| a + 1 == *b).map(stretch).collect::<Vec<_>>().join(", "))
}

/// The void prices that touch the days of a `period`.
pub fn void_warning(loaded: &Loaded, moves: &Moves, setup: &Setup, period: Dates) -> Option<Warning> {
    let touching = needed(loaded, moves, setup.terms.exits.are_set()).filter(|voided| period.contains(voided.date));
    // A change of contract is no fault, and has a note of its own.
    let faults = touching.filter(|voided| voided.code != Void::Splice);
    Examples::of(faults.map(|voided| format!("the {} of {}", voided.field, voided.date)), 3).map(Warning::VoidPrices)
}

/// The jumps that went unscored, since each may be a split.
pub fn maybe_splits(loaded: &Loaded) -> impl Iterator<Item = &Jump> {
    let is_void = |jump: &&Jump| {
        let voided = Voided { date: jump.date, field: PriceField::Move, code: Void::MaybeSplit };
        loaded.gate.voided.binary_search(&voided).is_ok()
    };
    loaded.habits.jumps.iter().filter(is_void)
}

/// The same, counted by kind.
pub fn count_voids(loaded: &Loaded, moves: &Moves, setup: &Setup, period: Dates) -> DataState {
    let mut state = DataState { decisions: loaded.gate.decisions.clone(), ..DataState::default() };
    for voided in needed(loaded, moves, setup.terms.exits.are_set()).filter(|voided| period.contains(voided.date)) {
        match (voided.field, voided.code) {
            (_, Void::Splice) => {}
            (_, Void::MaybeSplit) => state.maybe_splits += 1,
            (PriceField::Close, _) => state.void_closes += 1,
            (PriceField::Move, _) => state.void_moves += 1,
            _ => state.void_others += 1,
        }
    }
    state
}
