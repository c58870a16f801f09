//! A book, in words, tables and charts.

use super::{
    expectation, history,
    wording::{self, INFORMEDNESS},
};
use crate::{
    market::{Money, to_f64},
    report::{
        page::{
            Card, Cell, Page, Section, Table, Tone,
            chart::{Axis, BLUE, Chart, GREY, ORANGE, Point, RED, Shape, points},
            figures::{self, bp, dollars, fixed, interval, money, p_value, percent},
        },
        render::terminal,
    },
    rule::MONTHS,
    score::Verdict,
    study::result::{BookDetail, Curve, LegResult, PortfolioResult, Study},
    words::{count, some_of},
};

fn head(study: &Study<PortfolioResult>, book: &PortfolioResult) -> Page {
    let (pnl, test) = (&book.pnl, book.significance.returns);
    let mut cards = vec![
        Card {
            label: "Net dollars",
            value: money(pnl.net),
            detail: format!(
                "{} gross less {} costs, with {} of interest",
                dollars(pnl.gross.to_f64()),
                dollars(pnl.costs.to_f64()),
                dollars(pnl.interest.to_f64())
            ),
            meaning: "Profit after costs, with what cash earned or cost.",
        },
        Card {
            label: "Sharpe",
            value: fixed(pnl.sharpe, 2),
            detail: format!(
                "{}{} a year, volatility {}, drawdown {}",
                percent(pnl.yearly_return),
                if book.compound { "" } else { " of the capital" },
                percent(pnl.volatility),
                percent(pnl.max_drawdown_share)
            ),
            meaning: "The return beyond that of cash, over its volatility.",
        },
        Card {
            label: "Significance",
            value: format!("p = {}", p_value(test.p)),
            detail: format!("t = {}", fixed(test.t, 2)),
            meaning: "How often luck alone favours the legs' calls as much, each by its weight. A leg's control is the rest of its prices or, for a rank leg, zero.",
        },
    ];
    cards.extend(book.benchmark.map(|against| Card {
        label: "Alpha",
        value: percent(against.alpha),
        detail: format!("a year (95%: {}); beta {}", interval(against.alpha_interval, percent), fixed(against.beta, 2)),
        meaning: "The return that the benchmark does not explain. Beta is how much of the benchmark's move the book shares.",
    }));
    let has_interest = pnl.interest != Money::ZERO;
    let capped =
        (book.capped > 0).then(|| format!("The cap on leverage made {} smaller.", count(book.capped, "order")));
    Page {
        title: format!("{}: a book of {}", book.name, count(book.legs.len(), "leg")),
        subtitle: format!(
            "{} of capital, {}, {}",
            dollars(book.capital.to_f64()),
            count(book.scored.days, study.bar.word()),
            figures::span(book.scored)
        ),
        question: question(book),
        headline: headline(study, book),
        sequels: history::alive(book.verdict, book.recent.as_ref(), study.bar)
            .map(|sentence| if has_interest { sentence.replace("the net", "the net with interest") } else { sentence })
            .into_iter()
            .collect(),
        tone: if wording::is_dated_late(&book.findings) {
            Tone::Bad
        } else {
            history::tone(book.verdict, book.recent.as_ref())
        },
        cards,
        warnings: book.warnings.clone(),
        notes: book.notes.iter().cloned().chain(capped).collect(),
        ..Page::of(study)
    }
}

fn headline(study: &Study<PortfolioResult>, book: &PortfolioResult) -> String {
    let p = wording::with_journal(format!("p = {}", p_value(book.significance.returns.p)), book.journal);
    let verdict = wording::sentence(book.verdict, &book.pnl, &p, &wording::difference(study, "each leg's control"));
    let searched = if book.verdict == Verdict::Edge { if_searched(study, book) } else { String::new() };
    let past = expectation::yearly(book.pnl.net.minus(book.pnl.interest).unwrap_or(book.pnl.net), book.scored);
    // The legs' outlooks are at their own sizes, which is not what such a book trades.
    let is_scaled = book.compound
        || book.capped > 0
        || book.terms.iter().any(|term| term.replace('-', " ").starts_with("volatility target"));
    let expected = if is_scaled { None } else { expectation::total(book.legs.iter().map(|leg| leg.outlook)) };
    let ahead = expectation::sentence(expected, past);
    format!("{}{verdict}{searched}{ahead}", wording::dated_late(wording::is_dated_late(&book.findings)))
}

/// A sentence to add to an edge, on whether its legs could be the winners of a search.
fn if_searched(study: &Study<PortfolioResult>, book: &PortfolioResult) -> String {
    if let [leg] = &book.legs[..] {
        return wording::if_searched(study, leg.if_searched);
    }
    let searched: Vec<String> =
        book.legs.iter().filter_map(|leg| Some(format!("{} for {}", p_value(leg.if_searched?.p), leg.name))).collect();
    if searched.is_empty() {
        return String::new();
    }
    format!(" Had each leg's rule been picked from the usual ones, its own p would be {}.", some_of(searched, 5))
}

fn question(book: &PortfolioResult) -> String {
    let legs: Vec<String> = book.legs.iter().map(|leg| format!("{} ({})", leg.name, leg.terms.join("; "))).collect();
    let mut question = format!("Tested: {}.", legs.join(", "));
    for (lead, terms) in [("For the whole book", &book.terms), ("In place of those, for every leg", &book.overrides)] {
        if !terms.is_empty() {
            question += &format!(" {lead}: {}.", terms.join("; "));
        }
    }
    question
}

pub fn summary(study: &Study<PortfolioResult>, book: &PortfolioResult) -> String {
    let legs = terminal::table(
        &legs_table(book),
        &["Leg", "Weight", "Trades", "Net", "Outlook", "Informedness", "t", "p", "If searched", "Risk"],
        30,
    );
    terminal::summary(
        &head(study, book),
        &[
            legs,
            wording::extras(&book.pnl),
            picks_section(book).lead,
            terminal::table(&history::periods_table("", &book.periods), &["Period", "Trades", "Net", "t", "p"], 20),
        ],
    )
}

pub fn page(study: &Study<PortfolioResult>, book: &PortfolioResult) -> Page {
    let periods = history::periods_table("Each period, and the latest", book.periods.iter().chain(&book.recent));
    let sections = vec![
        Section::new("Equity and exposure", account_lead(book), charts(&book.detail), vec![]),
        Section::new("Legs", "", vec![], vec![legs_table(book), correlations(book)]),
        picks_section(book),
        Section::new("Months by years", "", vec![], vec![months_table(book)]),
        Section::new(
            "Is it still alive?",
            history::CRITERIA,
            vec![],
            vec![periods, history::years_table(&book.years, study.bar)],
        ),
    ];
    Page { sections, ..head(study, book) }
}

fn account_lead(book: &PortfolioResult) -> String {
    let needed =
        book.pnl.capital_needed.map(|needed| format!("The net was never down by more than {}.", money(needed)));
    format!("{}{}", needed.unwrap_or_default(), wording::extras(&book.pnl)).trim().to_owned()
}

fn charts(detail: &BookDetail) -> Vec<Chart> {
    let in_percent = |curve: &Curve| points(curve).into_iter().map(|(x, y)| (x, y * 100.0)).collect::<Vec<Point>>();
    let other = if detail.benchmark.is_empty() { "" } else { "Benchmark" };
    vec![
        Chart::new(
            "equity",
            "Equity",
            "The capital with every profit, cost and payment of interest.",
            Axis::time(),
            Axis::of("Equity ($)"),
        )
        .with(other, GREY, Shape::Line(points(&detail.benchmark)))
        .with("Book", BLUE, Shape::Line(points(&detail.equity))),
        Chart::new(
            "drawdown",
            "Drawdown",
            "How far each stood below its best so far.",
            Axis::time(),
            Axis::of("Below the peak (%)"),
        )
        .with(other, GREY, Shape::Line(in_percent(&detail.benchmark_drawdown)))
        .with("Book", RED, Shape::Area(in_percent(&detail.drawdown))),
        Chart::new(
            "exposure",
            "Exposure",
            "The longs and shorts at each close. A long history shows each stretch's most and least.",
            Axis::time(),
            Axis::of("Share of equity (%)"),
        )
        .with("Long", BLUE, Shape::Area(in_percent(&detail.long)))
        .with("Short", ORANGE, Shape::Area(in_percent(&detail.short))),
    ]
}

fn legs_table(book: &PortfolioResult) -> Table {
    let row = |leg: &LegResult| {
        let (test, name) = (leg.significance.returns, Cell::text(&leg.name).aside(count(leg.symbols, "symbol")));
        vec![
            name,
            match (leg.weight, leg.risk) {
                (_, Some(risk)) => Cell::figure(format!("{} risk", percent(to_f64(risk)))),
                (weight, None) => Cell::figure(weight.unwrap_or_default()),
            },
            Cell::count(leg.trades),
            Cell::money(leg.gross),
            Cell::money(leg.costs),
            Cell::money(leg.net),
            expectation::cell(leg.outlook),
            Cell::score(leg.bookmaker.informedness),
            Cell::t(test.t),
            Cell::p(test.p),
            Cell::p(leg.if_searched.map(|searched| searched.p)),
            Cell::value(leg.risk_share, percent),
        ]
    };
    let columns = [
        "Leg",
        "Weight",
        "Trades",
        "Gross",
        "Costs|after netting",
        "Net",
        "Outlook|the net a year to expect from here at the leg's own size, before any target, cap or compounding, and with drift left out",
        INFORMEDNESS,
        "t",
        "p|for this leg alone",
        wording::IF_SEARCHED,
        "Risk|its share of the variance of the book's profit",
    ];
    Table::new("Each leg", &columns, book.legs.iter().map(row))
}

fn picks_section(book: &PortfolioResult) -> Section {
    let picks = || book.legs.iter().flat_map(|leg| leg.picks.iter().map(move |pick| (leg, pick)));
    let scored: Vec<(f64, f64)> = picks().filter_map(|(_, pick)| Some((pick.promised.effect, pick.effect?))).collect();
    if scored.is_empty() {
        return Section::default();
    }
    let mean = |figure: fn(&(f64, f64)) -> f64| bp(scored.iter().map(figure).sum::<f64>() / scored.len() as f64);
    let lead = format!(
        "On average, {} promised an effect of {} a day and delivered {}.",
        count(scored.len(), "yearly pick"),
        mean(|(promised, _)| *promised),
        mean(|(_, delivered)| *delivered)
    );
    let mut latest_first: Vec<_> = picks().collect();
    latest_first.sort_by_key(|(_, pick)| -pick.year);
    let rows = latest_first.into_iter().map(|(leg, pick)| {
        vec![
            Cell::text(pick.year),
            Cell::text(&leg.name).aside(&pick.symbol),
            Cell::text(format!("{} {}", pick.side, pick.rule)),
            Cell::value(pick.promised.effect, bp).aside(interval(Some(pick.promised.interval), bp)),
            Cell::value(pick.effect, bp),
            pick.promised.yearly_net.map_or(Cell::figure(figures::UNDEFINED), Cell::money),
            Cell::money(pick.net),
        ]
    });
    let columns = [
        "Year",
        "Leg",
        "Rule",
        "Promised effect|what the earlier years said to expect, with its 95% interval",
        "Effect|what the year then had",
        "Promised net|for a whole year, at its share of the leg and with drift left out",
        "Net|what it made at that size, traded alone",
    ];
    Section::new(
        "Picks",
        lead,
        vec![],
        vec![Table::new("Each year's picks, promised against delivered", &columns, rows).interactive()],
    )
}

fn correlations(book: &PortfolioResult) -> Table {
    let row = |leg: &LegResult| {
        [Cell::text(&leg.name)].into_iter().chain(leg.correlations.iter().map(|&value| Cell::t(value))).collect()
    };
    Table::with_named_columns(
        "Correlations of the legs' profits",
        "",
        book.legs.iter().map(|leg| &leg.name),
        book.legs.iter().filter(|_| book.legs.len() > 1).map(row),
    )
}

fn months_table(book: &PortfolioResult) -> Table {
    let row = |year: &[(i32, u32, f32)]| {
        let cell = |month| {
            Cell::figure(
                year.iter().find(|own| own.1 == month).map(|own| percent(f64::from(own.2))).unwrap_or_default(),
            )
        };
        [Cell::text(year[0].0)].into_iter().chain((1..=12).map(cell)).collect()
    };
    Table::with_named_columns(
        if book.compound { "Return in each month" } else { "Net in each month, as a share of the starting capital" },
        "Year",
        &MONTHS.map(|month| figures::capitalised(&month[..3])),
        book.detail.months.chunk_by(|a, b| a.0 == b.0).map(row),
    )
}
