//! A record of calls scored all three ways.

use super::setup::{Setup, Tests};
use crate::{
    Result,
    bits::Bits,
    engine::{Ledger, Tape},
    progress::Progress,
    scan::{Permuted, permute},
    score::{
        Bookmaker, CallCounts, Pnl, Significance, Verdict,
        bookmaker::Payoffs,
        significance::{Sample, Signal, clipped},
    },
};
use serde::{Deserialize, Serialize};

/// The two permutation tests of a record.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Whether the called days' returns differ from the others'. This decides the verdict.
    pub returns: Significance,
    /// Whether the called days' directions differ from the others'.
    pub informedness: Significance,
}

impl Tests {
    /// Returns as the test takes them.
    pub fn tested(&self, returns: &[f64]) -> Vec<f64> {
        if self.clip { clipped(returns) } else { returns.to_vec() }
    }
}

/// The days called long and short.
pub struct Called(Bits, Bits);

impl Called {
    pub fn new(sides: &[i8]) -> Self {
        Self(Bits::from_fn(sides.len(), |day| sides[day] > 0), Bits::from_fn(sides.len(), |day| sides[day] < 0))
    }

    pub fn signal(&self) -> Signal<'_> {
        Signal { long: &self.0, short: Some(&self.1) }
    }
}

/// The scores that need no money.
pub struct Tested {
    pub bookmaker: Bookmaker,
    pub evidence: Evidence,
    pub sample: Sample,
    pub permuted: Permuted,
}

impl Tested {
    pub fn new(tape: &Tape, sides: &[i8], tests: &Tests, progress: &Progress) -> Result<Self> {
        let payoffs = Payoffs::new(&tape.directions(), tests.odds);
        let bookmaker = payoffs.settle(sides.iter().copied().enumerate());
        let (called, sample) = (Called::new(sides), Sample::new(&tests.tested(&tape.returns())));
        let test = |sample| permute(sample, &[called.signal()], tests.shuffles, progress);
        let (permuted, by_direction) = (test(&sample)?, test(&Sample::new(&payoffs.each_day))?);
        let outcome = |test: &Permuted, divisor| test.contrasts[0].significance(Some(test.p[0]), divisor);
        let informedness =
            if payoffs.moves > 0 { outcome(&by_direction, payoffs.moves as f64) } else { Significance::default() };
        let possible = |(low, high): (f64, f64)| (low.max(-1.0), high.min(1.0));
        let informedness = Significance { interval: informedness.interval.map(possible), ..informedness };
        Ok(Self {
            bookmaker,
            evidence: Evidence { returns: outcome(&permuted, permuted.contrasts[0].weight), informedness },
            sample,
            permuted,
        })
    }
}

pub struct Assessment {
    pub tested: Tested,
    pub calls: CallCounts,
    pub ledger: Ledger,
    pub pnl: Pnl,
    pub verdict: Verdict,
}

impl Assessment {
    pub fn new(tape: &Tape, sides: &[i8], setup: &Setup, progress: &Progress) -> Result<Self> {
        let ledger = Ledger::new(tape, &setup.terms, sides)?;
        let pnl = Pnl::of(&ledger, &setup.terms, tape.days_a_year())?;
        let tested = Tested::new(tape, sides, &setup.tests, progress)?;
        let verdict =
            Verdict::of(pnl.trades, tested.permuted.contrasts[0].t, tested.permuted.p[0], setup.tests.alpha, pnl.net);
        Ok(Self { tested, calls: CallCounts::tally(sides, &tape.directions()), ledger, pnl, verdict })
    }
}
