//! A leg whose rules are picked each New Year by their outlook, from earlier years only.

use crate::{
    Result,
    assess::{FittedOutlook, past_of, returns_sample, sides_on, together},
    bits::Bits,
    engine::{AccountTerms, Book, Calls, Dates, Keep, Record, Tape},
    market::Side,
    outlook::{Expected, Past},
    panel::Scored,
    progress::Progress,
    resample::{Candidates, Matched, Universe, near_copies},
    result::{Outlook, YearlyPick},
    rule::Rule,
    score::significance::Signal,
    settings::Setup,
};
use chrono::Datelike;
use serde::Deserialize;
use std::{ops::Range, sync::Arc};

/// As a book's file has it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    pub universe: Option<String>,
    pub top: usize,
}

#[derive(Clone, Debug)]
pub struct Picker {
    pub universe: Universe,
    pub top: usize,
}

/// A rule that was picked, with its share of the leg.
struct Picked {
    rule: usize,
    side: Side,
    outlook: Outlook,
    yearly_days: f64,
}

/// One symbol's picks.
pub struct Picks {
    rules: Arc<[Rule]>,
    /// For each rule, its scored days.
    days: Vec<Bits>,
    /// The scored days of each year, with its picks.
    years: Vec<(Range<usize>, Vec<Picked>)>,
    /// What would be picked on the last day.
    coming: Vec<Picked>,
}

/// Every day up to the leg's last, with the universe matched on it.
struct Training<'a> {
    tape: Tape<'a>,
    past: Past,
    rules: Arc<[Rule]>,
    days: Vec<Bits>,
    setup: &'a Setup,
}

impl Picks {
    pub fn new(picker: &Picker, scored: &Scored, progress: &Progress) -> Result<Self> {
        if !scored.tape.calendar().daily {
            return Err(bad_data!("`pick` goes by the outlook, which is for daily prices. Give those, or name a rule"));
        }
        // Like a learner, it also learns from the days before `from`.
        let tape = Tape::new(scored.tape.moves, Dates { from: None, to: Some(scored.tape.last().date) })?;
        let Matched { rules, days } = picker.universe.matched(&tape, progress)?;
        if let Some(rule) = rules.iter().find(|rule| !rule.conditions().is_empty()) {
            return Err(bad_usage!(
                "`{rule}` reacts to prices, so it has no outlook to be picked by. Take it out of the universe"
            ));
        }
        let training = Training { past: past_of(&tape), tape, rules, days, setup: scored.setup };
        let all = training.tape.scored();
        let mut years = Vec::new();
        for days in scored.tape.stretches(|date| date.year()) {
            progress.check()?;
            let year = scored.tape.scored()[days.start].date.year();
            let known = training.tape.known_before(all.partition_point(|price_move| price_move.date.year() < year));
            years.push((days, training.picks(known, picker.top)?));
        }
        let coming = training.picks(all.len(), picker.top)?;
        let is_scored = training.tape.select(&scored.tape.called_days());
        let days = training.days.iter().map(|days| days.among(&is_scored)).collect();
        Ok(Self { rules: training.rules, days, years, coming })
    }

    /// A year's picks share the leg's size equally, and their calls are added up.
    pub fn record(&self) -> Record {
        let mut record = Record::default();
        for (days, picks) in &self.years {
            for day in days.clone() {
                let votes: f64 =
                    picks.iter().filter(|pick| self.days[pick.rule].get(day)).map(|pick| pick.side.sign()).sum();
                record.sides.push(Side::of(votes));
                record.sizes.push(if votes == 0.0 { 1.0 } else { votes.abs() / picks.len() as f64 });
            }
        }
        record
    }

    /// What to expect of the picks that would be made now, and the days a year that earn it.
    pub fn outlook(&self) -> Result<Option<(Outlook, f64)>> {
        let parts: Vec<_> =
            self.coming.iter().map(|pick| (pick.outlook, pick.yearly_days / self.coming.len() as f64)).collect();
        Ok(together(&parts)?.map(|outlook| (outlook, parts.iter().map(|(_, days)| days).sum())))
    }

    /// Each pick's promise, and what it did in its year by itself.
    pub fn delivered(&self, symbol: &str, scored: &Scored, progress: &Progress) -> Result<Vec<YearlyPick>> {
        let (mut rows, account) = (Vec::new(), AccountTerms::default());
        for (days, picks) in self.years.iter().filter(|(_, picks)| !picks.is_empty()) {
            let tape = scored.tape.slice(days.clone());
            let sample = returns_sample(&tape, &scored.setup.tests);
            for &Picked { rule, side, outlook, .. } in picks {
                let called = self.days[rule].slice(days.clone());
                let record = Record {
                    sizes: vec![1.0 / picks.len() as f64; days.len()],
                    ..Record::of_sides(sides_on(side, &called))
                };
                let alone = Book::of_one(Calls::of_record(&tape, &record), &scored.setup.terms, &account);
                rows.push(YearlyPick {
                    year: tape.first().date.year(),
                    symbol: symbol.to_owned(),
                    rule: self.rules[rule].to_string(),
                    side,
                    promised: outlook,
                    effect: sample.contrast(Signal::long(&called)).on(side).effect(),
                    net: alone.simulate(Keep::Totals, progress)?.net,
                });
            }
        }
        Ok(rows)
    }
}

impl Training<'_> {
    /// The `top` rules that should pay, going by so many `known` days. A near copy of a better one is left out.
    fn picks(&self, known: usize, top: usize) -> Result<Vec<Picked>> {
        if known == 0 {
            return Ok(vec![]);
        }
        let Some(fitted) = FittedOutlook::new(&self.past, &self.tape.slice(0..known), self.setup)? else {
            return Ok(vec![]);
        };
        let candidates = Candidates::new(&self.tape, &self.days, 0..known, true);
        let gain = |expected: &Expected| expected.yearly_return(&fitted.costs);
        let mut paying = Vec::new();
        for candidate in &candidates.list {
            let Some(long) = fitted.expected(&[&self.rules[candidate.rule]], &[(Side::Long, &candidate.days)]) else {
                continue;
            };
            let (side, expected) =
                if long.effect.mean < 0.0 { (Side::Short, long.opposite()) } else { (Side::Long, long) };
            if gain(&expected) > 0.0 {
                paying.push((candidate, side, expected));
            }
        }
        paying.sort_by(|a, b| gain(&b.2).total_cmp(&gain(&a.2)));
        let copies =
            near_copies(&paying.iter().map(|(candidate, side, _)| (&candidate.days, *side)).collect::<Vec<_>>());
        let best: Vec<_> = paying.into_iter().zip(copies).filter(|(_, copied)| copied.is_none()).take(top).collect();
        let share = 1.0 / best.len() as f64;
        let mut picks = Vec::new();
        for ((candidate, side, expected), _) in best {
            let outlook = fitted.outlook(&expected, share);
            picks.push(Picked { rule: candidate.rule, side, outlook, yearly_days: expected.yearly_days });
        }
        Ok(picks)
    }
}
