//! What the gate decided about one symbol.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PriceField {
    Open,
    High,
    Low,
    Close,
    /// The change from the close before, although both closes stand.
    Move,
}

impl std::fmt::Display for PriceField {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Why a price is void. A variant's name is its code in saved results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Void {
    ErrorValue,
    Zero,
    DecimalSlip,
    OutsideRange,
    WildRange,
    CloseAloneAdjusted,
    StaleOpen,
    DividendDisagrees,
    Splice,
    Spike,
    BelowZero,
    MaybeSplit,
    NotInThePrices,
}

impl Void {
    pub fn reason(self) -> &'static str {
        match self {
            Self::ErrorValue => "the cell holds a spreadsheet's error value",
            Self::Zero => "the price is zero among positive prices",
            Self::DecimalSlip => "the price is 10, 100 or 1,000 times off its neighbours",
            Self::OutsideRange => "the bar's open or close is well outside its high and low",
            Self::WildRange => "the price is over twice, or under half, both the open and the close",
            Self::CloseAloneAdjusted => "the close is mostly outside the high and low, so it alone was adjusted",
            Self::StaleOpen => "that year's opens are stale, since they repeat a close",
            Self::DividendDisagrees => "the adjusted close and the listed dividend disagree",
            Self::Splice => "the contract changes",
            Self::Spike => "the price leaps, and the next close undoes that",
            Self::BelowZero => "the price of a share is below zero",
            Self::MaybeSplit => "the close jumps as it would in a split that the file does not list",
            Self::NotInThePrices => "the adjustment makes a large move that the closes do not show",
        }
    }
}

/// A price that counts as missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Voided {
    pub date: NaiveDate,
    pub field: PriceField,
    pub code: Void,
}

/// Why a study cannot be made. `inspect` still shows the file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refusal {
    /// It stands only if one of these days is scored. With none it always does.
    pub days: Vec<NaiveDate>,

    pub message: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    /// In order of date.
    pub voided: Vec<Voided>,
    /// Those that a result should repeat.
    pub decisions: Vec<String>,
    pub refusals: Vec<Refusal>,
    /// The flags that would decide the same on a longer file, with their values.
    pub pins: Vec<(String, String)>,
}

impl Findings {
    pub fn void(&mut self, date: NaiveDate, field: PriceField, code: Void) {
        self.voided.push(Voided { date, field, code });
    }

    pub fn pin(&mut self, flag: &str, value: impl ToString) {
        self.pins.push((flag.to_owned(), value.to_string()));
    }

    pub fn refuse(&mut self, message: impl Into<String>) {
        self.refusals.push(Refusal { days: vec![], message: message.into() });
    }

    /// The pins that two symbols have in common. Those of a clock make sense only all together.
    pub fn shared_pins(first: &[(String, String)], second: &[(String, String)]) -> Vec<(String, String)> {
        let is_of_the_clock = |(flag, _): &&(String, String)| ["tz", "file-tz", "day-ends"].contains(&flag.as_str());
        let has_one_clock = first.iter().filter(is_of_the_clock).eq(second.iter().filter(is_of_the_clock));
        first.iter().filter(|pin| second.contains(pin) && (has_one_clock || !is_of_the_clock(pin))).cloned().collect()
    }

    /// The findings of a pair. Its exchange is that of its first market.
    pub fn of_pair(first: Self, second: Self) -> Self {
        let is_exchange = |(flag, _): &(String, String)| flag == "exchange";
        let mut pins = Self::shared_pins(&first.pins, &second.pins);
        pins.retain(|pin| !is_exchange(pin));
        pins.extend(first.pins.into_iter().filter(is_exchange));
        let of_second = second.decisions.iter().map(|decision| format!("in the second market, {decision}"));
        let mut both = Self {
            voided: [first.voided, second.voided].concat(),
            decisions: first.decisions.into_iter().chain(of_second).collect(),
            refusals: [first.refusals, second.refusals].concat(),
            pins,
        };
        both.tidy();
        both
    }

    /// Puts the voided prices in order, with each of a day's once.
    pub fn tidy(&mut self) {
        self.voided.sort();
        self.voided.dedup_by_key(|voided| (voided.date, voided.field));
    }
}
