//! Refuses what will not fit, since running out of memory would end the whole process.

use crate::Result;

/// Less than this is not worth asking about.
const LARGE: usize = 1 << 24;
/// For all the small things that go with a large one.
const MARGIN: usize = 1 << 28;

/// The memory is asked for and handed back untouched, which costs nothing.
pub fn check_free(bytes: usize) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    if bytes >= LARGE && trial.try_reserve_exact(bytes.saturating_add(MARGIN)).is_err() {
        return Err(bad_data!("too large for the memory that is free. Split it by symbol or by year"));
    }
    std::hint::black_box(trial);
    Ok(())
}
