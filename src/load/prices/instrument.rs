//! One symbol's rows to its instrument.

use super::{
    adjust::{self, Adjustment},
    days,
    doubts::{self, Doubtful},
    factors::{self, Restated},
    intraday,
    reader::Reader,
    reading::{self, Reading},
    returns::returns,
    rows::{Extras, Gaps, Row, Rows},
};
use crate::{
    Result,
    load::{options::SpreadUnit, table::Fingerprint},
    market::{Bars, Instrument, Prices, Spreads, to_f64},
    warning::Warning,
    words::excerpt,
};
use chrono::{Datelike, NaiveDate, Utc};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// One symbol's instrument, with an account of how it was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loaded {
    pub instrument: Instrument,
    pub reading: Reading,
    /// Doubts about the reading, which bear on any result.
    pub warnings: Vec<Warning>,
    pub doubtful: Vec<Doubtful>,
    /// Each day's volume, if that was asked for and the file has it.
    pub volumes: Option<Vec<f64>>,
    pub source: Fingerprint,
    /// The price's column, which tells apart symbols of one name in one file.
    pub column: usize,
}

/// `rows` are the table's rows that belong to the symbol, unless all do. `read` gives their numbers, thinned if it is asked to.
pub fn build(
    reader: &Reader,
    rows: Option<&[u32]>,
    source: &Fingerprint,
    read: impl Fn(bool) -> Result<(Rows, Gaps)>,
) -> Result<Loaded> {
    let (layout, table, options) = (reader.layout, reader.layout.table, reader.options);
    // Without a header, every row's high and low are needed to tell what the columns are.
    let (mut priced, mut gaps) = read(layout.has_header())?;
    if priced.needs_every_row() {
        (priced, gaps) = read(false)?;
    }
    if priced.len() == 0 {
        if gaps.out_of_session > 0 {
            return Err(
                table.error("no bar lies inside --session. Give intraday prices, and times on the market's clock")
            );
        }
        let column = layout.label(reader.columns.close);
        return Err(table.error(format!("`{column}` holds no prices. Choose another column with --column")));
    }
    check_meaning(reader, &priced)?;
    let mut days = days::into_days(table, priced, options, layout.zone)?;
    check_century(reader, &days.rows)?;
    attach_actions(&mut days.rows, &mut gaps.actions);
    let restated =
        if options.returns.is_none() { factors::restate(&mut days.rows, reader.columns)? } else { Restated::default() };
    let mut adjustment = match options.returns {
        Some(_) if days.folded.is_some() => {
            return Err(table.error("intraday returns cannot be folded into days. Give prices, or daily returns"));
        }
        Some(_) => Adjustment::none("none; the values are returns"),
        None => adjust::adjust(table, &days.rows, reader.columns, options)?,
    };
    let is_total = !options.price_only && !reader.columns.chosen;
    adjustment.method = restated.method.filter(|_| is_total).unwrap_or(adjustment.method);
    let reading = reading::describe(reader, &days, &gaps, &adjustment);
    let mut warnings =
        [table.warnings.clone(), adjustment.warnings, reading::doubts(reader, rows, &days, &gaps)].concat();
    let spreads = spreads(reader, &days.rows)?;
    let instrument = match options.returns {
        Some(unit) => Instrument::Returns(returns(table, &days.rows, unit, spreads)?),
        None => {
            let bars = Bars::new(days.rows.iter().map(|row| row.bar));
            let (is_folded, ticks) = (days.folded.is_some(), std::mem::take(&mut days.ticks));
            let intraday =
                (is_folded && !ticks.is_empty()).then(|| intraday::intraday(&days.rows, ticks, options)).transpose()?;
            warnings.extend(intraday.as_ref().and_then(|intraday| intraday::seasonal_shift(&days.rows, intraday)));
            Instrument::Priced(Prices {
                listing: Default::default(),
                bars,
                adjusted: adjustment.bars,
                spreads,
                breaks: restated.breaks,
                is_folded,
                intraday,
            })
        }
    };
    let mut doubtful = [doubts::of_moves(&instrument), adjustment.doubtful].concat();
    doubtful.sort_by_key(|day| day.date);
    let volume = |row: &Row| row.extras.as_ref().and_then(|extras| extras.volume).map_or(0.0, to_f64);
    let volumes = reader.columns.volume.map(|_| days.rows.iter().map(volume).collect());
    Ok(Loaded {
        instrument,
        reading,
        warnings,
        doubtful,
        volumes,
        source: source.clone(),
        column: reader.columns.close,
    })
}

/// Refuses columns that read well but are not what they were taken for.
fn check_meaning(reader: &Reader, rows: &Rows) -> Result<()> {
    let table = reader.layout.table;
    let outside =
        |row: &&Row| row.bar.high.zip(row.bar.low).is_some_and(|(high, low)| !(low..=high).contains(&row.bar.close));
    if !reader.layout.has_header() && rows.kept.iter().filter(outside).count() * 10 > rows.len() {
        return Err(table.error(
            "there is no header, and the columns are not open, high, low, close. Give the close's number with --column",
        ));
    }
    if reader.options.returns.is_none()
        && !reader.options.crosses_zero
        && rows.flips >= 4
        && rows.flips * 4 > rows.len()
    {
        return Err(table.error(format!(
                "`{}` keeps changing sign, as returns do and prices do not. Give --returns percent or --returns fraction, or another --column",
                excerpt(&reader.layout.label(reader.columns.close))
            )));
    }
    Ok(())
}

/// Two-digit years from about a century ago read as this decade's.
fn check_century(reader: &Reader, rows: &[Row]) -> Result<()> {
    if !reader.layout.spelling.to_string().contains("%y") {
        return Ok(());
    }
    let torn = |pair: &&[Row]| pair[1].bar.date.year() - pair[0].bar.date.year() > 20;
    let in_future = rows.last().filter(|last| (last.bar.date - Utc::now().date_naive()).num_days() > 31);
    match in_future.or(rows.windows(2).find(torn).map(|pair| &pair[1])) {
        Some(row) => Err(reader.layout.table.error_on_line(
            row.line,
            format!(
                "this two-digit year reads as {}, which may be a century out. Save four-digit years",
                row.bar.date.year()
            ),
        )),
        _ => Ok(()),
    }
}

fn spreads(reader: &Reader, rows: &[Row]) -> Result<Option<Spreads>> {
    let table = reader.layout.table;
    let Some(name) = &reader.options.spread_column else { return Ok(None) };
    let column = reader.columns.spread.ok_or_else(|| {
        table.error(format!("name the price column with --column to use `{}` as the spread", excerpt(name)))
    })?;
    let metatrader = (reader.layout.label(column) == "<SPREAD>").then_some(SpreadUnit::Points);
    let unit = reader
        .options
        .spread_unit
        .or(metatrader)
        .ok_or_else(|| bad_usage!("--spread-column needs --spread-unit: bp, percent, price or points"))?;
    let size = match unit {
        SpreadUnit::Share(share) => share,
        SpreadUnit::Price => Decimal::ONE,
        SpreadUnit::Points => Decimal::new(1, rows.iter().map(|row| printed_places(row.bar.close)).max().unwrap_or(0)),
    };
    let gap = |row: &Row| {
        let gap = row.extras.as_ref().and_then(|extras| extras.spread).filter(|gap| *gap >= Decimal::ZERO);
        Ok(size
            * gap.ok_or_else(|| {
                table.error_on_line(row.line, "the spread is missing or negative. Fill it in, or use --spread")
            })?)
    };
    Ok(Some(Spreads {
        gaps: rows.iter().map(gap).collect::<Result<_>>()?,
        relative: matches!(unit, SpreadUnit::Share(_)),
    }))
}

/// The decimal places of a price, without the noise of a float that was printed in full.
fn printed_places(price: Decimal) -> u32 {
    const USUAL: u32 = 8;
    let (double, single) = (to_f64(price), to_f64(price) as f32);
    let shortest = match price.scale() {
        ..=USUAL => return price.scale(),
        _ if (f64::from(single) / double - 1.0).abs() < 1e-12 => single.to_string().parse().ok(),
        _ => price.round_sf(14),
    };
    shortest.unwrap_or(price).normalize().scale()
}

/// Gives each lone dividend or split to the first bar on or after its date.
fn attach_actions(rows: &mut [Row], actions: &mut Vec<(NaiveDate, Extras)>) {
    actions.sort_by_key(|(date, action)| (*date, action.dividend));
    actions.dedup();
    for (date, action) in actions {
        if let Some(row) = rows.get_mut(rows.partition_point(|row| row.bar.date < *date)) {
            let extras = row.extras.get_or_insert_default();
            extras.dividend = extras.dividend.saturating_add(action.dividend);
            extras.split = action.split.or(extras.split);
        }
    }
}
