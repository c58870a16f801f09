//! Which columns and rows belong to which symbol.

use super::{
    columns::{Columns, by_name},
    frame::Layout,
    names::{Role, is_bar_field, is_unnamed, plain},
};
use crate::{
    Result,
    load::{
        cells::{Spelling, is_missing, is_number},
        options::{Mark, ReadOptions},
    },
    words,
};
use std::collections::{BTreeMap, HashSet};

const SAMPLE_ROWS: usize = 2_000;

/// One set of price columns. A wide table has several, each of one symbol.
pub struct SymbolColumns {
    /// None if its columns do not name it.
    pub symbol: Option<String>,
    pub columns: Columns,
}

/// The column that says which futures contract each row is a price of.
pub struct Contracts {
    pub column: usize,
    /// How its dates are spelt, if it holds expiries.
    pub expiries: Option<Spelling>,
}

/// What is to be read from each row.
pub struct Plan {
    pub parts: Vec<SymbolColumns>,
    /// The column that names each row's symbol, in a long table.
    pub symbols: Option<usize>,
    /// That column holds a vendor's own numbers, which make a poor name for a lone symbol.
    pub is_numbered: bool,
    /// Compustat numbers a company, and then each of its securities in this column.
    pub issues: Option<usize>,
    pub contracts: Option<Contracts>,
    /// A row counts only if it has one of the values in each of these columns.
    pub filters: BTreeMap<usize, Vec<String>>,
    /// Each row is one trade, so several may have one stamp.
    pub lists_trades: bool,
}

impl Plan {
    pub fn new(layout: &Layout, options: &ReadOptions) -> Result<Self> {
        let mut filters = BTreeMap::<usize, Vec<String>>::new();
        for (name, value) in &options.filters {
            filters.entry(layout.column(name, "--where")?).or_default().push(value.clone());
        }
        let mut among: Vec<_> =
            (0..layout.names.len()).filter(|&column| column != layout.date && Some(column) != layout.time).collect();
        let is_long = layout.tickers.is_none();
        let symbols = match &options.symbol_column {
            Some(name) if is_long => Some(layout.column(name, "--symbol-column")?),
            Some(_) => return Err(layout.table.error("its header names the symbols, so leave out --symbol-column")),
            None if is_long => symbol_column(layout, &among),
            None => None,
        };
        among.retain(|&column| Some(column) != symbols && !filters.contains_key(&column));
        let contracts = if is_long { contracts(layout, &among, symbols) } else { None };
        among.retain(|&column| contracts.as_ref().is_none_or(|contracts| contracts.column != column));

        let parts = parts(layout, options, among.clone(), symbols.is_some() || contracts.is_some())?;
        let called = |column: usize, name: &str| plain(layout.names[column]) == name;
        let is_one_price = |columns: &Columns| columns.open.is_none() && !called(columns.close, "close");
        Ok(Self {
            lists_trades: parts.iter().all(|part| part.symbol.is_none() && is_one_price(&part.columns))
                && among.iter().any(|&column| Role::Trade.names(layout.names[column])),
            is_numbered: options.symbol_column.is_none()
                && symbols.is_some_and(|column| is_vague(layout.names[column]) && holds_numbers(layout, column)),
            issues: (0..layout.names.len()).find(|&issue| {
                Role::Issue.names(layout.names[issue]) && symbols.is_some_and(|own| called(own, "gvkey"))
            }),
            parts,
            symbols,
            contracts,
            filters,
        })
    }
}

/// In a table that `is_long`, a column says whose each row is.
fn parts(layout: &Layout, options: &ReadOptions, all: Vec<usize>, is_long: bool) -> Result<Vec<SymbolColumns>> {
    if let Some(tickers) = &layout.tickers {
        let mut seen = HashSet::new();
        return (all.iter().map(|&column| tickers[column]).filter(|&ticker| !ticker.is_empty() && seen.insert(ticker)))
            .map(|ticker| {
                let own: Vec<_> = all.iter().copied().filter(|&column| tickers[column] == ticker).collect();
                let columns = by_name(layout, &own, options)?.ok_or_else(|| no_price(layout))?;
                Ok(SymbolColumns { symbol: Some(ticker.to_owned()), columns })
            })
            .collect();
    }
    let names_symbols =
        |column: usize| is_long && [Role::Symbol, Role::Issue].iter().any(|role| role.names(layout.names[column]));
    let values: Vec<_> = all.into_iter().filter(|&column| !names_symbols(column)).collect();
    let numeric: Vec<_> = values.iter().copied().filter(|&column| holds_numbers(layout, column)).collect();
    let has_high = values.iter().any(|&column| Role::High.names(layout.names[column]));
    // LOW and OPEN are tickers too, and Value is a portfolio.
    let is_symbol = |name: &str| {
        !is_long && (matches!(name, "LOW" | "OPEN") && !has_high || plain(name) == "value" && numeric.len() > 2)
    };
    let has_fields =
        values.iter().map(|&column| layout.names[column]).any(|name| is_bar_field(name) && !is_symbol(name));
    let named = if has_fields || options.column.is_some() { by_name(layout, &values, options)? } else { None };
    let returns = values.iter().copied().find(|&column| Role::Return.names(layout.names[column]));
    let returns =
        if options.returns.is_some() && options.column.is_none() && (has_fields || is_long) { returns } else { None };
    let named = returns.map(|close| Columns { close, ..Columns::default() }).or(named);
    let columns = match (named, numeric.as_slice()) {
        (Some(columns), _) => columns,
        (None, _) if has_fields => return Err(no_price(layout)),
        (None, &[close]) => Columns { close, ..Columns::default() },
        (None, &[open, high, low, close, ..]) if !layout.has_header() => {
            Columns { close, open: Some(open), high: Some(high), low: Some(low), ..Columns::default() }
        }
        (None, [_, _, ..]) if layout.has_header() && !is_long => {
            check_not_one_bar(layout, &numeric)?;
            let part = |&close| SymbolColumns {
                symbol: Some(layout.label(close)),
                columns: Columns { close, ..Columns::default() },
            };
            return Ok(numeric.iter().map(part).collect());
        }
        _ => return Err(no_price(layout)),
    };
    let is_wide = layout.has_header() && !is_long && !has_fields && numeric.len() > 1;
    Ok(vec![SymbolColumns { symbol: is_wide.then(|| layout.label(columns.close)), columns }])
}

/// Refuses columns of unknown names if one is a high, one a low, and two more lie between them on every row.
fn check_not_one_bar(layout: &Layout, numeric: &[usize]) -> Result<()> {
    if !(4..=12).contains(&numeric.len()) || layout.rows.len() < 5 {
        return Ok(());
    }
    let value = |row: usize, column: usize| {
        [Mark::Point, Mark::Comma].iter().find_map(|mark| layout.table.float(row, column, *mark))
    };
    let rows = || layout.rows.clone().take(200);
    let is_just_under = |low: usize, high: usize| {
        let is_so = |row: usize| {
            value(row, low).zip(value(row, high)).is_some_and(|(low, high)| low <= high && high < 1.5 * low)
        };
        low != high && rows().all(is_so)
    };
    // Four yields or indices may also keep their order, but only a bar's prices often leave the range of the row before.
    for (&low, &high) in numeric.iter().flat_map(|low| numeric.iter().map(move |high| (low, high))) {
        let inside: Vec<usize> =
            numeric.iter().copied().filter(|&own| is_just_under(low, own) && is_just_under(own, high)).collect();
        let is_outside_the_last =
            |row: usize, own: usize| value(row, own) > value(row - 1, high) || value(row, own) < value(row - 1, low);
        let is_tight =
            |own: usize| rows().skip(1).filter(|&row| is_outside_the_last(row, own)).count() * 10 > rows().count();
        if let [first, second, ..] = inside[..]
            && (is_tight(first) || is_tight(second))
        {
            let [high, low] = [high, low].map(|column| words::excerpt(&layout.label(column)));
            return Err(layout.table.error(format!(
                "its columns behave as one symbol's bars, with `{high}` as the high and `{low}` as the low, but their names are not known. Name the close with --column"
            )));
        }
    }
    Ok(())
}

fn no_price(layout: &Layout) -> crate::Error {
    let columns = words::some_of((0..layout.names.len()).map(|column| layout.label(column)), 20);
    layout.table.error(format!("no price column found among {columns}. Name it, or give its number, with --column"))
}

/// Text columns and a data frame's unnamed row numbers are no prices.
fn holds_numbers(layout: &Layout, column: usize) -> bool {
    let is_null =
        |&row: &usize| layout.table.typed(row, column).is_some_and(|(values, place)| values.is_missing(place));
    let cells = layout.rows.clone().filter(|row| !is_null(row)).map(|row| layout.table.cell(row, column));
    let name = plain(layout.names[column]);
    let row_numbers = name.starts_with("indexlevel")
        || layout.has_header() && column < layout.date && matches!(&*name, "" | "index" | "unnamed0");
    !row_numbers && cells.filter(|cell| !is_missing(cell)).take(50).any(is_number)
}

fn symbol_column(layout: &Layout, among: &[usize]) -> Option<usize> {
    let cells = |column: usize| {
        layout.rows.clone().filter(|&row| !layout.is_aside(row)).map(move |row| layout.table.cell(row, column))
    };
    if !layout.has_header() {
        return among
            .first()
            .copied()
            .filter(|&column| !holds_numbers(layout, column) && cells(column).any(|cell| !is_missing(cell)));
    }
    let named = among.iter().copied().filter(|&column| Role::Symbol.names(layout.names[column]));
    let Some(column) = named.min_by_key(|&column| Role::Symbol.rank(layout.names[column])) else {
        // `pd.concat` of a dict leaves its keys unnamed.
        let holds_words = |column: usize| {
            cells(column)
                .next()
                .is_some_and(|cell| !is_missing(cell) && !is_number(cell) && !Spelling::recognises(cell))
        };
        return among.iter().copied().find(|&column| is_unnamed(layout.names[column]) && holds_words(column));
    };
    if !is_vague(layout.names[column]) || !holds_numbers(layout, column) {
        return Some(column);
    }
    let numbers: Vec<&str> = cells(column).take(SAMPLE_ROWS).collect();
    let are_codes = numbers.iter().all(|number| number.parse::<u64>().is_ok())
        && numbers.iter().collect::<HashSet<_>>().len() * 2 <= numbers.len().max(2)
        && among.iter().any(|&other| is_bar_field(layout.names[other]) || Role::Return.names(layout.names[other]));
    are_codes.then_some(column)
}

/// These names can also head a vendor's own number for the symbol, or its prices.
fn is_vague(name: &str) -> bool {
    matches!(&*plain(name), "name" | "stock" | "asset" | "tic" | "ric")
}

fn contracts(layout: &Layout, among: &[usize], symbols: Option<usize>) -> Option<Contracts> {
    let best = |role: Role| {
        let named = among.iter().copied().filter(|&column| role.names(layout.names[column]));
        named.min_by_key(|&column| role.rank(layout.names[column]))
    };
    let cells = |column: usize| layout.rows.clone().take(SAMPLE_ROWS).map(move |row| layout.table.cell(row, column));
    // A column called `futures` may hold their prices.
    let holds_names = |&column: &usize| {
        plain(layout.names[column]) != "futures" || !holds_numbers(layout, column) && layout.has_values(column)
    };
    // Databento's number for a share may be new every day, and only a future's stays until it rolls.
    let is_steady = |&column: &usize| {
        let ids: HashSet<&str> = cells(column).collect();
        let symbols = symbols.map_or(1, |symbols| cells(symbols).collect::<HashSet<_>>().len());
        plain(layout.names[column]) != "instrumentid"
            || symbols < ids.len() && (ids.len() - symbols) * 5 < cells(column).count()
    };
    if let Some(column) = best(Role::Contract).filter(holds_names).filter(is_steady) {
        return Some(Contracts { column, expiries: None });
    }
    let column = best(Role::Expiry)?;
    // A few expiries may not show whether the day or the month comes first, but the dates do.
    let like_the_dates = cells(column).any(|cell| layout.spelling.parse(cell).is_some());
    let expiries = if like_the_dates { Some(layout.spelling.clone()) } else { Spelling::survey(cells(column)).ok()? };
    Some(Contracts { column, expiries })
}
