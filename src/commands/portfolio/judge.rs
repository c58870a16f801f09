//! `portfolio`: a book traded and assessed.

use super::{
    benchmark::Benchmark,
    detail::{detail, equity_rows},
    journalled,
    parts::leg_results,
};
use crate::{
    Result,
    assess::{Assessment, Backtest, Journal, LegTest, Weight, check_splits, earnings, histories, years},
    book::{BookFile, CalledLeg, Caller, LegSize, LoadedLeg, Rows, book_of, caveats, load, with_calls},
    calendar::BarLength,
    engine::Keep,
    market::to_f64,
    progress::Progress,
    result::{BookTest, PortfolioResult, Span, Study, Tables, findings, sentences},
    settings::{Request, Settings, Setup, keys},
};
use chrono::Datelike;
use std::path::Path;

pub fn study(request: &Request, progress: &Progress) -> Result<Study<PortfolioResult>> {
    let file = BookFile::read(request)?;
    let mut sources = file.sources.clone();
    let journal = request.settings.get(&keys::JOURNAL).map(|path| Journal::open(Path::new(&path))).transpose()?;
    let benchmark = file.benchmark.as_ref().map(|input| Benchmark::read(input, &mut sources)).transpose()?;
    let legs = load(&file, &mut sources, progress)?;
    let setup = match &legs[..] {
        [only] => only.setup.clone(),
        _ => Setup::new(&file.settings, &mut vec![])?,
    };
    let (mut result, tables) = with_calls(&legs, progress, |called| {
        let tests = called.iter().map(|leg| leg_test(file.legs[leg.number].size, leg.loaded)).collect();
        let backtest = Backtest::new(book_of(&called, &file.account), tests, &setup);
        let (mut result, tables) = assess(&file, &called, &backtest, benchmark.as_ref(), progress)?;
        if let Some(journal) = &journal {
            let looks = journalled::looks(&file, &called, &backtest.book.dates());
            let (verdict, found) =
                journalled::judge(journal, &looks, &file.name, &request.reproduce, &backtest, progress)?;
            result.verdict = verdict;
            result.journal = Some(found);
        }
        Ok((result, tables))
    })?;
    result.overrides = overrides(&request.settings);
    let mut study = Study::new(request, sources, vec![result]);
    let symbols = legs.iter().flat_map(|leg| &leg.symbols);
    study.bar = BarLength::of_all(symbols.map(|symbol| BarLength::of(symbol.loaded.instrument.dates())));
    study.earlier_looks = journal.as_ref().and_then(Journal::earlier_looks);
    study.attachments.tables = tables;
    study.settings.extend(file.currency()?.map(|code| (keys::CURRENCY.key(), code.into())));
    study.attachments.files_read.extend(file.files);
    Ok(study)
}

fn assess(
    file: &BookFile,
    legs: &[CalledLeg],
    backtest: &Backtest,
    benchmark: Option<&Benchmark>,
    progress: &Progress,
) -> Result<(PortfolioResult, Tables)> {
    let (book, setup) = (&backtest.book, backtest.setup);
    file.check_cash(book)?;
    let scores = Assessment::new(backtest, Keep::Everything, progress)?;
    let (ledger, dates) = (&scores.ledger, &scores.ledger.dates);
    check_splits(dates, &setup.splits)?;
    let history = histories(std::slice::from_ref(backtest), progress)?.remove(0);
    let mut warnings = Vec::from_iter(scores.warning());
    warnings.extend(caveats::warnings(legs, ledger, progress)?);

    let (earnings, rows) = (earnings(book, ledger)?, Rows::new(legs));
    let tables = Tables {
        equity: equity_rows(ledger, &earnings)?,
        fills: rows.fills(ledger)?,
        payments: rows.payments(ledger),
        years: years(backtest, ledger)?,
        ..Tables::default()
    };
    let benchmark_equity = benchmark.map_or(Ok(vec![]), |benchmark| benchmark.equity(book, ledger))?;
    let months = ledger.stretches(|date| (date.year(), date.month()));
    let result = PortfolioResult {
        name: file.name.clone(),
        verdict: scores.grounds.verdict(scores.p(), setup.tests.alpha),
        warnings: sentences(&warnings),
        findings: findings(&warnings),
        notes: caveats::notes(legs)?,
        scored: Span { days: dates.len(), first: dates[0], last: dates[dates.len() - 1] },
        capital: file.account.capital,
        compound: file.account.compounds,
        terms: file.written.clone(),
        overrides: vec![],
        pnl: scores.pnl.clone(),
        significance: BookTest { returns: scores.test.significance },
        years: tables.years.clone(),
        recent: history.recent,
        periods: history.periods,
        journal: None,
        benchmark: benchmark.map(|benchmark| benchmark.alpha(book, ledger, &earnings)).transpose()?,
        capped: ledger.capped,
        legs: leg_results(file, legs, backtest, ledger, progress)?,
        detail: detail(&tables.equity, &earnings, &benchmark_equity, months),
    };
    Ok((result, tables))
}

fn leg_test(size: LegSize, leg: &LoadedLeg) -> LegTest<'_> {
    let parts = match leg.caller {
        Caller::Rank(rank) => rank.top.max(rank.bottom),
        Caller::Run(_) | Caller::Pick(_) => leg.symbols.len(),
    };
    let weight = match size {
        LegSize::Weight(weight) => Weight::Capital(to_f64(weight) / parts as f64),
        LegSize::Risk(risk) => Weight::Risk(to_f64(risk) / parts as f64),
    };
    LegTest { setup: &leg.setup, weight }
}

/// The flags that took the place of the legs' own keys, as the report words them.
fn overrides(flags: &Settings) -> Vec<String> {
    let given =
        keys::all().map(|(_, setting)| setting).filter(|setting| keys::overrides_legs(setting) && flags.has(setting));
    given.map(|setting| format!("{} {}", setting.name.replace('-', " "), flags.texts(setting).join(", "))).collect()
}
