//! Prices that cannot be true.

use super::{
    findings::{Findings, PriceField, Void},
    years::{mostly_by_year, years},
};
use crate::{
    load::{
        layout::Field,
        prices::{rows::Rows, source::Source},
    },
    market::{Packed, usual_moves},
};
use std::cell::LazyCell;

/// A price is well outside its range by two usual moves, kept between these two sizes.
const WELL_OUTSIDE: (f64, f64) = (0.005, 0.1);
/// Rounding may put a close outside its range by so much.
const ROUNDING: f64 = 1e-4;
/// A slipped decimal mark is within this factor of a power of ten, and lasts for at most so many bars.
const NEAR_A_POWER: f64 = 1.2;
const LONGEST_SLIP: usize = 260;
/// So many bars can show that a close was adjusted alone.
const FEWEST_BARS: usize = 3;
/// A price that doubles or halves may move a little besides.
const DOUBLES: f64 = 1.9;
/// A leap on a row with no volume is at least so large, as a logarithm and in usual moves, and lasts at most so many rows.
const UNTRADED_LEAP: (f64, f64) = (0.04, 4.0);
const LONGEST_UNTRADED: usize = 5;

const OTHERS: [(Field, PriceField); 3] =
    [(Field::Open, PriceField::Open), (Field::High, PriceField::High), (Field::Low, PriceField::Low)];

/// Empties each void open, high and low. Gives the rows whose close is void, in order, for the caller to remove.
pub fn void_prices(source: &Source, rows: &mut Rows, is_intraday: bool, findings: &mut Findings) -> Vec<usize> {
    let (options, columns) = (source.options(), source.columns);
    let mut gate = Gate { closes: rows.roughly(Field::Close), rows, findings, void_closes: vec![] };
    gate.error_values();
    // CRSP's prices may be quotes, and its returns do not come from them.
    if options.returns.is_some() || options.crosses_zero || options.keeps_doubtful || columns.marks_quotes {
        // Vendors write a zero for an open that they do not have.
        gate.rows.change(Field::Open, |open| Some(open).filter(|open| !open.is_zero()));
    } else {
        if columns.dividend.or(columns.split).is_some() {
            gate.negative_closes();
        }
        gate.closes_by_themselves(is_intraday);
        let odd = gate.odd_bars();
        let closes_traded = !columns.is_settlement && !options.is_futures;
        if closes_traded && !is_intraday {
            gate.closes_adjusted_alone(&odd);
        }
        let closes = if odd.is_empty() { vec![] } else { gate.closes.clone() };
        let usual = LazyCell::new(|| usual_moves(&closes));
        for row in odd {
            let margin = || (2.0 * usual[row]).clamp(WELL_OUTSIDE.0, WELL_OUTSIDE.1);
            gate.zeros(row);
            gate.wild_range(row);
            // A contract's close is usually its settlement, whatever the column is called.
            let close_margin = || if closes_traded { margin() } else { WELL_OUTSIDE.1 };
            if !columns.is_settlement {
                gate.close_outside(row, close_margin, closes_traded);
            }
            gate.open_outside(row, margin);
        }
    }
    gate.void_closes.sort_unstable();
    gate.void_closes
}

struct Gate<'a> {
    rows: &'a mut Rows,
    findings: &'a mut Findings,
    /// A void one is NaN, and so is every price that is missing. Any comparison with that fails.
    closes: Vec<f64>,
    void_closes: Vec<usize>,
}

impl Gate<'_> {
    fn price(&self, field: Field, row: usize) -> f64 {
        self.rows.packed(field, row).roughly()
    }

    fn void(&mut self, (field, name): (Field, PriceField), row: usize, code: Void) {
        if self.rows.packed(field, row) != Packed::NONE {
            self.rows.set(field, row, None);
            self.findings.void(self.rows.date(row), name, code);
        }
    }

    fn void_close(&mut self, row: usize, code: Void) {
        if self.rows.packed(Field::Close, row) != Packed::NONE {
            self.void((Field::Close, PriceField::Close), row, code);
            self.closes[row] = f64::NAN;
            self.void_closes.push(row);
        }
    }

    fn rows_where(&self, field: Field, is_so: impl Fn(Packed) -> bool) -> Vec<usize> {
        self.rows.column(field).iter().enumerate().filter(|(_, value)| is_so(**value)).map(|(row, _)| row).collect()
    }

    fn error_values(&mut self) {
        for field in [Field::Close, Field::Adjusted] {
            for row in self.rows_where(field, |value| value == Packed::ERROR) {
                self.void_close(row, Void::ErrorValue);
            }
        }
        for other in OTHERS {
            for row in self.rows_where(other.0, |value| value == Packed::ERROR) {
                self.void(other, row, Void::ErrorValue);
            }
        }
    }

    /// Zeros, slipped decimal marks and spikes, in the close or the adjusted close.
    fn closes_by_themselves(&mut self, is_intraday: bool) {
        let adjusted = self.rows.roughly(Field::Adjusted);
        let zeros = [zeros_among_positives(&self.closes), zeros_among_positives(&adjusted)].concat();
        // Among so many, nothing says which level is the true one.
        let count = self.closes.len();
        let if_few = |rows: Vec<usize>| if is_intraday && rows.len() * 4 > count { vec![] } else { rows };
        let slips = if_few([decimal_slips(&self.closes), decimal_slips(&adjusted)].concat());
        zeros.into_iter().for_each(|row| self.void_close(row, Void::Zero));
        slips.into_iter().for_each(|row| self.void_close(row, Void::DecimalSlip));
        // A bar that holds no trade has no volume, and nor has any bar in a file that leaves them out.
        let volumes = self.rows.column(Field::Volume);
        let has_volumes = LazyCell::new(|| mostly_by_year(self.rows.dates(), |row| volumes[row].roughly() > 0.0));
        let is_untraded = |row: usize| {
            !is_intraday && volumes.get(row).is_some_and(|volume| volume.roughly() == 0.0) && has_volumes[row]
        };
        let leaps = if_few([leaps(&self.closes, is_untraded), leaps(&adjusted, is_untraded)].concat());
        leaps.into_iter().for_each(|row| self.void_close(row, Void::Spike));
    }

    /// A share has no price below zero. A vendor gets one by taking too large a dividend off.
    fn negative_closes(&mut self) {
        for field in [Field::Close, Field::Adjusted] {
            for row in self.rows_where(field, |price| price.roughly() < 0.0) {
                self.void_close(row, Void::BelowZero);
            }
        }
    }

    /// The rows that are not plainly sound. Nearly all are, so only these are looked at closely.
    fn odd_bars(&self) -> Vec<usize> {
        if OTHERS.iter().all(|(field, _)| self.rows.column(*field).is_empty()) {
            return vec![];
        }
        let missing = LazyCell::new(|| vec![Packed::NONE; self.rows.len()]);
        let [opens, highs, lows] = OTHERS.map(|(field, _)| {
            Some(self.rows.column(field)).filter(|column| !column.is_empty()).unwrap_or_else(|| &missing)
        });
        let mut odd = Vec::new();
        for (row, (((&close, open), high), low)) in self.closes.iter().zip(opens).zip(highs).zip(lows).enumerate() {
            let (open, high, low) = (open.roughly(), high.roughly(), low.roughly());
            let (least, most) = (if open < close { open } else { close }, if open > close { open } else { close });
            if (low > least || high < most || low * 2.0 < least || high > most * 2.0 || most > least * 2.0)
                && close > 0.0
            {
                odd.push(row);
            }
        }
        odd
    }

    /// How far a price is outside the bar's high and low, as a logarithm. NaN if the bar has no range.
    fn outside(&self, price: f64, row: usize) -> f64 {
        let (high, low) = (self.price(Field::High, row), self.price(Field::Low, row));
        if !(low > 0.0 && high > 0.0 && price > 0.0) {
            return f64::NAN;
        }
        (price / high.max(low)).max(high.min(low) / price).max(1.0).ln()
    }

    fn closes_adjusted_alone(&mut self, odd: &[usize]) {
        let is_out = |&&row: &&usize| self.outside(self.closes[row], row) > ROUNDING;
        let out: Vec<usize> = odd.iter().filter(is_out).copied().collect();
        for year in if out.is_empty() { vec![] } else { years(self.rows.dates()) } {
            let own = &out[out.partition_point(|row| *row < year.start)..out.partition_point(|row| *row < year.end)];
            // The rows before the first odd one are sound, whatever follows.
            let stretch = own.first().map_or(0..0, |&first| first..year.end);
            if own.len() >= FEWEST_BARS.max(year.len() / 10) && own.len() * 2 > stretch.len() {
                for row in stretch {
                    OTHERS.into_iter().for_each(|other| self.void(other, row, Void::CloseAloneAdjusted));
                }
            }
        }
    }

    fn zeros(&mut self, row: usize) {
        for other in OTHERS {
            if self.price(other.0, row) == 0.0 {
                self.void(other, row, Void::Zero);
            }
        }
    }

    fn wild_range(&mut self, row: usize) {
        let ([open, high, low], close) = (OTHERS.map(|(field, _)| self.price(field, row)), self.closes[row]);
        // Beside a price below zero, ratios mean nothing.
        if open < 0.0 {
            return;
        }
        for (other, price) in [(OTHERS[1], high), (OTHERS[2], low)] {
            if price > 2.0 * open.max(close) || price < open.min(close) / 2.0 {
                self.void(other, row, Void::WildRange);
            }
        }
    }

    /// Either the close is wrong or the range is. It is the close if that stands out from the prices on both sides.
    fn close_outside(&mut self, row: usize, margin: impl Fn() -> f64, may_void_range: bool) {
        let (close, distance) = (self.closes[row], self.outside(self.closes[row], row));
        if !(distance > WELL_OUTSIDE.0 && distance > margin()) {
            return;
        }
        let (high, low) = (self.price(Field::High, row), self.price(Field::Low, row));
        let nearest = close.clamp(low.min(high), high.max(low));
        let neighbours =
            [row.checked_sub(1), Some(row + 1)].map(|other| self.closes.get(other?).filter(|close| **close > 0.0));
        let is_further = |neighbour: &f64| (close / neighbour).ln().abs() > (nearest / neighbour).ln().abs();
        if neighbours.iter().flatten().all(|neighbour| is_further(neighbour)) {
            self.void_close(row, Void::OutsideRange);
        } else if may_void_range {
            OTHERS[1..].iter().for_each(|&other| self.void(other, row, Void::OutsideRange));
        }
    }

    fn open_outside(&mut self, row: usize, margin: impl Fn() -> f64) {
        let (open, close) = (self.price(Field::Open, row), self.closes[row]);
        let distance = self.outside(open, row);
        if distance > WELL_OUTSIDE.0 && distance > margin() && !close.is_nan() {
            return self.void(OTHERS[0], row, Void::OutsideRange);
        }
        let before = row.checked_sub(1).map_or(close, |before| self.closes[before]);
        if power_of_ten(open / close).is_some() && power_of_ten(open / before).is_some() {
            self.void(OTHERS[0], row, Void::DecimalSlip);
        }
    }
}

/// Those whose nearest other prices are above zero.
fn zeros_among_positives(prices: &[f64]) -> Vec<usize> {
    let (mut zeros, mut start) = (Vec::new(), 0);
    if !prices.contains(&0.0) {
        return zeros;
    }
    for run in prices.chunk_by(|a, b| (*a == 0.0) == (*b == 0.0)) {
        let end = start + run.len();
        let neighbours = [start.checked_sub(1), Some(end)].map(|row| prices.get(row?));
        if run[0] == 0.0 && run.len() < prices.len() && !neighbours.iter().flatten().any(|price| **price < 0.0) {
            zeros.extend(start..end);
        }
        start = end;
    }
    zeros
}

/// 1, 2 or 3 for a ratio near 10, 100 or 1,000, and below zero for their inverses.
fn power_of_ten(ratio: f64) -> Option<i32> {
    if !(ratio > 5.0 || ratio < 0.2 && ratio > 0.0) {
        return None;
    }
    let power = ratio.log10().round();
    (power.abs() <= 3.0 && (ratio.log10() - power).abs() < NEAR_A_POWER.log10()).then_some(power as i32)
}

/// The rows from a jump by a power of ten up to the jump back, as when pence are given for pounds.
fn decimal_slips(prices: &[f64]) -> Vec<usize> {
    let jump = |row: usize| {
        let (before, price) = (prices[row - 1], prices[row]);
        // Under a cent, such a jump may be a few ticks.
        let is_large = (price > 5.0 * before || before > 5.0 * price) && price.max(before) > 0.01;
        if is_large { power_of_ten(price / before) } else { None }
    };
    let (mut slips, mut row) = (Vec::new(), 1);
    while row < prices.len() {
        // A stretch that is longer than all before it may be the sound one.
        let later = || row + 1..prices.len().min(row + 1 + LONGEST_SLIP.min(row));
        match jump(row).and_then(|power| later().find(|&back| jump(back) == Some(-power))) {
            Some(back) => {
                slips.extend(row..back);
                row = back + 1;
            }
            None => row += 1,
        }
    }
    slips
}

/// The rows that leap, and are undone by the next close: by a doubling or a halving, or with no trade.
fn leaps(prices: &[f64], is_untraded: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut leaps, usual, mut row) = (Vec::new(), LazyCell::new(|| usual_moves(prices)), 1);
    while row + 1 < prices.len() {
        let (before, price) = (prices[row - 1], prices[row]);
        let doubles = price > DOUBLES * before || before > DOUBLES * price;
        let untraded = (row..prices.len() - 1).take(LONGEST_UNTRADED).take_while(|&row| is_untraded(row)).count();
        if (doubles || untraded > 0 && price != before) && before > 0.0 {
            let size = (price / before).ln().abs();
            let is_a_leap = doubles || size >= UNTRADED_LEAP.0 && size >= UNTRADED_LEAP.1 * usual[row];
            let is_undone = |&next: &usize| (prices[next] / before).ln().abs() < size / 4.0;
            if is_a_leap && let Some(next) = (row + 1..=row + untraded.max(1)).find(is_undone) {
                leaps.extend(row..next);
                row = next;
            }
        }
        row += 1;
    }
    leaps
}
