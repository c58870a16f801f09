//! An account of how a file was read, and of the doubts that leaves.

use super::{
    Mark,
    adjust::Adjustment,
    bars::{Gaps, Reader},
    days::Days,
    numbers::is_number,
};
use crate::words::{count, some_of};
use chrono::{Datelike, Weekday};
use serde::{Deserialize, Serialize};

/// How a file was read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    /// Each role, with the column that plays it.
    pub columns: Vec<(String, String)>,
    pub date_format: String,
    pub decimal_comma: bool,
    pub adjustment: String,
    /// Rows that became no bar of their own, and why.
    pub skipped: Vec<String>,
    /// Doubts about the reading that bear on any result.
    pub warnings: Vec<String>,
}

impl Reader<'_> {
    pub(super) fn reading(&self, days: &Days, gaps: &Gaps, adjustment: &Adjustment) -> Reading {
        let (layout, table) = (self.layout, self.layout.table);
        let footer = layout.rows.end..table.len();
        let listed = |lines: Vec<u32>, what: &str| {
            (!lines.is_empty()).then(|| format!("{} {what}: {}", count(lines.len(), "line"), some_of(lines, 5)))
        };
        let tally = |rows: usize, what: &str| (rows > 0).then(|| format!("{} {what}", count(rows, "row")));
        let skipped = [
            listed(layout.titles.clone().map(|row| table.line(row)).collect(), "of title"),
            listed(footer.clone().map(|row| table.line(row)).collect(), "of footer"),
            listed(gaps.asides.clone(), "of comment, units or repeated header"),
            listed(gaps.unpriced.iter().map(|(_, line)| *line).collect(), "without a price"),
            tally(gaps.actions.len(), "with only a dividend or split"),
            tally(days.duplicates, "that repeat another"),
            tally(days.folded.unwrap_or(0), "of intraday prices, folded into days"),
        ];
        let span = days.rows[0].bar.date..=days.rows[days.rows.len() - 1].bar.date;
        let holes: Vec<_> = gaps
            .unpriced
            .iter()
            .filter(|(date, _)| !self.shares_dates || span.contains(date))
            .map(|(_, line)| *line)
            .collect();
        let numbered_footer =
            footer.filter(|&row| is_number(table.cell(row, self.columns.close))).map(|row| table.line(row)).collect();
        let zoneless = self.options.tz.filter(|_| days.folded.is_some() && days.rows[0].stamp.offset.is_none());
        // Elsewhere such a shift shows as weekend bars, and is refused.
        let maybe_early = days.folded.is_none()
            && days.rows.iter().all(|row| row.stamp.may_be_tomorrow(self.options))
            && days.rows.iter().any(|row| row.bar.date.weekday() == Weekday::Sun);
        let warnings = [
            adjustment.doubt.clone(),
            maybe_early.then(|| "The daily bars are stamped late in the UTC day, which is tomorrow further east. Give the market's zone with --tz.".into()),
            listed(holes, "had no price").map(|lines| format!("{lines}. Those days count as closed; fill in any on which the market was open.")),
            listed(numbered_footer, "at the end had a number but no date").map(|lines| format!("{lines}. Add the date if that is a price.")),
            zoneless.map(|zone| format!("The timestamps carry no offset and were taken as {zone} time. If they are UTC, call their column `UTC time`.")),
            (days.folded.is_some() && self.options.tz.is_none() && self.options.day_ends.is_none())
                .then(|| "Intraday prices were folded into days at midnight on the file's own clock. Set the day's end with --tz and --day-ends.".into()),
        ];
        Reading {
            columns: [("date", layout.date)]
                .into_iter()
                .chain(self.columns.roles())
                .map(|(role, column)| (role.into(), layout.label(column)))
                .collect(),
            date_format: layout.spelling.to_string(),
            decimal_comma: self.mark == Mark::Comma,
            adjustment: adjustment.method.into(),
            skipped: skipped.into_iter().flatten().collect(),
            warnings: warnings.into_iter().flatten().collect(),
        }
    }
}
