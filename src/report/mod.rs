//! A study as text, JSON, CSV, HTML and PNG. Nothing here computes a statistic.

mod chart;
mod draw;
mod figures;
mod folder;
mod html;
mod inspect_text;
mod list_page;
mod page;
mod perform;
mod run_charts;
mod run_page;
mod saved;
mod scan_charts;
mod scan_page;
mod score_charts;
mod score_headline;
mod score_page;
mod sheets;
mod terminal;

pub use perform::{perform, tidy};
pub use saved::AnyStudy;
use saved::Reported;
pub use sheets::Export;

use crate::{
    Result,
    progress::Progress,
    study::{RunResult, ScanResult, ScoreResult, Study},
};
use std::{fmt, path::Path};

macro_rules! outputs {
    ($($result:ty),*) => {$(
        impl Study<$result> {
            /// The study as one JSON object: what `--json` prints and result.json holds.
            pub fn to_json(&self) -> Result<String> {
                saved::json(self)
            }

            /// The report's front page, as self-contained HTML.
            pub fn to_html(&self) -> Result<String> {
                html::render(&<$result>::page(self))
            }

            /// Writes the report into `folder`, whole or not at all. It replaces an earlier
            /// report there, and never a file that fairodds did not write.
            pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
                saved::save(self, folder.as_ref(), None, &Progress::default())
            }
        }

        impl fmt::Display for Study<$result> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&<$result>::summary(self))
            }
        }
    )*};
}

outputs!(RunResult, ScanResult, ScoreResult);
