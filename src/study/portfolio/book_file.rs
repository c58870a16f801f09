//! A book's TOML file.

use crate::{
    Error, Result,
    engine::{BookTerms, Rates, share},
    load::{Fingerprint, Input, ReadOptions, read_series, read_text},
    market::{Money, to_f64},
    study::settings::{Command, Request, Settings, keys, settings_of, take_prices},
    words::excerpt,
};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::Deserialize;
use std::path::{Path, PathBuf};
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

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RankBy {
    SameMonth,
    SameWeekday,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rank {
    pub by: RankBy,
    pub years: u32,
    #[serde(default)]
    pub top: usize,
    #[serde(default)]
    pub bottom: usize,
}

pub struct BookLeg {
    pub name: String,
    /// The file, line and name, for messages.
    pub place: String,
    /// Its other keys, for the report.
    pub written: Vec<String>,
    pub weight: Decimal,
    pub rank: Option<Rank>,
    pub fx: Option<Rates>,
    pub request: Request,
}

pub struct Book {
    pub name: String,
    pub terms: BookTerms,
    /// Its other keys, for the report.
    pub written: Vec<String>,
    pub volatility_target: Option<f64>,
    pub benchmark: Option<Input>,
    pub legs: Vec<BookLeg>,
    /// The book's own settings, under the flags.
    pub settings: Settings,
    pub sources: Vec<Fingerprint>,
    /// Every file that it names, which its report must not replace.
    pub files: Vec<PathBuf>,
    /// The file and the line of `cash`.
    pub cash_place: String,
}

/// A table of the file, from which keys are taken one by one.
struct Section<'a> {
    table: Table,
    path: &'a str,
    /// Its own text, and the number of its first line.
    text: &'a str,
    line: usize,
    title: String,
}

impl Section<'_> {
    fn place(&self, key: &str) -> String {
        let is_key =
            |line: &str| line.split_once('=').is_some_and(|(name, _)| name.trim().trim_matches(['"', '\'']) == key);
        format!("{}, line {}{}", self.path, self.line + self.text.lines().position(is_key).unwrap_or(0), self.title)
    }

    fn refuse(&self, key: &str, expected: &str) -> Error {
        bad_usage!("{}: `{key}` must be {expected}", self.place(key))
    }

    fn take<T>(&mut self, key: &str, expected: &str, read: impl FnOnce(Value) -> Option<T>) -> Result<Option<T>> {
        // Keys are spelt either way, as settings are.
        let key = &if self.table.contains_key(key) { key.to_owned() } else { key.replace('_', "-") };
        self.table.remove(key).map(|value| read(value).ok_or_else(|| self.refuse(key, expected))).transpose()
    }

    fn number(&mut self, key: &str) -> Result<Option<Decimal>> {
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

    fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.take(key, "text in quotes", |value| value.as_str().map(str::to_owned))
    }

    /// The keys that have not been taken, each with its value.
    fn written(&self) -> Vec<String> {
        let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.table.iter().map(|(key, value)| format!("{} {}", key.replace('_', " "), shown(value))).collect()
    }

    fn folder(&self) -> &Path {
        Path::new(self.path).parent().unwrap_or(Path::new(""))
    }

    /// What is left, as the settings of a run.
    fn settings(&self) -> Result<Settings> {
        for (key, value) in &self.table {
            if NOT_FOR_LEGS.contains(&&*key.replace('-', "_")) {
                return Err(bad_usage!(
                    "{}: `{key}` has no place here. A leg is sized by its weight, and the output by flags",
                    self.place(key)
                ));
            }
            let alone = Table::from_iter([(key.clone(), value.clone())]);
            settings_of(&alone, self.folder())
                .and_then(|settings| settings.check(Command::Run))
                .map_err(|cause| cause.at(self.place(key)))?;
        }
        settings_of(&self.table, self.folder())
    }
}

impl Book {
    /// The request's one input is the book. Its flags override every leg's settings.
    pub fn read(request: &Request) -> Result<Self> {
        #[derive(Deserialize)]
        struct Legs {
            #[serde(default)]
            leg: Vec<Spanned<Table>>,
        }
        let [input] = &request.inputs[..] else {
            return Err(bad_usage!("give one book: a .toml file with a [[leg]] for each edge"));
        };
        let path = &input.name();
        let (text, source) = read_text(path)?;
        let unreadable = |cause| bad_usage!("{path}: {cause}");
        let (legs, mut table) =
            (toml::from_str::<Legs>(&text).map_err(unreadable)?.leg, text.parse::<Table>().map_err(unreadable)?);
        table.remove("leg");
        let mut top = Section { table, path, text: &text, line: 1, title: String::new() };
        let capital = top.number("capital")?.ok_or_else(|| {
            bad_usage!("{path}: the book has no capital. Write it at the top, like capital = 1000000")
        })?;
        let mut book = Self {
            name: top.text("name")?.unwrap_or_else(|| input.stem()),
            written: top.written(),
            terms: BookTerms {
                capital: Money::new(capital)?,
                compounds: top.take("compound", "true or false", |value| value.as_bool())?.unwrap_or(false),
                max_leverage: top.number("max_leverage")?.map(to_f64),
                ..BookTerms::default()
            },
            volatility_target: top.take("volatility_target", "a yearly rate such as \"10%\"", |value| {
                share(value.as_str()?).ok().map(to_f64).filter(|rate| *rate > 0.0)
            })?,
            benchmark: top.text("benchmark")?.map(|file| Input::path(top.folder().join(file))),
            legs: vec![],
            settings: Settings::new(),
            sources: vec![source],
            files: vec![],
            cash_place: top.place("cash"),
        };
        book.files.extend(book.benchmark.iter().filter_map(Input::on_disk));
        book.terms.cash = match top.text("cash")? {
            Some(rate) if let Ok(rate) = share(&rate) => Rates(vec![(NaiveDate::MIN, to_f64(rate))]),
            Some(file) => book.rates(&top.folder().join(file), 0.01).map_err(|cause| cause.at(top.place("cash")))?,
            None => Rates::default(),
        };
        let (shared, flags) = (top.settings()?, request.settings.clone().only_for(Command::Run));
        book.settings = flags.over(&shared);
        for (leg, number) in legs.into_iter().zip(1..) {
            let start = leg.span().start;
            let own = Section {
                table: leg.into_inner(),
                path,
                text: &text[start..],
                line: text[..start].matches('\n').count() + 1,
                title: format!(", leg {number}"),
            };
            book.add_leg(own, &shared, &flags)?;
        }
        if book.legs.is_empty() {
            return Err(bad_usage!("{path}: the book has no legs. Add a [[leg]] with its prices, rule and weight"));
        }
        Ok(book)
    }

    fn rates(&mut self, path: &Path, unit: f64) -> Result<Rates> {
        let input = Input::path(path);
        let (values, source) = read_series(&input, &ReadOptions::default())?;
        self.sources.push(source);
        self.files.extend(input.on_disk());
        Ok(Rates(values.values.into_iter().map(|(date, value)| (date, value * unit)).collect()))
    }

    fn add_leg(&mut self, mut own: Section, shared: &Settings, flags: &Settings) -> Result<()> {
        let given_name = own.text("name")?;
        own.title += &given_name.as_ref().map_or_else(String::new, |name| format!(" ({})", excerpt(name)));
        let place = own.place("");
        let (weight, written) = (own.number("weight")?, own.written());
        let is_sound = |rank: &Rank| rank.top + rank.bottom > 0 && (5..=500).contains(&rank.years);
        let rank = own.take(
            "rank",
            "like { by = \"same-month\", years = 20, top = 3, bottom = 3 }, with five years or more",
            |value| value.try_into().ok().filter(is_sound),
        )?;
        let fx = own
            .text("fx")?
            .map(|file| self.rates(&own.folder().join(file), 1.0).map_err(|cause| cause.at(own.place("fx"))))
            .transpose()?;
        if fx.iter().flat_map(|rates| &rates.0).any(|(_, rate)| *rate <= 0.0) {
            return Err(own.refuse("fx", "a file of rates above zero"));
        }
        let folder = own.folder().to_owned();
        let prices = take_prices(&mut own.table, &folder).map_err(|cause| cause.at(own.place("prices")))?;
        let mut settings = flags.over(&own.settings()?.over(shared));
        let weight = weight.ok_or_else(|| {
            bad_usage!("{place}: the leg has no weight. Write its share of the capital, like weight = 0.5")
        })?;
        if rank.is_some() && !settings.has(&keys::AGAINST) {
            settings = settings.with(keys::AGAINST.name, "zero")?;
        }
        let request = Request::new(Command::Run, &prices, &settings).map_err(|cause| cause.at(&place))?;
        self.files.extend(request.files());
        let name = given_name.unwrap_or_else(|| {
            format!("{} {}", self.legs.len() + 1, prices.first().map(Input::stem).unwrap_or_default())
        });
        self.legs.push(BookLeg { name, place, written, weight, rank, fx, request });
        Ok(())
    }
}
