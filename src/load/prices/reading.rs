//! An account of how a file was read, and of the doubts that leaves.

use super::{adjust::Adjustment, rows::Rows, source::Source};
use crate::{
    load::options::Mark,
    warning::{Examples, Warning},
    words::{count, some_of},
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// How a file was read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    /// Each role, with the column that plays it.
    pub columns: Vec<(String, String)>,
    pub date_format: String,
    pub decimal_comma: bool,
    pub adjustment: String,
    /// What the file was taken to mean where it does not say, and why.
    pub decisions: Vec<String>,
    /// Rows that became no bar of their own, and why.
    pub skipped: Vec<String>,
}

/// A symbol's rows that became no bar of their own.
#[derive(Default)]
pub struct LeftOut {
    /// The date and line of each row without a price.
    pub unpriced: Vec<(NaiveDate, u32)>,
    pub actions: usize,
    pub out_of_session: usize,
    pub repeats: usize,
    /// How many intraday rows were folded into days.
    pub folded: usize,
}

pub fn describe(source: &Source, left_out: &LeftOut, adjustment: &Adjustment, decisions: Vec<String>) -> Reading {
    let (layout, table, plan) = (source.layout(), source.layout().table, &source.head.plan);
    let listed = |lines: &[u32], what: &str| {
        let shown = lines.iter().map(|&line| Line(source, line));
        (!lines.is_empty()).then(|| format!("{} {what}: {}", count(lines.len(), "line"), some_of(shown, 5)))
    };
    let tally = |rows: usize, what: &str| (rows > 0).then(|| format!("{} {what}", count(rows, "row")));
    let skipped = [
        listed(&layout.titles.clone().map(|row| table.line(row)).collect::<Vec<_>>(), "of title"),
        listed(&source.skipped.footer, "of footer"),
        listed(&source.skipped.asides, "of comment, total, units or repeated header"),
        listed(&left_out.unpriced.iter().map(|(_, line)| *line).collect::<Vec<_>>(), "without a price"),
        tally(source.skipped.filtered, "of the file left out by --where"),
        tally(left_out.actions, "with only a dividend or split"),
        tally(left_out.out_of_session, "outside the session"),
        tally(left_out.repeats, "that repeat another"),
        tally(left_out.folded, "of intraday prices, folded into days"),
    ];
    let fields = source.columns.fields().map(|(field, column)| (field.name(), column));
    let keys = [("symbol", plan.symbols), ("contract", plan.contracts.as_ref().map(|contracts| contracts.column))];
    let keys = keys.into_iter().filter_map(|(role, column)| Some((role, column?)));
    let roles = [("date", layout.date)].into_iter().chain(fields).chain(keys);
    Reading {
        columns: roles.map(|(role, column)| (role.into(), layout.label(column))).collect(),
        date_format: layout.spelling.to_string(),
        decimal_comma: source.head.mark == Mark::Comma,
        adjustment: adjustment.method.into(),
        decisions: [adjustment.decisions.clone(), decisions].concat(),
        skipped: skipped.into_iter().flatten().collect(),
    }
}

pub fn doubts(source: &Source, days: &Rows, left_out: &LeftOut) -> Vec<Warning> {
    let span = days.date(0)..=days.date(days.len() - 1);
    let holes = left_out.unpriced.iter().filter(|(date, _)| !source.shares_dates || span.contains(date));
    let footer = source.skipped.numbered_footer.iter().map(|&line| Line(source, line));
    let doubts = [
        Examples::of(holes.map(|&(_, line)| Line(source, line)), 5).map(Warning::NoPrice),
        Examples::of(footer, 5).map(Warning::UndatedFooter),
    ];
    doubts.into_iter().flatten().collect()
}

/// A line, which is looked up only if it is shown.
struct Line<'a>(&'a Source<'a>, u32);

impl std::fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.origin().line(self.1))
    }
}
