//! What depends on a whole list of symbols, or on a journal: the p-values that allow for them.

use crate::{
    Result,
    assess::{Journal, Look, OtherLooks, OwnP, Standing},
    commands::task::Draft,
    result::{AcrossList, Span},
    score::multiple,
    settings::Tests,
    threads::in_parallel,
    warning::{Examples, Warning},
};

/// Each symbol's standing among the others. A symbol that is in no list has nothing to allow for.
pub fn standings<D: Draft>(symbols: Vec<String>, drafts: &[D], alpha: f64) -> Vec<Standing> {
    let own: Vec<OwnP> = drafts.iter().filter_map(|draft| draft.head().own_p).collect();
    let p: Vec<f64> = own.iter().map(|own| own.p).collect();
    let (holm, bh) = (multiple::holm(&p), multiple::benjamini_hochberg(&p));
    let across = |at: usize| {
        let OwnP { p, permutations } = *own.get(at)?;
        Some(AcrossList { p, permutations, symbols: own.len(), p_holm: holm[at], p_bh: bh[at] })
    };
    let traded: Vec<f64> =
        if own.is_empty() { vec![] } else { drafts.iter().filter_map(Draft::trial).map(|(_, p)| p).collect() };
    let mut trials = multiple::holm(&traded).into_iter();
    let mut standings = Vec::new();
    for (at, (symbol, draft)) in symbols.into_iter().zip(drafts).enumerate() {
        let trial_p = draft.trial().and_then(|_| trials.next());
        standings.push(Standing {
            symbol,
            alpha,
            across_list: across(at),
            trial_p,
            journal: None,
            trial_journal: None,
        });
    }
    standings
}

/// Records each symbol's looks in the journal, and gives its standing the others there.
pub fn record_looks<D: Draft>(
    journal: &Journal,
    standings: &mut [Standing],
    drafts: &[D],
    command: &str,
) -> Result<()> {
    let mut by_symbol = Vec::new();
    for (standing, draft) in standings.iter().zip(drafts) {
        let head = draft.head();
        let look = |question: String, days: Span, best| Look {
            symbol: standing.symbol.clone(),
            question,
            first: days.first,
            last: days.last,
            prices: head.prices.clone(),
            best,
            symbols: drafts.len(),
        };
        let mut looks = vec![look(head.look.clone(), head.scored, head.best.clone())];
        looks.extend(draft.trial().map(|(days, _)| look(format!("{} out of sample", head.look), days, None)));
        by_symbol.push(looks);
    }
    let entries = journal.record(&by_symbol.concat(), command)?;
    let others = in_parallel(&by_symbol, |looks| {
        looks.iter().map(|look| OtherLooks::new(&entries, look, looks)).collect::<Vec<_>>()
    });
    for (standing, others) in standings.iter_mut().zip(others) {
        let mut others = others.into_iter();
        standing.journal = others.next();
        standing.trial_journal = others.next();
    }
    Ok(())
}

/// Names the symbols that have doubtful days, and apart from those each whose net they make.
pub fn doubtful_warnings<D: Draft>(symbols: &[String], drafts: &[D]) -> Vec<Warning> {
    let heads = || symbols.iter().zip(drafts.iter().map(Draft::head));
    let doubtful = Examples::of(heads().filter(|(_, head)| head.has_doubtful_days).map(|(symbol, _)| symbol), 5);
    let made = heads().filter_map(|(symbol, head)| {
        let (part, whole) = head.made_by_doubtful?;
        Some(Warning::NetMadeByDoubtfulDays {
            symbol: symbol.clone(),
            days: part.days,
            part: format!("{:.2}", part.net),
            whole: format!("{whole:.2}"),
        })
    });
    doubtful.map(Warning::DoubtfulSymbols).into_iter().chain(made).collect()
}

/// Warns if the list is so long that no symbol could show an edge.
pub fn floor_warning(symbols: usize, tests: &Tests) -> Option<Warning> {
    let floor = symbols as f64 / (tests.most_shuffles.max(tests.shuffles.count) + 1) as f64;
    (floor > tests.alpha).then_some(Warning::TooFewPermutations { symbols, floor })
}
