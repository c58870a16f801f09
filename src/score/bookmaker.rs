//! The Bookmaker (Powers, 2003) for a caller who may pass.

use super::stats::ratio;
use crate::market::Side;
use serde::{Deserialize, Serialize};

/// Days that a trailing bookmaker watches before quoting odds.
pub const WARM_UP: usize = 250;

/// Where the fair odds come from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Odds {
    /// All scored days.
    Sample,
    /// Earlier scored days only.
    Trailing,
}

/// How many days rose, fell and stayed flat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveCounts {
    /// Days that rose.
    pub up: u64,
    /// Days that fell.
    pub down: u64,
    /// Days that did neither. A bet on one is void.
    pub flat: u64,
}

impl MoveCounts {
    fn add(&mut self, winner: Option<Side>) {
        match winner {
            Some(Side::Long) => self.up += 1,
            Some(Side::Short) => self.down += 1,
            None => self.flat += 1,
        }
    }

    /// What a long call earns at fair odds on a day when `winner` is the right side.
    pub(crate) fn payoff(&self, winner: Side) -> Option<f64> {
        let (up, down) = (self.up as f64, self.down as f64);
        let alike = if winner == Side::Long { up } else { down };
        (up > 0.0 && down > 0.0).then(|| winner.sign() * (up + down) / (2.0 * alike))
    }
}

/// The moves that followed each kind of call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallCounts {
    /// Days called long.
    pub long: MoveCounts,
    /// Days called short.
    pub short: MoveCounts,
    /// Days with no call.
    pub none: MoveCounts,
}

impl CallCounts {
    pub(crate) fn tally(sides: &[Option<Side>], winners: &[Option<Side>]) -> Self {
        let mut counts = Self::default();
        for (side, &winner) in sides.iter().zip(winners) {
            match side {
                Some(Side::Long) => counts.long.add(winner),
                Some(Side::Short) => counts.short.add(winner),
                None => counts.none.add(winner),
            }
        }
        counts
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let add =
            |a: MoveCounts, b: MoveCounts| MoveCounts { up: a.up + b.up, down: a.down + b.down, flat: a.flat + b.flat };
        Self { long: add(self.long, other.long), short: add(self.short, other.short), none: add(self.none, other.none) }
    }

    pub(crate) fn all(&self) -> MoveCounts {
        let sum = |count: fn(&MoveCounts) -> u64| count(&self.long) + count(&self.short) + count(&self.none);
        MoveCounts { up: sum(|moves| moves.up), down: sum(|moves| moves.down), flat: sum(|moves| moves.flat) }
    }

    /// The calls' score at the fair odds of all the days counted.
    pub fn bookmaker(&self) -> Bookmaker {
        let (all, long, short) = (self.all(), self.long, self.short);
        let winnings = all
            .payoff(Side::Long)
            .zip(all.payoff(Side::Short))
            .map(|(up, down)| up * (long.up as f64 - short.up as f64) + down * (long.down as f64 - short.down as f64));
        Bookmaker::new(winnings, (long.up + long.down + short.up + short.down) as f64, (all.up + all.down) as f64)
    }
}

/// What the calls won at fair odds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bookmaker {
    /// Winnings for each day that moved: 0 for a guesser, 1 for a caller who always knows.
    /// It is undefined without a call, or unless some days rose and some fell.
    pub informedness: Option<f64>,
    /// Winnings for each bet that was not void.
    pub edge_per_bet: Option<f64>,
    /// The share of the days that moved on which there was a bet.
    pub coverage: Option<f64>,
}

impl Bookmaker {
    fn new(winnings: Option<f64>, bets: f64, moves: f64) -> Self {
        // Calling every day one way wins exactly nothing, whatever the rounding.
        let winnings =
            if bets > 0.0 { winnings.map(|won| if won.abs() < 1e-11 * bets { 0.0 } else { won }) } else { None };
        Self {
            informedness: winnings.map(|won| won / moves),
            edge_per_bet: winnings.map(|won| won / bets),
            coverage: ratio(bets, moves),
        }
    }
}

/// What a long call earns on each day: zero where the bet is void.
pub struct Payoffs {
    pub each_day: Vec<f64>,
    /// The days on which a bet is not void.
    pub moves: usize,
}

impl Payoffs {
    pub fn new(winners: &[Option<Side>], odds: Odds) -> Self {
        let mut seen = MoveCounts::default();
        if odds == Odds::Sample {
            winners.iter().for_each(|&winner| seen.add(winner));
        }
        let pay = |(day, &winner): (usize, &Option<Side>)| {
            let payoff = if odds == Odds::Sample || day >= WARM_UP {
                winner.and_then(|winner| seen.payoff(winner))
            } else {
                None
            };
            if odds == Odds::Trailing {
                seen.add(winner);
            }
            payoff.unwrap_or(0.0)
        };
        let each_day: Vec<f64> = winners.iter().enumerate().map(pay).collect();
        Self { moves: each_day.iter().filter(|&&payoff| payoff != 0.0).count(), each_day }
    }

    /// The score of these calls, each a day with its side.
    pub fn settle(&self, calls: impl Iterator<Item = (usize, Side)>) -> Bookmaker {
        let (mut winnings, mut bets) = (0.0, 0.0);
        for won in calls.map(|(day, side)| side.sign() * self.each_day[day]).filter(|&won| won != 0.0) {
            (winnings, bets) = (winnings + won, bets + 1.0);
        }
        Bookmaker::new(Some(winnings), bets, self.moves as f64)
    }

    /// The same, given each day's call.
    pub fn settle_calls(&self, sides: &[Option<Side>]) -> Bookmaker {
        self.settle(sides.iter().enumerate().filter_map(|(day, side)| Some((day, (*side)?))))
    }
}
