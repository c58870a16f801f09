//! What is known of a rule on each date.

use crate::bits::Bits;

/// The dates on which a rule is known to hold and known not to. A date in neither cannot be
/// counted, and then the rule's negation does not match it either.
#[derive(Clone)]
pub struct Truth {
    pub yes: Bits,
    pub no: Bits,
}

impl Truth {
    pub fn from_fn(len: usize, holds: impl Fn(usize) -> Option<bool>) -> Self {
        let values: Vec<_> = (0..len).map(holds).collect();
        Self {
            yes: Bits::from_fn(len, |at| values[at] == Some(true)),
            no: Bits::from_fn(len, |at| values[at] == Some(false)),
        }
    }

    pub fn certain(yes: Bits) -> Self {
        Self { no: yes.complement(), yes }
    }

    pub fn on(&self, date: usize) -> Option<bool> {
        if self.yes.get(date) { Some(true) } else { self.no.get(date).then_some(false) }
    }
}

pub fn either(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(true) || b == Some(true) { Some(true) } else { a.and(b) }
}
