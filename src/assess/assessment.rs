//! Calls traded and tested. Runs, books and out-of-sample records all get their figures here.

use super::{
    backtest::{Backtest, ReturnsTest},
    dollars::earnings,
    journal::Strength,
};
use crate::{
    Result,
    engine::{Keep, Ledger},
    progress::Progress,
    score::{Pnl, verdict::Grounds},
    warning::Warning,
};

pub struct Assessment {
    pub ledger: Ledger,
    pub pnl: Pnl,
    pub test: ReturnsTest,
    pub grounds: Grounds,
}

impl Assessment {
    /// The ledger must `keep` its days at least.
    pub fn new(backtest: &Backtest, keep: Keep, progress: &Progress) -> Result<Self> {
        let ledger = backtest.book.simulate(keep, progress)?;
        let pnl = earnings(&backtest.book, &ledger)?.figures()?;
        let test = backtest.test(progress)?;
        // Interest alone makes no edge.
        let net = pnl.net.min(pnl.gross.minus(pnl.costs)?);
        let grounds = Grounds { trades: pnl.trades, t: test.resampled.contrasts[0].t, net };
        Ok(Self { ledger, pnl, test, grounds })
    }

    pub fn p(&self) -> f64 {
        self.test.resampled.p[0]
    }

    pub fn strength(&self) -> Strength {
        Strength::of(&self.test.resampled, 0)
    }

    /// The doubt about the account as a whole, if there is one.
    pub fn warning(&self) -> Option<Warning> {
        self.ledger.ruin.map(|date| Warning::Ruin { date })
    }
}
