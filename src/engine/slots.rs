//! A day cut into slots of one length.

use super::hold::Hold;
use crate::{
    Result,
    market::{DAY, Instrument, Point},
};
use std::collections::BTreeMap;

/// The slots that most days have a price for, in order, and then the night.
pub fn slots(instrument: &Instrument, length: u32, usual: Hold) -> Result<Vec<Hold>> {
    let Some(intraday) = instrument.prices().and_then(|prices| prices.intraday.as_ref()) else {
        return Err(bad_usage!(
            "--slots needs intraday prices, and to know what their stamps mean. Give such a file, with --stamps start or --stamps end"
        ));
    };
    intraday.check_clock()?;
    if !length.is_multiple_of(intraday.length) {
        return Err(bad_data!(
            "slots of {} minutes would end inside the bars of {} minutes. Give --slots a multiple of that",
            length / 60,
            intraday.length / 60
        ));
    }
    let mut days_priced: BTreeMap<u32, usize> = BTreeMap::new();
    for day in (0..intraday.days.len()).map(|bar| intraday.day(bar)) {
        let first = day[0].open.get().map(|_| intraday.start(&day[0]));
        first
            .into_iter()
            .chain(day.iter().map(|tick| tick.end))
            .for_each(|place| *days_priced.entry(place).or_default() += 1);
    }
    days_priced.retain(|_, days| *days * 2 >= intraday.days.len());
    let (Some(&first), Some(&last)) = (days_priced.keys().next(), days_priced.keys().next_back()) else {
        return Err(bad_data!(
            "the days have no times in common, so they cannot be cut into slots. Give bars of one length"
        ));
    };
    let point = |place: u32| Point::Time(intraday.time(place));
    let by_day = (first..last).step_by(length as usize).map(|start| Hold {
        from: point(start),
        to: point(last.min(start + length)),
        ..usual
    });
    let night = (last - first < DAY).then(|| Hold { from: Point::Close, to: point(first), ..usual });
    Ok(by_day.chain(night).collect())
}
