//! What was asked, and what the evidence comes to, in sentences.

use crate::{
    market::Money,
    report::page::figures::{capitalised, money, p_value},
    score::{Pnl, Verdict},
    study::{
        result::{Journalled, Study},
        settings::{About, keys},
    },
    words::{count, grouped},
};

pub const EFFECT: &str = "Effect|how much more a called day earned than what it is compared with, after any clipping of extreme returns, with its 95% interval";
pub const INFORMEDNESS: &str =
    "Informedness|winnings at fair odds for each day that moved; 0 is guessing and 1 is always knowing";
pub const ADJUSTED: &str = "Adjusted p|the chance that the best of all these rules would look as good by luck";

/// What the called days were compared with.
pub fn benchmark<R>(study: &Study<R>) -> &'static str {
    if study.chose(&keys::AGAINST, "zero") {
        "zero"
    } else if study.chose(&keys::AGAINST, "hours") {
        "their other hours"
    } else if study.setting(&keys::GIVEN).is_null() {
        "the rest"
    } else {
        "the rest in the same state"
    }
}

pub fn outcome(pnl: &Pnl) -> String {
    let net = pnl.net.minus(pnl.interest).unwrap_or(pnl.net);
    if net < Money::ZERO { format!("lost {}", money(net).replace('-', "")) } else { format!("made {}", money(net)) }
}

/// The verdict in a sentence. `p` is the p-value that decided it, with its name.
pub fn sentence(verdict: Verdict, pnl: &Pnl, p: &str, benchmark: &str) -> String {
    let (outcome, differ) = (outcome(pnl), format!("the called days differ from {benchmark}"));
    let reason = match verdict {
        Verdict::TooFewTrades => format!("{} cannot show an edge; it takes at least 10", count(pnl.trades, "trade")),
        Verdict::NoEvidence => format!("luck could explain how {differ} ({p}). The trades {outcome} after costs"),
        Verdict::Backwards => format!("{differ}, but against the calls ({p}). The trades {outcome} after costs"),
        Verdict::Unprofitable => format!("{differ} as called ({p}), but the trades {outcome} after costs"),
        _ => format!("{differ} as called ({p}), and the trades {outcome} after costs"),
    };
    format!("{}: {reason}.{}", capitalised(verdict), shortfall(pnl))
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

pub fn journal<R>(study: &Study<R>, journal: Journalled) -> String {
    let outcome = if journal.p <= study.alpha() { "still significant" } else { "not significant" };
    format!("Allowing for {} in the journal, p = {}: {outcome}.", count(journal.looks, "look"), p_value(journal.p))
}

/// The hold, size, costs and test, as the settings have them.
pub fn terms<R>(study: &Study<R>) -> String {
    let set = |setting: &About| study.setting(setting).as_str().map(str::to_owned);
    let hold = match set(&keys::HOLD).unwrap_or_default().to_lowercase().as_str() {
        _ if let Some(length) = set(&keys::SLOTS) => format!("in each slot of {length}"),
        "close" => "from the close before each day to its close".into(),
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
    let test = set(&keys::TEST).unwrap_or_else(|| "plain".into());
    format!(
        "held {hold}, with {size} a trade; {costs}{others}. The {test} test compares the called days with {}.",
        benchmark(study)
    )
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
