//! One symbol's rows to its instrument.

use super::{
    actions::{self, Action},
    adjust::{self, Adjustment},
    clock, contracts, days, delisting,
    doubts::{self, Doubtful},
    factors::{self, Restated},
    intraday, meaning, order,
    reading::{self, LeftOut, Reading},
    returns::returns,
    rows::Rows,
    source::Source,
    spreads::spreads,
};
use crate::{
    Result,
    load::{layout::Field, options::Stamps, table::Fingerprint},
    market::{Bars, Instrument, Intraday, Packed, Point, Prices, to_f64},
    warning::Warning,
};
use chrono::NaiveDate;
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
    /// The first day of each contract that its rows name, with that name.
    pub contracts: Vec<(NaiveDate, String)>,
    pub source: Fingerprint,
    /// The price's column, which tells apart symbols of one name in one file.
    pub column: usize,
}

/// `actions` are the dividends and splits that were written out on rows of their own.
pub fn build(source: &Source, mut rows: Rows, mut actions: Vec<Action>) -> Result<Loaded> {
    let (origin, options, columns) = (source.origin(), source.options(), source.columns);
    let (mut left_out, mut decisions) = (LeftOut::default(), Vec::new());
    meaning::clear_codes(source, &mut rows)?;
    let delisting = delisting::apply(&mut rows, columns, options.returns.is_some());
    decisions.extend(delisting.map(|change| format!("the last day has the delisting return of {change} in it")));
    meaning::drop_unpriced(source, &mut rows, &mut actions, &mut left_out)?;
    meaning::check_columns(source, &rows)?;
    rows.change(Field::Open, |open| Some(open).filter(|open| !open.is_zero()));

    let intraday = into_days(source, &mut rows, &mut left_out)?;
    let (mut days, is_folded) = (rows, left_out.folded > 0);
    meaning::check_century(source, &days)?;
    actions::attach(&mut days, &mut actions);
    left_out.actions = actions.len();
    let restated = if options.returns.is_none() { factors::restate(&mut days, columns)? } else { Restated::default() };
    let mut adjustment = match options.returns {
        Some(_) if is_folded => {
            return Err(origin.error("intraday returns cannot be folded into days. Give prices, or daily returns"));
        }
        Some(_) => Adjustment::none("none; the values are returns"),
        None => adjust::adjust(origin, &days, columns, options)?,
    };
    let is_total = !options.price_only && !columns.chosen;
    adjustment.method = restated.method.filter(|_| is_total).unwrap_or(adjustment.method);

    let reading = reading::describe(source, &left_out, &adjustment, decisions);
    let of_table = source.layout().table.warnings.clone();
    let mut warnings = [of_table, adjustment.warnings, reading::doubts(source, &days, &left_out)].concat();
    warnings.extend(intraday.as_ref().and_then(|intraday| intraday::seasonal_shift(days.dates(), intraday)));
    let (spreads, contracts) = (spreads(source, &days)?, contracts::starts(source, &days)?);
    let volume = |day| days.get(Field::Volume, day).map_or(0.0, to_f64);
    let volumes = (options.reads_volume && columns.volume.is_some()).then(|| (0..days.len()).map(volume).collect());
    let instrument = match options.returns {
        Some(unit) => Instrument::Returns(returns(origin, &days, unit, spreads)?),
        None => {
            let prices = Prices {
                listing: Default::default(),
                bars: bars(days),
                adjusted: adjustment.bars,
                spreads,
                breaks: restated.breaks,
                is_folded,
                intraday,
            };
            let is_spliced = contracts.len() > 1 && !options.crosses_zero && prices.adjusted.is_none();
            if is_spliced { contracts::spliced(prices, &contracts) } else { Instrument::Priced(prices) }
        }
    };
    let mut doubtful = [doubts::of_moves(&instrument), adjustment.doubtful].concat();
    doubtful.sort_by_key(|day| day.date);
    let source_file = source.fingerprint.clone();
    Ok(Loaded {
        instrument,
        reading,
        warnings,
        doubtful,
        volumes,
        contracts,
        source: source_file,
        column: columns.close,
    })
}

/// Leaves one row for each trading day. Gives the bars inside those, if there are any and their stamps' meaning is known.
fn into_days(source: &Source, rows: &mut Rows, left_out: &mut LeftOut) -> Result<Option<Intraday>> {
    let (origin, options, has_times) = (source.origin(), source.options(), rows.stamps.has_times());
    if has_times && options.stamps == Some(Stamps::End) {
        clock::move_inside_bars(rows);
    }
    left_out.repeats = order::put_in_order(source, rows)?;
    let is_intraday = clock::is_intraday(rows);
    if has_times {
        clock::to_market_clock(rows, options);
    }
    if let Some((opens, closes)) = options.session {
        let is_outside =
            |&row: &usize| Point::place(rows.stamps.time(row), opens, false) >= Point::place(closes, opens, true);
        let outside: Vec<usize> = (0..rows.len()).filter(is_outside).collect();
        if outside.len() == rows.len() {
            return Err(
                origin.error("no bar lies inside --session. Give intraday prices, and times on the market's clock")
            );
        }
        left_out.out_of_session = outside.len();
        rows.remove(&outside);
    }
    let length = intraday::bar_length(rows);
    if has_times {
        clock::assign_dates(rows, options, is_intraday);
    }
    if let Some(row) = rows.dates().array_windows().position(|[a, b]| a > b) {
        let fault = "the timestamps' offsets put their dates out of order. Give --tz to use one zone";
        return Err(origin.error_on_line(rows.line(row + 1), fault));
    }
    if !is_intraday {
        if !rows.stamps.times.is_empty() || !rows.stamps.offsets.is_empty() {
            clock::refuse_shifted_dates(origin, rows, options)?;
            left_out.repeats += order::drop_repeats(source, rows, Rows::date)?;
        }
        return clock::refuse_shifted_week(origin, rows, options).map(|()| None);
    }
    left_out.folded = rows.len();
    contracts::drop_rows_before_rolls(rows);
    let days = days::of_each_date(rows);
    let intraday = options.stamps.map(|_| intraday::intraday(rows, &days, length, options)).transpose()?;
    days::fold(rows, &days);
    Ok(intraday)
}

fn bars(mut days: Rows) -> Bars {
    let closes = days.column(Field::Close).iter().map(|close| close.get().unwrap_or_default()).collect();
    let others: [Vec<Packed>; 3] =
        [Field::Open, Field::High, Field::Low].map(|field| std::mem::take(&mut days.fields[field as usize]));
    Bars::of_columns(days.stamps.dates, closes, others)
}
