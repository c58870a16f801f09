//! Every setting, in one table that the command line, study files and Python all follow.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Run,
    Scan,
    Score,
    Dates,
    Inspect,
    Report,
}

impl std::fmt::Display for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Switch,
    Whole,
    Real,
    Text,
    /// Text that may be given several times.
    List,
}

pub struct Setting {
    /// The flag without its dashes.
    pub name: &'static str,
    pub kind: Kind,
    pub placeholder: &'static str,
    pub default: Option<&'static str>,
    pub commands: &'static [Command],
    pub help: &'static str,
}

impl Setting {
    /// The name in JSON, study files and Python.
    pub fn key(&self) -> String {
        self.name.replace('-', "_")
    }

    const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }
}

const fn takes(
    name: &'static str,
    kind: Kind,
    placeholder: &'static str,
    commands: &'static [Command],
    help: &'static str,
) -> Setting {
    Setting { name, kind, placeholder, default: None, commands, help }
}

const fn switch(name: &'static str, commands: &'static [Command], help: &'static str) -> Setting {
    takes(name, Kind::Switch, "", commands, help)
}

use Command::{Dates, Inspect, Report, Run, Scan, Score};
use Kind::{List, Real, Text, Whole};

const BACKTESTS: &[Command] = &[Run, Scan];
const PRICED: &[Command] = &[Run, Scan, Inspect];
const TABLES: &[Command] = &[Run, Scan, Inspect, Score];

/// Settings of this group change where results go, and never the results.
pub const OUTPUT: &str = "Output";
/// What a study file may set for one symbol.
pub const PER_SYMBOL: [&str; 10] = [
    "spread",
    "commission",
    "min-commission",
    "slippage",
    "borrow",
    "multiplier",
    "units",
    "stake",
    "exchange",
    "holidays",
];
/// Ways of saying one thing, of which only one may be used.
pub const ALTERNATIVES: [&[&[&str]]; 4] = [
    &[&["long", "short"], &["strategy"], &["calls"]],
    &[&["stake"], &["units"], &["compound"]],
    &[&["spread"], &["spread-column"]],
    &[&["holdout"], &["walk-forward"]],
];

#[rustfmt::skip]
pub static GROUPS: [(&str, &[Setting]); 11] = [
    ("Strategy", &[
        takes("long", Text, "RULE", &[Run], "Be long through the days that this rule matches"),
        takes("short", Text, "RULE", &[Run], "Be short through the days that this rule matches"),
        takes("strategy", Text, "NAME|FILE", &[Run], "A built-in strategy or a .toml strategy file"),
        takes("calls", Text, "FILE", &[Run], "An outside model's calls; a row's date is the day whose move it earns"),
        switch("same-close", &[Run], "Let the strategy see the close at which it trades"),
    ]),
    ("Search", &[
        takes("universe", Text, "classic|wide|FILE", &[Scan], "The rules to try; classic unless --rule is given"),
        takes("rule", List, "FAMILY", &[Scan], "A rule or family to try, such as 'tdom={1..10}'; may be repeated"),
        takes("by", Text, "returns|informedness", &[Scan], "What to rank and test on").or("returns"),
        takes("top", Whole, "N", &[Scan], "How many rules to list, 0 for all; the CSV always has all").or("50"),
        takes("holdout", Text, "DATE", &[Scan], "Pick rules on the days before DATE, and score them once on the rest"),
        switch("walk-forward", &[Scan], "Pick again each year from the past, and trade the picks"),
        takes("train-years", Whole, "N", &[Scan], "Years before the first pick of --walk-forward").or("5"),
        switch("rolling", &[Scan], "Pick from the last --train-years only, not from all the past"),
        takes("pick", Whole, "N", &[Scan], "Pick the best N rules, whether or not they survive"),
    ]),
    ("Models", &[
        takes("actual", Text, "COLUMN", &[Score], "The column of what really happened"),
        takes("predicted", List, "COLUMN", &[Score], "A column of predicted labels; may be repeated"),
        takes("probability", List, "COLUMN", &[Score], "A column of probabilities of the positive class; may be repeated"),
        takes("forecast", List, "COLUMN", &[Score], "A column of numeric forecasts; may be repeated"),
        takes("table", Text, "COUNTS", &[Score], "A typed table such as '56,20;12,12': rows are calls, columns outcomes"),
        takes("labels", Text, "A,B,...", &[Score], "The classes in the order of --table and --payoff"),
        takes("positive", Text, "LABEL", &[Score], "The positive class, unless it is 1, true, yes, up or positive"),
        takes("threshold", Real, "P", &[Score], "The probability from which a case is called positive").or("0.5"),
        takes("weight", Real, "A", &[Score], "The weight on precision in the means M, G and F").or("0.5"),
        takes("false-alarm-cost", Real, "COST", &[Score], "The cost of a false alarm, for the best operating point").or("1"),
        takes("miss-cost", Real, "COST", &[Score], "The cost of a miss, for the best operating point").or("1"),
        takes("prevalence", Real, "SHARE", &[Score], "The share of positives in use, if not as in the file"),
        takes("max-fallout", Real, "SHARE", &[Score], "The most fallout allowed at the best operating point"),
        takes("at-recall", Real, "SHARE", &[Score], "The recall at which to give interpolated precision").or("0.5"),
        takes("at-correct", Whole, "K", &[Score], "The number of correct calls at which to give precision").or("10"),
        takes("payoff", Text, "AMOUNTS", &[Score], "Money for a case in each cell, such as '5,-1;0,0'"),
        takes("predictors", Whole, "N", &[Score], "The number of predictors, for adjusted R-squared").or("1"),
    ]),
    ("Symbols", &[
        takes("symbols", Text, "A,B|@FILE", PRICED, "Use only these symbols"),
        takes("config", Text, "FILE", TABLES, "A .toml study file of settings; flags override it"),
    ]),
    ("Period", &[
        takes("from", Text, "DATE", &[Run, Scan, Dates], "The first day, inclusive"),
        takes("to", Text, "DATE", &[Run, Scan, Dates], "The last day, inclusive"),
        takes("hold", Text, "close|day|night", BACKTESTS, "Hold close to close, open to close, or close to open").or("close"),
    ]),
    ("Size", &[
        takes("stake", Text, "AMOUNT", BACKTESTS, "The value of each trade").or("10000"),
        takes("units", Text, "N", BACKTESTS, "Trade so many units"),
        switch("compound", BACKTESTS, "Trade all the equity"),
        takes("capital", Text, "AMOUNT", BACKTESTS, "The starting equity, if not the stake"),
        takes("multiplier", Text, "N", BACKTESTS, "Money per point of price, for one unit").or("1"),
    ]),
    ("Costs (2bp, 0.02%, 0.005/unit or 1/order)", &[
        takes("spread", Text, "COST", BACKTESTS, "The whole bid-offer gap; half is paid each way").or("2bp"),
        takes("spread-column", Text, "COLUMN", BACKTESTS, "Take the spread from this column of the price file"),
        takes("spread-unit", Text, "bp|percent|price|points", BACKTESTS, "The unit of --spread-column"),
        takes("commission", Text, "COST", BACKTESTS, "Paid each way").or("0"),
        takes("min-commission", Text, "AMOUNT", BACKTESTS, "The least commission on an order").or("0"),
        takes("slippage", Text, "COST", BACKTESTS, "Paid each way").or("0"),
        takes("borrow", Text, "RATE", BACKTESTS, "The yearly rate on shorts").or("0"),
    ]),
    ("Statistics", &[
        takes("permutations", Whole, "N", BACKTESTS, "Shuffles in each test").or("9999"),
        takes("max-permutations", Whole, "N", BACKTESTS, "The most shuffles for a symbol in a list whose p-value is near the floor").or("999999"),
        takes("seed", Whole, "N", BACKTESTS, "The seed of the shuffles").or("1"),
        takes("alpha", Real, "P", BACKTESTS, "The significance level").or("0.05"),
        takes("odds", Text, "sample|trailing", BACKTESTS, "Take fair odds from all scored days, or from earlier ones only").or("sample"),
        takes("flat-band", Text, "RATE", BACKTESTS, "Count a move no larger than this as flat, such as 10bp").or("0"),
        switch("no-clip", BACKTESTS, "Test the most extreme returns as they are"),
    ]),
    ("Calendar", &[
        takes("exchange", Text, "MIC", &[Run, Scan, Dates, Inspect], "Use the schedule of XNYS, XLON, XETR, XTSE, XJPX or XASX"),
        takes("holidays", Text, "FILE", &[Run, Scan, Dates, Inspect], "A file of holidays: a date to a line, and perhaps a name"),
        takes("events", List, "NAME=FILE", &[Run, Scan, Dates], "A file of dates for event:NAME; may be repeated"),
    ]),
    ("Input", &[
        takes("column", Text, "COLUMN", PRICED, "The price column, by name or number"),
        takes("date-column", Text, "COLUMN", PRICED, "The date column, by name or number"),
        takes("date-format", Text, "PATTERN", &[Run, Scan, Inspect, Dates], "How dates are spelt, such as %d/%m/%Y"),
        takes("decimal", Text, ".|,", TABLES, "The decimal mark"),
        takes("encoding", Text, "NAME", &[Run, Scan, Inspect, Score, Dates], "The text encoding, if not UTF-8, such as windows-1252 or gbk"),
        takes("sheet", Text, "NAME", TABLES, "The sheet of a workbook"),
        takes("tz", Text, "ZONE", PRICED, "The market's time zone, such as America/New_York"),
        takes("day-ends", Text, "HH:MM", PRICED, "When the trading day ends, for intraday prices"),
        takes("returns", Text, "percent|fraction", PRICED, "The column holds returns, not prices"),
        switch("price-only", PRICED, "Leave dividends out; splits stay in"),
    ]),
    (OUTPUT, &[
        takes("out", Text, "DIR", &[Run, Scan, Score, Report], "The report's folder, if not one under reports/"),
        switch("no-report", &[Run, Scan, Score], "Write no report"),
        takes("export", Text, "FILE", &[Inspect], "Write the cleaned bars to this CSV file"),
        switch("json", TABLES, "Print the result as one JSON object"),
        switch("resume", BACKTESTS, "Reuse the symbols that an unfinished list has done"),
        takes("threads", Whole, "N", &[Run, Scan, Score, Inspect, Report], "Threads to use, if not all"),
        takes("scheduler", Text, "ADDRESS", BACKTESTS, "Spread the symbols over a Dask cluster (Python package only)"),
        switch("quiet", &[Run, Scan, Score, Inspect, Report, Dates], "Show no progress or warnings"),
    ]),
];

/// Each setting with its group.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Setting)> {
    GROUPS.iter().flat_map(|(group, settings)| settings.iter().map(move |setting| (*group, setting)))
}

pub fn named(name: &str) -> Option<&'static Setting> {
    all().map(|(_, setting)| setting).find(|setting| setting.name == name)
}
