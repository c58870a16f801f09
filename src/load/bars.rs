//! A table's cells to each symbol's price series.

use super::{
    Fingerprint, Input, Mark, ReadOptions, Reading, SpreadUnit,
    adjust::{self, Adjustment},
    columns::{self, Columns, Part},
    days,
    layout::Layout,
    names::is_bar_field,
    numbers::{is_missing, is_number},
    rows::{Extras, Row, Rows},
};
use crate::{
    Result,
    market::{Bar, Extremes, PriceSeries, Spreads, to_f64},
    words::excerpt,
};
use chrono::{Datelike, NaiveDate, Utc};
use rayon::prelude::*;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loaded {
    pub series: PriceSeries,
    pub reading: Reading,
    pub source: Fingerprint,
}

/// Each symbol in the file that is `wanted`. One symbol's fault does not spoil the others.
pub fn read_prices(
    input: &Input,
    options: &ReadOptions,
    wanted: &(dyn Fn(&str) -> bool + Sync),
) -> Result<Vec<(String, Result<Loaded>)>> {
    let bytes = input.read()?;
    let (table, source) = input.table(&bytes, options)?;
    let layout = Layout::find(&table, options, true)?;
    let parts = columns::parts(&layout, options)?;
    let mut used: Vec<_> = parts.iter().flat_map(|part| part.columns.roles().map(|(_, column)| column)).collect();
    used.sort_unstable();
    used.dedup();
    let mark = options
        .decimal
        .map_or_else(|| Mark::survey(&table, layout.rows.clone(), &used, layout.spelling.is_dotted()), Ok)?;
    let heading = parts.first().map(|part| layout.names[part.columns.close]);
    let heading = heading.filter(|name| input.is_nameless() && !name.is_empty() && !is_bar_field(name));
    let (lone, stem) = (parts.len() == 1, heading.map_or_else(|| input.stem(), str::to_owned));
    let read = |part: Part| {
        let own = part.symbol.clone().filter(|_| !(lone && input.is_named())).unwrap_or_else(|| stem.clone());
        let symbol = [&own, &stem].into_iter().take(1 + usize::from(lone)).find(|name| wanted(name))?.clone();
        let reader =
            Reader { layout: &layout, columns: &part.columns, options, mark, shares_dates: part.symbol.is_some() };
        let loaded = reader.series(part.rows.as_deref()).map(|(series, reading)| Loaded {
            series,
            reading,
            source: source.clone(),
        });
        Some((symbol, loaded))
    };
    Ok(parts.into_par_iter().filter_map(read).collect())
}

pub(super) struct Reader<'a> {
    pub layout: &'a Layout<'a>,
    pub columns: &'a Columns,
    pub options: &'a ReadOptions,
    pub mark: Mark,
    /// Other symbols' dates may run past this one's, so blanks at either end are no loss.
    pub shares_dates: bool,
}

/// The rows that hold no price.
#[derive(Default)]
pub(super) struct Gaps {
    pub asides: Vec<u32>,
    pub unpriced: Vec<(NaiveDate, u32)>,
    /// Dividends and splits on rows of their own.
    pub actions: Vec<(NaiveDate, Extras)>,
}

impl Reader<'_> {
    fn series(&self, rows: Option<&[u32]>) -> Result<(PriceSeries, Reading)> {
        let table = self.layout.table;
        // Without a header, every row's high and low are needed to tell what the columns are.
        let (mut priced, mut gaps) = self.rows(rows, self.layout.has_header())?;
        if priced.needs_every_row() {
            (priced, gaps) = self.rows(rows, false)?;
        }
        if priced.len() == 0 {
            return Err(table.error(format!(
                "`{}` holds no prices. Choose another column with --column",
                self.layout.label(self.columns.close)
            )));
        }
        self.check_meaning(&priced)?;
        let mut days = days::into_days(table, priced, self.options)?;
        self.check_century(&days.rows)?;
        attach_actions(&mut days.rows, &mut gaps.actions);
        let adjustment = match self.options.returns {
            Some(_) if days.folded.is_some() => {
                return Err(table.error("intraday returns cannot be folded into days. Give prices, or daily returns"));
            }
            Some(unit) => adjust::compound_returns(table, &mut days.rows, unit)
                .map(|()| Adjustment::none("returns compounded into an index from 100"))?,
            None => adjust::adjust(table, &days.rows, self.columns, self.options.price_only)?,
        };
        let reading = self.reading(&days, &gaps, &adjustment);
        let spreads = self.spreads(&days.rows)?;
        let bars = days.rows.iter().map(|row| row.bar).collect();
        let extremes = days.rows.iter().take_while(|_| self.options.keep_extremes).map(|row| row.extremes).collect();
        let from_returns = self.options.returns.is_some();
        Ok((PriceSeries { bars, adjusted: adjustment.bars, extremes, spreads, from_returns }, reading))
    }

    fn rows(&self, rows: Option<&[u32]>, thinning: bool) -> Result<(Rows, Gaps)> {
        let count = rows.map_or(self.layout.rows.len(), <[u32]>::len);
        let (mut priced, mut gaps) = (Rows::new(count, thinning), Gaps::default());
        for at in 0..count {
            let index = rows.map_or(self.layout.rows.start + at, |rows| rows[at] as usize);
            self.row(index, &mut priced, &mut gaps)?;
        }
        Ok((priced, gaps))
    }

    fn row(&self, index: usize, priced: &mut Rows, gaps: &mut Gaps) -> Result<()> {
        let (table, columns) = (self.layout.table, self.columns);
        let Some(stamp) = self.layout.stamp(index)? else {
            gaps.asides.push(table.line(index));
            return Ok(());
        };
        let date = stamp.local.date();
        let [close, open, high, low] = match self.usual_prices(index) {
            Some(prices) => prices,
            None => {
                let prices = self.prices(index);
                if !matches!(prices, Ok([Some(_), ..]))
                    && let Some(action) = table.cells(index).find_map(|cell| self.action(cell))
                {
                    gaps.actions.push((date, action));
                    return Ok(());
                }
                prices?
            }
        };
        let extras = self.extras(index)?;
        let complete = columns.adjusted.is_none() || extras.as_ref().is_some_and(|extras| extras.adjusted.is_some());
        // Ken French's files mark a missing return this way.
        let is_placeholder = |value: &Decimal| {
            self.options.returns.is_some() && [Decimal::new(-9999, 2), Decimal::from(-999)].contains(value)
        };
        let Some(close) = close.filter(|close| complete && !is_placeholder(close)) else {
            gaps.unpriced.push((date, table.line(index)));
            gaps.actions.extend(
                extras
                    .filter(|extras| !extras.dividend.is_zero() || extras.split.is_some())
                    .map(|extras| (date, *extras)),
            );
            return Ok(());
        };
        // Vendors write a zero for an open that they do not have.
        let bar = Bar { date, open: open.filter(|open| !open.is_zero()), close };
        priced.push(Row { index: index as u32, stamp, bar, extremes: Extremes { high, low }, extras }, self.options);
        Ok(())
    }

    /// The close, open, high and low.
    fn prices(&self, row: usize) -> Result<[Option<Decimal>; 4]> {
        let (table, columns) = (self.layout.table, self.columns);
        if table.filled_width(row) > 1 && !self.lacks_only_unused_cells(row) {
            table.check_width(row, self.layout.names.len())?;
        }
        let price = |column: Option<usize>| column.map_or(Ok(None), |column| self.number(row, column));
        Ok([price(Some(columns.close))?, price(columns.open)?, price(columns.high)?, price(columns.low)?])
    }

    /// The same, quickly, for a whole row of plain numbers.
    #[inline(always)]
    fn usual_prices(&self, row: usize) -> Option<[Option<Decimal>; 4]> {
        let (cell, columns) = (self.layout.table.raw_cells(row, self.layout.names.len())?, self.columns);
        let close = self.mark.parse_usual(cell(columns.close).trim_ascii_end())?;
        let (Some(open), Some(high), Some(low)) = (columns.open, columns.high, columns.low) else {
            return columns.open.or(columns.high).or(columns.low).is_none().then_some([Some(close), None, None, None]);
        };
        let (open, high) = (self.mark.parse_usual(cell(open))?, self.mark.parse_usual(cell(high))?);
        Some([Some(close), Some(open), Some(high), Some(self.mark.parse_usual(cell(low))?)])
    }

    /// Some vendors end a row early where they have no volume. If instead a price were lost or cut
    /// short, the open and close would hardly lie between the low and the high.
    fn lacks_only_unused_cells(&self, row: usize) -> bool {
        let (table, columns) = (self.layout.table, self.columns);
        let price = |column: Option<usize>| self.mark.parse(table.cell(row, column?));
        let is_a_bar = || {
            let range = price(columns.low)?..=price(columns.high)?;
            Some(range.contains(&price(columns.open)?) && range.contains(&price(Some(columns.close))?))
        };
        table.width(row) < self.layout.names.len()
            && columns.roles().all(|(_, column)| column < table.width(row))
            && is_a_bar() == Some(true)
    }

    fn number(&self, row: usize, column: usize) -> Result<Option<Decimal>> {
        let cell = self.layout.table.cell(row, column);
        let in_percent = || cell.strip_suffix('%').filter(|_| self.options.returns == Some(Decimal::new(1, 2)));
        match self.mark.parse(cell).or_else(|| self.mark.parse(in_percent()?)) {
            Some(number) if to_f64(number).abs() < 1e15 => Ok(Some(number)),
            None if is_missing(cell) => Ok(None),
            number => {
                let remedy = match number {
                    Some(_) => "is past the limit of 10^15. Correct the cell",
                    None if cell.ends_with('%') => {
                        "is a percentage. If the column holds returns, give --returns percent"
                    }
                    None if is_number(cell) => {
                        "has another decimal mark than the rest. Correct the cell, or give --decimal"
                    }
                    None => "is not a number. Correct the cell, or empty it if there is no price",
                };
                Err(self.layout.table.error_at(
                    row,
                    format!("`{}` in `{}` {remedy}", excerpt(cell), excerpt(&self.layout.label(column))),
                ))
            }
        }
    }

    #[inline]
    fn extras(&self, row: usize) -> Result<Option<Box<Extras>>> {
        let Columns { adjusted, dividend, split, spread, .. } = *self.columns;
        if adjusted.or(dividend).or(split).or(spread).is_none() {
            return Ok(None);
        }
        let number = |column: Option<usize>| column.map_or(Ok(None), |column| self.number(row, column));
        let split = split
            .and_then(|column| self.ratio(self.layout.table.cell(row, column)))
            .map_or_else(|| number(split), |ratio| Ok(Some(ratio)))?;
        let dividend = number(dividend)?.unwrap_or_default();
        if split.unwrap_or_default().min(dividend) < Decimal::ZERO {
            return Err(self.layout.table.error_at(row, "a split or dividend is negative. Correct the cell"));
        }
        let split = split.filter(|split| !split.is_zero() && *split != Decimal::ONE);
        Ok(Some(Box::new(Extras { adjusted: number(adjusted)?, dividend, split, spread: number(spread)? })))
    }

    fn ratio(&self, text: &str) -> Option<Decimal> {
        let (new, old) = text.split_once([':', '/'])?;
        self.mark.parse(new)?.checked_div(self.mark.parse(old)?).filter(|ratio| *ratio > Decimal::ZERO)
    }

    /// `0.28 Dividend` or `4:1 Stock Splits`, as in a table copied from a web page.
    fn action(&self, cell: &str) -> Option<Extras> {
        let (amount, kind) = cell.split_once(' ')?;
        match kind.trim().to_lowercase().as_str() {
            "dividend" | "dividends" => Some(Extras {
                dividend: self.mark.parse(amount).filter(Decimal::is_sign_positive)?,
                ..Extras::default()
            }),
            "split" | "stock split" | "stock splits" => {
                Some(Extras { split: Some(self.ratio(amount)?), ..Extras::default() })
            }
            _ => None,
        }
    }

    /// Refuses columns that read well but are not what they were taken for.
    fn check_meaning(&self, rows: &Rows) -> Result<()> {
        let table = self.layout.table;
        let outside = |row: &&Row| {
            row.extremes.high.zip(row.extremes.low).is_some_and(|(high, low)| !(low..=high).contains(&row.bar.close))
        };
        if !self.layout.has_header() && rows.kept.iter().filter(outside).count() * 10 > rows.len() {
            return Err(table.error("there is no header, and the columns are not open, high, low, close. Give the close's number with --column"));
        }
        if self.options.returns.is_none() && rows.flips >= 4 && rows.flips * 4 > rows.len() {
            return Err(table.error(format!(
                "`{}` keeps changing sign, as returns do and prices do not. Give --returns percent or --returns fraction, or another --column",
                excerpt(&self.layout.label(self.columns.close))
            )));
        }
        Ok(())
    }

    /// Two-digit years from about a century ago read as this decade's.
    fn check_century(&self, rows: &[Row]) -> Result<()> {
        let torn = |pair: &&[Row]| pair[1].bar.date.year() - pair[0].bar.date.year() > 20;
        let in_future = rows.last().filter(|last| (last.bar.date - Utc::now().date_naive()).num_days() > 31);
        match in_future.or(rows.windows(2).find(torn).map(|pair| &pair[1])) {
            Some(row) if self.layout.spelling.to_string().contains("%y") => Err(self.layout.table.error_at(
                row.index as usize,
                format!(
                    "this two-digit year reads as {}, which may be a century out. Save four-digit years",
                    row.bar.date.year()
                ),
            )),
            _ => Ok(()),
        }
    }

    fn spreads(&self, rows: &[Row]) -> Result<Option<Spreads>> {
        let table = self.layout.table;
        let Some(name) = &self.options.spread_column else { return Ok(None) };
        let column = self.columns.spread.ok_or_else(|| {
            table.error(format!("name the price column with --column to use `{}` as the spread", excerpt(name)))
        })?;
        let metatrader = (self.layout.label(column) == "<SPREAD>").then_some(SpreadUnit::Points);
        let unit = self
            .options
            .spread_unit
            .or(metatrader)
            .ok_or_else(|| bad_usage!("--spread-column needs --spread-unit: bp, percent, price or points"))?;
        let size = match unit {
            SpreadUnit::Share(share) => share,
            SpreadUnit::Price => Decimal::ONE,
            SpreadUnit::Points => Decimal::new(1, rows.iter().map(|row| row.bar.close.scale()).max().unwrap_or(0)),
        };
        let gap = |row: &Row| {
            let gap = row.extras.as_ref().and_then(|extras| extras.spread).filter(|gap| *gap >= Decimal::ZERO);
            Ok(size
                * gap.ok_or_else(|| {
                    table.error_at(row.index as usize, "the spread is missing or negative. Fill it in, or use --spread")
                })?)
        };
        Ok(Some(Spreads {
            gaps: rows.iter().map(gap).collect::<Result<_>>()?,
            relative: matches!(unit, SpreadUnit::Share(_)),
        }))
    }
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
