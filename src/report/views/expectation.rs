//! A rule's outlook, beside its past.

use crate::{
    market::Money,
    report::page::{
        Card, Cell,
        figures::{Currency, UNDEFINED, bp, interval},
    },
    result::{Outlook, Span},
};

pub const OUTLOOK: &str = "Outlook|the net a year to expect from here, with the market's drift left out. It goes by the whole calendar and most by recent years, so it may disagree with the net so far";

/// A net over these days, for each year.
pub fn yearly(net: Money, scored: Span) -> f64 {
    net.to_f64() * 365.25 / ((scored.last - scored.first).num_days() + 1) as f64
}

/// A sentence to add to a headline. `past` is the net a year so far.
pub fn sentence(currency: Currency, expected: Option<Money>, past: f64) -> String {
    sentence_from(currency, "here", expected, past)
}

/// The same for an outlook that was made at another time.
pub fn sentence_from(currency: Currency, start: &str, expected: Option<Money>, past: f64) -> String {
    let Some(expected) = expected.map(Money::to_f64) else { return String::new() };
    let ahead =
        if expected < 0.0 { format!("to lose {}", currency.rounded(-expected)) } else { currency.rounded(expected) };
    format!(
        " From {start}, expect {ahead} a year after costs, drift aside; the past gave {} a year.",
        currency.rounded(past)
    )
}

pub fn card(currency: Currency, outlook: Outlook) -> Card {
    Card {
        label: "Outlook",
        value: outlook.yearly_net.map_or(UNDEFINED.into(), |net| currency.rounded(net.to_f64())),
        detail: format!("a year; effect {} a day (95%: {})", bp(outlook.effect), interval(Some(outlook.interval), bp)),
        meaning: "What to expect from here after costs, once luck is taken out of the past. The market's drift is left out.",
    }
}

pub fn cell(currency: Currency, outlook: Option<Outlook>) -> Cell {
    let net = outlook.and_then(|outlook| outlook.yearly_net).map(Money::to_f64);
    let effect = outlook.map(|outlook| format!("{} a day", bp(outlook.effect)));
    Cell::value(net, |net| net.map_or(UNDEFINED.into(), |net| currency.rounded(net))).aside(effect.unwrap_or_default())
}

/// The sum of the yearly nets, if each has one.
pub fn total(outlooks: impl IntoIterator<Item = Option<Outlook>>) -> Option<Money> {
    let nets: Option<Vec<Money>> = outlooks.into_iter().map(|outlook| outlook?.yearly_net).collect();
    Money::total(nets?).ok()
}
