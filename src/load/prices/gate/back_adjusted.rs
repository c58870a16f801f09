//! A series whose levels would give false returns.

use super::findings::Findings;
use crate::{load::prices::source::Source, market::Prices};

const A_MONTH: i64 = 30;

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
