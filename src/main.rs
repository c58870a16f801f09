//! The `fairodds` command.

use fairodds::unstable::{Progress, command_line};
use std::{process::ExitCode, sync::LazyLock};

static PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);

fn main() -> ExitCode {
    // The first interrupt lets the study clear up; a second ends a wait for standard input.
    // Without a handler an interrupt still kills the program, and no report is left half-written.
    let _ = ctrlc::set_handler(|| if PROGRESS.check().is_ok() { PROGRESS.stop() } else { std::process::exit(130) });
    // The reader turns a panic in polars into an error of its own.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("polars")) {
            usual(panic);
        }
    }));
    command_line(std::env::args_os(), &PROGRESS, None).into()
}
