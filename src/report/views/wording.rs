//! What was asked, and what the evidence comes to, in sentences.

use super::controls;
use crate::{
    market::Money,
    report::page::figures::{capitalised, money, p_value},
    score::{Pnl, Verdict},
    study::{
        result::{Finding, IfSearched, Journalled, Study},
        settings::{About, keys},
    },
    words::{count, grouped, said_once, some_of},
};

pub const EFFECT: &str = "Effect|how much more a call earned than what it is compared with, after any clipping of extreme returns, with its 95% interval";
pub const INFORMEDNESS: &str =
    "Informedness|winnings at fair odds for each rise or fall; 0 is guessing and 1 is always knowing";
pub const ADJUSTED: &str = "Adjusted p|the chance that the best of all these rules would look as good by luck";
pub const IF_SEARCHED: &str = "If searched|the p of an edge, had its rule been picked from the usual ones";

/// What the called days were compared with.
pub fn benchmark<R>(study: &Study<R>) -> &'static str {
    if study.chose(&keys::AGAINST, "zero") {
        "zero"
    } else if study.chose(&keys::AGAINST, "hours") {
        "their other hours"
    } else if controls::are_given(study) {
        "what the controls explain"
    } else if study.setting(&keys::GIVEN).is_null() {
        "the rest"
    } else {
        "the rest in the same state"
    }
}

pub fn outcome(pnl: &Pnl) -> String {
    made_or_lost(pnl.net.minus(pnl.interest).unwrap_or(pnl.net))
}

pub fn made_or_lost(net: Money) -> String {
    if net < Money::ZERO { format!("lost {}", money(net).replace('-', "")) } else { format!("made {}", money(net)) }
}

/// How the called bars stand out, as a clause.
pub fn difference<R>(study: &Study<R>, benchmark: &str) -> String {
    format!("the called {}s differ from {benchmark}", study.bar.word())
}

/// The verdict in a sentence. `p` is what decided it, and `differ` is the `difference` that was tested.
pub fn sentence(verdict: Verdict, pnl: &Pnl, p: &str, differ: &str) -> String {
    let reason = match verdict {
        Verdict::TooFewTrades => format!("{} cannot show an edge; it takes at least 10", count(pnl.trades, "trade")),
        _ => reason(verdict, &outcome(pnl), p, differ),
    };
    format!("{}: {reason}.{}", capitalised(verdict), shortfall(pnl))
}

/// Why a record has its verdict. `outcome` is what its trades made or lost.
pub fn reason(verdict: Verdict, outcome: &str, p: &str, differ: &str) -> String {
    match verdict {
        Verdict::TooFewTrades => "it takes at least 10 trades to show an edge".into(),
        Verdict::Untested => format!(
            "it may have been picked from what the journal has already seen, and too little else is left to test it ({p}). The trades {outcome} after costs"
        ),
        Verdict::NoEvidence => format!("luck could explain how {differ} ({p}). The trades {outcome} after costs"),
        Verdict::Backwards => format!("{differ}, but against the calls ({p}). The trades {outcome} after costs"),
        Verdict::Unprofitable => format!("{differ} as called ({p}), but the trades {outcome} after costs"),
        Verdict::Edge => format!("{differ} as called ({p}), and the trades {outcome} after costs"),
    }
}

/// The study's `own` p-value, and what a journal makes of it.
pub fn with_journal(own: String, journal: Option<Journalled>) -> String {
    let Some(Journalled { looks, p, judged }) = journal else { return own };
    match (p, judged) {
        (None, _) => format!("{own}, but the journal has {}", count(looks, "look")),
        (Some(p), Some(unseen)) => {
            format!(
                "p = {} from {} to {}, which no look in the journal had seen",
                p_value(p),
                unseen.first,
                unseen.last
            )
        }
        (Some(p), None) => {
            format!("{own} alone, and {} allowing for {} in the journal", p_value(p), count(looks, "look"))
        }
    }
}

/// A sentence to add to an edge. Most rules are picked after looking.
pub fn if_searched<R>(study: &Study<R>, searched: Option<IfSearched>) -> String {
    let Some(IfSearched { rules, p }) = searched else { return String::new() };
    let meaning = if p <= study.alpha() { "still an edge" } else { "no evidence" };
    format!(" Had it been picked from {}, p would be {}: {meaning}.", count(rules, "usual rule"), p_value(p))
}

pub fn is_dated_late(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.code == "calls-know-the-move")
}

/// A sentence to put before a verdict that rests on calls which know their own move.
pub fn dated_late(is_late: bool) -> &'static str {
    if is_late {
        "Do not trust this: the calls know their own move far better than any honest model, so their rows are probably dated a day late. "
    } else {
        ""
    }
}

/// A sentence to add if the equity fell to zero while trades of a fixed size went on.
pub fn shortfall(pnl: &Pnl) -> String {
    match pnl.capital_needed {
        Some(needed) if pnl.max_drawdown_share >= 1.0 => {
            format!(" The capital would have run out on the way: these trades needed more than {}.", money(needed))
        }
        _ => String::new(),
    }
}

/// The hold, size, costs and test, as the settings have them.
pub fn terms<R>(study: &Study<R>) -> String {
    // A result that saved no test is from when there was only the plain one.
    let test = study.setting(&keys::TEST).as_str().unwrap_or("plain");
    format!("{}. The {test} test compares the called {}s with {}.", trading(study), study.bar.word(), benchmark(study))
}

/// The hold, size and costs.
pub fn trading<R>(study: &Study<R>) -> String {
    let set = |setting: &About| study.setting(setting).as_str().map(str::to_owned);
    let bar = study.bar.word();
    let hold = match set(&keys::HOLD).unwrap_or_default().to_lowercase().as_str() {
        _ if let Some(length) = set(&keys::SLOTS) => format!("in each slot of {length}"),
        "close" => format!("from the close before each {bar} to its close"),
        "day" => "from open to close".into(),
        "night" => "from the close before to the open".into(),
        points => format!("from {}", points.replace("..", " to ")),
    };
    let size = set(&keys::UNITS)
        .map(|units| format!("{units} unit{}", if units == "1" { "" } else { "s" }))
        .or(set(&keys::STAKE).map(|stake| format!("${}", stake.parse::<u64>().map_or(stake, grouped))))
        .unwrap_or_else(|| "all the equity".into());
    let cost = |setting: &About| {
        set(setting).filter(|cost| cost != "0").map(|cost| format!("{} {cost}", setting.name.replace('-', " ")))
    };
    let costs: Vec<_> =
        [&keys::SPREAD.about, &keys::SPREAD_COLUMN, &keys::COMMISSION, &keys::SLIPPAGE, &keys::BORROW, &keys::CARRY]
            .into_iter()
            .filter_map(cost)
            .collect();
    let others: String = [&keys::VERSUS.about, &keys::GIVEN, &keys::STOP, &keys::TARGET, &keys::CAPITAL, &keys::LOT]
        .into_iter()
        .filter_map(cost)
        .chain(cost(&keys::MULTIPLIER).filter(|multiplier| multiplier != "multiplier 1"))
        .chain((study.setting(&keys::FUTURES) == true).then(|| match set(&keys::ROLL) {
            Some(roll) => format!("futures, rolled by {roll}"),
            None => "futures".into(),
        }))
        .map(|other| format!("; {other}"))
        .collect();
    let costs = if costs.is_empty() { "no costs".into() } else { costs.join(", ") };
    format!("held {hold}, with {size} a trade; {costs}{others}")
}

/// The rolls, the carry and the early exits, if there were any, each on an indented line.
pub fn extras(pnl: &Pnl) -> String {
    let mut lines = Vec::new();
    if pnl.rolls > 0 {
        lines.push(format!("  {} cost {}, which is among the costs.", count(pnl.rolls, "roll"), money(pnl.roll_costs)));
    }
    if pnl.carry != Money::ZERO {
        lines.push(format!("  Carry came to {}, which is part of the gross.", money(pnl.carry)));
    }
    if pnl.stopped > 0 {
        lines.push(format!("  A stop or target ended {}.", count(pnl.stopped, "trade")));
    }
    lines.join("\n")
}

/// A list's notes: those that every symbol has, and then the commonest of the others, with whose they are.
pub fn list_notes<'a>(notes: impl ExactSizeIterator<Item = (&'a String, &'a Vec<String>)>) -> Vec<String> {
    const MOST_OTHERS: usize = 5;
    let symbols = notes.len();
    let mut said = said_once(notes.flat_map(|(symbol, own)| own.iter().map(move |note| (&**symbol, &**note))));
    said.sort_by_key(|(_, whose)| std::cmp::Reverse(whose.len().min(symbols)));
    let shared = said.iter().filter(|(_, whose)| whose.len() >= symbols).count();
    let mut notes = Vec::new();
    for (note, whose) in said.iter().take(shared + MOST_OTHERS) {
        notes.push(if whose.len() >= symbols { (*note).into() } else { format!("{}: {note}", some_of(whose, 3)) });
    }
    if said.len() > notes.len() {
        notes.push(format!("result.json has {} on single symbols.", count(said.len() - notes.len(), "more note")));
    }
    notes
}
