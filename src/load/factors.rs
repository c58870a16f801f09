//! A file of factors' returns, with a column for each.

use super::{
    options::ReadOptions,
    prices::read_prices,
    table::{Fingerprint, Input},
};
use crate::{
    Result,
    market::{Instrument, Series, to_f64},
    words::{excerpt, some_of, suggestion},
};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

const MOST_FACTORS: usize = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Factors {
    pub file: String,
    /// Each under its column's name, as fractions.
    pub returns: Vec<Series>,
    /// The file has them as percentages.
    pub is_percent: bool,
}

/// With no `columns` named, it reads all but the risk-free rate.
pub fn read_factors(input: &Input, columns: &[String], options: &ReadOptions) -> Result<(Factors, Fingerprint)> {
    let as_percent = ReadOptions { returns: Some(Decimal::new(1, 2)), keeps_doubtful: true, ..options.clone() };
    let (file, found) = (input.name(), read_prices(input, &as_percent, &|_| true)?);
    let names: Vec<&str> = found.iter().map(|(name, _)| name.as_str()).collect();
    let wanted: Vec<&str> = match columns {
        [] => names.iter().copied().filter(|name| !name.eq_ignore_ascii_case("RF")).collect(),
        named => named.iter().map(String::as_str).collect(),
    };
    if wanted.len() > MOST_FACTORS {
        return Err(bad_data!("{file}: it has more than the limit of 50 factors. Choose with --factor-columns"));
    }
    let (mut returns, mut source) = (Vec::new(), None);
    for name in wanted {
        let Some((name, loaded)) = found.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) else {
            let (hint, known) = (suggestion(name, names.iter().copied()), some_of(&names, 10));
            return Err(bad_usage!("{file}: it has no column `{}`.{hint} Name some of {known}", excerpt(name)));
        };
        let loaded = loaded.as_ref().map_err(Clone::clone)?;
        let Instrument::Returns(own) = &loaded.instrument else { continue };
        let values = own.dates.iter().zip(&own.values).filter_map(|(date, value)| Some((*date, to_f64((*value)?))));
        returns.push(Series { name: name.clone(), values: values.collect() });
        source = Some(loaded.source.clone());
    }
    let source = source.ok_or_else(|| bad_data!("{file}: it has no factor. Give a column of returns for each"))?;
    if let Some(prices) =
        returns.iter().find(|own| typical_size(own) > 0.02 && own.values.iter().all(|(_, value)| *value > 0.0))
    {
        return Err(bad_data!("{file}: `{}` never falls, so it holds prices. Give returns", excerpt(&prices.name)));
    }
    // As fractions, these would lose everything at a stroke, or move by a fifth as a rule.
    let is_percent =
        returns.iter().any(|own| own.values.iter().any(|(_, value)| *value <= -0.01) || typical_size(own) > 0.002);
    if !is_percent {
        returns.iter_mut().flat_map(|own| &mut own.values).for_each(|(_, value)| *value *= 100.0);
    }
    Ok((Factors { file, returns, is_percent }, source))
}

fn typical_size(returns: &Series) -> f64 {
    returns.values.iter().map(|(_, value)| value.abs()).sum::<f64>() / returns.values.len() as f64
}
