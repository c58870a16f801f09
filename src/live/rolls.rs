//! A chain's next roll, foreseen from its last price.

use crate::{
    Result,
    book::ComingRoll,
    calendar::{Calendar, Schedule},
    futures::RollRule,
    market::{Chain, Instrument},
    rule::Matcher,
    settings::roll_rule,
};
use chrono::{Datelike, NaiveDate};

/// `last` is the number of its last real bar, and `coming` are the days after it.
pub fn foresee(instrument: &Instrument, last: usize, coming: &[NaiveDate], schedule: &Schedule) -> Result<ComingRoll> {
    let (Instrument::Chain(chain @ Chain { plan: Some(plan), .. }), Some(&tomorrow)) =
        (instrument.first(), coming.first())
    else {
        return Ok(ComingRoll::default());
    };
    let Some(rule) = chain.rolled_by.as_deref().and_then(|text| roll_rule(text).ok()) else {
        return Ok(ComingRoll::default());
    };
    let (today, held) = (instrument.dates()[last], chain.contract_on(last + 1));
    let real_days = chain.calendar.iter().filter(|date| **date <= today);
    let dates: Vec<NaiveDate> = real_days.chain(coming).copied().collect();
    let calendar = Calendar::of_file(&dates, schedule);
    let matching = match &rule {
        RollRule::On(rule) => Matcher::new(&calendar).days(rule)?,
        RollRule::ByVolume => Matcher::new(&calendar).days(&"tdom=-1".parse()?)?,
    };
    let due = |contract: usize| {
        let month = *plan.leaving_months.get(contract)?;
        matching
            .ones()
            .map(|day| calendar.days[day].date())
            .find(|date| date.year() * 12 + date.month0() as i32 >= month)
    };

    let (by_volume, has_just_rolled) = (matches!(rule, RollRule::ByVolume), held > chain.contract_on(last));
    let day = match due(held) {
        _ if by_volume && !has_just_rolled && plan.is_outtraded[last] && due(held) != Some(today) => tomorrow,
        Some(day) if day < today => tomorrow,
        Some(day) => day,
        None => return Ok(ComingRoll::default()),
    };
    if has_just_rolled || plan.next_closes[last].is_none() {
        return Ok(ComingRoll { unknown_from: Some(day), ..ComingRoll::default() });
    }
    Ok(ComingRoll { day: Some(day), may_be_sooner: by_volume && day > tomorrow, unknown_from: due(held + 1) })
}
