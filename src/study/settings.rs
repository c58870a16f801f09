//! The settings that were given, and their values as types.

use super::options::{self, ALTERNATIVES, Command, Kind, OUTPUT};
use crate::{Result, load::Input, words};
use serde::de::{DeserializeOwned, IntoDeserializer, value::Error as ChoiceError};
use serde_json::{Map, Value};
use std::{collections::BTreeMap, ops::RangeBounds, str::FromStr, sync::Arc};

/// A study's settings, named as the command line's flags are. What is not set has its default.
///
/// ```
/// use fairodds::study::Settings;
///
/// let settings = Settings::new().with("short", "mon")?.with("permutations", 999)?.with("no-clip", true)?;
/// assert!(settings.with("sprad", "2bp").is_err());
/// # Ok::<(), fairodds::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    values: BTreeMap<&'static str, Vec<String>>,
    /// Contents that stand in for the files of these names.
    attached: BTreeMap<String, Arc<[u8]>>,
}

impl Settings {
    /// No settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the flag `name`, given without its leading dashes. A flag that may be repeated gains a
    /// value, and any other has its value replaced. A switch takes `true` or `false`.
    pub fn with(mut self, name: &str, value: impl ToString) -> Result<Self> {
        let (name, value) = (name.replace('_', "-"), value.to_string());
        let known = options::all().map(|(_, setting)| setting.name);
        let setting = options::named(&name).ok_or_else(|| {
            bad_usage!("no setting is called `{}`.{}", words::excerpt(&name), words::suggestion(&name, known))
        })?;
        let expected = match setting.kind {
            Kind::Switch if value.parse::<bool>().is_err() => "true or false",
            Kind::Whole if value.parse::<u64>().is_err() => "a whole number of zero or more",
            Kind::Real if !value.parse().is_ok_and(f64::is_finite) => "a number",
            kind => {
                let values = self.values.entry(setting.name).or_default();
                values.truncate(if kind == Kind::List { usize::MAX } else { 0 });
                values.push(value);
                return Ok(self);
            }
        };
        Err(invalid(&name, &value, expected))
    }

    pub(crate) fn attach(&mut self, name: String, contents: &[u8]) {
        self.attached.insert(name, contents.into());
    }

    /// The file that a setting names.
    pub(crate) fn file(&self, path: &str) -> Input {
        self.attached.get(path).map_or_else(|| Input::path(path), |contents| Input::bytes(path, &**contents))
    }

    /// These settings, with those of `lower` that they neither set nor rule out.
    pub(crate) fn over(&self, lower: &Self) -> Self {
        let ruled_out = |name: &str| {
            let mut sets = ALTERNATIVES.iter().filter(|ways| ways.iter().any(|way| way.contains(&name)));
            sets.any(|ways| ways.iter().any(|way| !way.contains(&name) && way.iter().any(|other| self.given(other))))
        };
        Self {
            values: lower
                .values
                .iter()
                .filter(|(name, _)| !ruled_out(name))
                .chain(&self.values)
                .map(|(name, values)| (*name, values.clone()))
                .collect(),
            attached: self.attached.clone(),
        }
    }

    /// Without the settings that `command` does not take.
    pub(crate) fn only_for(mut self, command: Command) -> Self {
        self.values.retain(|name, _| applies(name, command));
        self
    }

    /// Refuses settings that `command` does not take, or that contradict each other.
    pub(crate) fn check(&self, command: Command) -> Result<()> {
        if let Some(name) = self.values.keys().find(|name| !applies(name, command)) {
            return Err(bad_usage!("--{name} does not apply to `{command}`. Leave it out"));
        }
        for ways in ALTERNATIVES {
            if let [first, second, ..] =
                ways.iter().filter_map(|way| way.iter().find(|name| self.given(name))).collect::<Vec<_>>()[..]
            {
                return Err(bad_usage!("--{first} and --{second} cannot be used together. Keep one"));
            }
        }
        Ok(())
    }

    /// Refuses `name` unless one of the settings that give it a meaning is there too.
    pub(crate) fn needs(&self, name: &str, any_of: &[&str]) -> Result<()> {
        if self.given(name) && !any_of.iter().any(|other| self.given(other)) {
            return Err(bad_usage!(
                "--{name} does nothing without --{}. Add that, or leave it out",
                any_of.join(" or --")
            ));
        }
        Ok(())
    }

    /// Whether the setting has a value, or the switch is on.
    pub(crate) fn given(&self, name: &str) -> bool {
        let is_off = |value: &String| {
            value == "false" && options::named(name).is_some_and(|setting| setting.kind == Kind::Switch)
        };
        self.list(name).first().is_some_and(|value| !is_off(value))
    }

    pub(crate) fn list(&self, name: &str) -> &[String] {
        debug_assert!(options::named(name).is_some(), "no setting is called {name}");
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    /// The value that was given, or else the default.
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.list(name).first().map(String::as_str).or_else(|| options::named(name)?.default)
    }

    /// The value as `read` makes it; `expected` says what it should have been.
    pub(crate) fn read<T>(&self, name: &str, expected: &str, read: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        self.text(name).map(|text| read(text.trim()).ok_or_else(|| invalid(name, text, expected))).transpose()
    }

    /// The value of a type that words its own errors.
    pub(crate) fn parsed<T: FromStr<Err = crate::Error>>(&self, name: &str) -> Result<Option<T>> {
        self.text(name)
            .map(|text| text.parse().map_err(|cause: crate::Error| cause.at(format!("--{name}"))))
            .transpose()
    }

    pub(crate) fn number<T: FromStr + PartialOrd>(
        &self,
        name: &str,
        range: impl RangeBounds<T>,
        expected: &str,
    ) -> Result<Option<T>> {
        self.read(name, expected, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    /// One of the words in the setting's placeholder.
    pub(crate) fn choice<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let choices = options::named(name).map_or("", |setting| setting.placeholder).replace('|', " or ");
        self.read(name, &choices, |text| {
            T::deserialize(IntoDeserializer::<ChoiceError>::into_deserializer(text.to_lowercase())).ok()
        })
    }

    /// The settings that bear on the result of `command`, defaults included.
    pub(crate) fn effective(&self, command: Command) -> Map<String, Value> {
        let defaults = Self {
            values: options::all()
                .filter_map(|(_, setting)| Some((setting.name, vec![setting.default?.to_owned()])))
                .collect(),
            ..Self::new()
        };
        let all = self.over(&defaults);
        let value = |setting: &options::Setting, values: &Vec<String>| match setting.kind {
            Kind::List => Value::from(values.clone()),
            Kind::Text => Value::from(values[0].clone()),
            Kind::Switch => Value::from(values[0] == "true"),
            Kind::Whole => Value::from(values[0].parse::<u64>().ok()),
            Kind::Real => Value::from(values[0].parse::<f64>().ok()),
        };
        let bearing = options::all().filter(|(group, setting)| *group != OUTPUT && setting.commands.contains(&command));
        bearing
            .filter_map(|(_, setting)| Some((setting.key(), value(setting, all.values.get(setting.name)?))))
            .collect()
    }

    /// The given settings that bear on the result, as command-line arguments.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for (_, setting) in options::all().filter(|(group, setting)| *group != OUTPUT && self.given(setting.name)) {
            for value in self.list(setting.name) {
                arguments.push(format!("--{}", setting.name));
                arguments.extend((setting.kind != Kind::Switch).then(|| value.clone()));
            }
        }
        arguments
    }
}

fn applies(name: &str, command: Command) -> bool {
    options::named(name).is_some_and(|setting| setting.commands.contains(&command))
}

fn invalid(name: &str, value: &str, expected: &str) -> crate::Error {
    bad_usage!("--{name} is `{}`, but it must be {expected}", words::excerpt(value))
}
