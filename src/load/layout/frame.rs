//! Where a dated table's header, dates and rows are.

use super::{
    dating::{Search, file_clock, is_server_time, no_dates},
    header::{fields_and_tickers, find_header, is_label, named_column, only_numbers_columns, second_header},
    names::{Role, spell_out},
};
use crate::{
    Result,
    load::{
        cells::{Spelling, Stamp, is_error_value, is_missing, is_number, with_time, zones},
        options::{FileClock, ReadOptions},
        table::Table,
    },
    words,
};
use chrono::{NaiveDate, TimeZone};
use chrono_tz::Tz;
use std::ops::Range;

const MAX_TITLE_LINES: usize = 200;

#[derive(Clone)]
pub struct Layout<'a> {
    pub table: &'a Table,
    /// The header's cells, as they stand.
    header: Option<Vec<&'a str>>,
    /// The rows of notes and units under it.
    notes: Range<usize>,
    /// Each column's name; empty without a header.
    pub names: Vec<&'a str>,
    /// Each column's symbol, where a second header row gives one.
    pub tickers: Option<Vec<&'a str>>,
    /// The rows between the header and the footer.
    pub rows: Range<usize>,
    /// The rows above the header.
    pub titles: Range<usize>,
    pub date: usize,
    pub time: Option<usize>,
    pub spelling: Spelling,
    /// The clock of stamps that carry no offset, unless it is the market's own.
    pub clock: Option<FileClock>,
    /// The stamps look like those of a MetaTrader server.
    pub is_server_time: bool,
    /// The zone that the stamps name, or else the one whose clock they are on.
    pub zone: Option<Tz>,
    /// The stamps count from 1970 on the clock that the user named, and not in UTC.
    counts_on_own_clock: bool,
    /// The market's zone, if it uses letters that mean another zone elsewhere.
    shares_letters: Option<Tz>,
}

impl<'a> Layout<'a> {
    /// With `needs_values`, a date alone on a line is a title and not yet data.
    pub fn find(table: &'a Table, options: &ReadOptions, needs_values: bool) -> Result<Self> {
        let custom = options.date_format.as_deref().map(Spelling::custom).transpose()?;
        let is_date = |cell: &str| {
            custom.as_ref().is_some_and(|custom| custom.parse(cell).is_some()) || Spelling::recognises(cell)
        };
        let top = table.len().min(MAX_TITLE_LINES);
        let is_dated = |&row: &usize| {
            let is_value = |cell: &&str| is_date(cell) || is_number(cell) || is_missing(cell) || is_error_value(cell);
            table.cells(row).any(is_date) && (!needs_values || table.cells(row).filter(is_value).count() > 1)
        };
        // A note such as `Last update,2024-06-01` has its label where the rows below have their dates.
        let is_note = |&row: &usize| {
            let next = (row + 1..top).find(|&later| is_dated(&later) && !is_label(table.cell(later, 0)));
            is_label(table.cell(row, 0)) && next.is_some_and(|next| is_date(table.cell(next, 0)))
        };
        let first_dated = (0..top).find(|row| is_dated(row) && !is_note(row));
        let header = find_header(table, options, first_dated, top);
        let (tickers, heading) = match header {
            Some(header) => second_header(table, header),
            None => {
                let first = first_dated.ok_or_else(|| no_dates(table))?;
                // Rows just above that look the same are data with a spoilt date, and must not pass as titles.
                let alike = |&row: &usize| {
                    table.width(row) == table.width(first)
                        && table.cells(row).any(is_number)
                        && !only_numbers_columns(table, row)
                };
                let start = (0..first).rev().take_while(alike).last().unwrap_or(first);
                (None, start..start)
            }
        };
        if heading.end == table.len() {
            return Err(table.error("there is a header but no rows. Check that the download or export finished"));
        }
        let first = first_dated.unwrap_or(heading.end).max(heading.end);
        let mut names: Vec<_> = match header {
            Some(header) => table.cells(header).take(table.filled_width(header)).collect(),
            None => vec![""; table.filled_width(first).max(1)],
        };
        if let Some(header) = header.filter(|&header| table.filled_width(first) == table.width(header) + 1) {
            // R and data frames leave the name of the row labels out, though not beside a row of tickers.
            let names_dates = table.cells(header).any(|name| Role::Date.names(name));
            if tickers.is_none() && !names_dates && is_date(table.cell(first, 0)) {
                names.insert(0, "");
            }
        }
        let (rows, titles) = (heading.end..table.len(), 0..heading.start);
        if [&options.column, &options.date_column].into_iter().flatten().all(|flag| flag.len() > 1 || is_number(flag)) {
            spell_out(&mut names);
        }
        let search = Search { table, names: &names, rows: rows.clone(), first, custom: custom.as_ref() };
        let (date, spelling) = search.dates(options)?;
        let notes =
            rows.start..if header.is_some() { end_of_notes(table, rows.start..first, date) } else { rows.start };
        let rows = notes.end..rows.end;
        let mut layout = Self {
            table,
            header: header.map(|header| table.cells(header).collect()),
            notes,
            names,
            tickers,
            rows,
            titles,
            date,
            time: None,
            spelling,
            clock: None,
            is_server_time: false,
            zone: None,
            counts_on_own_clock: false,
            shares_letters: None,
        };
        layout.time = layout.time_column(first);
        layout.set_clock(first, options);
        if let (None, Some((fields, tickers))) = (&layout.tickers, fields_and_tickers(&layout.names, layout.date))
            && options.column.as_ref().is_none_or(|column| layout.column(column, "").is_err())
        {
            (layout.names, layout.tickers) = (fields, Some(tickers));
        }
        while layout.rows.len() > 1 && layout.is_footer(layout.rows.end - 1) {
            layout.rows.end -= 1;
        }
        Ok(layout)
    }

    /// The layout of a table of later rows from the same file.
    pub fn continued<'b>(&self, table: &'b Table) -> Layout<'b>
    where
        'a: 'b,
    {
        Layout { table, rows: 0..table.len(), titles: 0..0, notes: 0..0, ..self.clone() }
    }

    pub fn notes(&self) -> Range<usize> {
        self.notes.clone()
    }

    pub fn has_values(&self, column: usize) -> bool {
        self.rows.clone().any(|row| match self.table.typed(row, column) {
            Some((values, place)) => !values.is_missing(place),
            None => !is_missing(self.table.cell(row, column)),
        })
    }

    /// Whether its first rows have one date at two times.
    pub fn is_intraday(&self) -> bool {
        let stamps = self.rows.clone().take(MAX_TITLE_LINES).filter_map(|row| Some(self.stamp(row).ok()??.local));
        Vec::from_iter(stamps).array_windows().any(|[a, b]| a.date() == b.date() && a != b)
    }

    /// Whether it has values other than zero.
    pub fn has_prices(&self, column: usize) -> bool {
        self.rows.clone().any(|row| self.table.cell(row, column).contains(|c: char| matches!(c, '1'..='9')))
    }

    fn set_clock(&mut self, first: usize, options: &ReadOptions) {
        let stamps = self.rows.clone().map_while(|row| self.stamp(row).ok()).flatten();
        self.is_server_time = is_server_time(&self.spelling, stamps);
        self.clock = file_clock(&self.label(self.date), self.is_server_time, options);
        self.counts_on_own_clock = matches!(self.spelling, Spelling::Epoch(_)) && options.file_clock.is_some();
        let last_word = self.table.cell(first, self.time.unwrap_or(self.date)).rsplit(' ').next().unwrap_or("");
        let has_offsets = self.stamp(first).ok().flatten().is_some_and(|stamp| stamp.offset.is_some());
        self.zone = match self.clock {
            Some(FileClock::Zone(zone)) => Some(zone),
            _ if has_offsets => zones::named(last_word),
            _ => zones::named(last_word).or(options.tz),
        };
        let letters = |zone: &Tz, month| {
            zone.with_ymd_and_hms(2020, month, 1, 0, 0, 0).single().map(|time| time.format("%Z").to_string())
        };
        let is_shared = |letters: String| zones::SHARED_LETTERS.contains(&&*letters);
        let has_letters = last_word.ends_with(char::is_alphabetic);
        self.shares_letters = options
            .tz
            .filter(|zone| has_letters && [1, 7].iter().any(|&month| letters(zone, month).is_some_and(is_shared)));
    }

    fn time_column(&self, first: usize) -> Option<usize> {
        let is_clock = |column: usize| {
            let cell = self.table.cell(first, column);
            let named = if self.header.is_some() { Role::Time.names(self.names[column]) } else { cell.contains(':') };
            named && !cell.is_empty() && with_time(NaiveDate::default(), cell).is_some()
        };
        (0..self.names.len()).find(|&column| column != self.date && is_clock(column))
    }

    /// Whether the row would be part of a footer, were it at the end.
    pub fn is_footer(&self, row: usize) -> bool {
        let cell = self.table.cell(row, self.date);
        let has_values = self.table.cells(row).any(is_number) && self.table.filled_width(row) > 1;
        let spoilt_date = cell.starts_with(|c: char| c.is_ascii_digit()) && !cell.contains(' ');
        let wordy = !cell.is_empty() && !cell.contains(|c: char| c.is_ascii_digit());
        self.spelling.parse(cell).is_none() && !spoilt_date && (!has_values || wordy) || self.is_total(row)
    }

    /// A spreadsheet's total or subtotal, which has no date.
    fn is_total(&self, row: usize) -> bool {
        let is_label = |cell: &str| {
            ["total", "totals", "subtotal", "sum", "average", "mean"]
                .iter()
                .any(|word| cell.split(' ').any(|own| own.eq_ignore_ascii_case(word)))
        };
        self.table.cell(row, self.date).is_empty() && self.table.cells(row).any(is_label)
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// A comment, a total, or the header again where files were joined.
    pub fn is_aside(&self, row: usize) -> bool {
        let table = self.table;
        table.cell(row, 0).starts_with('#') && !table.cells(row).any(is_number)
            || table.filled_width(row) == 0
            || self.is_total(row)
            || self.header.as_ref().is_some_and(|header| header.iter().copied().eq(table.cells(row)))
    }

    /// The row's moment, or none for an aside.
    pub fn stamp(&self, row: usize) -> Result<Option<Stamp>> {
        let stamp = match self.table.typed(row, self.date) {
            Some((values, place)) if values.holds_dates() => values.stamp(place),
            _ => self.spelling.parse(self.table.cell(row, self.date)),
        };
        let Some(mut stamp) = stamp else { return self.check_aside(row).map(|()| None) };
        if self.counts_on_own_clock {
            stamp.offset = None;
        }
        if let Some(column) = self.time {
            stamp = self.at_time(stamp.local.date(), row, column)?;
        }
        if let Some(clock) = self.clock
            && stamp.offset.is_none()
        {
            stamp.offset = Some(clock.offset(stamp.local));
        }
        if let Some(zone) = self.shares_letters
            && zones::SHARED_LETTERS
                .iter()
                .any(|letters| self.table.cell(row, self.time.unwrap_or(self.date)).ends_with(letters))
        {
            stamp.offset = Some(zones::offset_in(zone, stamp.local));
        }
        Ok(Some(stamp))
    }

    /// The same for a row that is dated in the usual way, several times faster. None for any other.
    #[inline]
    pub fn usual_stamp(&self, row: usize) -> Option<Stamp> {
        if self.time.is_some() || self.clock.is_some() {
            return None;
        }
        match self.table.typed(row, self.date) {
            Some((values, place)) => values.stamp(place),
            None => self.spelling.parse_usual(self.table.bytes(row, self.date)),
        }
    }

    fn at_time(&self, date: NaiveDate, row: usize, column: usize) -> Result<Stamp> {
        if let Some(time) = self.table.typed(row, column).and_then(|(values, place)| values.time(place)) {
            return Ok(Stamp { local: date.and_time(time), offset: None });
        }
        let clock = self.table.cell(row, column);
        with_time(date, clock).ok_or_else(|| {
            self.table.error_at(row, format!("`{}` is not a time of day. Write it as 09:30", words::excerpt(clock)))
        })
    }

    /// Dates calls or events as daily bars are dated. Stamps that are all at midnight are dates, on any clock.
    pub fn dating<'o>(&self, options: &'o ReadOptions) -> impl Fn(Stamp) -> NaiveDate + use<'o> {
        let has_times = self.rows.clone().filter_map(|row| self.stamp(row).ok()?).any(|stamp| stamp.has_time());
        move |stamp| if has_times { stamp.trading_date(options) } else { stamp.local.date() }
    }

    #[cold]
    fn check_aside(&self, row: usize) -> Result<()> {
        if self.is_aside(row) {
            return Ok(());
        }
        let (cell, spelling) = (words::excerpt(self.table.cell(row, self.date)), &self.spelling);
        let fault = format!("`{cell}` is not a date like the others ({spelling})");
        Err(self.table.error_at(row, format!("{fault}. Correct or delete the row, or give --date-format")))
    }

    /// The column that a flag names, by name or by number from 1.
    pub fn column(&self, name: &str, flag: &str) -> Result<usize> {
        named_column(self.table, &self.names, name, flag)
    }

    /// A column's name, or its number if it has none.
    pub fn label(&self, column: usize) -> String {
        match self.names.get(column) {
            Some(name) if !name.is_empty() => (*name).to_owned(),
            _ => format!("column {}", column + 1),
        }
    }
}

/// Where the notes end, among the `rows` between the header and the first date. One row of words and a number
/// is likelier to be a price with a spoilt date.
fn end_of_notes(table: &Table, rows: Range<usize>, date: usize) -> usize {
    // A row that has lost its date still has its numbers.
    let has_values = |row: usize| table.cells(row).any(|cell| is_number(cell) || Spelling::recognises(cell));
    let is_note =
        |&row: &usize| is_label(table.cell(row, date)) || is_missing(table.cell(row, date)) && !has_values(row);
    match rows.clone().take_while(is_note).count() {
        1 if table.cells(rows.start).any(is_number) => rows.start,
        notes => rows.start + notes,
    }
}
