//! A command with its inputs and settings, the study file's among them.

use super::{
    Settings,
    options::{Command, PER_SYMBOL},
};
use crate::{
    Error, ErrorKind, Result,
    load::{Fingerprint, Input, read_text},
    words,
};
use std::{collections::BTreeMap, path::Path};
use toml::Value;

pub struct Request {
    pub command: Command,
    pub inputs: Vec<Input>,
    /// Flags over the study file.
    pub settings: Settings,
    /// The same for each symbol that the study file treats apart, by its name in lower case.
    pub by_symbol: BTreeMap<String, Settings>,
    /// The study file, if there is one.
    pub sources: Vec<Fingerprint>,
    /// A shell command that gives the same result.
    pub reproduce: String,
}

impl Request {
    pub fn new(command: Command, inputs: &[Input], flags: &Settings) -> Result<Self> {
        flags.check(command)?;
        let words = ["fairodds".to_owned(), command.to_string()]
            .into_iter()
            .chain(inputs.iter().map(Input::name))
            .chain(flags.arguments());
        let reproduce = words.map(|word| quoted(&word)).collect::<Vec<_>>().join(" ");
        let mut request = Self {
            command,
            inputs: inputs.to_vec(),
            settings: flags.clone(),
            by_symbol: BTreeMap::new(),
            sources: vec![],
            reproduce,
        };
        if let Some(path) = flags.text("config") {
            let (text, source) = read_text(path)?;
            request.sources.push(source);
            request
                .add_study_file(&text, Path::new(path).parent().unwrap_or(Path::new("")), flags)
                .map_err(|cause| cause.at(path))?;
        }
        Ok(request)
    }

    fn add_study_file(&mut self, text: &str, folder: &Path, flags: &Settings) -> Result<()> {
        let mut table: toml::Table = text.parse().map_err(|cause| bad_usage!("{cause}"))?;
        if table.contains_key("config") {
            return Err(bad_usage!("a study file cannot name another. Remove `config`"));
        }
        let prices = table.remove("prices").map_or(Ok(vec![]), |value| texts("prices", &value))?;
        if self.inputs.is_empty() {
            self.inputs = prices.iter().map(|path| Input::path(folder.join(path))).collect();
        }
        let symbols =
            table.remove("symbol").map_or(Ok(BTreeMap::new()), Value::try_into::<BTreeMap<String, toml::Table>>);
        let symbols = symbols.map_err(|_| {
            bad_usage!("`symbol` holds a table for each symbol, like [symbol.AAPL] or [symbol.\"BRK.B\"]")
        })?;
        // One file may serve both `run` and `scan`, so keys of other commands are let be.
        let shared = settings_of(&table, folder)?.only_for(self.command);
        self.settings = flags.over(&shared);
        self.settings.check(self.command)?;
        for (symbol, own) in symbols {
            if let Some(key) = own.keys().find(|key| !PER_SYMBOL.contains(&&*key.replace('_', "-"))) {
                return Err(bad_usage!(
                    "[symbol.{symbol}] cannot set `{key}`. It takes {}; write a name with a dot in quotes",
                    PER_SYMBOL.join(", ")
                ));
            }
            let settings = flags.over(&settings_of(&own, folder)?.only_for(self.command).over(&shared));
            settings.check(self.command)?;
            self.by_symbol.insert(symbol.to_lowercase(), settings);
        }
        Ok(())
    }

    /// A folder name that says what was studied. Its hash keeps different studies apart.
    pub fn name(&self) -> String {
        let subject = self.inputs.first().map_or_else(|| "table".to_owned(), Input::stem);
        let what = ["long", "short"]
            .into_iter()
            .filter_map(|side| Some(format!("{side} {}", self.settings.text(side)?)))
            .collect::<Vec<_>>()
            .join(" ");
        let named =
            ["strategy", "calls"].into_iter().find_map(|flag| Some(Input::path(self.settings.text(flag)?).stem()));
        let what = named.unwrap_or(if what.is_empty() { self.command.to_string() } else { what });
        format!(
            "{}-{}",
            words::slug(&format!("{subject} {what}").to_lowercase()),
            &Fingerprint::of("", self.reproduce.as_bytes()).blake3[..6]
        )
    }

    /// Does the work on as many threads as were asked for, or `usual`; 0 is one for each core.
    pub fn on_threads<T: Send>(&self, usual: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let threads = self.settings.number("threads", 0..=1024, "at most 1024")?.unwrap_or(usual);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build();
        pool.map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot start threads: {cause}. Give fewer with --threads"))
        })?
        .install(work)
    }
}

fn settings_of(table: &toml::Table, folder: &Path) -> Result<Settings> {
    let mut settings = Settings::new();
    for (key, value) in table {
        let mut values = texts(key, value)?;
        match super::options::named(&key.replace('_', "-")).map(|setting| setting.kind) {
            // `long = ["thu", "fri"]` and `symbols = ["A", "B"]` mean what the commas do.
            Some(super::options::Kind::List) => {}
            _ => values = vec![values.join(",")],
        }
        for value in values {
            settings = settings.with(key, from_folder(key, value, folder))?;
        }
    }
    Ok(settings)
}

fn texts(key: &str, value: &Value) -> Result<Vec<String>> {
    match value {
        Value::String(text) => Ok(vec![text.clone()]),
        Value::Datetime(date) => Ok(vec![date.to_string()]),
        Value::Array(values) => Ok(values.iter().map(|value| texts(key, value)).collect::<Result<Vec<_>>>()?.concat()),
        Value::Table(files) if key == "events" => {
            Ok(files.iter().map(|(name, file)| format!("{name}={}", file.as_str().unwrap_or(""))).collect())
        }
        Value::Table(_) => {
            Err(bad_usage!("[{key}] is not a known table. Settings for one symbol go under [symbol.NAME]"))
        }
        other => Ok(vec![other.to_string()]),
    }
}

/// A study file's paths start from its own folder.
fn from_folder(key: &str, value: String, folder: &Path) -> String {
    let is_path = value.contains(['.', '/']);
    let prefix = match key {
        "calls" | "holidays" | "out" | "export" => 0,
        "strategy" | "universe" if is_path => 0,
        "symbols" if value.starts_with('@') => 1,
        "events" if let Some(equals) = value.find('=') => equals + 1,
        _ => return value,
    };
    format!("{}{}", &value[..prefix], folder.join(&value[prefix..]).display())
}

fn quoted(word: &str) -> String {
    let safe = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./,=:@%+".contains(c));
    if safe { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
