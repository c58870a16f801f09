//! A book's verdict under a journal. Its legs may be the winners of any earlier look, so only unseen days can judge it.

use crate::{
    Result,
    assess::{Assessment, Backtest, Journal, Look, MIN_UNSEEN_DAYS, Outline, seen_before},
    book::{BookFile, CalledLeg, CalledSymbol, Caller, LegSize},
    engine::Keep,
    load::Fingerprint,
    progress::Progress,
    result::{Journalled, PeriodResult},
    score::{Verdict, significance::MIN_TRADES},
};
use chrono::NaiveDate;

/// One look at each of its symbols, over the book's `dates`.
pub fn looks(file: &BookFile, legs: &[CalledLeg], dates: &[NaiveDate]) -> Vec<Look> {
    let question = question(file, legs);
    let symbols = legs.iter().flat_map(|leg| &leg.symbols);
    let look = |symbol: &CalledSymbol| Look {
        symbol: symbol.name.to_owned(),
        question: question.clone(),
        first: dates[0],
        last: dates[dates.len() - 1],
        prices: Some(Outline::of(symbol.scored.tape.moves)),
        best: None,
        symbols: 1,
    };
    symbols.map(look).collect()
}

/// Records the `looks`, and judges the book on the longest stretch of its days that no earlier look has seen.
pub fn judge(
    journal: &Journal,
    looks: &[Look],
    name: &str,
    command: &str,
    backtest: &Backtest,
    progress: &Progress,
) -> Result<(Verdict, Journalled)> {
    let entries = journal.record(looks, command)?;
    let (seen, dates) = (seen_before(&entries, looks, name), backtest.book.dates());
    let overlapping: Vec<&Look> = seen.earlier.into_iter().filter(|look| look.overlaps(&looks[0])).collect();
    let mut journalled = Journalled { looks: overlapping.len() + seen.periods, p: None, judged: None };

    let is_seen = |date: &NaiveDate| overlapping.iter().any(|look| (look.first..=look.last).contains(date));
    let unseen = dates.split(is_seen).max_by_key(|stretch| stretch.len()).unwrap_or_default();
    let is_whole = unseen.len() == dates.len();
    if unseen.len() < MIN_UNSEEN_DAYS && !is_whole {
        return Ok((Verdict::Untested, journalled));
    }
    let scores = Assessment::new(&backtest.during(&(unseen[0]..=unseen[unseen.len() - 1])), Keep::Days, progress)?;
    if scores.pnl.trades < MIN_TRADES && !is_whole {
        return Ok((Verdict::Untested, journalled));
    }
    let p = (scores.p() * seen.periods as f64).min(1.0);
    journalled.p = Some(p);
    if !is_whole {
        journalled.judged =
            Some(PeriodResult::new(unseen, scores.pnl.trades, scores.pnl.net, scores.test.significance));
    }
    Ok((scores.grounds.verdict(p, backtest.setup.tests.alpha), journalled))
}

/// A hash of what was asked.
fn question(file: &BookFile, legs: &[CalledLeg]) -> String {
    let mut legs: Vec<&CalledLeg> = legs.iter().collect();
    legs.sort_by_key(|leg| leg.number);
    let mut asked = String::new();
    for (written, CalledLeg { loaded: leg, .. }) in file.legs.iter().zip(legs) {
        let run = if let Caller::Run(run) = &leg.caller { Some(serde_json::json!({ "calling": run })) } else { None };
        let size = match written.size {
            LegSize::Weight(weight) => weight.to_string(),
            LegSize::Risk(risk) => format!("risk {risk}"),
        };
        let (setup, rank) = (&leg.setup, format!("{:?} {:?}", written.rank, written.picker));
        let symbols: Vec<&str> = leg.symbols.iter().map(|symbol| &*symbol.name).collect();
        let facts = serde_json::json!([
            run,
            rank,
            size,
            setup.hold,
            setup.given,
            setup.tests.test,
            setup.tests.against,
            symbols
        ]);
        asked += &facts.to_string();
    }
    Fingerprint::of("", asked.as_bytes()).blake3[..16].to_owned()
}
