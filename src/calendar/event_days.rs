//! The days that an event belongs to in one market.

use super::{
    built_in_events::{BUILT_IN_EVENTS, built_in},
    day::Status,
    event::{Event, Timing},
    span::Calendar,
};
use crate::{Result, words};
use chrono::{Days, NaiveDate, TimeDelta, Timelike};
use std::ops::RangeInclusive;

pub struct EventDays {
    /// Each occurrence's dates, in order and apart from each other.
    pub spans: Vec<RangeInclusive<NaiveDate>>,
    /// The dates for which the list is known to be whole. A file does not say.
    pub covers: Option<RangeInclusive<NaiveDate>>,
}

impl EventDays {
    /// Whether one does. That is not known beyond what the list covers.
    pub fn fall_on(&self, date: NaiveDate) -> Option<bool> {
        if self.covers.as_ref().is_some_and(|covers| !covers.contains(&date)) {
            return None;
        }
        let next = self.spans.get(self.spans.partition_point(|span| *span.end() < date));
        Some(next.is_some_and(|span| span.contains(&date)))
    }

    /// From the first date to the last.
    pub fn extent(&self) -> Option<RangeInclusive<NaiveDate>> {
        Some(*self.spans.first()?.start()..=*self.spans.last()?.end())
    }

    /// The time from each occurrence to the next.
    pub fn gaps(&self) -> impl Iterator<Item = TimeDelta> {
        self.spans.windows(2).map(|pair| *pair[1].start() - *pair[0].end())
    }

    /// Refuses days that a built-in list does not cover.
    pub fn check_covers(&self, name: &str, from: NaiveDate, to: NaiveDate) -> Result<()> {
        match &self.covers {
            Some(covers) if !covers.contains(&from) || !covers.contains(&to) => Err(bad_data!(
                "event:{name} is known from {} to {}, but the days asked for run from {from} to {to}. Narrow them with --from and --to, or list its dates with --events {name}=FILE",
                covers.start(),
                covers.end()
            )),
            _ => Ok(()),
        }
    }
}

impl Calendar<'_> {
    /// The user's list of this name, or else the built-in one.
    pub fn event_days(&self, name: &str) -> Result<EventDays> {
        let listed = &self.schedule.events;
        if let Some(events) = listed.get(name) {
            return self.placed(name, events);
        }
        let Some(found) = built_in(name, &self.schedule)? else {
            let hint = words::suggestion(name, listed.keys().map(String::as_str).chain(BUILT_IN_EVENTS));
            return Err(bad_usage!(
                "no event is called `{name}`.{hint} List its dates with --events {name}=FILE, or use one of {}",
                BUILT_IN_EVENTS.join(", ")
            ));
        };
        Ok(EventDays { spans: found.spans, covers: Some(found.covers) })
    }

    fn placed(&self, name: &str, events: &[Event]) -> Result<EventDays> {
        if events.is_empty() {
            return Err(bad_data!(
                "the file of event:{name} has dates only for other symbols. Add this one's, or choose with --symbols"
            ));
        }
        let mut placed = Vec::new();
        for event in events {
            let first = self.first_day(event).map_err(|cause| cause.at(format!("event:{name}")))?;
            placed.push(first..=event.last.max(first));
        }
        placed.sort_unstable_by_key(|span| *span.start());
        let mut spans: Vec<RangeInclusive<NaiveDate>> = Vec::new();
        for span in placed {
            match spans.last_mut() {
                Some(last) if span.start() <= last.end() => *last = *last.start()..=*last.end().max(span.end()),
                _ => spans.push(span),
            }
        }
        Ok(EventDays { spans, covers: None })
    }

    fn first_day(&self, event: &Event) -> Result<NaiveDate> {
        let session = self.schedule.exchange().map(|exchange| exchange.session);
        let (date, is_after_close) = match (event.timing, session) {
            (Timing::Untimed, _) => return Ok(event.first),
            (Timing::BeforeClose, _) => (event.first, false),
            (Timing::AfterClose, _) => (event.first, true),
            (Timing::At { local, utc }, Some(session)) => {
                let local = utc.map_or(local, |utc| utc.and_utc().with_timezone(&session.zone).naive_local());
                (local.date(), local.time() >= session.closes_on(local.date()))
            }
            // No market closes in its own morning.
            (Timing::At { local, .. }, None) if local.hour() < 12 => (local.date(), false),
            (Timing::At { local, .. }, None) => {
                return Err(bad_data!(
                    "{local} may be after the close, whose time is not known. Give --exchange or --day-ends, or write AMC or BMO"
                ));
            }
        };
        let is_closed = |date: &NaiveDate| {
            self.index(*date).is_some_and(|at| matches!(self.status[at], Status::Closed | Status::Holiday))
        };
        let from = date + Days::new(is_after_close.into());
        Ok(from.iter_days().find(|date| !is_closed(date)).unwrap_or(from))
    }
}
