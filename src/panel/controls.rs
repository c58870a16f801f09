//! Each control's value on a symbol's days.

use crate::{
    Result, calendar::BarLength, engine::Tape, market::Series, rule::Control, settings::Setup, words::excerpt,
};
use chrono::{Datelike, NaiveDate};
use std::sync::Arc;

/// A factor's market may be shut for so many days while the symbol's is open.
const LONGEST_CLOSURE: i32 = 10;

/// The tape with its controls, and without the days on which a figure among them is not known.
pub fn controlled<'a>(tape: Tape<'a>, setup: &Setup) -> Result<Tape<'a>> {
    let (moves, mut columns) = (tape.moves, Vec::<Vec<Option<f64>>>::new());
    if !setup.has_controls() {
        return Ok(tape);
    }
    for control in &setup.controls {
        let each_move = match control {
            Control::Figure(figure) => moves.figure(figure)?,
            Control::Rule(rule) => {
                let days = moves.matcher().days(rule)?;
                moves.all.iter().map(|price_move| Some(f64::from(days.get(price_move.day as usize)))).collect()
            }
        };
        let mut by_bar = vec![None; moves.dates.len()];
        moves.all.iter().zip(each_move).for_each(|(price_move, value)| by_bar[price_move.bar as usize] = value);
        columns.push(by_bar);
    }
    let known = tape.only(|_, price_move| columns.iter().all(|column| column[price_move.bar as usize].is_some()));
    let tape = known
        .ok_or_else(|| bad_data!("no day has a value for every --control. Give more prices, or shorter figures"))?;

    let mut columns: Vec<Arc<[f64]>> =
        columns.iter().map(|column| column.iter().map(|value| value.unwrap_or(0.0)).collect()).collect();
    if let Some(factors) = &setup.factors {
        for returns in &factors.returns {
            columns.push(over_each_move(returns, &tape).map_err(|cause| cause.at(&factors.file))?.into());
        }
    }
    let tape = tape.with_controls(columns);
    for (name, values) in setup.control_names().iter().zip(tape.controls()) {
        if values.iter().all(|value| *value == values[0]) {
            return Err(bad_data!(
                "the control `{}` is the same on every day that is scored. Leave it out",
                excerpt(name)
            ));
        }
    }
    Ok(tape)
}

/// Vendors date a week or a month by its first day or by its last, so each goes by a number.
fn bar_number(date: NaiveDate, length: BarLength) -> i32 {
    let month = date.year() * 12 + date.month0() as i32;
    match length {
        BarLength::Day | BarLength::Mixed => date.num_days_from_ce(),
        BarLength::Week => (date.num_days_from_ce() - 1).div_euclid(7),
        BarLength::Month => month,
        BarLength::Quarter => month / 3,
        BarLength::Year => date.year(),
    }
}

/// What a factor earned while each move was held. The two markets need not have the same holidays.
fn over_each_move(returns: &Series, tape: &Tape) -> Result<Vec<f64>> {
    let (dates, own_dates) = (tape.moves.dates, Vec::from_iter(returns.values.iter().map(|(date, _)| *date)));
    let (length, own_length) = (BarLength::of(dates), BarLength::of(&own_dates));
    if length != own_length {
        let (bar, own) = (length.word(), own_length.word());
        return Err(bad_data!(
            "it has a return for each {own}, and the prices one for each {bar}. Give factors by the {bar}"
        ));
    }
    let numbers: Vec<i32> = own_dates.iter().map(|date| bar_number(*date, length)).collect();
    let longest_closure = if length.is_day() { LONGEST_CLOSURE } else { 0 };
    let mut values = vec![0.0; dates.len()];
    for price_move in tape.scored() {
        let (bar, today) = (price_move.bar as usize, bar_number(price_move.date, length));
        let end = numbers.partition_point(|number| *number <= today);
        if end == 0 || today > numbers[numbers.len() - 1] || today - numbers[end - 1] > longest_closure {
            return Err(bad_data!(
                "`{}` has no return for {}. It runs from {} to {}; fill it in, or keep to its dates with --from and --to",
                excerpt(&returns.name),
                price_move.date,
                own_dates[0],
                own_dates[own_dates.len() - 1]
            ));
        }
        let entered = if bar > 0 && tape.moves.hold.starts_the_day_before() {
            bar_number(dates[bar - 1], length)
        } else {
            today - 1
        };
        let start = numbers.partition_point(|number| *number <= entered).min(end);
        values[bar] = returns.values[start..end].iter().fold(0.0, |total, (_, own)| total + own + total * own);
    }
    Ok(values)
}
