//! Levels that would give false returns: an unlisted split, and a back-adjusted series.

use super::findings::{Findings, Refusal};
use crate::{
    load::prices::{
        doubts::{Doubt, Doubtful},
        source::Source,
    },
    market::{Prices, to_f64, usual_moves},
};
use std::cell::LazyCell;

const USUAL_MOVES: f64 = 10.0;
const NEAR_A_WHOLE_RATIO: f64 = 0.05;
/// A jump lasts if most of so many later closes stay nearer the new level than the old.
const LATER_DAYS: usize = 5;
const A_MONTH: i64 = 30;

/// The file lists no splits and has no adjusted close. Each jump that is refused is made one of the `doubtful` days.
pub fn refuse_unlisted_splits(source: &Source, prices: &Prices, doubtful: &mut Vec<Doubtful>, findings: &mut Findings) {
    let (dates, exact) = (prices.bars.dates(), prices.bars.closes());
    let closes: Vec<f64> = exact.iter().map(|&close| to_f64(close)).collect();
    let usual = LazyCell::new(|| usual_moves(&closes));
    let mut undone = 0;
    for (day, &[before, close]) in (1..).zip(closes.array_windows()) {
        let (least, most) = (before.min(close), before.max(close));
        if most < 1.5 * least || least <= 0.0 || day <= undone {
            continue;
        }
        let is_near_the_old_level = |later: &f64| (later / before).ln().abs() < (later / close).ln().abs();
        let later = &closes[day + 1..closes.len().min(day + 1 + LATER_DAYS)];
        if later.iter().filter(|later| is_near_the_old_level(later)).count() * 2 > later.len() {
            undone = day + 1 + later.iter().position(is_near_the_old_level).unwrap_or(0);
            continue;
        }
        let (ratio, whole) = (most / least, (most / least).round());
        if (ratio / whole - 1.0).abs() > NEAR_A_WHOLE_RATIO || ratio.ln() < USUAL_MOVES * usual[day] {
            continue;
        }
        let (date, terms) =
            (dates[day], if close < before { format!("{whole}-for-1") } else { format!("1-for-{whole}") });
        let message = format!(
            "{}: on {date} the close goes from {} to {} and stays there, as after a {terms} split that the file does not list. \
             Add a column `split` or an adjusted close; or give --drop-doubtful to leave the day unscored, or --keep-doubtful if the move was real",
            source.fingerprint.name,
            exact[day - 1],
            exact[day]
        );
        findings.refusals.push(Refusal { days: vec![date], can_be_dropped: true, message });
        if doubtful.iter().all(|doubt| doubt.date != date) {
            doubtful.push(Doubtful { date, code: Doubt::Jump, size: close / before - 1.0 });
        }
    }
}

pub fn refuse_back_adjusted(source: &Source, prices: &Prices, findings: &mut Findings) {
    let file = &source.fingerprint.name;
    let own_name = file.rsplit(['/', '\\']).take(2).collect::<String>().to_lowercase().replace(['_', '-', ' '], "");
    let (mut below_since, mut month_below) = (None, None);
    for (&date, close) in prices.bars.dates().iter().zip(prices.bars.closes()) {
        below_since = if close.is_sign_negative() { below_since.or(Some(date)) } else { None };
        month_below = month_below.or(below_since.filter(|since| (date - *since).num_days() >= A_MONTH));
    }
    let grounds = match month_below {
        Some(since) => format!("its close stays below zero for a month from {since}, as in"),
        None if ["backadj", "panama"].iter().any(|word| own_name.contains(word)) => "it is named as".into(),
        None => return,
    };
    findings.refuse(format!(
        "{file}: {grounds} a back-adjusted series, whose levels would give false returns. Give --back-adjusted, with \
         --level or --units; or --keep-doubtful if these are the prices that traded"
    ));
}
