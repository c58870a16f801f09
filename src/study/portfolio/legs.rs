//! Each leg's instruments, read. A leg that lacks any of them would make a different book.

use super::book_file::{Book, BookLeg};
use crate::{
    Result,
    engine::Sizing,
    load::{Fingerprint, Loaded},
    progress::Progress,
    study::{
        run::Run,
        settings::{Setup, keys},
        sources::Symbols,
        subject::Task,
    },
};
use chrono::{Offset, TimeZone};
use rust_decimal::Decimal;

pub struct LoadedLeg<'a> {
    pub leg: &'a BookLeg,
    pub symbols: Vec<(String, Loaded)>,
    /// Its stake is one symbol's part of the weight.
    pub setup: Setup,
    /// None for a rank leg.
    pub run: Option<Run>,
    /// Seconds east of UTC, as far as its settings say.
    pub east: i32,
}

pub fn load<'a>(book: &'a Book, sources: &mut Vec<Fingerprint>, progress: &Progress) -> Result<Vec<LoadedLeg<'a>>> {
    book.legs.iter().map(|leg| load_leg(book, leg, sources, progress).map_err(|cause| cause.at(&leg.place))).collect()
}

fn load_leg<'a>(
    book: &Book,
    leg: &'a BookLeg,
    sources: &mut Vec<Fingerprint>,
    progress: &Progress,
) -> Result<LoadedLeg<'a>> {
    let settings = &leg.request.settings;
    if let Some(other) =
        settings.first_given(&[&keys::LONG, &keys::SHORT, &keys::STRATEGY, &keys::CALLS]).filter(|_| leg.rank.is_some())
    {
        return Err(bad_usage!("`rank` makes the calls, so the leg cannot have `{other}` too. Keep one"));
    }
    let (mut setup, run) =
        (Setup::new(settings, sources)?, leg.rank.is_none().then(|| Run::new(settings, None, sources)).transpose()?);
    let (mut found, mut symbols) = (Symbols::new(&leg.request)?, Vec::new());
    found.each(
        progress,
        |symbol, loaded, _| Ok((symbol.to_owned(), loaded.clone())),
        |symbol| {
            symbols.push(symbol);
            Ok(())
        },
    )?;
    if let Some(failure) = found.failed.first() {
        return Err(failure.to_error());
    }
    sources.extend(symbols.iter().map(|(_, loaded)| loaded.source.clone()).chain(found.sources));
    if leg.rank.is_some_and(|rank| rank.top + rank.bottom > symbols.len()) {
        return Err(bad_data!(
            "it has {} symbols, which is fewer than `top` and `bottom` take. Lower those, or give more",
            symbols.len()
        ));
    }
    if !settings.has(&keys::UNITS) {
        let parts = Decimal::from(if leg.rank.is_some() { 1 } else { symbols.len().max(1) });
        let stake = book.terms.capital.times(leg.weight)?.to_decimal() / parts;
        setup.terms.sizing = Sizing::Stake(stake.round_dp(10));
    }
    let zone = settings.get(&keys::TZ)?.or(setup.schedule.exchange().map(|exchange| exchange.session.zone));
    let east = zone.map_or(0, |zone| zone.offset_from_utc_datetime(&Default::default()).fix().local_minus_utc());
    Ok(LoadedLeg { leg, symbols, setup, run, east })
}
