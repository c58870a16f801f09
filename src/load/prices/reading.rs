//! An account of how a file was read, and of the doubts that leaves.

use super::{adjust::Adjustment, days::Days, reader::Reader, rows::Gaps};
use crate::{
    load::{cells::is_number, options::Mark},
    warning::{Examples, Warning},
    words::{count, some_of},
};
use chrono::{Datelike, NaiveTime, Weekday};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// How a file was read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    /// Each role, with the column that plays it.
    pub columns: Vec<(String, String)>,
    pub date_format: String,
    pub decimal_comma: bool,
    pub adjustment: String,
    /// What the closes were taken to have in them, and why.
    pub decisions: Vec<String>,
    /// Rows that became no bar of their own, and why.
    pub skipped: Vec<String>,
}

pub fn describe(reader: &Reader, days: &Days, gaps: &Gaps, adjustment: &Adjustment) -> Reading {
    let (layout, table) = (reader.layout, reader.layout.table);
    let listed = |lines: Vec<u32>, what: &str| {
        (!lines.is_empty()).then(|| format!("{} {what}: {}", count(lines.len(), "line"), some_of(lines, 5)))
    };
    let tally = |rows: usize, what: &str| (rows > 0).then(|| format!("{} {what}", count(rows, "row")));
    let skipped = [
        listed(layout.titles.clone().map(|row| table.line(row)).collect(), "of title"),
        listed((layout.rows.end..table.len()).map(|row| table.line(row)).collect(), "of footer"),
        listed(gaps.asides.clone(), "of comment, total, units or repeated header"),
        listed(gaps.unpriced.iter().map(|(_, line)| *line).collect(), "without a price"),
        tally(gaps.actions.len(), "with only a dividend or split"),
        tally(gaps.out_of_session, "outside the session"),
        tally(days.duplicates, "that repeat another"),
        tally(days.folded.unwrap_or(0), "of intraday prices, folded into days"),
    ];
    let roles = [("date", layout.date)].into_iter().chain(reader.columns.roles());
    Reading {
        columns: roles.map(|(role, column)| (role.into(), layout.label(column))).collect(),
        date_format: layout.spelling.to_string(),
        decimal_comma: reader.mark == Mark::Comma,
        adjustment: adjustment.method.into(),
        decisions: adjustment.decisions.clone(),
        skipped: skipped.into_iter().flatten().collect(),
    }
}

pub fn doubts(reader: &Reader, rows: Option<&[u32]>, days: &Days, gaps: &Gaps) -> Vec<Warning> {
    let (layout, table, options) = (reader.layout, reader.layout.table, reader.options);
    let span = days.rows[0].bar.date..=days.rows[days.rows.len() - 1].bar.date;
    let holes = gaps.unpriced.iter().filter(|(date, _)| !reader.shares_dates || span.contains(date));
    let numbered_footer =
        (layout.rows.end..table.len()).filter(|&row| is_number(table.cell(row, reader.columns.close)));
    let is_intraday = days.folded.is_some();
    let assumed_zone = options.tz.filter(|_| is_intraday && !days.had_offsets);
    // Elsewhere such a shift shows as weekend bars, and is refused.
    let maybe_early = !is_intraday
        && days.rows.iter().all(|row| row.stamp.may_be_tomorrow(options))
        && days.rows.iter().any(|row| row.bar.date.weekday() == Weekday::Sun);
    let delisted = reader.columns.delisting.into_iter().flat_map(|column| {
        let own: Vec<usize> =
            rows.map_or_else(|| layout.rows.clone().collect(), |rows| rows.iter().map(|&row| row as usize).collect());
        own.into_iter()
            .filter(move |&row| reader.mark.parse(table.cell(row, column)).is_some_and(|change| !change.is_zero()))
    });
    let on_server = layout.is_server_time
        && is_intraday
        && options.file_clock.is_none()
        && (layout.clock.is_some() || options.tz.is_none());
    let doubts = [
        Examples::of(delisted.map(|row| table.line(row)), 3).map(Warning::DelistingUnread),
        (options.returns == Some(Decimal::new(1, 2)) && look_like_fractions(days)).then_some(Warning::TinyReturns),
        on_server.then_some(Warning::ServerTime {
            is_cut_early: options.day_ends.is_some_and(|end| end != NaiveTime::MIN) && options.tz.is_none(),
        }),
        maybe_early.then_some(Warning::LateStamps),
        Examples::of(holes.map(|(_, line)| line), 5).map(Warning::NoPrice),
        Examples::of(numbered_footer.map(|row| table.line(row)), 5).map(Warning::UndatedFooter),
        assumed_zone.map(|zone| Warning::ZoneAssumed { zone: zone.to_string() }),
        (is_intraday && options.tz.is_none() && options.day_ends.is_none() && options.stamps.is_none() && !on_server)
            .then_some(Warning::FoldedAtMidnight),
    ];
    doubts.into_iter().flatten().collect()
}

/// Returns that go both ways, and that as percentages would never reach half of one.
fn look_like_fractions(days: &Days) -> bool {
    let values = || days.rows.iter().map(|row| row.bar.close);
    days.rows.len() >= 50
        && values().filter(Decimal::is_sign_negative).count() * 4 > days.rows.len()
        && values().all(|value| value.abs() < Decimal::new(5, 1))
}
