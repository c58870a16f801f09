//! One table of a book's file, with the line of each key for messages.

use crate::{
    Error, Result,
    engine::share,
    market::to_f64,
    settings::{Command, Settings, settings_of},
};
use rust_decimal::Decimal;
use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};
use toml::{Spanned, Table, Value};

/// What a run takes and a leg does not.
const NOT_FOR_LEGS: [&str; 14] = [
    "stake",
    "capital",
    "compound",
    "config",
    "pool",
    "journal",
    "out",
    "no_report",
    "summary_only",
    "json",
    "resume",
    "threads",
    "scheduler",
    "quiet",
];

/// A table whose keys know where they are in the file.
pub type SpannedTable = BTreeMap<Spanned<String>, Value>;

/// A table of the file, from which keys are taken one by one.
pub struct Section<'a> {
    pub table: Table,
    path: &'a str,
    /// The number of its first line, and that of each key's.
    line: usize,
    lines: HashMap<String, usize>,
    pub title: String,
}

impl<'a> Section<'a> {
    /// `start` is the byte of the file's `text` at which it starts.
    pub fn new(keys: SpannedTable, path: &'a str, text: &str, start: usize) -> Self {
        let line_of = |byte: usize| text[..byte].matches('\n').count() + 1;
        let lines = keys.keys().map(|key| (key.get_ref().clone(), line_of(key.span().start))).collect();
        let table = keys.into_iter().map(|(key, value)| (key.into_inner(), value)).collect();
        Self { table, path, line: line_of(start), lines, title: String::new() }
    }

    pub fn place(&self, key: &str) -> String {
        format!("{}, line {}{}", self.path, self.lines.get(key).unwrap_or(&self.line), self.title)
    }

    pub fn refuse(&self, key: &str, expected: &str) -> Error {
        bad_usage!("{}: `{key}` must be {expected}", self.place(key))
    }

    pub fn take<T>(&mut self, key: &str, expected: &str, read: impl FnOnce(Value) -> Option<T>) -> Result<Option<T>> {
        // Keys are spelt either way, as settings are.
        let key = &if self.table.contains_key(key) { key.to_owned() } else { key.replace('_', "-") };
        self.table.remove(key).map(|value| read(value).ok_or_else(|| self.refuse(key, expected))).transpose()
    }

    pub fn number(&mut self, key: &str) -> Result<Option<Decimal>> {
        let read = |value: Value| {
            value
                .to_string()
                .replace('_', "")
                .parse()
                .ok()
                .filter(|number: &Decimal| (1e-9..1e14).contains(&to_f64(*number)))
        };
        self.take(key, "a number above zero", read)
    }

    pub fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.take(key, "text in quotes", |value| value.as_str().map(str::to_owned))
    }

    pub fn switch(&mut self, key: &str) -> Result<bool> {
        Ok(self.take(key, "true or false", |value| value.as_bool())?.unwrap_or(false))
    }

    /// A yearly rate of zero or more.
    pub fn rate(&mut self, key: &str) -> Result<Option<Decimal>> {
        self.take(key, "a yearly rate such as \"2%\"", |value| share(value.as_str()?).ok())
    }

    pub fn volatility(&mut self, key: &str) -> Result<Option<Decimal>> {
        let read = |value: Value| share(value.as_str()?).ok().filter(|rate| !rate.is_zero());
        self.take(key, "a yearly volatility such as \"10%\"", read)
    }

    /// The keys that have not been taken, each with its value.
    pub fn written(&self) -> Vec<String> {
        let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.table.iter().map(|(key, value)| format!("{} {}", key.replace('_', " "), shown(value))).collect()
    }

    pub fn folder(&self) -> &'a Path {
        Path::new(self.path).parent().unwrap_or(Path::new(""))
    }

    /// What is left, as the settings of a run.
    pub fn settings(&self) -> Result<Settings> {
        for (key, value) in &self.table {
            if NOT_FOR_LEGS.contains(&&*key.replace('-', "_")) {
                return Err(bad_usage!(
                    "{}: `{key}` has no place here. A leg is sized by its weight, and the output by flags",
                    self.place(key)
                ));
            }
            let alone = Table::from_iter([(key.clone(), value.clone())]);
            settings_of(&alone, self.folder())
                .and_then(|settings| settings.check_names(Command::Run))
                .map_err(|cause| cause.at(self.place(key)))?;
        }
        settings_of(&self.table, self.folder())
    }
}
