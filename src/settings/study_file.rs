//! A TOML file of settings.

use super::{
    key::Kind,
    keys::{self, PER_SYMBOL},
    values::Settings,
};
use crate::{Result, load::Input};
use std::{collections::BTreeMap, path::Path};
use toml::{Table, Value};

pub struct StudyFile {
    pub prices: Vec<Input>,
    pub shared: Settings,
    /// What is set for one symbol alone, by its name in lower case.
    pub by_symbol: BTreeMap<String, Settings>,
}

impl StudyFile {
    /// Its paths start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        let mut table: Table = text.parse().map_err(|cause| bad_usage!("{cause}"))?;
        if table.contains_key(keys::CONFIG.name) {
            return Err(bad_usage!("a study file cannot name another. Remove `config`"));
        }
        let prices = take_prices(&mut table, folder, &Settings::new())?;
        let symbols = table.remove("symbol").map_or(Ok(BTreeMap::new()), Value::try_into::<BTreeMap<String, Table>>);
        let symbols = symbols.map_err(|_| {
            bad_usage!("`symbol` holds a table for each symbol, like [symbol.AAPL] or [symbol.\"BRK.B\"]")
        })?;
        let mut file = Self { prices, shared: settings_of(&table, folder)?, by_symbol: BTreeMap::new() };
        for (symbol, own) in symbols {
            let allowed: Vec<&str> = PER_SYMBOL.iter().map(|setting| setting.name).collect();
            if let Some(key) = own.keys().find(|key| !allowed.contains(&&*key.replace('_', "-"))) {
                return Err(bad_usage!(
                    "[symbol.{symbol}] cannot set `{key}`. It takes {}; write a name with a dot in quotes",
                    allowed.join(", ")
                ));
            }
            file.by_symbol.insert(symbol.to_lowercase(), settings_of(&own, folder)?);
        }
        Ok(file)
    }
}

/// The `flags` may have contents that stand in for the files.
pub fn take_prices(table: &mut Table, folder: &Path, flags: &Settings) -> Result<Vec<Input>> {
    let paths = table.remove("prices").map_or(Ok(vec![]), |value| texts("prices", &value))?;
    Ok(paths.iter().map(|path| flags.file_in(folder, path)).collect())
}

pub fn settings_of(table: &Table, folder: &Path) -> Result<Settings> {
    let mut settings = Settings::new();
    for (key, value) in table {
        let (setting, mut values) = (keys::named(key), texts(key, value)?);
        // `long = ["thu", "fri"]` and `symbols = ["A", "B"]` mean what the commas do.
        if setting.is_none_or(|setting| setting.kind != Kind::List) {
            values = vec![values.join(",")];
        }
        for mut value in values {
            if let Some(start) = setting.and_then(|setting| (setting.file_in)(&value)) {
                value = format!("{}{}", &value[..start], folder.join(&value[start..]).display());
            }
            settings = settings.with(key, value)?;
        }
    }
    Ok(settings)
}

fn texts(key: &str, value: &Value) -> Result<Vec<String>> {
    match value {
        Value::String(text) => Ok(vec![text.clone()]),
        Value::Datetime(date) => Ok(vec![date.to_string()]),
        Value::Array(values) => Ok(values.iter().map(|value| texts(key, value)).collect::<Result<Vec<_>>>()?.concat()),
        Value::Table(files)
            if [keys::EVENTS.name, keys::SERIES.name, keys::SERIES_EXCHANGE.name, keys::WHERE.name]
                .contains(&&*key.replace('_', "-")) =>
        {
            let mut pairs = Vec::new();
            for (name, value) in files {
                pairs.extend(texts(name, value)?.iter().map(|text| format!("{name}={text}")));
            }
            Ok(pairs)
        }
        Value::Table(_) => {
            Err(bad_usage!("[{key}] is not a known table. Settings for one symbol go under [symbol.NAME]"))
        }
        other => Ok(vec![other.to_string()]),
    }
}
