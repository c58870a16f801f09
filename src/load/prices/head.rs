//! A price file's first rows, which settle how all of it is read.

use crate::{
    Result,
    load::{
        layout::{self, Layout, Plan, Role, decimal_mark, is_bar_field},
        options::{Mark, ReadOptions},
        table::{Batches, Table},
    },
};
use chrono::Datelike;

/// Past so many bytes, no more rows are taken in merely to settle a spelling.
const LARGEST_SAMPLE: usize = 1 << 26;

/// How a file's rows are read.
pub struct Head<'a> {
    pub layout: Layout<'a>,
    pub plan: Plan,
    pub mark: Mark,
    pub options: &'a ReadOptions,
}

impl<'a> Head<'a> {
    pub fn new(table: &'a Table, options: &'a ReadOptions) -> Result<Self> {
        let layout = Layout::find(table, options, true)?;
        let plan = Plan::new(&layout, options)?;
        // Volumes may have thousands marks that the prices lack, and must not put the prices' own mark in doubt.
        let is_price = |column: &usize| plan.parts.iter().all(|part| part.columns.volume != Some(*column));
        let prices: Vec<usize> = used_columns(&plan).into_iter().filter(is_price).collect();
        let survey = || decimal_mark(table, layout.rows.clone(), &prices, layout.spelling.is_dotted());
        Ok(Self { mark: options.decimal.map_or_else(survey, Ok)?, layout, plan, options })
    }

    /// Whether a column that has been empty so far would change the plan if it had values.
    fn has_empty_column(&self) -> bool {
        let Layout { names, tickers, .. } = &self.layout;
        let is_wide = tickers.is_some() || !names.iter().any(|name| is_bar_field(name));
        let decisive = [Role::AdjustedClose, Role::Factor, Role::Shares, Role::Return];
        let matters = |name: &str| is_wide && !name.is_empty() || decisive.iter().any(|role| role.names(name));
        (0..names.len()).any(|column| {
            matters(names[column]) && !self.layout.has_values(column)
                || Role::Settlement.names(names[column]) && !self.layout.has_prices(column)
        })
    }

    /// Whether later rows can only agree with its decimal mark and its order of day and month, or else fail to read.
    fn shows_spellings(&self) -> bool {
        let (layout, table) = (&self.layout, self.layout.table);
        let cells = |column: usize| layout.rows.clone().map(move |row| table.cell(row, column));
        let shows_mark = |column: usize| {
            table.is_typed(column)
                || cells(column).any(|cell| Mark::Point.parse(cell).is_some() != Mark::Comma.parse(cell).is_some())
        };
        let spelling = layout.spelling.to_string();
        let is_late_in_the_month = |cell| layout.spelling.parse(cell).is_some_and(|stamp| stamp.local.day() > 12);
        let shows_days = self.options.date_format.is_some()
            || spelling.starts_with("%Y")
            || spelling.contains("%Y") && cells(layout.date).any(is_late_in_the_month);
        shows_days
            && (self.options.decimal.is_some() || self.plan.parts.iter().any(|part| shows_mark(part.columns.close)))
    }
}

/// The columns of numbers, in order.
pub fn used_columns(plan: &Plan) -> Vec<usize> {
    let mut used: Vec<_> = plan.parts.iter().flat_map(|part| part.columns.fields().map(|(_, column)| column)).collect();
    used.sort_unstable();
    used.dedup();
    used
}

/// Takes more rows into the first `table` for as long as they could change how the file is read.
pub fn settle(table: &mut Table, batches: &mut Batches, options: &ReadOptions) -> Result<()> {
    let mut has_more = batches.has_more();
    while has_more && !is_settled(table, options) {
        has_more = batches.extend(table, 4 * table.size() + 1)?;
    }
    Ok(())
}

fn is_settled(table: &Table, options: &ReadOptions) -> bool {
    let is_large = table.size() >= LARGEST_SAMPLE;
    match Head::new(table, options) {
        _ if layout::has_sections(table) => false,
        Ok(head) if head.has_empty_column() => false,
        Ok(head) => is_large || head.shows_spellings() && !layout::may_have_sections(table),
        Err(_) => is_large,
    }
}
