//! What to expect of one symbol.

use super::terms;
use crate::{
    report::{
        page::{
            Card, Cell, Page, Section, Table, Tone,
            chart::{Axis, BLUE, Chart, GREY, INK, Shape},
            figures::{self, Currency, bp, fixed, interval},
        },
        render::terminal,
    },
    result::{CalendarEffect, ComingTrade, OutlookResult, Study, TrackRecord},
    rule::{MONTHS, WEEKDAYS},
    words::count,
};

pub const TRADE_COLUMNS: [&str; 9] = [
    "Side",
    "Entry|with the usual hold, at that day's close",
    "Exit",
    "Expected|its return before costs and beyond the drift, with the 95% interval of that expectation",
    "Costs",
    "Net|the profit to expect after costs",
    "Confidence|the chance that such trades really do beat their costs on average",
    "Swing|how far one such trade usually lands from that, either way",
    "Why|what adds most to it, largest first",
];
pub const QUESTION: &str = "Forecast: what the calendar should add to the coming days' returns, going by each weekday, month, day of the month and holiday in the past.";
const READING: &str = "These are averages over many such trades. Any one of them is mostly chance, as its swing shows. The market's drift is left out.";

pub fn trade_cells(currency: Currency, trade: &ComingTrade, result: &OutlookResult) -> Vec<Cell> {
    let is_cut_short = result.days.last().is_some_and(|day| day.date == trade.exit);
    vec![
        Cell::text(trade.side),
        Cell::text(trade.entry),
        Cell::text(trade.exit).aside(if is_cut_short { "the forecast ends" } else { "" }),
        Cell::value(trade.expected, bp).aside(interval(Some(trade.interval), bp)),
        Cell::value(trade.costs, bp),
        Cell::value(trade.net.to_f64(), |net| currency.rounded(net.unwrap_or(0.0))),
        Cell::value(trade.confidence, |chance| format!("{:.0}%", 100.0 * chance.unwrap_or(0.0))),
        Cell::value(trade.deviation, |deviation| {
            format!("±{}bp", fixed(deviation.map(|deviation| deviation * 1e4), 0))
        }),
        Cell::text(reasons(trade)),
    ]
}

pub fn reasons(trade: &ComingTrade) -> String {
    trade.reasons.iter().map(|rule| in_words(rule)).collect::<Vec<_>>().join(", ")
}

/// One of the outlook's own rules.
fn in_words(rule: &str) -> String {
    let named = [
        ("tdom=-1..3", "turn of the month"),
        ("tdoy=-5..2", "turn of the year"),
        ("holiday@-1", "before a holiday"),
        ("holiday@1", "after a holiday"),
        ("nov..apr", "the November to April season"),
        ("tdom=-1", "last trading day"),
    ];
    if let Some((_, words)) = named.into_iter().find(|(own, _)| *own == rule) {
        words.into()
    } else if let Some(day) = rule.strip_prefix("tdom=-") {
        format!("trading day {day} from the end")
    } else if let Some(day) = rule.strip_prefix("tdom=") {
        format!("trading day {day}")
    } else {
        figures::capitalised(WEEKDAYS.into_iter().chain(MONTHS).find(|name| name.starts_with(rule)).unwrap_or(rule))
    }
}

/// What a reader should know of any list of coming trades.
pub fn notes(study: &Study<OutlookResult>) -> Vec<String> {
    let alone = if study.list.is_none() { study.results.first().map(|result| &*result.symbol) } else { None };
    vec![format!("The trades are {}.", terms::trading(study, alone)), READING.into()]
}

/// A trade, as a clause.
pub fn described(currency: Currency, trade: &ComingTrade) -> String {
    format!(
        "{} from {} to {}, with {} expected (95%: {}) and {} after costs",
        trade.side,
        trade.entry,
        trade.exit,
        bp(trade.expected),
        interval(Some(trade.interval), bp),
        currency.rounded(trade.net.to_f64())
    )
}

pub fn record_sentence(record: &TrackRecord) -> String {
    let Some((ratio, ends)) = record.ratio.zip(record.interval) else {
        return "The history is too short for these forecasts to have a record.".into();
    };
    let meaning =
        if record.is_proven() { "which luck is unlikely to explain" } else { "which does not show that they work" };
    format!(
        "Past forecasts delivered {} times what they promised (95%: {}), {meaning}.",
        times(ratio),
        interval(Some(ends), times)
    )
}

pub fn times(ratio: f64) -> String {
    fixed(ratio, 2)
}

pub fn record_card(record: &TrackRecord) -> Card {
    Card {
        label: "Record",
        value: fixed(record.ratio, 2),
        detail: format!(
            "delivered over promised; 95%: {}, on {}",
            interval(record.interval, times),
            count(record.days, "day")
        ),
        meaning: "Each year was forecast from the years before it. This is what came over what was promised: 1 is a promise kept, and 0 is nothing.",
    }
}

pub fn record_section(record: &TrackRecord) -> Section {
    let total: f64 = record.years.iter().map(|(_, promised, _)| f64::from(*promised)).sum();
    let running = |figure: fn(&(i32, f32, f32)) -> f32| {
        let (mut sum, mut points) = (0.0, Vec::from_iter(record.years.first().map(|first| (f64::from(first.0), 0.0))));
        for year in &record.years {
            sum += f64::from(figure(year)) / total * 100.0;
            points.push((f64::from(year.0 + 1), sum));
        }
        points
    };
    let note = "What following each year's forecast was promised to earn, added up, and what it did earn before costs.";
    let chart = || {
        Chart::new(
            "record",
            "Promised against delivered",
            note,
            Axis::years(),
            Axis::of("Share of the whole promise (%)"),
        )
        .with("Promised", GREY, Shape::Dashes(running(|year| year.1)))
        .with("Delivered", BLUE, Shape::Line(running(|year| year.2)))
    };
    Section::new("The record", record_sentence(record), record.ratio.map(|_| chart()).into_iter().collect(), vec![])
}

fn headline(currency: Currency, result: &OutlookResult) -> String {
    let until = result.days.last().map_or(result.scored.last, |day| day.date);
    let clear = format!(
        "{} clear{} the costs",
        count(result.trades.len(), "trade"),
        if result.trades.len() == 1 { "s" } else { "" }
    );
    match result.best() {
        None => format!("Nothing to expect up to {until}: no trade clears the costs."),
        Some(best) if result.has_promise() => {
            format!("Up to {until}, {clear}. The best is {}.", described(currency, best))
        }
        Some(best) => format!(
            "Nothing to expect with any confidence up to {until}: {clear} on paper, but neither the record nor any interval rules out a loss. The best is {}.",
            described(currency, best)
        ),
    }
}

fn head(study: &Study<OutlookResult>, result: &OutlookResult) -> Page {
    let currency = Currency::of(study);
    let page = Page::of(study);
    Page {
        title: format!("{}: outlook", result.symbol),
        subtitle: format!("from {}, {}", count(result.scored.days, "day"), figures::span(result.scored)),
        question: QUESTION.into(),
        headline: headline(currency, result),
        sequels: vec![record_sentence(&result.record)],
        tone: if result.has_promise() { Tone::Good } else { Tone::Plain },
        cards: vec![record_card(&result.record)],
        warnings: [page.warnings.clone(), result.warnings.clone()].concat(),
        notes: [notes(study), result.notes.clone()].concat(),
        ..page
    }
}

pub fn summary(study: &Study<OutlookResult>, result: &OutlookResult) -> String {
    let currency = Currency::of(study);
    let tables =
        [terminal::table(&trades_table(currency, result), &[], 15), terminal::table(&effects_table(result), &[], 8)];
    terminal::summary(&head(study, result), &tables)
}

pub fn page(study: &Study<OutlookResult>, result: &OutlookResult) -> Page {
    let currency = Currency::of(study);
    let effects = "Most of a past effect is luck, so the expected one is smaller. Both are for being long, against the other days.";
    let sections = vec![
        Section::new(
            "Coming trades",
            if result.trades.is_empty() { "None clears the costs." } else { "" },
            vec![],
            vec![trades_table(currency, result)],
        ),
        Section::new("Coming days", "", Vec::from_iter(days_chart(result)), vec![]),
        Section::new("The calendar's effects", effects, vec![], vec![effects_table(result)]),
        record_section(&result.record),
    ];
    Page { sections, ..head(study, result) }
}

fn trades_table(currency: Currency, result: &OutlookResult) -> Table {
    Table::new(
        "In order of time",
        &TRADE_COLUMNS,
        result.trades.iter().map(|trade| trade_cells(currency, trade, result)),
    )
}

fn effects_table(result: &OutlookResult) -> Table {
    let row = |one: &CalendarEffect| {
        vec![
            Cell::text(&one.rule).aside(in_words(&one.rule)),
            Cell::value(one.past, bp),
            Cell::value(one.effect, bp),
            Cell::figure(interval(Some(one.interval), bp)),
        ]
    };
    let columns = ["Rule", "Past|its effect a day so far", "Expected|its effect a day from here", "95% interval"];
    Table::new("From the largest expected effect down", &columns, result.effects.iter().map(row)).interactive()
}

fn days_chart(result: &OutlookResult) -> Option<Chart> {
    let numbered = || result.days.iter().zip(1..).map(|(day, number)| (f64::from(number), day));
    let bars = numbered().map(|(x, day)| (x, day.expected * 1e4)).collect();
    let intervals =
        numbered().map(|(x, day)| [x, day.expected * 1e4, day.interval.0 * 1e4, day.interval.1 * 1e4]).collect();
    let mut x = Axis::named("", result.days.iter().map(|day| day.date.format("%b %d").to_string()));
    x.names = x.names.into_iter().step_by(result.days.len().div_ceil(25).max(1)).collect();
    let note = "Each day's expected return beyond the drift. The lines are 95% intervals of the expectation, and not of the day's own return.";
    let chart = Chart::new("coming-days", "Expected return of each coming day", note, x, Axis::of("Return (bp)"));
    let chart = chart.with_signed_bars(bars).with("", INK, Shape::Intervals(intervals));
    Some(Chart { large: true, ..chart }).filter(Chart::has_data)
}
