//! What a study of the public API can be turned into.

use super::{
    disk::{self, Folder},
    render::html,
    views::Reported,
};
use crate::{
    Result,
    progress::Progress,
    study::result::{
        EquityRow, FillRow, PaymentRow, PortfolioResult, RunResult, ScanResult, ScoreResult, Study, TableResult,
        Tables, TradeRow,
    },
    threads::on_threads,
    words::{excerpt, some_of},
};
use std::{fmt, path::Path};

macro_rules! outputs {
    ($($result:ty),*) => {$(
        impl Study<$result> {
            /// The study as one JSON object: what `--json` prints and result.json holds.
            pub fn to_json(&self) -> Result<String> {
                self.to_text()
            }

            /// The report's front page, as self-contained HTML.
            pub fn to_html(&self) -> Result<String> {
                html::render(&<$result>::page(self))
            }

            /// Writes the report into `folder`, whole or not at all. It replaces an earlier
            /// report there, and never a file that fairodds did not write.
            pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
                let folder = Folder::lock(folder.as_ref())?;
                on_threads(0, || disk::save(self, &folder, &Progress::default()))
            }
        }

        impl fmt::Display for Study<$result> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&<$result>::summary(self))
            }
        }
    )*};
}

outputs!(RunResult, ScanResult, ScoreResult, TableResult, PortfolioResult);

impl Study<RunResult> {
    /// One symbol's trades, as trades.csv has them. A study with `no-report`, or one read from JSON, has none to give.
    pub fn trades(&self, symbol: &str) -> Result<Vec<TradeRow>> {
        let place = self.results.iter().position(|result| result.symbol == symbol).ok_or_else(|| {
            let symbols = some_of(self.results.iter().map(|result| &result.symbol), 5);
            bad_usage!("the study has no symbol `{}`. It has {symbols}", excerpt(symbol))
        })?;
        Ok(kept(&self.part(place)?.beside.tables)?.trades.clone())
    }
}

impl Study<PortfolioResult> {
    /// Each day, as equity.csv has them. A study that was read from JSON has none to give.
    pub fn equity(&self) -> Result<&[EquityRow]> {
        Ok(&kept(&self.beside.tables)?.equity)
    }

    /// Each order, as fills.csv has them.
    pub fn fills(&self) -> Result<&[FillRow]> {
        Ok(&kept(&self.beside.tables)?.fills)
    }

    /// Each payment, as payments.csv has them.
    pub fn payments(&self) -> Result<&[PaymentRow]> {
        Ok(&kept(&self.beside.tables)?.payments)
    }
}

fn kept(tables: &Tables) -> Result<&Tables> {
    if tables.calls.is_empty() && tables.equity.is_empty() {
        return Err(bad_usage!(
            "this study did not keep its tables. Run it again, without `no-report` or `summary-only`"
        ));
    }
    Ok(tables)
}
