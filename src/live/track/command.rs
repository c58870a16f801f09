//! A book's morning: each leg's status, the real fills, and the next orders.

use super::{fills::matched, promise::tracked};
use crate::{
    ErrorKind, Result,
    book::{BookFile, Caller, load, with_calls},
    engine::Reason,
    live::orders::orders,
    load::{Fingerprint, read_fills},
    progress::Progress,
    result::{Orders, Study, TrackResult, sentences},
    settings::{Command, Request, Settings, beside_prices, keys},
    warning::{Examples, Warning},
    words::count,
};
use chrono::{Days, Months, NaiveDate};

/// Longer than any run of holidays.
const A_WEEK: Days = Days::new(7);
const METHOD: &str = "A leg's returns are those of its called days, before costs, sizes and stops. The alarm may be looked at every day.";

pub fn track(request: &Request, progress: &Progress) -> Result<Study<TrackResult>> {
    let settings = &request.settings;
    let since = settings.get(&keys::SINCE).ok_or_else(|| bad_usage!("say when the trading began: --since DATE"))?;
    let file = BookFile::read(request)?;
    let mut sources = file.sources.clone();
    let mut result = legs(&file, since, &mut sources, progress)?;

    if let Some(path) = settings.get(&keys::FILLS) {
        let (mut fills, source) =
            beside_prices(settings, &["fills"], |options| read_fills(&settings.file(&path), options))?;
        sources.push(source);
        let early = fills.extract_if(.., |fill| fill.date < since).count();
        if early > 0 {
            result.notes.push(format!("{} from before {since} went unmatched.", count(early, "fill")));
        }
        let planned =
            listed(request, &settings.only_for_other_files(), since, since.max(result.last) + A_WEEK, progress)?;
        result.fills = Some(matched(&planned, &fills));
    }
    // The alarm must not fall silent for want of a schedule.
    match listed(
        request,
        &settings.clone().only_for(Command::Orders),
        result.last + Days::new(1),
        result.last + A_WEEK,
        progress,
    ) {
        Ok(mut next) => {
            let first = next.orders.iter().filter(|order| order.reason != Reason::Align).map(|order| order.date).min();
            next.orders.retain(|order| order.reason == Reason::Align || Some(order.date) == first);
            result.warnings.extend(next.warnings);
            (result.orders, result.positions) = (Some(next.orders), Some(next.positions));
        }
        Err(cause) if cause.kind() == ErrorKind::Interrupted || settings.has(&keys::ACCOUNT) => return Err(cause),
        Err(cause) => result.warnings.push(Warning::OrdersUnlisted { cause: cause.to_string() }.to_string()),
    }
    let mut study = Study::new(request, sources, vec![result]);
    study.settings.extend(file.currency()?.map(|code| (keys::CURRENCY.key(), code.into())));
    study.attachments.files_read.extend(file.files);
    Ok(study)
}

fn listed(request: &Request, flags: &Settings, from: NaiveDate, to: NaiveDate, progress: &Progress) -> Result<Orders> {
    let flags = flags.clone().with(keys::FROM.name, from)?.with(keys::TO.name, to)?;
    orders(&Request::new(Command::Orders, &request.inputs, &flags)?, progress)
}

/// Each leg against its promise.
fn legs(file: &BookFile, since: NaiveDate, sources: &mut Vec<Fingerprint>, progress: &Progress) -> Result<TrackResult> {
    let mut legs = load(file, sources, progress)?;
    for leg in &mut legs {
        // A book may start when its trading did, and a promise takes the years before. It needs no rates.
        if leg.setup.period.from.is_some_and(|from| from + Months::new(60) > since) {
            leg.setup.period.from = Some(since - Months::new(12 * 30));
        }
        (leg.setup.terms.fx, leg.setup.terms.carry) = (None, None);
        leg.setup.drop_controls();
    }
    with_calls(&legs, progress, |mut called| {
        called.sort_by_key(|leg| leg.number);
        let last = called
            .iter()
            .flat_map(|leg| &leg.symbols)
            .map(|symbol| symbol.scored.tape.last().date)
            .max()
            .unwrap_or(since);
        let (mut legs, mut warnings, mut notes) = (Vec::new(), Vec::new(), vec![METHOD.to_owned()]);
        for leg in &called {
            let (own, unpromised) = tracked(leg, since);
            warnings.extend(
                Examples::of(unpromised, 5).map(|symbols| Warning::NoPromise { leg: own.name.clone(), symbols }),
            );
            if !matches!(&leg.loaded.caller, Caller::Run(run) if run.is_fixed()) {
                notes.push(format!(
                    "{}: its calls depend on prices, so its promise is a rougher one, made as if they were a rule's.",
                    own.name
                ));
            }
            legs.push(own);
        }
        let (name, warnings) = (file.name.clone(), sentences(&warnings));
        Ok(TrackResult { name, warnings, notes, since, last, legs, fills: None, orders: None, positions: None })
    })
}
