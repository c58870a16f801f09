//! `run`, `scan` and `score` as library calls: settings in, one result out.
//!
//! ```
//! use fairodds::study::{self, Input, Settings};
//!
//! let settings = Settings::new().with("short", "mon")?.with("permutations", 999)?;
//! let study = study::run(&[Input::path("data/wti.csv")], &settings)?;
//! let result = &study.results[0];
//! assert_eq!(result.pnl.net.to_decimal(), result.pnl.gross.to_decimal() - result.pnl.costs.to_decimal());
//! # Ok::<(), fairodds::Error>(())
//! ```

mod assess;
pub(crate) mod basket;
pub(crate) mod batch;
mod caveats;
mod checks;
pub(crate) mod curve;
pub(crate) mod dates;
pub(crate) mod inspect;
pub(crate) mod job;
mod labels;
pub(crate) mod leaderboard;
pub(crate) mod list;
pub(crate) mod models;
pub(crate) mod options;
pub(crate) mod request;
pub(crate) mod result;
pub(crate) mod run;
pub(crate) mod run_detail;
pub(crate) mod scan_detail;
pub(crate) mod scorecard;
mod search;
mod settings;
pub(crate) mod setup;
pub(crate) mod store;
mod symbols;
mod unseen;

pub use crate::load::Input;
pub use assess::Evidence;
pub use leaderboard::ScannedRule;
pub use result::{AcrossList, Data, Failure, Span, Study};
pub use run::RunResult;
pub use scorecard::{RankedScores, ScoreResult};
pub use search::ScanResult;
pub use settings::Settings;
pub use unseen::{OutOfSample, Pick, Showing, Step};

use crate::{Result, progress::Progress, strategy::Strategy};
use batch::Context;
use options::Command;
use request::Request;

/// Backtests rules, a named strategy or a file of calls on each symbol in `prices`.
///
/// A symbol that fails is listed in [`Study::failed`]; if all do, the first error is returned.
pub fn run(prices: &[Input], settings: &Settings) -> Result<Study<RunResult>> {
    batch::study(&request(Command::Run, prices, settings)?, Context::new(&Progress::default()))?.unless_empty()
}

/// Like [`run`], with a strategy of your own. `factory` makes a fresh one for each symbol.
pub fn run_strategy<S: Strategy + 'static>(
    prices: &[Input],
    settings: &Settings,
    name: &str,
    factory: impl Fn() -> S + Sync,
) -> Result<Study<RunResult>> {
    let (progress, maker) = (Progress::default(), || Ok(factory()));
    batch::study(
        &request(Command::Run, prices, settings)?,
        Context { own: Some((name, &maker)), ..Context::new(&progress) },
    )?
    .unless_empty()
}

/// Tries a universe of rules on each symbol in `prices`, and says which survive the search.
pub fn scan(prices: &[Input], settings: &Settings) -> Result<Study<ScanResult>> {
    batch::study(&request(Command::Scan, prices, settings)?, Context::new(&Progress::default()))?.unless_empty()
}

/// Scores the models in a file of predictions or, with no file, the setting `table`.
pub fn score(predictions: Option<&Input>, settings: &Settings) -> Result<Study<ScoreResult>> {
    models::score(&request(Command::Score, predictions.cloned().as_slice(), settings)?)
}

fn request(command: Command, inputs: &[Input], settings: &Settings) -> Result<Request> {
    match ["out", "json", "resume", "scheduler"].into_iter().find(|name| settings.given(name)) {
        Some(name) => Err(bad_usage!("`{name}` belongs to the command line. A study has `save` and `to_json`")),
        None => Request::new(command, inputs, settings),
    }
}
