//! Dividends and splits that are on rows without a price.

use super::rows::Rows;
use crate::load::{
    layout::Field,
    options::{Action, Mark},
};
use chrono::NaiveDate;
use rust_decimal::Decimal;

impl Action {
    /// `0.28 Dividend` or `4:1 Stock Splits`, as in a table copied from a web page.
    pub fn parse(cell: &str, date: NaiveDate, mark: Mark) -> Option<Self> {
        let (amount, kind) = cell.split_once(' ')?;
        match kind.trim().to_lowercase().as_str() {
            "dividend" | "dividends" => {
                Some(Self { date, dividend: mark.parse(amount).filter(Decimal::is_sign_positive)?, split: None })
            }
            "split" | "stock split" | "stock splits" => {
                Some(Self { date, dividend: Decimal::ZERO, split: Some(ratio(amount, mark)?) })
            }
            _ => None,
        }
    }

    /// What a row lists, if anything.
    pub fn of_row(rows: &Rows, row: usize) -> Option<Self> {
        let action = Self { date: rows.date(row), dividend: rows.dividend(row), split: rows.split(row) };
        (!action.dividend.is_zero() || action.split.is_some()).then_some(action)
    }
}

/// `4:1` or `3/2`.
pub fn ratio(text: &str, mark: Mark) -> Option<Decimal> {
    let (new, old) = text.split_once([':', '/'])?;
    mark.parse(new)?.checked_div(mark.parse(old)?).filter(|ratio| *ratio > Decimal::ZERO)
}

/// Gives each action to the first of the `days` on or after its date.
pub fn attach(days: &mut Rows, actions: &mut Vec<Action>) {
    actions.sort();
    actions.dedup();
    for action in actions {
        let day = days.dates().partition_point(|date| *date < action.date);
        if day < days.len() {
            days.set(Field::Dividend, day, Some(days.dividend(day).saturating_add(action.dividend)));
            days.set(Field::Split, day, action.split.or(days.split(day)));
        }
    }
}

/// The same for those of a file of actions, which take the place of what the rows list on their days.
pub fn overrule(days: &mut Rows, actions: &[Action]) {
    let mut inside: Vec<Action> = actions.iter().copied().filter(|action| action.date > days.date(0)).collect();
    for action in inside.iter().filter(|action| !action.dividend.is_zero()) {
        days.set(Field::Dividend, days.dates().partition_point(|date| *date < action.date), None);
    }
    attach(days, &mut inside);
}
