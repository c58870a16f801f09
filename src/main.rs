//! The `fairodds` command.

use fairodds::unstable::{Progress, command_line, hush_caught_panics};
use std::{process::ExitCode, sync::LazyLock};

// It takes memory in huge pages, which spares a large file most of its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

static PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);

fn main() -> ExitCode {
    // The first interrupt lets the study clear up; a second ends a wait for standard input.
    // Without a handler an interrupt still kills the program, and no report is left half-written.
    let _ = ctrlc::set_handler(|| if PROGRESS.check().is_ok() { PROGRESS.stop() } else { std::process::exit(130) });
    hush_caught_panics();
    command_line(std::env::args_os(), &PROGRESS, None).into()
}
