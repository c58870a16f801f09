//! The part of a day through which a position is held. Only this file knows what each hold means.

use crate::{
    Error, Result,
    market::{Instrument, Point, Quote, Scale},
    words::excerpt,
};
use chrono::NaiveTime;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// It ends at `to` on the day that it is named for. It starts at `from` on that day if that is earlier, and otherwise on the day before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    pub from: Point,
    pub to: Point,
    /// When the trading day starts, which puts times in order.
    pub day_start: NaiveTime,
}

const NAMED: [(&str, Point, Point); 3] =
    [("close", Point::Close, Point::Close), ("day", Point::Open, Point::Close), ("night", Point::Close, Point::Open)];

impl Hold {
    pub const CLOSE: Self = Self { from: Point::Close, to: Point::Close, day_start: NaiveTime::MIN };

    /// Whether each move starts where the last one ended, so that a position can stay open.
    #[inline(always)]
    pub fn is_continuous(self) -> bool {
        self.from == self.to
    }

    pub(super) fn is_close_to_close(self) -> bool {
        self.from == Point::Close && self.to == Point::Close
    }

    /// Whether it lies between one close and the next, and leaves some of that time over.
    pub fn is_part_of_a_day(self) -> bool {
        !self.is_continuous() && (self.from == Point::Close || !self.starts_the_day_before())
    }

    pub fn uses_opens(self) -> bool {
        self.from == Point::Open || self.to == Point::Open
    }

    pub fn times(self) -> impl Iterator<Item = NaiveTime> {
        self.from.time().into_iter().chain(self.to.time())
    }

    /// Where in its own day the entry lies.
    #[inline(always)]
    pub fn entry_order(self) -> u32 {
        self.from.order(self.day_start, self.is_continuous())
    }

    #[inline(always)]
    pub fn exit_order(self) -> u32 {
        self.to.order(self.day_start, true)
    }

    /// Whether a move starts on the trading day before the one that it is named for.
    #[inline(always)]
    pub fn starts_the_day_before(self) -> bool {
        self.entry_order() >= self.exit_order()
    }

    /// The hold between opens and closes that trades on the same days as this.
    pub fn on_daily_bars(self) -> Self {
        match (self.is_continuous(), self.starts_the_day_before()) {
            (true, _) => Self::CLOSE,
            (false, true) => Self { to: Point::Open, ..Self::CLOSE },
            (false, false) => Self { from: Point::Open, ..Self::CLOSE },
        }
    }

    /// Whether a day's close falls between its entry and its exit.
    pub(super) fn spans_a_close(self) -> bool {
        self.starts_the_day_before() && self.from != Point::Close
    }

    /// The first of the instrument's days that can have a move.
    pub(super) fn first_bar(self, instrument: &Instrument) -> usize {
        usize::from(self.starts_the_day_before() && instrument.prices().is_some())
    }

    /// The entry and exit of a day's move, if it has both. The instrument is no pair.
    #[inline(always)]
    pub(super) fn quotes(self, instrument: &Instrument, bar: usize) -> Option<(Quote, Quote)> {
        if let Instrument::Returns(returns) = instrument {
            return if self.is_close_to_close() { returns.quotes(bar) } else { None };
        }
        let entry_bar = bar.checked_sub(self.starts_the_day_before().into())?;
        let entry = instrument.at(entry_bar, self.from, bar, false, self.is_continuous())?;
        let exit = instrument.at(bar, self.to, bar, true, true)?;
        if entry_bar < bar {
            let prices = instrument.prices()?;
            // A position that stays open rides across a void day, but a night cannot take in a whole day.
            let is_known =
                prices.breaks.binary_search(&bar).is_err() && (self.is_continuous() || !prices.follows_a_void_day(bar));
            return is_known.then_some((entry, exit));
        }
        // Splits and dividends fall overnight, so within a day the traded prices are exact.
        let as_traded =
            |quote: Quote| if quote.scale == Scale::Ratio { Quote { adjusted: quote.price, ..quote } } else { quote };
        // An exit that falls back on the last price may be at the entry itself.
        (entry.moment < exit.moment || entry.moment == exit.moment && self.from.time().and(self.to.time()).is_some())
            .then(|| (as_traded(entry), as_traded(exit)))
    }

    /// Why days that have a close may still have no move.
    pub(super) fn lacks_prices(self) -> Option<Error> {
        if self.uses_opens() {
            return Some(bad_data!(
                "--hold day and night need opening prices, and these days have none. Use --hold close or, with intraday prices, a time such as close..10:00"
            ));
        }
        let from = self.from;
        self.times().next().map(|_| bad_data!("--hold {self} has no day with a price at {from} and a later one. Check the times against the file's, and --stamps, --tz and --session"))
    }
}

impl FromStr for Hold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (from, to) = match (
            NAMED.iter().find(|named| named.0.eq_ignore_ascii_case(text.trim())),
            text.split_once(".."),
        ) {
            (Some(&(_, from, to)), _) => (from, to),
            (None, Some((from, to))) => (from.parse()?, to.parse()?),
            (None, None) => {
                return Err(bad_usage!(
                    "`{}` is not a hold. Write close, day, night, or two points such as 15:30..16:00 or close..10:00",
                    excerpt(text)
                ));
            }
        };
        Ok(Self { from, to, ..Self::CLOSE })
    }
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMED.iter().find(|named| (named.1, named.2) == (self.from, self.to)) {
            Some((name, ..)) => f.write_str(name),
            None => write!(f, "{}..{}", self.from, self.to),
        }
    }
}
