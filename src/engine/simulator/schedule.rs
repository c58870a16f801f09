//! When a symbol next needs the simulator.

use super::{book::Calls, exits::EarlyExit};
use crate::{engine::moves::Move, market::Moment};

/// What a symbol is waiting for, on the scored day that it has in hand.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// It holds nothing, and waits for the day's entry.
    Entry,
    /// The day's entry is the instant in hand.
    Entering,
    /// It is held, and waits for a close that falls inside the move.
    Midway,
    /// It is held, and waits for the end of the move, or for a stop or target.
    Exit,
    Done,
}

pub struct Schedule<'a> {
    pub calls: &'a Calls<'a>,
    pub day: usize,
    /// That day's move.
    pub current: &'a Move,
    pub stage: Stage,
    /// The stop or target that this move will reach. Nothing looks at it before its moment.
    pub early_exit: Option<EarlyExit>,
    spans_a_close: bool,
}

impl<'a> Schedule<'a> {
    pub fn new(calls: &'a Calls<'a>) -> Self {
        let mut schedule = Self {
            calls,
            day: 0,
            current: calls.tape.first(),
            stage: Stage::Done,
            early_exit: None,
            spans_a_close: calls.tape.moves.hold.spans_a_close(),
        };
        schedule.wait_for_call(0);
        schedule
    }

    #[inline(always)]
    pub fn go_to(&mut self, day: usize, stage: Stage) {
        (self.day, self.current, self.stage) = (day, &self.calls.tape.scored()[day], stage);
    }

    /// Waits for the first call from this day on.
    #[inline(always)]
    pub fn wait_for_call(&mut self, from: usize) {
        match self.calls.next_call(from) {
            Some(day) => self.go_to(day, Stage::Entry),
            None => self.stage = Stage::Done,
        }
    }

    /// Sits out the rest of the day's call, for as long as its size stays the same.
    pub fn wait_for_change(&mut self) {
        let calls = self.calls;
        let changes = |&day: &usize| !calls.goes_on(day) || calls.size(day + 1) != calls.size(day);
        self.wait_for_call((self.day..).find(changes).unwrap_or(self.day) + 1);
    }

    /// Waits for the next thing that happens to a position in the day's move.
    #[inline(always)]
    pub fn stay_in(&mut self) {
        let has_midway = self.spans_a_close && {
            let close = self.close_of_entry_day();
            self.entry_moment() < close && self.early_exit.is_none_or(|early| close < early.quote.moment)
        };
        self.stage = if has_midway { Stage::Midway } else { Stage::Exit };
    }

    #[inline(always)]
    pub fn entry_moment(&self) -> Moment {
        self.calls.tape.moves.quotes.moment(self.current.entry)
    }

    fn close_of_entry_day(&self) -> Moment {
        let entry = self.calls.tape.entry(self.current);
        self.calls.tape.moves.instrument.close_moment(entry.bar as usize, entry.moment.date)
    }

    /// The moment that it is waiting for, on its own market's clock.
    #[inline(always)]
    pub fn moment(&self) -> Option<Moment> {
        match (self.stage, &self.early_exit) {
            (Stage::Entry | Stage::Entering, _) => Some(self.entry_moment()),
            (Stage::Midway, _) => Some(self.close_of_entry_day()),
            (Stage::Exit, Some(early)) => Some(early.quote.moment),
            (Stage::Exit, None) => Some(self.calls.tape.moves.quotes.moment(self.current.exit())),
            (Stage::Done, _) => None,
        }
    }
}
