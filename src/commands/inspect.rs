//! `inspect`: what was read, how, and what looks wrong.

use crate::{
    Result,
    assess::data,
    calendar::{self, Calendars, Schedule},
    load::{Doubtful, Fingerprint, Loaded},
    market::Instrument,
    panel::{Panel, distinct_names, doubtful_warnings, maybe_splits, price_warnings},
    progress::Progress,
    result::{Inspected, Rolled, Study, findings, sentences},
    settings::{Request, keys, schedule},
    warning::Warning,
};
use std::collections::{BTreeMap, HashSet};

struct Looked {
    result: Inspected,
    source: Fingerprint,
    pins: Vec<(String, String)>,
    to_export: Option<Instrument>,
}

/// Each symbol's cleaned bars go to `export` as they are read, under a name that no other has.
pub fn inspect(
    request: &Request,
    progress: &Progress,
    mut export: impl FnMut(&str, &Instrument) -> Result<()> + Send,
) -> Result<Study<Inspected>> {
    request.on_threads(0, || {
        let (mut panel, mut sources) = (Panel::read(request, progress)?, Vec::new());
        let shared = schedule(&request.settings, &mut sources)?;
        let mut by_symbol = BTreeMap::new();
        for (symbol, settings) in &request.by_symbol {
            by_symbol.insert(symbol, schedule(settings, &mut sources)?);
        }
        let look = |symbol: &str, loaded: &Loaded, calendars: &Calendars| {
            Ok(Looked {
                result: describe(symbol, loaded, calendars, by_symbol.get(&symbol.to_lowercase()).unwrap_or(&shared)),
                source: loaded.source.clone(),
                pins: loaded.gate.pins.clone(),
                to_export: request.settings.has(&keys::EXPORT).then(|| loaded.instrument.clone()),
            })
        };
        let (mut results, mut inputs, mut exported) = (Vec::new(), Vec::new(), HashSet::new());
        let mut all_pins = Vec::new();
        let failed = panel.each(progress, look, |Looked { result, source, pins, to_export }| {
            let mut name = result.symbol.clone();
            for attempt in 1.. {
                if exported.insert(name.to_lowercase()) {
                    break;
                }
                let number = if attempt == 1 { String::new() } else { format!(", {attempt}") };
                name = format!("{} ({}{number})", result.symbol, result.file);
            }
            results.push(result);
            inputs.push(source);
            all_pins.push(pins);
            to_export.map_or(Ok(()), |instrument| export(&name, &instrument))
        })?;
        distinct_names(results.iter_mut().map(|result| (&mut result.symbol, result.file.as_str())));
        let mut study = Study::new(request, [inputs, panel.other_files().to_vec(), sources].concat(), results);
        study.reproduce = request.pinned(all_pins.iter().map(Vec::as_slice))?;
        study.failed = [panel.failed, failed].concat();
        study.warn(&panel.warnings);
        Ok(study)
    })
}

fn describe(symbol: &str, loaded: &Loaded, calendars: &Calendars, schedule: &Schedule) -> Inspected {
    let dates = loaded.instrument.dates();
    let (data, calendar) = (data(&loaded.instrument, dates), calendars.of(&loaded.instrument, schedule));
    let on_venue = &calendar.schedule;
    let mut warnings = loaded.warnings.clone();
    warnings.extend(price_warnings(&loaded.instrument, &calendar, 0..dates.len()));
    let is_scored = |day: &Doubtful| maybe_splits(loaded).all(|jump| jump.date != day.date);
    warnings.extend(doubtful_warnings(&Vec::from_iter(loaded.doubtful.iter().cloned().filter(is_scored))));
    if let Err(cause) = schedule.check_covers(data.first, data.last) {
        warnings.push(Warning::ScheduleEnds { cause: cause.to_string() });
    }
    let week = if calendar.daily { calendar::trading_week(dates) } else { vec![] };
    Inspected {
        symbol: symbol.to_owned(),
        file: loaded.source.name.clone(),
        data,
        bar: calendar::BarLength::of(dates),
        warnings: sentences(&warnings),
        findings: findings(&warnings),
        exchange: on_venue.exchange.clone(),
        is_recognised: schedule.exchange.is_none() && on_venue.exchange.is_some(),
        voided: loaded.gate.voided.clone(),
        refusals: loaded.gate.refusals.iter().map(|refusal| refusal.message.clone()).collect(),
        doubtful: loaded.doubtful.clone(),
        rolls: rolls(&loaded.instrument),
        reading: loaded.reading.clone(),
        trading_week: week.iter().map(ToString::to_string).collect(),
    }
}

fn rolls(instrument: &Instrument) -> Vec<Rolled> {
    let Instrument::Chain(chain) = instrument.first() else { return vec![] };
    let rolled = |(roll, names): (&crate::market::Roll, &[String])| Rolled {
        date: roll.into.date,
        from: names[0].clone(),
        to: names[1].clone(),
        from_close: chain.prices.bars.closes()[roll.bar],
        to_close: roll.into.close,
    };
    chain.rolls.iter().zip(chain.contracts.windows(2)).map(rolled).collect()
}
