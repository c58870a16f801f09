//! The rows of each symbol of a long table.

use super::rows::{Stamps, add_to_runs};
use crate::{Error, load::options::Action};
use chrono::Datelike;
use foldhash::{HashMap, HashSet};
use std::{collections::BTreeSet, ops::Range};

/// Why a symbol cannot be read.
#[derive(Clone)]
pub struct Fault {
    pub line: u32,
    /// None if it spoils the whole row.
    pub column: Option<usize>,
    pub error: Error,
}

#[derive(Clone, Default)]
pub struct Group {
    /// Empty if the table has no column of symbols.
    pub name: String,
    pub runs: Vec<Range<u32>>,
    /// Dividends and splits on rows of their own.
    pub actions: Vec<Action>,
    /// The first in each column.
    pub faults: Vec<Fault>,
}

impl Group {
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().flat_map(|run| run.start as usize..run.end as usize)
    }

    pub fn has_fault(&self, column: Option<usize>) -> bool {
        self.faults.iter().any(|fault| fault.column == column)
    }

    pub fn add_fault(&mut self, line: u32, column: Option<usize>, error: Error) {
        if !self.has_fault(column) {
            self.faults.push(Fault { line, column, error });
        }
    }
}

/// Things that are told apart by name, in the order in which they first appear.
#[derive(Default)]
pub struct Named<T> {
    pub all: Vec<T>,
    places: HashMap<Box<[u8]>, usize>,
    /// The name that was asked for last, as the file has it, and its place.
    latest: Option<(Vec<u8>, usize)>,
}

impl<T> Named<T> {
    /// The place of the one that the file writes so, if that has been seen.
    #[inline]
    pub fn find(&mut self, written: &[u8]) -> Option<usize> {
        match &mut self.latest {
            // Names are short, and a loop compares those faster than a call.
            Some((latest, place))
                if latest.len() == written.len() && latest.iter().zip(written).all(|(a, b)| a == b) =>
            {
                Some(*place)
            }
            latest => {
                let found = *self.places.get(written)?;
                let (name, place) = latest.get_or_insert_default();
                name.clear();
                name.extend_from_slice(written);
                *place = found;
                Some(found)
            }
        }
    }

    /// The place of the one that has this `name`, which is made if it is new. It is found as `written` from now on.
    pub fn add(&mut self, written: &[u8], name: &str, make: impl FnOnce() -> T) -> usize {
        let place = *self.places.entry(name.as_bytes().into()).or_insert(self.all.len());
        if place == self.all.len() {
            self.all.push(make());
        }
        self.places.insert(written.into(), place);
        place
    }
}

/// `aaa` and `AAA` are one symbol, unless both have a price on some day.
pub fn join_spellings(groups: Vec<Group>, stamps: &Stamps) -> Vec<Group> {
    let (mut joined, mut places) = (Vec::<Group>::new(), HashMap::default());
    for group in groups {
        let place = *places.entry(group.name.to_lowercase()).or_insert(joined.len());
        let moments = |group: &Group| group.rows().map(|row| stamps.instant(row)).collect::<HashSet<_>>();
        match joined.get_mut(place).filter(|known| moments(known).is_disjoint(&moments(&group))) {
            Some(known) => {
                known.name = group.name.min(known.name.clone());
                known.runs.extend(group.runs);
                known.runs.sort_by_key(|run| run.start);
                known.actions.extend(group.actions);
                known.faults.extend(group.faults);
            }
            None => joined.push(group),
        }
    }
    joined
}

/// The group as one for each of its contracts, with that contract's number. None if it is one continuous series:
/// it has several contracts, and never two at one moment.
pub fn by_contract(group: &Group, stamps: &Stamps, contracts: &[u32]) -> Option<Vec<(u32, Group)>> {
    let (mut held, mut runs) = (HashMap::default(), Vec::<(u32, Vec<Range<u32>>)>::new());
    let overlaps = group.rows().any(|row| *held.entry(stamps.instant(row)).or_insert(contracts[row]) != contracts[row]);
    let mut places = HashMap::default();
    for row in group.rows() {
        let place = *places.entry(contracts[row]).or_insert(runs.len());
        if place == runs.len() {
            runs.push((contracts[row], vec![]));
        }
        add_to_runs(&mut runs[place].1, row as u32);
    }
    let part = |(contract, runs)| {
        (contract, Group { name: group.name.clone(), runs, actions: vec![], faults: group.faults.clone() })
    };
    (overlaps || runs.len() == 1).then(|| runs.into_iter().map(part).collect())
}

/// A contract whose name has one digit of its year, as each contract of that name. Years lie between them.
pub fn by_decade(group: Group, stamps: &Stamps) -> Vec<Group> {
    let has_short_year = matches!(group.name.as_bytes(), [.., letter, b'0'..=b'9'] if letter.is_ascii_alphabetic());
    if !has_short_year || !group.faults.is_empty() {
        return vec![group];
    }
    let rows = || group.runs.iter().flat_map(Clone::clone);
    let year = |row: u32| stamps.dates[row as usize].year();
    let years: BTreeSet<i32> = rows().map(year).collect();
    let starts: Vec<i32> = years.iter().copied().filter(|year| years.range(year - 2..*year).next().is_none()).collect();
    if starts.len() < 2 {
        return vec![group];
    }
    let mut contracts: Vec<Group> =
        starts.iter().map(|_| Group { name: group.name.clone(), ..Group::default() }).collect();
    rows()
        .for_each(|row| add_to_runs(&mut contracts[starts.partition_point(|start| *start <= year(row)) - 1].runs, row));
    contracts
}
