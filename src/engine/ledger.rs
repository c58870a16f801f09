//! Calls to trades and daily equity, in exact money.

use super::{Hold, Sizing, Tape, Terms};
use crate::{
    Result,
    market::{Money, Quote, difference, rounded, to_f64},
    strategy::Side,
};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Trade {
    pub side: Side,
    /// The scored days that it spans.
    pub days: Range<usize>,
    pub entry: (NaiveDate, Decimal),
    pub exit: (NaiveDate, Decimal),
    /// Units times the multiplier.
    pub exposure: Decimal,
    pub gross: Money,
    pub costs: Money,
    pub net: Money,
    /// The position was still wanted when the data ended.
    pub open: bool,
}

/// Profit since the start, at one day's close.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub gross: Money,
    pub net: Money,
}

#[derive(Debug, Default)]
pub struct Ledger {
    pub trades: Vec<Trade>,
    /// One for each scored day. Empty if only the totals were asked for.
    pub marks: Vec<Mark>,
    pub gross: Money,
    pub costs: Money,
    pub net: Money,
    /// The value of all entries and exits.
    pub turnover: f64,
    /// The day on which compounded equity ran out, and trading stopped.
    pub ruin: Option<NaiveDate>,
}

impl Ledger {
    /// The trades and daily marks for one side (1, -1 or 0) on each scored day.
    pub fn new(tape: &Tape, terms: &Terms, sides: &[i8]) -> Result<Self> {
        let ledger = Self { marks: Vec::with_capacity(sides.len()), ..Self::default() };
        let mut ledger =
            ledger.trade_all(tape, terms, sides.iter().copied().enumerate().filter(|&(_, side)| side != 0), true)?;
        ledger.mark_idle_until(sides.len());
        Ok(ledger)
    }

    /// The trades alone, for one side on the given scored days. A scan needs no more.
    pub fn unmarked(tape: &Tape, terms: &Terms, side: Side, days: impl Iterator<Item = usize>) -> Result<Self> {
        Self::default().trade_all(tape, terms, days.map(|day| (day, side.sign())), false)
    }

    fn trade_all(
        mut self,
        tape: &Tape,
        terms: &Terms,
        calls: impl Iterator<Item = (usize, i8)>,
        marked: bool,
    ) -> Result<Self> {
        let (scored, mut calls) = (tape.scored(), calls.peekable());
        while let Some((first, sign)) = calls.next().filter(|_| self.ruin.is_none()) {
            let mut end = first + 1;
            let continues =
                |end: usize, call: &(usize, i8)| *call == (end, sign) && scored[end].bar == scored[end - 1].bar + 1;
            while tape.window.hold == Hold::Close && calls.next_if(|call| continues(end, call)).is_some() {
                end += 1;
            }
            self.trade(tape, terms, if sign > 0 { Side::Long } else { Side::Short }, first..end, marked)?;
        }
        Ok(self)
    }

    fn mark_idle_until(&mut self, day: usize) {
        self.marks.resize(day, Mark { gross: self.gross, net: self.net });
    }

    fn trade(&mut self, tape: &Tape, terms: &Terms, side: Side, mut days: Range<usize>, marked: bool) -> Result<()> {
        let series = tape.series;
        let date = |quote: &Quote| series.bars[quote.bar].date;
        let (entry, mut exit) = tape.scored_quotes(days.start)?;
        let equity = terms.capital.plus(self.net)?;
        let exposure = terms.exposure(entry.traded, equity)?;
        let scaled = |ratio: f64| if ratio == 1.0 { Ok(exposure) } else { rounded(to_f64(exposure) * ratio) };
        let mut gain_a_point =
            if series.adjusted.is_some() { scaled(to_f64(entry.traded) / to_f64(entry.adjusted))? } else { exposure };
        gain_a_point.set_sign_negative(side == Side::Short);
        let (entry_value, mut costs) = terms.order(series, exposure, &entry)?;
        let (compounds, borrows) =
            (terms.sizing == Sizing::Compound, side == Side::Short && !terms.costs.borrow.is_zero());
        if marked {
            self.mark_idle_until(days.start);
        }
        let mut gross = Money::ZERO;
        for day in if marked || compounds || borrows { days.clone() } else { days.end - 1..days.end } {
            let held_from;
            (held_from, exit) = tape.scored_quotes(day)?;
            if borrows {
                let years = (date(&exit) - date(&held_from)).num_days() as f64 / 365.0;
                let value = Money::product(scaled(held_from.units / entry.units)?, held_from.traded.abs())?;
                costs = costs.plus(value.times(rounded(to_f64(terms.costs.borrow) * years)?)?)?;
            }
            gross = Money::product(gain_a_point, difference(exit.adjusted, entry.adjusted))?;
            if day + 1 == days.end || compounds && equity.plus(gross)? <= costs {
                days.end = day + 1;
                break;
            }
            if marked {
                self.marks.push(Mark { gross: self.gross.plus(gross)?, net: self.net.plus(gross)?.minus(costs)? });
            }
        }
        let (exit_value, exit_cost) = terms.order(series, scaled(exit.units / entry.units)?, &exit)?;
        costs = costs.plus(exit_cost)?;
        let net = gross.minus(costs)?;
        (self.gross, self.costs, self.net) = (self.gross.plus(gross)?, self.costs.plus(costs)?, self.net.plus(net)?);
        self.turnover += entry_value.to_f64() + exit_value.to_f64();
        if compounds && equity.plus(net)? <= Money::ZERO {
            self.ruin = Some(date(&exit));
        }
        if marked {
            self.mark_idle_until(days.end);
        }
        let open = days.end == tape.scored().len() && tape.window.hold == Hold::Close && self.ruin.is_none();
        let (entry, exit) = ((date(&entry), entry.traded), (date(&exit), exit.traded));
        self.trades.push(Trade { side, days, entry, exit, exposure, gross, costs, net, open });
        Ok(())
    }

    /// The round-trip cost, in basis points, at which these trades would net nothing.
    pub fn break_even_bp(&self) -> Option<f64> {
        (self.turnover > 0.0).then(|| self.gross.to_f64() / (self.turnover / 2.0) * 1e4)
    }
}
