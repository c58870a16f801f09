//! What a symbol's numbers mean, and which of its rows have a price.

use super::{reading::LeftOut, rows::Rows, source::Source};
use crate::{
    Result,
    load::{layout::Field, options::Action},
    market::{Packed, to_f64},
    words::excerpt,
};
use chrono::{Datelike, Utc};
use rust_decimal::Decimal;

/// Takes out the marks that vendors write in place of a number.
pub fn clear_codes(source: &Source, rows: &mut Rows) -> Result<()> {
    if source.columns.marks_quotes {
        for field in [Field::Close, Field::Open, Field::High, Field::Low] {
            rows.change(field, |price| Some(price.abs()).filter(|price| !price.is_zero()));
        }
    }
    if source.options().returns.is_some() {
        // Ken French's files mark a missing return this way.
        let placeholders = [Decimal::new(-9999, 2), Decimal::from(-999)];
        rows.change(Field::Close, |value| Some(value).filter(|value| !placeholders.contains(value)));
    }
    // CRSP's numeric codes for no return are -44 to -99.
    for field in [Field::Return, Field::Delisting] {
        rows.change(field, |change| Some(change).filter(|change| *change >= Decimal::NEGATIVE_ONE));
    }
    for field in [Field::Split, Field::Dividend] {
        if let Some(row) = rows.column(field).iter().position(|value| value.roughly() < 0.0 || *value == Packed::ERROR)
        {
            let fault = if rows.get(field, row).is_some() { "negative" } else { "an error value" };
            let message = format!("a split or dividend is {fault}. Correct the cell");
            return Err(source.origin().error_on_line(rows.line(row), message));
        }
    }
    Ok(())
}

/// Removes the rows without a price. Any dividends and splits on them join the `actions`.
pub fn drop_unpriced(
    source: &Source,
    rows: &mut Rows,
    actions: &mut Vec<Action>,
    left_out: &mut LeftOut,
) -> Result<()> {
    let needs_adjusted = source.columns.adjusted.is_some();
    let is_unpriced = |&row: &usize| {
        rows.packed(Field::Close, row) == Packed::NONE
            || needs_adjusted && rows.packed(Field::Adjusted, row) == Packed::NONE
    };
    let unpriced: Vec<usize> = (0..rows.len()).filter(is_unpriced).collect();
    let worded: Vec<_> = actions.iter().map(|action| action.date).collect();
    for &row in &unpriced {
        actions.extend(Action::of_row(rows, row));
        if !worded.contains(&rows.date(row)) {
            left_out.unpriced.push((rows.date(row), rows.line(row)));
        }
    }
    rows.remove(&unpriced);
    if !rows.has(Field::Close) {
        let column = source.layout().label(source.columns.close);
        return Err(source.origin().error(format!("`{column}` holds no prices. Choose another column with --column")));
    }
    Ok(())
}

/// Refuses columns that read well but are not what they were taken for.
pub fn check_columns(source: &Source, rows: &Rows) -> Result<()> {
    let (options, closes) = (source.options(), rows.column(Field::Close));
    let is_outside = |&row: &usize| {
        let range = rows.get(Field::Low, row).zip(rows.get(Field::High, row));
        range.is_some_and(|(low, high)| !(low..=high).contains(&rows.close(row)))
    };
    if !source.layout().has_header() && (0..rows.len()).filter(is_outside).count() * 10 > rows.len() {
        return Err(source.origin().error(
            "there is no header, and the columns are not open, high, low, close. Give the close's number with --column",
        ));
    }
    let flips = closes.array_windows().filter(|[a, b]| a.is_negative() != b.is_negative()).count();
    if options.returns.is_none() && !options.crosses_zero && flips >= 4 && flips * 4 > rows.len() {
        return Err(source.origin().error(format!(
            "`{}` keeps changing sign, as returns do and prices do not. Give --returns percent or --returns fraction, or another --column",
            excerpt(&source.layout().label(source.columns.close))
        )));
    }
    Ok(())
}

/// Two-digit years from about a century ago read as this decade's.
pub fn check_century(source: &Source, days: &Rows) -> Result<()> {
    if !source.layout().spelling.to_string().contains("%y") {
        return Ok(());
    }
    let last = days.len() - 1;
    let in_future = Some(last).filter(|&last| (days.date(last) - Utc::now().date_naive()).num_days() > 31);
    match in_future.or((1..days.len()).find(|&day| days.date(day).year() - days.date(day - 1).year() > 20)) {
        Some(day) => Err(source.origin().error_on_line(
            days.line(day),
            format!(
                "this two-digit year reads as {}, which may be a century out. Save four-digit years",
                days.date(day).year()
            ),
        )),
        None => Ok(()),
    }
}

/// Databento may write its prices as whole numbers of billionths.
pub fn scale_fixed_point(source: &Source, rows: &mut Rows) {
    let is_databentos = source.layout().names.iter().any(|name| matches!(*name, "ts_event" | "ts_recv"));
    let closes = || (0..rows.len()).filter_map(|row| rows.get(Field::Close, row));
    if is_databentos && closes().all(|close| close.scale() == 0) && closes().any(|close| to_f64(close).abs() >= 1e6) {
        for field in [Field::Close, Field::Open, Field::High, Field::Low] {
            rows.change(field, |price| Some((price * Decimal::new(1, 9)).normalize()));
        }
    }
}
