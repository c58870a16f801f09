//! The dollar figures of a ledger.

use super::{
    significance::{BLOCK, MIN_TRADES},
    stats::{self, Z_95, ratio},
};
use crate::{
    Result,
    engine::{Ledger, Sizing, Terms},
    market::Money,
};
use serde::{Deserialize, Serialize};

/// What trading the calls made and risked. Shares and rates are fractions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pnl {
    /// Round trips.
    pub trades: usize,
    /// Profit before costs.
    pub gross: Money,
    /// Spread, commission, slippage and borrowing.
    pub costs: Money,
    /// Gross less costs, exactly.
    pub net: Money,
    /// The 95% interval of net, from how it varies between blocks of ten days. None when compounding.
    pub net_interval: Option<(f64, f64)>,
    /// The largest fall of daily equity from a peak, counting from the starting capital.
    pub max_drawdown: Money,
    /// The largest such fall as a share of its peak.
    pub max_drawdown_share: f64,
    /// The yearly Sharpe ratio of daily returns, idle days included, with no risk-free rate.
    pub sharpe: Option<f64>,
    /// The round-trip cost, in basis points, at which net would be zero.
    pub break_even_bp: Option<f64>,
    /// The share of trades that made money after costs.
    pub hit_rate: Option<f64>,
    /// Winning trades' profit over losing trades' loss.
    pub profit_factor: Option<f64>,
    /// Net for each year over the capital, or the compound rate if compounding.
    pub yearly_return: Option<f64>,
    /// The yearly standard deviation of daily returns.
    pub volatility: Option<f64>,
    /// Like the Sharpe ratio, with only losses as risk.
    pub sortino: Option<f64>,
    /// The share of scored days with a position.
    pub time_in_market: f64,
}

impl Pnl {
    pub(crate) fn of(ledger: &Ledger, terms: &Terms, days_a_year: Option<f64>) -> Result<Self> {
        let (capital, compounds) = (terms.capital, terms.sizing == Sizing::Compound);
        let (mut before, mut peak, mut max_drawdown, mut max_drawdown_share) = (capital, capital, Money::ZERO, 0.0_f64);
        let mut returns = Vec::with_capacity(ledger.marks.len());
        for mark in &ledger.marks {
            let equity = capital.plus(mark.net)?;
            let base = if compounds { before } else { capital };
            returns.push(if equity == before { 0.0 } else { equity.minus(before)?.to_f64() / base.to_f64() });
            if equity < before {
                let fall = peak.minus(equity)?;
                (max_drawdown, max_drawdown_share) =
                    (max_drawdown.max(fall), max_drawdown_share.max(fall.to_f64() / peak.to_f64()));
            }
            (before, peak) = (equity, peak.max(equity));
        }
        let days = returns.len() as f64;
        let yearly = |daily: Option<f64>| Some(daily? * days_a_year?.sqrt());
        let mean = stats::mean(&returns);
        let downside = (returns.iter().map(|value| value.min(0.0).powi(2)).sum::<f64>() / days).sqrt();
        let growth = before.to_f64() / capital.to_f64();
        let yearly_return = days_a_year.and_then(|days_a_year| match compounds {
            true => Some(growth.powf(days_a_year / days) - 1.0).filter(|rate| growth > 0.0 && rate.is_finite()),
            false => Some(mean? * days_a_year),
        });
        let blocks: Vec<f64> = returns.chunks(BLOCK).map(|block| block.iter().sum()).collect();
        let spread = stats::deviation(&blocks).filter(|_| !compounds && ledger.trades.len() >= MIN_TRADES);
        let margin = spread.map(|spread| Z_95 * spread * (blocks.len() as f64).sqrt() * capital.to_f64());
        let nets = || ledger.trades.iter().map(|trade| trade.net.to_f64());
        Ok(Self {
            trades: ledger.trades.len(),
            gross: ledger.gross,
            costs: ledger.costs,
            net: ledger.net,
            net_interval: margin.map(|margin| (ledger.net.to_f64() - margin, ledger.net.to_f64() + margin)),
            max_drawdown,
            max_drawdown_share,
            sharpe: yearly(stats::sharpe(&returns)),
            break_even_bp: ledger.break_even_bp(),
            hit_rate: ratio(nets().filter(|&net| net > 0.0).count() as f64, ledger.trades.len() as f64),
            profit_factor: ratio(nets().map(|net| net.max(0.0)).sum(), nets().map(|net| (-net).max(0.0)).sum()),
            yearly_return,
            volatility: yearly(stats::deviation(&returns)),
            sortino: yearly(mean.and_then(|mean| ratio(mean, downside))),
            time_in_market: ledger.trades.iter().map(|trade| trade.days.len()).sum::<usize>() as f64 / days,
        })
    }
}
