//! What this repository's own command, Python package and benchmarks need. It is no part of the
//! public API, and may change in any release.

mod probe;

pub use crate::{
    cli::{Cluster, main as command_line},
    progress::Progress,
    report::AnyStudy,
    study::batch::work,
};
pub use probe::Probe;

use crate::{
    Error, ErrorKind, Result, report,
    study::{
        Input, Settings,
        batch::{Context, Remote},
        job::Factory,
        options::{self, Command, Kind},
        request::Request,
    },
};
use std::path::Path;

/// Does `run`, `scan` or `score`, and writes a report only if the settings name a folder.
/// It fails if every symbol does.
pub fn perform(
    command: &str,
    inputs: &[Input],
    settings: &Settings,
    progress: &Progress,
    own: Option<(&str, Factory)>,
    remote: Option<(Remote, usize)>,
) -> Result<AnyStudy> {
    let command =
        [Command::Scan, Command::Score].into_iter().find(|known| known.to_string() == command).unwrap_or(Command::Run);
    let request = Request::new(command, inputs, settings)?;
    request.settings.needs("resume", &["out"])?;
    if remote.is_none() && request.settings.given("scheduler") {
        return Err(bad_usage!("`scheduler` belongs to the command line. In Python, give client="));
    }
    let folder = request.settings.text("out").map(Path::new);
    let mut study = report::perform(&request, Context { progress, own, remote, folder })?;
    if let Some(failure) = study.failed().first().filter(|_| !study.has_results()) {
        return Err(failure.to_error());
    }
    if let Some(folder) = folder {
        study.keep_details_aside()?;
        report::tidy(&study, folder);
    }
    Ok(study)
}

/// Lets `calls`, `holidays` and `events` name these contents as they would a file.
pub fn attach(settings: &mut Settings, name: String, contents: &[u8]) {
    settings.attach(name, contents);
}

/// Whether the setting takes each of several values by itself, and not joined by commas.
pub fn repeats(setting: &str) -> bool {
    options::named(&setting.replace('_', "-")).is_some_and(|setting| setting.kind == Kind::List)
}

/// An error that arose outside this crate.
pub fn error(kind: ErrorKind, message: String) -> Error {
    Error::new(kind, message)
}

/// The reader turns a panic in polars into an error of its own, so that panic need not be printed.
pub fn hush_caught_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("polars")) {
            usual(panic);
        }
    }));
}
