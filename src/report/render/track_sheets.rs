//! The tables of `track`, with their columns.

use super::{
    orders,
    sheet::{Sheet, word},
};
use crate::result::TrackResult;

pub fn all(result: &TrackResult) -> Vec<Sheet> {
    let legs = Sheet::of("legs", &result.legs)
        .with("name", |leg| leg.name.as_str())
        .with("status", |leg| word(leg.status))
        .with("days", |leg| leg.days)
        .with("trades", |leg| leg.trades)
        .with("promised", |leg| leg.promised)
        .with("realised", |leg| leg.realised)
        .with("alarm", |leg| leg.alarm)
        .with("broken_on", |leg| leg.broken_on)
        .with("detectable", |leg| leg.detectable);
    let matches = Sheet::of("matches", result.fills.as_ref().map_or(&[], |fills| &fills.rows))
        .with("date", |row| row.date)
        .with("symbol", |row| row.symbol.as_str())
        .with("ordered", |row| row.ordered)
        .with("filled", |row| row.filled)
        .with("slippage_bp", |row| row.slippage_bp);
    vec![legs.done(), orders::table(result.orders.as_deref().unwrap_or_default()), matches.done()]
}
