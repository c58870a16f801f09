//! The money that each symbol of a list is in.

use super::symbols::Summary;
use crate::{
    calendar::exchange_named,
    settings::{Request, exchange_choice, keys},
};
use std::collections::{BTreeMap, BTreeSet};

/// The code for money that nothing names.
const UNKNOWN: &str = "XXX";

/// Each symbol's currency by its name in lower case: as the settings say, or else that of its exchange.
/// It is empty unless they are known to differ.
pub fn currencies(request: &Request, symbols: &[Summary]) -> BTreeMap<String, String> {
    let mut codes = BTreeMap::new();
    for symbol in symbols {
        let name = symbol.name.to_lowercase();
        let settings = request.by_symbol.get(&name).unwrap_or(&request.settings);
        let exchange = exchange_choice(settings).given().or_else(|| exchange_named(symbol.exchange.as_deref()?).ok());
        let code = settings.get(&keys::CURRENCY).or(exchange.map(|exchange| exchange.currency.to_owned()));
        codes.insert(name, code.unwrap_or_else(|| UNKNOWN.to_owned()));
    }
    let known: BTreeSet<&String> = codes.values().filter(|code| *code != UNKNOWN).collect();
    let is_set_apart =
        request.by_symbol.values().any(|own| own.get(&keys::CURRENCY) != request.settings.get(&keys::CURRENCY));
    if known.len() > 1 || is_set_apart { codes } else { BTreeMap::new() }
}
