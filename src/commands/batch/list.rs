//! What depends on a whole list of symbols, or on a journal: the p-values that allow for them.

use crate::{
    Result,
    assess::{Journal, Look, OtherLooks, Standing},
    commands::task::Draft,
    result::Span,
    settings::Tests,
    threads::in_parallel,
    warning::{Examples, Warning},
};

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
