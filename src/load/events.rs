//! A file of events: dates, and perhaps their symbols, ranges and times.

use super::{
    cells::{Stamp, is_missing, with_time},
    date_list::{DateList, DatedRow},
    layout::{Layout, Role, plain},
    options::ReadOptions,
    table::{Fingerprint, Input, read_table},
};
use crate::{
    Result,
    calendar::{Event, Timing},
    words::excerpt,
};
use chrono::TimeZone;

const BEFORE: &str = "bmo beforemarketopen beforeopen premarket timepremarket dmh duringmarket duringmarkethours";
const AFTER: &str = "amc aftermarketclose afterclose afterhours timeafterhours postmarket";
const UNSAID: &str = "tns tbd timenotsupplied unknown";

pub struct ListedEvent {
    /// In lower case. None if it is every symbol's.
    pub symbol: Option<String>,
    pub event: Event,
}

pub fn read_events(input: &Input, options: &ReadOptions) -> Result<(Vec<ListedEvent>, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
    let mut list = DateList::new(&table, options)?;
    // A column of times may have words among them, so it is read here.
    let clocks = list.layout.time.take();
    let symbols = symbol_column(&list.layout);
    let times = clocks.or_else(|| timing_column(&list.layout, symbols));
    let rows = list.rows()?;
    let has_times = rows.iter().any(|row| row.stamp.has_time());

    let mut events = Vec::new();
    for DatedRow { row, stamp, end } in rows {
        let (date, cell) = (stamp.local.date(), times.map_or("", |column| table.cell(row, column)));
        let mut event = Event { first: date, last: date, timing: Timing::Untimed };
        if let Some(timing) = in_words(cell) {
            event.timing = timing;
        } else if !is_missing(cell) {
            let fault = format!("`{}` is not a time of day. Write it as 16:05, or AMC or BMO", excerpt(cell));
            event = timed(with_time(date, cell).ok_or_else(|| table.error_at(row, fault))?, options);
        } else if has_times {
            event = timed(stamp, options);
        }
        event.last = end.unwrap_or(event.first);
        let symbol = symbols.map(|column| table.cell(row, column).to_lowercase()).filter(|symbol| !symbol.is_empty());
        events.push(ListedEvent { symbol, event });
    }
    Ok((events, source))
}

fn symbol_column(layout: &Layout) -> Option<usize> {
    if !layout.has_header() {
        return (layout.date > 0).then_some(0);
    }
    // In this file, a name is the event's.
    let ranked = layout.names.iter().enumerate().filter(|(_, name)| plain(name) != "name");
    ranked.filter_map(|(column, name)| Some((Role::Symbol.rank(name)?, column))).min().map(|(_, column)| column)
}

fn timing_column(layout: &Layout, symbols: Option<usize>) -> Option<usize> {
    let has_timings = |&column: &usize| {
        let is_named =
            Role::Time.names(layout.names[column]) || matches!(&*plain(layout.names[column]), "timing" | "timeofday");
        is_named || layout.rows.clone().any(|row| in_words(layout.table.cell(row, column)).is_some())
    };
    (0..layout.names.len()).filter(|&column| column != layout.date && Some(column) != symbols).find(has_timings)
}

fn in_words(cell: &str) -> Option<Timing> {
    let (word, lists) =
        (plain(cell), [(BEFORE, Timing::BeforeClose), (AFTER, Timing::AfterClose), (UNSAID, Timing::Untimed)]);
    lists.into_iter().find(|(words, _)| words.split(' ').any(|known| known == word)).map(|(_, timing)| timing)
}

fn timed(stamp: Stamp, options: &ReadOptions) -> Event {
    let (date, local) = (stamp.trading_date(options), stamp.on_market_clock(options));
    let utc = match (stamp.offset, options.tz) {
        (Some(_), _) => Some(stamp.instant()),
        (None, zone) => zone.and_then(|zone| zone.from_local_datetime(&local).latest()).map(|time| time.naive_utc()),
    };
    // With --day-ends, the date is already that of the close after it.
    let timing = if options.day_ends.is_some() { Timing::BeforeClose } else { Timing::At { local, utc } };
    Event { first: date, last: date, timing }
}
