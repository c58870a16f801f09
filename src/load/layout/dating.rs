//! Which column holds the dates, in what spelling and on what clock.

use super::{
    header::named_column,
    names::{Role, is_bar_field, plain},
};
use crate::{
    Result,
    load::{
        cells::{DayZero, Spelling, Stamp},
        options::{FileClock, ReadOptions},
        table::Table,
    },
    words,
};
use chrono::{Datelike, Timelike};
use chrono_tz::{America, US};
use std::ops::Range;

const SAMPLE_ROWS: usize = 2_000;

pub struct Search<'a> {
    pub table: &'a Table,
    pub names: &'a [&'a str],
    pub rows: Range<usize>,
    /// The first row that holds a date.
    pub first: usize,
    /// The spelling that the user gave.
    pub custom: Option<&'a Spelling>,
}

impl Search<'_> {
    pub fn dates(&self, options: &ReadOptions) -> Result<(usize, Spelling)> {
        let table = self.table;
        let candidates = match &options.date_column {
            Some(name) => vec![named_column(table, self.names, name, "--date-column")?],
            None => self.candidates(),
        };
        for &column in &candidates {
            let cells = self.rows.clone().map(|row| table.cell(row, column));
            let spelling = match self.custom {
                _ if table.typed(self.rows.start, column).is_some_and(|(values, _)| values.holds_dates()) => {
                    Some(Spelling::iso())
                }
                Some(custom) if custom.to_string() != "%Y.%m" || !Spelling::is_year_dot_month(cells.clone()) => {
                    Some(custom.clone())
                }
                _ => Spelling::survey(cells).map_err(|cause| cause.at(&table.origin.name))?,
            };
            match spelling {
                Some(Spelling::Days(_)) if table.counts_from_1904 && self.custom.is_none() => {
                    return Ok((column, Spelling::Days(DayZero::OLD_MAC)));
                }
                Some(spelling) => return Ok((column, spelling)),
                None => {}
            }
        }
        Err(candidates.first().map_or_else(|| no_dates(table), |&column| {
            let cell = words::excerpt(table.cell(self.rows.start, column));
            table.error_at(self.rows.start, format!("`{cell}` is not a date in a known spelling. Give --date-format, such as %d/%m/%Y, or --date-column"))
        }))
    }

    /// The likeliest first.
    fn candidates(&self) -> Vec<usize> {
        let mut columns: Vec<_> =
            (0..self.names.len()).filter(|&column| Role::Date.names(self.names[column])).collect();
        columns.sort_by_key(|&column| Role::Date.rank(self.names[column]));
        // A date column that cannot be read is an error; some large volume must not stand in for it.
        if columns.iter().all(|&column| matches!(&*plain(self.names[column]), "time" | "day" | "data")) {
            let is_number = |column: usize| self.table.cell(self.first, column).parse::<f64>().is_ok();
            let by_content =
                (0..self.names.len()).filter(|&column| !Role::Expiry.names(self.names[column])).filter(|&column| {
                    let cell = self.table.cell(self.first, column);
                    let is_date =
                        self.custom.is_some_and(|custom| custom.parse(cell).is_some()) || Spelling::recognises(cell);
                    is_date && (!is_number(column) || !is_bar_field(self.names[column]) && self.is_in_order(column))
                });
            columns.extend(by_content);
            columns.sort_by_key(|&column| is_number(column));
        }
        columns
    }

    /// Nearly every step goes one way. A long table steps back once for each symbol.
    fn is_in_order(&self, column: usize) -> bool {
        let numbers: Vec<f64> =
            self.rows.clone().take(SAMPLE_ROWS).filter_map(|row| self.table.cell(row, column).parse().ok()).collect();
        let steps =
            |is_wanted: fn(&f64, &f64) -> bool| numbers.windows(2).filter(|pair| is_wanted(&pair[0], &pair[1])).count();
        let (up, down) = (steps(f64::lt), steps(f64::gt));
        up.min(down) * 4 <= up.max(down) && (up + down > 0 || numbers.len() < 2)
    }
}

/// Whether the stamps are MetaTrader's: its spelling, and a week that fills Monday to Friday with no Sunday evening.
pub fn is_server_time(spelling: &Spelling, stamps: impl Iterator<Item = Stamp>) -> bool {
    let stamps: Vec<Stamp> = stamps.take(SAMPLE_ROWS).collect();
    spelling.to_string() == "%Y.%m.%d"
        && stamps.iter().all(|stamp| stamp.offset.is_none() && stamp.local.weekday().number_from_monday() <= 5)
        && stamps.iter().any(|stamp| stamp.local.hour() >= 18)
}

/// The clock of stamps that carry no offset, unless it is the market's own.
pub fn file_clock(column_name: &str, is_server_time: bool, options: &ReadOptions) -> Option<FileClock> {
    let says_utc = ["gmt", "utc"].iter().any(|zone| column_name.to_lowercase().contains(zone));
    let in_new_york = options.tz.is_some_and(|zone| [America::New_York, US::Eastern].contains(&zone));
    (options.file_clock)
        .or(says_utc.then_some(FileClock::Zone(chrono_tz::UTC)))
        .or((is_server_time && in_new_york).then_some(FileClock::MetaTrader))
}

pub fn no_dates(table: &Table) -> crate::Error {
    let text = (0..table.len().min(21)).flat_map(|row| table.cells(row)).collect::<Vec<_>>().join(" ");
    let is_message = ["error", "message", "note", "limit", "not found", "denied", "html"]
        .iter()
        .any(|word| text.to_lowercase().contains(word));
    if is_message && (table.len() <= 20 || text.starts_with('<')) {
        let message = words::printable(&words::shortened(&text, 200));
        return table.error(format!("it holds a message in place of prices: `{message}`. Download it again"));
    }
    table.error(
        "no column of dates found. Give each date a cell to itself, with a comma before the next. \
        For prices, name the column with --date-column and its spelling with --date-format",
    )
}
