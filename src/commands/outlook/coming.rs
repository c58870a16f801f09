//! The days after the last scored one, and the trades that their forecasts are worth.

use crate::{
    Result,
    assess::{FittedOutlook, cents},
    calendar::{ComingDays, TradingDay},
    engine::Tape,
    market::Side,
    outlook::{Cells, Estimate, best_sides, cell_rules},
    result::{ComingDay, ComingTrade},
    score::stats::upper_tail,
};
use chrono::Days;
use std::ops::Range;

const MOST_REASONS: usize = 3;

pub struct Coming<'a> {
    fitted: &'a FittedOutlook<'a>,
    starts_the_day_before: bool,
    days: Vec<TradingDay>,
    cells: Vec<Cells>,
    /// Each day's expected return.
    expected: Vec<f64>,
}

impl<'a> Coming<'a> {
    /// The trading days among so many calendar days `ahead`.
    pub fn new(fitted: &'a FittedOutlook<'a>, tape: &Tape, ahead: u64) -> Self {
        let (last, dates) = (tape.last().date, tape.moves.instrument.market_days());
        let days: Vec<TradingDay> =
            ComingDays::new(&dates, last, last + Days::new(ahead), &tape.calendar().schedule).days().collect();
        let cells: Vec<Cells> = days.iter().map(Cells::of).collect();
        let expected = cells.iter().map(|&cells| fitted.model.forecast(cells) * fitted.model.unit).collect();
        Self { fitted, starts_the_day_before: tape.moves.hold.starts_the_day_before(), days, cells, expected }
    }

    pub fn days(&self) -> Vec<ComingDay> {
        let day = |(number, day): (usize, &TradingDay)| {
            let estimate = self.estimate(Side::Long, number..number + 1);
            ComingDay { date: day.date(), expected: estimate.mean, interval: estimate.interval() }
        };
        self.days.iter().enumerate().map(day).collect()
    }

    pub fn trades(&self) -> Result<Vec<ComingTrade>> {
        let costs = &self.fitted.costs;
        // The first day's trade would have been entered at a price that has already printed.
        let (mut trades, mut start) = (Vec::new(), usize::from(self.starts_the_day_before).min(self.days.len()));
        for sides in best_sides(&self.expected[start..], costs).chunk_by(|a, b| a == b && costs.holding.stays_open) {
            if let Some(side) = sides[0] {
                trades.push(self.trade(side, start..start + sides.len())?);
            }
            start += sides.len();
        }
        Ok(trades)
    }

    fn trade(&self, side: Side, days: Range<usize>) -> Result<ComingTrade> {
        let FittedOutlook { model, costs, value, .. } = self.fitted;
        let estimate = self.estimate(side, days.clone());
        let costs = costs.round_trip + days.len() as f64 * costs.of_a_day(side);
        Ok(ComingTrade {
            side,
            entry: self.days[days.start - usize::from(self.starts_the_day_before)].date(),
            exit: self.days[days.end - 1].date(),
            expected: estimate.mean,
            interval: estimate.interval(),
            confidence: upper_tail((costs - estimate.mean) / estimate.error),
            deviation: model.unit * (days.len() as f64).sqrt(),
            costs,
            net: cents(value.unwrap_or(0.0) * (estimate.mean - costs))?,
            reasons: self.reasons(side, days),
        })
    }

    fn estimate(&self, side: Side, days: Range<usize>) -> Estimate {
        let model = &self.fitted.model;
        let error = model.error(&self.cells[days.clone()]);
        Estimate { mean: side.sign() * self.expected[days].iter().sum::<f64>(), error: error * model.unit }
    }

    /// The cells that add most on this side.
    fn reasons(&self, side: Side, days: Range<usize>) -> Vec<String> {
        let (parts, rules) = (self.fitted.model.parts(&self.cells[days]), cell_rules());
        let mut helpful: Vec<usize> = (0..parts.len()).filter(|&cell| side.sign() * parts[cell] > 0.0).collect();
        helpful.sort_by(|&a, &b| parts[b].abs().total_cmp(&parts[a].abs()));
        helpful.into_iter().take(MOST_REASONS).map(|cell| rules[cell].clone()).collect()
    }
}
