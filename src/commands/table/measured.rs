//! What a table measures on each day, as it is shown and as it is tested.

use crate::{
    Result,
    assess::{compared_returns, returns_sample, with_clipping},
    commands::subject::Subject,
    engine::{Hold, Tape},
    market::{Instrument, known_sizes, to_f64},
    score::{
        blocks::{BLOCK, Blocks},
        controls::Controls,
        significance::Sample,
    },
    settings::{Outcome, Tests},
};

/// A day that did not move has no logarithm, so it counts as this share of the usual.
const LEAST_SHARE: f64 = 0.01;

pub struct Measured<'a> {
    /// The scored days that have the outcome.
    pub tape: Tape<'a>,
    tests: &'a Tests,
    /// For an outcome other than the return, by the instrument's days.
    amounts: Option<Vec<Amount>>,
}

#[derive(Clone, Copy, Default)]
struct Amount {
    plain: f64,
    /// The logarithm of it over its own trailing mean.
    relative: f64,
}

impl<'a> Measured<'a> {
    pub fn new(subject: &'a Subject, outcome: Outcome) -> Result<Self> {
        let (tape, tests, moves) = (subject.tape, &subject.setup.tests, subject.tape.moves);
        let is_of_whole_days = moves.hold.times().next().is_none() && moves.hold.to == Hold::CLOSE.to;
        let plain: Vec<Option<f64>> = match outcome {
            Outcome::Return => return Ok(Self { tape: tape.clone(), tests, amounts: None }),
            Outcome::Size => moves.all.iter().map(|price_move| Some(moves.total_return(price_move).abs())).collect(),
            _ if !is_of_whole_days || matches!(moves.instrument, Instrument::Pair(_)) => {
                return Err(bad_usage!(
                    "a range or a volume is that of one market's whole day. Leave out --hold, --slots and --versus, or give --outcome size"
                ));
            }
            Outcome::Range => moves.all.iter().map(|price_move| range(tape, price_move.bar as usize)).collect(),
            Outcome::Volume => {
                let volumes = subject.scored.loaded.volumes.as_deref().unwrap_or_default();
                // Vendors write a volume that they lack as 0.
                moves
                    .all
                    .iter()
                    .map(|price_move| volumes.get(price_move.bar as usize).copied().filter(|volume| *volume > 0.0))
                    .collect()
            }
        };
        let (bars, known): (Vec<usize>, Vec<f64>) = moves
            .all
            .iter()
            .zip(plain)
            .filter_map(|(price_move, plain)| Some((price_move.bar as usize, plain?)))
            .unzip();
        let Some(tape) = tape.only(|_, price_move| bars.binary_search(&(price_move.bar as usize)).is_ok()) else {
            let lacking = if outcome == Outcome::Range { "a high and a low" } else { "a volume" };
            return Err(bad_data!(
                "no day that is scored has {lacking}. Give one market's file that has, or --outcome size"
            ));
        };
        let mut amounts = vec![Amount::default(); moves.dates.len()];
        for ((bar, &plain), usual) in bars.into_iter().zip(&known).zip(known_sizes(&known)) {
            let share = if usual > 0.0 { plain / usual } else { 1.0 };
            amounts[bar] = Amount { plain, relative: share.max(LEAST_SHARE).ln() };
        }
        Ok(Self { tape, tests, amounts: Some(amounts) })
    }

    pub fn is_return(&self) -> bool {
        self.amounts.is_none()
    }

    fn amounts_on(&self, tape: &Tape, figure: fn(Amount) -> f64) -> Option<Vec<f64>> {
        let amounts = self.amounts.as_ref()?;
        Some(tape.scored().iter().map(|price_move| figure(amounts[price_move.bar as usize])).collect())
    }

    /// The outcome on some of its days, as it is.
    pub fn shown(&self, tape: &Tape) -> Vec<f64> {
        self.amounts_on(tape, |amount| amount.plain).unwrap_or_else(|| tape.returns())
    }

    /// What the effect is of.
    pub fn compared(&self, tape: &Tape) -> Vec<f64> {
        self.amounts_on(tape, |amount| amount.relative).unwrap_or_else(|| compared_returns(tape, self.tests))
    }

    pub fn sample(&self, tape: &Tape) -> Sample {
        if self.is_return() {
            return returns_sample(tape, self.tests);
        }
        let controls = Controls::new(&tape.controls(), true);
        let sample_of = |values: &[f64]| Sample::of(values, true, Blocks::even(values.len(), BLOCK)).flipped();
        with_clipping(&self.compared(tape), self.tests, |values| sample_of(values).controlled(controls.clone()))
    }
}

/// The high less the low, over the close before. That close is put in the day's own units, whatever split or roll lies between.
fn range(tape: &Tape, bar: usize) -> Option<f64> {
    let instrument = tape.moves.instrument;
    if !instrument.has_level() {
        return None;
    }
    let day = instrument.prices()?.bars.get(bar);
    let before = to_f64(instrument.traded_close(bar)?) / (1.0 + tape.moves.return_of(Hold::CLOSE, bar)?);
    Some(to_f64(day.high? - day.low?) / before.abs()).filter(|range| range.is_finite() && *range > 0.0)
}
