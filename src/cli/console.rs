//! Results to standard output; progress, warnings and errors to standard error.

use crate::{progress::Progress, words};
use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use std::{
    io::{self, IsTerminal, Write},
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

const MAX_WARNINGS: usize = 12;

/// A reader that has stopped reading, as `head` does, is no error.
pub fn print(text: &[u8]) -> anyhow::Result<()> {
    let mut output = io::stdout().lock();
    match output.write_all(text).and_then(|()| output.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(cause).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

pub fn complain(kind: &str, message: &str) {
    let lines: Vec<_> = message.trim_end().lines().map(words::printable).collect();
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n"));
}

pub fn warn(warnings: &[String]) {
    warnings.iter().take(MAX_WARNINGS).for_each(|warning| complain("warning", warning));
    if warnings.len() > MAX_WARNINGS {
        complain(
            "warning",
            &format!("{} more are in the report and in --json.", words::grouped(warnings.len() - MAX_WARNINGS)),
        );
    }
}

/// Does the work, with a bar on a terminal if it takes more than a moment.
pub fn with_progress<T>(progress: &Progress, quiet: bool, work: impl FnOnce() -> T) -> T {
    if quiet || !io::stderr().is_terminal() {
        return work();
    }
    let (finished, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, about {eta} left")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::no_length().with_style(style);
            while waiting.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.position();
                bar.update(|state| {
                    state.set_len(total.max(1));
                    state.set_pos(done);
                });
            }
            bar.finish_and_clear();
        });
        let outcome = work();
        drop(finished);
        outcome
    })
}
