//! What a test is told to allow for.

use super::{
    condition::{Condition, Figure},
    notation::Rule,
    parse::lone_figure,
};
use crate::{Error, Result};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Control {
    /// 1 on the days that it matches, and 0 on the rest.
    Rule(Rule),
    Figure(Figure),
}

impl Control {
    /// A rule that needs the same events and series.
    pub fn as_rule(&self) -> Rule {
        match self {
            Self::Rule(rule) => rule.clone(),
            Self::Figure(figure) => {
                let zero = Figure::Number(Decimal::ZERO, false);
                Rule::Condition(Box::new(Condition { left: figure.clone(), sign: ">", right: zero }))
            }
        }
    }
}

impl FromStr for Control {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match lone_figure(text) {
            Some(figure) => Ok(Self::Figure(figure)),
            None => text.parse().map(Self::Rule),
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(rule) => rule.fmt(f),
            Self::Figure(figure) => figure.fmt(f),
        }
    }
}

impl From<Control> for String {
    fn from(control: Control) -> Self {
        control.to_string()
    }
}

impl TryFrom<String> for Control {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
