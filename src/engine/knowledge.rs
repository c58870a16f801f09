//! What a call may know, and on which clocks.

use crate::market::{Clock, Instrument, Series, Session};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use std::{cmp::Ordering, collections::BTreeMap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Sight {
    /// What printed before the entry.
    #[default]
    BeforeEntry,
    /// The price being traded at as well, which a real order can only approach.
    SameClose,
}

impl Sight {
    /// Whether a price is known, given how its time compares with the entry's, if that can be said.
    #[inline]
    pub fn reveals(self, printed: Option<Ordering>) -> bool {
        printed == Some(Ordering::Less) || self == Self::SameClose && printed == Some(Ordering::Equal)
    }
}

/// Values that conditions may read. Each printed at the close of its date.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClockedSeries {
    pub series: Series,
    pub clock: Clock,
}

/// What calls and conditions may know besides the instrument's own past.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Knowledge {
    pub sight: Sight,
    pub series: BTreeMap<String, ClockedSeries>,
    /// The zone of intraday stamps.
    pub zone: Option<Tz>,
    /// The hours of daily bars, and those of a pair's second market.
    pub session: Option<Session>,
    pub versus_session: Option<Session>,
}

impl Knowledge {
    /// The clock of an instrument, or of a pair's first market.
    pub(super) fn own_clock(&self, instrument: &Instrument) -> Clock {
        self.clock(instrument, self.session.or(instrument.listing().venue.session))
    }

    /// The clock of an instrument that is no pair, whose daily bars would keep this `session`.
    pub(super) fn clock(&self, instrument: &Instrument, session: Option<Session>) -> Clock {
        let Some(folded) = instrument.prices().filter(|prices| prices.is_folded) else {
            return session.map_or(Clock::Unknown, Clock::Session);
        };
        match (&folded.intraday, folded.listing.venue.zone.or(self.zone)) {
            (Some(intraday), Some(zone)) => Clock::Stamped { zone, day_start: intraday.day_start },
            _ => Clock::Unknown,
        }
    }
}
