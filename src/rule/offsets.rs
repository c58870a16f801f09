//! The trading days around a rule's dates, which are its anchors.

use super::{
    notation::{Direction, Spans},
    truth::{Truth, either},
};
use crate::calendar::{Calendar, Status};

/// Whether there is an anchor among the closed dates beside the day `at`, and the open day beyond them.
fn gap(calendar: &Calendar, anchors: &Truth, at: usize, step: isize) -> (Option<bool>, Option<usize>) {
    let mut found = Some(false);
    for next in std::iter::successors(Some(at), |at| at.checked_add_signed(step)).skip(1) {
        match calendar.status.get(next) {
            Some(Status::Open) => return (found, Some(next)),
            None | Some(Status::Unknown) => break,
            _ => found = either(found, anchors.on(next)),
        }
    }
    (either(found, None), None)
}

pub fn nearest(calendar: &Calendar, anchors: &Truth, direction: Direction) -> Truth {
    // The day prior to a closed date has that date ahead of it.
    let step = if direction == Direction::Prior { 1 } else { -1 };
    Truth::from_fn(calendar.status.len(), |at| match calendar.status[at] {
        Status::Open => either(anchors.on(at), gap(calendar, anchors, at, step).0),
        Status::Unknown => None,
        Status::Closed | Status::Holiday => Some(false),
    })
}

pub fn offset(calendar: &Calendar, anchors: &Truth, spans: &Spans) -> Truth {
    let status = &calendar.status;
    let open: Vec<usize> = calendar.open.ones().collect();
    let is_beside = |at: usize, step: isize| {
        let (in_gap, beyond) = gap(calendar, anchors, at, step);
        either(in_gap, beyond.and_then(|day| anchors.on(day)))
    };
    // Whether each open day is the first after an anchor, and whether it is the last before one.
    let [first_after, last_before] = [-1, 1].map(|step| open.iter().map(|&at| is_beside(at, step)).collect::<Vec<_>>());
    let mut offsets: Vec<i32> = spans.iter().flat_map(|&(first, last)| first..=last).collect();
    offsets.sort_unstable();
    offsets.dedup();
    let mut values = vec![Some(false); status.len()];
    for (place, &at) in open.iter().enumerate() {
        let holds = |&offset: &i32| match offset {
            0 => anchors.on(at),
            1.. => *first_after.get(place.checked_sub(offset as usize - 1)?)?,
            _ => *last_before.get(place + offset.unsigned_abs() as usize - 1)?,
        };
        values[at] = offsets.iter().map(holds).fold(Some(false), either);
    }
    Truth::from_fn(status.len(), |at| if status[at] == Status::Unknown { None } else { values[at] })
}
