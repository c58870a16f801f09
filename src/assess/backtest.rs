//! A book with the way that its calls are tested. A run and a scan's rule are each a book of one leg.

use super::tested::{Called, returns_sample};
use crate::{
    Result,
    engine::{Book, Calls},
    progress::Progress,
    resample::{Resampled, Shuffles, flip_fortnights, resample},
    score::{
        Significance,
        blocks::Blocks,
        pooled::Fortnights,
        significance::{Contrast, Sample},
        stats,
    },
    settings::Setup,
    threads::in_parallel,
};
use chrono::NaiveDate;
use std::ops::RangeInclusive;

/// What each symbol of a leg counts for when calls are pooled.
#[derive(Clone, Copy)]
pub enum Weight {
    /// A share of the capital.
    Capital(f64),
    /// A yearly volatility, as a share of the capital.
    Risk(f64),
}

#[derive(Clone, Copy)]
pub struct LegTest<'a> {
    pub setup: &'a Setup,
    pub weight: Weight,
}

pub struct Backtest<'a> {
    pub book: Book<'a>,
    /// Its periods, its resamples and its level of significance.
    pub setup: &'a Setup,
    /// One for each of the book's legs.
    legs: Vec<LegTest<'a>>,
    /// It has several symbols, whose calls are added up by fortnight and tested together.
    is_pooled: bool,
}

impl<'a> Backtest<'a> {
    pub fn new(book: Book<'a>, legs: Vec<LegTest<'a>>, setup: &'a Setup) -> Self {
        Self { is_pooled: book.symbols().count() > 1, book, legs, setup }
    }

    pub fn of_run(calls: Calls<'a>, setup: &'a Setup) -> Self {
        let leg = LegTest { setup, weight: Weight::Capital(1.0) };
        Self::new(Book::of_one(calls, &setup.terms, &setup.account), vec![leg], setup)
    }

    /// The same, started afresh on some of its days.
    pub fn during(&self, period: &RangeInclusive<NaiveDate>) -> Backtest<'_> {
        Backtest { book: self.book.during(period), legs: self.legs.clone(), ..*self }
    }

    /// One of its legs by itself.
    pub fn leg(&self, number: usize) -> Self {
        let book = Book { legs: vec![self.book.legs[number].clone()], account: self.book.account };
        Self::new(book, vec![self.legs[number]], self.legs[number].setup)
    }

    /// Its only symbol's calls, and the returns that they are tested on. None if it is pooled.
    pub(super) fn only_symbol(&self) -> Option<(&Calls<'a>, Sample)> {
        if self.is_pooled {
            return None;
        }
        let (leg, calls) = self.book.symbols().next()?;
        Some((calls, returns_sample(&calls.tape, &self.legs[leg].setup.tests)))
    }

    /// One symbol's returns by fortnight, and what they count for.
    pub(super) fn pooled_sample(&self, leg: usize, calls: &Calls) -> (Sample, f64) {
        let (LegTest { setup, weight }, tape) = (self.legs[leg], &calls.tape);
        let weight = match weight {
            Weight::Capital(share) => share,
            Weight::Risk(risk) => {
                let daily = stats::deviation(&tape.returns()).unwrap_or(0.0);
                stats::ratio(risk, daily * tape.days_a_year().unwrap_or(0.0).sqrt()).unwrap_or(0.0)
            }
        };
        (returns_sample(tape, &setup.tests).in_blocks(Blocks::fortnights(&tape.dates())), weight)
    }

    pub(super) fn pooled_sums(&self) -> Fortnights {
        let sums = |(leg, calls): (usize, &Calls)| {
            let (sample, weight) = self.pooled_sample(leg, calls);
            Fortnights::new(&sample, Called::new(calls.sides).signal(), weight)
        };
        let mut total = Fortnights::default();
        in_parallel(self.book.symbols(), sums).iter().for_each(|own| total.add(own));
        total
    }

    /// What a test found. Pooled calls have no one effect.
    pub(super) fn significance(&self, contrast: &Contrast, p: f64) -> Significance {
        if self.is_pooled {
            Significance { t: Some(contrast.t), p: Some(p), ..Significance::default() }
        } else {
            contrast.of_returns(Some(p))
        }
    }

    /// Whether its called days' returns differ from their controls'.
    pub fn test(&self, progress: &Progress) -> Result<ReturnsTest> {
        let resampled = test_together(&[self], self.setup.tests.shuffles, progress)?;
        Ok(ReturnsTest { significance: self.significance(&resampled.contrasts[0], resampled.p[0]), resampled })
    }
}

pub struct ReturnsTest {
    pub significance: Significance,
    pub resampled: Resampled,
}

fn called<'a>(backtests: impl IntoIterator<Item = &'a Backtest<'a>>) -> Vec<Called> {
    let symbols = backtests.into_iter().flat_map(|backtest| backtest.book.symbols());
    symbols.map(|(_, calls)| Called::new(calls.sides)).collect()
}

/// Tests backtests that differ only in their calls. They share the resamples, which changes no figure.
fn test_together(backtests: &[&Backtest], shuffles: Shuffles, progress: &Progress) -> Result<Resampled> {
    if let Some((_, sample)) = backtests[0].only_symbol() {
        let called = called(backtests.iter().copied());
        return resample(&sample, &called.iter().map(Called::signal).collect::<Vec<_>>(), shuffles, progress);
    }
    let sums: Vec<Fortnights> = backtests.iter().map(|backtest| backtest.pooled_sums()).collect();
    flip_fortnights(&sums.iter().map(|sums| (sums, 0.0)).collect::<Vec<_>>(), shuffles, progress)
}

/// The contrast and the own p-value of each such backtest. Only those whose p may be small get all the resamples.
pub(super) fn test_each(backtests: &[Backtest], progress: &Progress) -> Result<(Vec<Contrast>, Vec<f64>)> {
    let (shuffles, all) = (backtests[0].setup.tests.shuffles, Vec::from_iter(backtests));
    let first = shuffles.first_look_at_each();
    let Resampled { contrasts, mut p, .. } = test_together(&all, first, progress)?;
    let open: Vec<usize> = (0..all.len()).filter(|&number| !shuffles.is_settled(p[number], first.count)).collect();
    if !open.is_empty() {
        let in_doubt: Vec<&Backtest> = open.iter().map(|&number| all[number]).collect();
        let closer = test_together(&in_doubt, Shuffles::fixed(shuffles.count, shuffles.seed), progress)?;
        open.iter().zip(closer.p).for_each(|(&number, closer)| p[number] = closer);
    }
    Ok((contrasts, p))
}

/// The contrasts of such backtests, with no resampling.
pub(super) fn contrasts(backtests: &[Backtest]) -> Vec<Contrast> {
    match backtests[0].only_symbol() {
        Some((_, sample)) => called(backtests).iter().map(|called| sample.contrast(called.signal())).collect(),
        None => backtests.iter().map(|backtest| backtest.pooled_sums().contrast(0.0)).collect(),
    }
}
