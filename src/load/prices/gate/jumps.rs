//! Large moves that may not be real: a split that the file does not list, and an adjustment that the closes do not show.

use super::findings::{Findings, PriceField, Void};
use crate::market::{Prices, USUAL, to_f64, usual_moves};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;

/// Three for two, with a little ordinary move against it; and the least that two for one comes to.
const SPLIT_SIZED: f64 = 1.4;
const TWO_FOR_ONE: f64 = 1.7;
const NEAR_A_WHOLE_RATIO: f64 = 0.05;
/// In usual moves: what a jump must be if it is to be doubted for being whole, and for being three for two.
const USUAL_MOVES: (f64, f64) = (10.0, 6.0);
/// A jump lasts if most of so many later closes stay nearer the new level than the old.
const LATER_DAYS: usize = 5;
/// After a crash the days move by so many usual moves, or so many times the usual value is traded on it.
const WILD_AFTER: f64 = 2.5;
const HEAVY_TRADE: f64 = 4.0;
const DAYS_BEFORE: usize = 60;
/// No adjustment may make a move of over the first size from one of under the second.
const INVENTED: (f64, f64) = (0.3, 0.15);

/// A lasting change of the size of a split.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Jump {
    pub date: NaiveDate,
    /// The day's return, if it is real.
    pub size: f64,
    usual_moves: f64,
    is_whole: bool,
    has_signs_of_a_crash: bool,
    /// The closes before it are too fine to have traded, or come with a column of splits.
    is_visibly_adjusted: bool,
}

impl Jump {
    /// Whether it is evidence that a vendor's closes are not adjusted.
    pub fn is_plain_split(&self) -> bool {
        self.is_whole && self.size < 0.0 && !self.has_signs_of_a_crash && !self.is_visibly_adjusted
    }

    /// `are_adjusted` is what the neighbours show of the vendor's closes, if anything.
    fn may_be_a_split(&self, are_adjusted: Option<bool>) -> bool {
        let ratio = 1.0 + self.size;
        match if self.is_visibly_adjusted { Some(true) } else { are_adjusted } {
            Some(true) => self.is_whole && !self.has_signs_of_a_crash,
            None => self.is_whole,
            Some(false) if ratio.max(1.0 / ratio) >= TWO_FOR_ONE => true,
            Some(false) => ratio < 1.0 && self.usual_moves >= USUAL_MOVES.1,
        }
    }
}

/// `levels` are the closes with whatever adjustment the file gives.
pub fn find_jumps(prices: &Prices, levels: &[f64], volumes: Option<&[f64]>, lists_splits: bool) -> Vec<Jump> {
    let usual = LazyCell::new(|| usual_moves(levels));
    let (mut jumps, mut undone) = (Vec::new(), 0);
    for (day, &[before, close]) in (1..).zip(levels.array_windows()) {
        let (least, most) = (before.min(close), before.max(close));
        if most < SPLIT_SIZED * least || least <= 0.0 || day <= undone || prices.breaks.contains(&day) {
            continue;
        }
        let is_near_the_old_level = |later: &f64| (later / before).ln().abs() < (later / close).ln().abs();
        let later = &levels[day + 1..levels.len().min(day + 1 + LATER_DAYS)];
        if later.iter().filter(|later| is_near_the_old_level(later)).count() * 2 > later.len() {
            undone = day + 1 + later.iter().position(is_near_the_old_level).unwrap_or(0);
            continue;
        }
        let (ratio, earlier) = (most / least, day.saturating_sub(DAYS_BEFORE)..day);
        let moves_after: f64 = levels[day..=day + later.len()].array_windows().map(|[a, b]| (b / a).ln().abs()).sum();
        let is_heavily_traded = volumes.is_some_and(|volumes| {
            let value = |day: usize| volumes[day] * to_f64(prices.bars.closes()[day]);
            let mut values: Vec<f64> = earlier.clone().map(value).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2] > 0.0 && value(day) > HEAVY_TRADE * values[values.len() / 2]
        });
        let usual_moves = (ratio.ln() / usual[day]).min(1e6);
        jumps.push(Jump {
            date: prices.bars.dates()[day],
            size: close / before - 1.0,
            usual_moves,
            is_whole: (ratio / ratio.round() - 1.0).abs() <= NEAR_A_WHOLE_RATIO && usual_moves >= USUAL_MOVES.0,
            // A usual move is so many times the mean size of the moves.
            has_signs_of_a_crash: moves_after * USUAL > WILD_AFTER * usual[day] * later.len() as f64
                || is_heavily_traded,
            is_visibly_adjusted: lists_splits || are_too_fine(&prices.bars.closes()[earlier]),
        });
    }
    jumps
}

/// Whether most are on no tick that shares have traded in, even allowing for the rounding of single precision.
fn are_too_fine(closes: &[Decimal]) -> bool {
    let is_too_fine = |close: &&Decimal| {
        let price = to_f64(**close);
        let is_on = |ticks: f64| (price * ticks - (price * ticks).round()).abs() <= 2e-7 * price * ticks;
        close.normalize().scale() > 5 && !is_on(if price < 1.0 { 10_000.0 } else { 200.0 }) && !is_on(256.0)
    };
    closes.iter().filter(is_too_fine).count() * 2 > closes.len()
}

/// Leaves the move of each jump that may be a split unscored, in place of any earlier decision.
pub fn void_jumps(prices: &mut Prices, jumps: &[Jump], are_adjusted: Option<bool>, findings: &mut Findings) {
    findings.voided.retain(|voided| voided.code != Void::MaybeSplit);
    for jump in jumps {
        let Ok(day) = prices.bars.dates().binary_search(&jump.date) else { continue };
        prices.breaks.retain(|other| *other != day);
        if jump.may_be_a_split(are_adjusted) {
            prices.breaks.push(day);
            findings.void(jump.date, PriceField::Move, Void::MaybeSplit);
        }
    }
    prices.breaks.sort_unstable();
}

pub fn void_invented_moves(prices: &mut Prices, levels: &[f64], findings: &mut Findings) {
    let (dates, closes) = (prices.bars.dates(), prices.bars.closes());
    for (day, [before, level]) in (1..).zip(levels.array_windows()) {
        let traded = || to_f64(closes[day]) / to_f64(closes[day - 1]) - 1.0;
        if (level / before - 1.0).abs() > INVENTED.0 && traded().abs() < INVENTED.1 {
            prices.breaks.push(day);
            findings.void(dates[day], PriceField::Move, Void::NotInThePrices);
        }
    }
    prices.breaks.sort_unstable();
    prices.breaks.dedup();
}
