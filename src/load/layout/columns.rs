//! Which column plays which part in one symbol's bars.

use super::{
    frame::Layout,
    names::{Role, plain},
};
use crate::{
    Result,
    load::{options::ReadOptions, table::NEVER_COMPUTED},
};

/// What a column of numbers can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Close,
    Open,
    High,
    Low,
    Adjusted,
    Dividend,
    Split,
    Spread,
    Factor,
    Shares,
    Return,
    Delisting,
    Volume,
}

impl Field {
    pub const COUNT: usize = Self::Volume as usize + 1;

    /// As `inspect` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Close => "close",
            Self::Open => "open",
            Self::High => "high",
            Self::Low => "low",
            Self::Adjusted => "adjusted close",
            Self::Dividend => "dividend",
            Self::Split => "split",
            Self::Spread => "spread",
            Self::Factor => "factor",
            Self::Shares => "split factor",
            Self::Return => "return",
            Self::Delisting => "delisting return",
            Self::Volume => "volume",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub close: usize,
    pub open: Option<usize>,
    pub high: Option<usize>,
    pub low: Option<usize>,
    pub adjusted: Option<usize>,
    pub dividend: Option<usize>,
    pub split: Option<usize>,
    pub spread: Option<usize>,
    pub factor: Option<usize>,
    pub shares: Option<usize>,
    pub total_return: Option<usize>,
    pub delisting: Option<usize>,
    pub volume: Option<usize>,
    /// As in CRSP, a minus marks a price as the middle of two quotes, and zero is no price.
    pub marks_quotes: bool,
    /// The close has dividends and splits in it already, as in yfinance's `history()`.
    pub close_is_adjusted: bool,
    /// Splits are listed as Yahoo lists them, whose closes already allow for them.
    pub lists_past_splits: bool,
    /// `--column` chose the plain close although the file has more.
    pub chosen: bool,
    /// The close is a settlement, which need not be a price that traded.
    pub is_settlement: bool,
}

impl Columns {
    /// Each field that the file has, with its column.
    pub fn fields(&self) -> impl Iterator<Item = (Field, usize)> + use<> {
        let columns = [
            (Field::Close, Some(self.close)),
            (Field::Open, self.open),
            (Field::High, self.high),
            (Field::Low, self.low),
            (Field::Adjusted, self.adjusted),
            (Field::Dividend, self.dividend),
            (Field::Split, self.split),
            (Field::Spread, self.spread),
            (Field::Factor, self.factor),
            (Field::Shares, self.shares),
            (Field::Return, self.total_return),
            (Field::Delisting, self.delisting),
            (Field::Volume, self.volume),
        ];
        columns.into_iter().filter_map(|(field, column)| Some((field, column?)))
    }
}

pub fn by_name(layout: &Layout, among: &[usize], options: &ReadOptions) -> Result<Option<Columns>> {
    let best = |role: Role| {
        among.iter().copied().filter(|&c| role.names(layout.names[c])).min_by_key(|&c| role.rank(layout.names[c]))
    };
    let flagged = |name: &Option<String>, flag| {
        let own = |name: &str| {
            among.iter().copied().find(|&c| layout.tickers.is_some() && layout.names[c].eq_ignore_ascii_case(name))
        };
        name.as_deref().map(|name| own(name).map_or_else(|| layout.column(name, flag), Ok)).transpose()
    };
    let has_values = |&column: &usize| layout.has_values(column);
    let (chosen, spread) = (flagged(&options.column, "--column")?, flagged(&options.spread_column, "--spread-column")?);
    let is_passed_over = |column: usize| {
        chosen.is_some_and(|chosen| chosen != column) && layout.table.cell(layout.rows.start, column) == NEVER_COMPUTED
    };
    // A settlement beats the last trade, unless `--column` chose that.
    let last_trade = best(Role::Close);
    let settlement = best(Role::Settlement)
        .filter(|column| last_trade.is_none() || layout.has_prices(*column) && chosen != last_trade);
    let close = settlement.or(last_trade);
    let adjusted = best(Role::AdjustedClose).filter(|column| has_values(column) && !is_passed_over(*column));
    let called = |name: &str| among.iter().copied().find(|&column| plain(layout.names[column]) == name);
    let (dividend, split) = (best(Role::Dividend), best(Role::Split));
    let lists_past_splits = split.is_none() || split == called("stocksplits");
    let Some(close) = close.filter(|&close| chosen.is_none_or(|chosen| chosen == close)) else {
        let close_is_adjusted = adjusted.is_some() && chosen.is_none_or(|chosen| Some(chosen) == adjusted);
        let open = if close_is_adjusted { called("adjopen").or(called("adjustedopen")) } else { None };
        let split = if chosen.is_some() && [Role::Open, Role::High, Role::Low].map(best).contains(&chosen) {
            split
        } else {
            None
        };
        let columns = Columns { open, split, spread, close_is_adjusted, lists_past_splits, ..Columns::default() };
        return Ok(chosen.or(adjusted).map(|close| Columns { close, ..columns }));
    };
    if chosen.is_none() && among.iter().any(|&c| c != close && plain(layout.names[c]) == plain(layout.names[close])) {
        return Err(layout
            .table
            .error(format!("several columns are called `{}`. Give --column a column number", layout.label(close))));
    }
    let may_be_adjusted = adjusted.is_none() && called("dividends").is_some();
    let is_crsp = matches!(&*plain(layout.names[close]), "prc" | "dlyprc" | "mthprc" | "dlyclose");
    let adjusting = |role: Role| best(role).filter(|column| adjusted.is_none() && has_values(column));
    Ok(Some(Columns {
        close,
        factor: adjusting(Role::Factor),
        shares: adjusting(Role::Shares),
        total_return: if is_crsp { adjusting(Role::Return) } else { None },
        volume: if options.reads_volume || !layout.is_intraday() { best(Role::Volume) } else { None },
        delisting: best(Role::Delisting),
        marks_quotes: is_crsp,
        open: best(Role::Open),
        high: best(Role::High),
        low: best(Role::Low),
        close_is_adjusted: may_be_adjusted && called("stocksplits").or(called("capitalgains")).is_some(),
        lists_past_splits,
        adjusted,
        dividend,
        split,
        spread,
        chosen: chosen.is_some(),
        is_settlement: settlement.is_some(),
    }))
}
