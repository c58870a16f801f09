//! One symbol's days and moves, worked out once and shared by every strategy tried on them.

use crate::{
    Result,
    bits::Bits,
    calendar::{Calendar, Status, TradingDay},
    market::{PriceSeries, Quote, difference, to_f64},
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// The part of a day through which a position is held.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hold {
    /// Close to close.
    Close,
    /// Open to close.
    Day,
    /// Close to open.
    Night,
}

/// Which moves are scored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Window {
    pub hold: Hold,
    pub from: Option<NaiveDate>,
    pub to: Option<NaiveDate>,
    /// A return no larger than this is flat.
    pub flat_band: f64,
}

/// A bar that has a move.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub bar: u32,
    /// The calendar number of the day for which the call is made. If that day then did not
    /// trade, it is earlier than the bar's own.
    pub day: u32,
    pub total_return: f64,
    /// 1 up, -1 down, 0 flat.
    pub direction: i8,
}

pub struct Tape<'a> {
    pub series: &'a PriceSeries,
    pub calendar: &'a Calendar<'a>,
    pub window: Window,
    /// Every move up to the last scored one. Those before `first_scored` are only learnt from.
    pub moves: Vec<Move>,
    pub first_scored: usize,
    /// Bars in the period that have no move: no open, an entry price of zero, or a closed day.
    pub voided: Vec<NaiveDate>,
}

impl<'a> Tape<'a> {
    pub fn new(series: &'a PriceSeries, calendar: &'a Calendar<'a>, window: Window) -> Result<Self> {
        let bars = &series.bars;
        let start = window.from.map_or(0, |from| bars.partition_point(|bar| bar.date < from));
        let end = window.to.map_or(bars.len(), |to| bars.partition_point(|bar| bar.date <= to));
        let mut tape =
            Self { series, calendar, window, moves: Vec::with_capacity(end), first_scored: 0, voided: vec![] };
        for (bar, prices) in bars[..end].iter().enumerate().skip(usize::from(window.hold != Hold::Day)) {
            match tape.move_of(bar) {
                Some(found) => tape.moves.push(found),
                None if bar >= start => tape.voided.push(prices.date),
                None => {}
            }
        }
        tape.first_scored = tape.moves.partition_point(|found| (found.bar as usize) < start);
        if tape.scored().is_empty() {
            let (first, last) = (series.first().date, series.last().date);
            return Err(if window.hold != Hold::Close && !tape.voided.is_empty() {
                bad_data!("--hold day and night need opening prices, and these days have none. Use --hold close")
            } else if bars.len() == 1 {
                bad_data!("there is one price only, on {first}, and a move takes two. Give a longer file")
            } else {
                bad_data!("no day to score in the period: the prices run from {first} to {last}. Widen --from and --to")
            });
        }
        Ok(tape)
    }

    fn move_of(&self, bar: usize) -> Option<Move> {
        let day = match self.window.hold {
            Hold::Day => self
                .calendar
                .index(self.series.bars[bar].date)
                .filter(|&day| self.calendar.status[day] == Status::Open)?,
            _ => self.calendar.next_open(self.calendar.index(self.series.bars[bar - 1].date)?)?,
        };
        let (entry, exit) = self.quotes(bar)?;
        let base = to_f64(entry.adjusted).abs();
        let total_return = (base != 0.0).then(|| to_f64(difference(exit.adjusted, entry.adjusted)) / base)?;
        // The margin keeps a move of exactly the band flat, whichever way its float was rounded.
        let band = self.window.flat_band * (1.0 + 1e-12);
        Some(Move {
            bar: bar as u32,
            day: day as u32,
            total_return,
            direction: i8::from(total_return > band) - i8::from(total_return < -band),
        })
    }

    /// The prices at which the bar's move starts and ends.
    #[inline(always)]
    pub fn quotes(&self, bar: usize) -> Option<(Quote, Quote)> {
        let series = self.series;
        let as_traded = |quote: Quote| Quote { adjusted: quote.traded, ..quote };
        Some(match self.window.hold {
            Hold::Close => (series.close(bar - 1), series.close(bar)),
            Hold::Day => (as_traded(series.open(bar)?), as_traded(series.close(bar))),
            Hold::Night => (series.close(bar - 1), series.open(bar)?),
        })
    }

    #[inline(always)]
    pub fn scored_quotes(&self, day: usize) -> Result<(Quote, Quote)> {
        self.quotes(self.scored()[day].bar as usize).ok_or_else(|| bad_data!("a scored day has no prices"))
    }

    pub fn scored(&self) -> &[Move] {
        &self.moves[self.first_scored..]
    }

    pub fn day(&self, found: &Move) -> &TradingDay {
        &self.calendar.days[found.day as usize]
    }

    pub fn date(&self, found: &Move) -> NaiveDate {
        self.series.bars[found.bar as usize].date
    }

    pub fn dates(&self) -> Vec<NaiveDate> {
        self.scored().iter().map(|found| self.date(found)).collect()
    }

    pub fn returns(&self) -> Vec<f64> {
        self.scored().iter().map(|found| found.total_return).collect()
    }

    pub fn directions(&self) -> Vec<i8> {
        self.scored().iter().map(|found| found.direction).collect()
    }

    /// The scored days whose calls are made for one of these calendar days.
    pub fn select(&self, calendar_days: &Bits) -> Bits {
        let scored = self.scored();
        Bits::from_fn(scored.len(), |at| calendar_days.get(scored[at].day as usize))
    }

    /// Bars a year over the scored period, from the data itself.
    pub fn days_a_year(&self) -> Option<f64> {
        let scored = self.scored();
        let (first, last) = ((scored[0].bar as usize).saturating_sub(1), scored[scored.len() - 1].bar as usize);
        let days = (self.series.bars[last].date - self.series.bars[first].date).num_days();
        (days > 0).then(|| (last - first) as f64 * 365.25 / days as f64)
    }
}
