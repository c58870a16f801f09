//! A book's legs with their calls, ready for the simulator.

use super::{
    calling::Calling,
    legs::{Caller, ComingRoll, LoadedLeg, Symbol},
    picks::Picks,
};
use crate::{
    Result,
    calendar::Calendar,
    engine::{AccountTerms, Book, Calls, Dates, Leg, Moves, Periods, Record, Tape, ranked_records},
    market::Side,
    panel::Scored,
    progress::Progress,
    threads::{in_parallel, try_in_parallel},
};
use std::{cmp::Ordering, collections::HashMap};

pub struct CalledSymbol<'a> {
    pub name: &'a str,
    pub scored: Scored<'a>,
    pub roll: ComingRoll,
    pub record: Record,
    /// Only in a `pick` leg.
    pub picks: Option<Picks>,
    /// What the calls hang on, if they are to come and are not certain.
    pub condition: Option<String>,
}

pub struct CalledLeg<'a> {
    /// Its place in the book's file.
    pub number: usize,
    pub loaded: &'a LoadedLeg,
    pub symbols: Vec<CalledSymbol<'a>>,
}

pub fn book_of<'a>(legs: &'a [CalledLeg<'a>], account: &'a AccountTerms) -> Book<'a> {
    let calls = |symbol: &'a CalledSymbol| Calls {
        are_conditional: symbol.condition.is_some(),
        ..Calls::of_record(&symbol.scored.tape, &symbol.record)
    };
    let leg = |leg: &'a CalledLeg| Leg {
        terms: &leg.loaded.setup.terms,
        symbols: leg.symbols.iter().map(calls).collect(),
        is_ranked: matches!(leg.loaded.caller, Caller::Rank(_)),
    };
    Book { legs: legs.iter().map(leg).collect(), account }
}

/// Does the work on the legs with their calls. They come in an order of their own, so that the file's changes no digit.
pub fn with_calls<T>(
    legs: &[LoadedLeg],
    progress: &Progress,
    work: impl FnOnce(Vec<CalledLeg>) -> Result<T>,
) -> Result<T> {
    let calendars: Vec<Calendars> = legs.iter().map(Calendars::new).collect();
    let moves: Vec<Vec<Moves>> = legs.iter().zip(&calendars).map(|(leg, calendars)| calendars.moves(leg)).collect();
    let mut called = Vec::new();
    for (number, (leg, moves)) in legs.iter().zip(&moves).enumerate() {
        let symbols = call(leg, moves, progress).map_err(|cause| cause.at(&leg.place))?;
        called.push(CalledLeg { number, loaded: leg, symbols });
    }
    called.sort_by(by_content);
    work(called)
}

fn by_content(first: &CalledLeg, second: &CalledLeg) -> Ordering {
    fn markets<'a>(leg: &'a CalledLeg) -> impl Iterator<Item = (&'a str, u64)> {
        let markets = leg.symbols.iter().flat_map(|symbol| symbol.scored.loaded.instrument.markets());
        markets.map(|market| (&*market.listing().symbol, market.listing().key))
    }
    fn calls(leg: &CalledLeg) -> impl Iterator<Item = i8> {
        leg.symbols.iter().flat_map(|symbol| &symbol.record.sides).map(|&side| Side::sign_of(side) as i8)
    }
    let terms = |leg: &CalledLeg| format!("{:?} {:?}", leg.loaded.setup.terms, leg.loaded.setup.hold);
    (markets(first).cmp(markets(second)))
        .then_with(|| calls(first).cmp(calls(second)))
        .then_with(|| terms(first).cmp(&terms(second)))
}

/// Most symbols of a list have the same days. They share one calendar, and one list of moves if they can.
struct Calendars<'a> {
    /// Each calendar, with the number of the first symbol that has its days.
    distinct: Vec<(usize, Calendar<'a>)>,
    /// Each symbol's place among those.
    of_symbols: Vec<usize>,
}

impl<'a> Calendars<'a> {
    fn new(leg: &'a LoadedLeg) -> Self {
        let instrument = |symbol: usize| &leg.symbols[symbol].loaded.instrument;
        let venue_of = |symbol: usize| &instrument(symbol).listing().venue;
        let (mut firsts, mut of_symbols) = (Vec::<usize>::new(), Vec::new());
        let share_events = leg.setup.schedule.events_by_symbol.is_empty();
        let mut by_extent: HashMap<_, Vec<usize>> = HashMap::new();
        for symbol in 0..leg.symbols.len() {
            let days = instrument(symbol).market_days();
            let alike = by_extent.entry((days[0], days.len())).or_default();
            let is_alike = |first: usize| {
                share_events && instrument(first).market_days() == days && venue_of(first) == venue_of(symbol)
            };
            let known = alike.iter().copied().find(|&place| is_alike(firsts[place]));
            of_symbols.push(known.unwrap_or(firsts.len()));
            if known.is_none() {
                alike.push(firsts.len());
                firsts.push(symbol);
            }
        }
        let calendar = |first: usize| (first, Calendar::of(instrument(first), &leg.setup.schedule));
        Self { distinct: in_parallel(firsts, calendar), of_symbols }
    }

    /// Each symbol's moves.
    fn moves(&'a self, leg: &'a LoadedLeg) -> Vec<Moves<'a>> {
        let (setup, instrument) = (&leg.setup, |symbol: usize| &leg.symbols[symbol].loaded.instrument);
        let firsts = in_parallel(&self.distinct, |(first, calendar)| {
            Moves::new(instrument(*first), calendar, setup.hold, setup.flat_band, &setup.knowledge)
        });
        let later = in_parallel(self.of_symbols.iter().enumerate(), |(symbol, &place)| {
            (self.distinct[place].0 != symbol).then(|| firsts[place].like(instrument(symbol)))
        });
        let mut firsts = firsts.into_iter();
        later.into_iter().filter_map(|moves| moves.or_else(|| firsts.next())).collect()
    }
}

fn call<'a>(leg: &'a LoadedLeg, moves: &'a [Moves<'a>], progress: &Progress) -> Result<Vec<CalledSymbol<'a>>> {
    let setup = &leg.setup;
    let mut in_period: Vec<(&Symbol, &Moves)> = leg.symbols.iter().zip(moves).collect();
    // A list's symbol may lie wholly outside the period.
    if moves.iter().any(|moves| Tape::new(moves, setup.period).is_ok()) {
        in_period.retain(|(_, moves)| Tape::new(moves, setup.period).is_ok());
    }
    let rules = leg.caller.rules()?;
    let rules = Vec::from_iter(&rules);
    let mut symbols = Vec::new();
    for (Symbol { name, loaded, roll }, moves) in in_period {
        let calls = match &leg.caller {
            Caller::Run(run) => run.for_symbol(name)?.called_dates(),
            Caller::Rank(_) | Caller::Pick(_) => Dates::default(),
        };
        let scored = Scored::new(loaded, moves, setup, &rules, calls)?;
        symbols.push(CalledSymbol {
            name,
            scored,
            roll: *roll,
            record: Record::default(),
            picks: None,
            condition: None,
        });
    }
    let records = match &leg.caller {
        Caller::Run(run) => records(run, &symbols, progress)?,
        Caller::Pick(picker) => {
            let picks = try_in_parallel(&symbols, |symbol| Picks::new(picker, &symbol.scored, progress))?;
            let records = picks.iter().map(Picks::record).collect();
            symbols.iter_mut().zip(picks).for_each(|(symbol, picks)| symbol.picks = Some(picks));
            records
        }
        Caller::Rank(rank) => {
            for Scored { tape, .. } in symbols.iter_mut().map(|symbol| &mut symbol.scored) {
                *tape = tape.afresh(|date| Periods(rank.by).number(date));
            }
            ranked_records(&symbols.iter().map(|symbol| &symbol.scored.tape).collect::<Vec<_>>(), *rank)
        }
    };
    symbols.iter_mut().zip(records).for_each(|(symbol, record)| symbol.record = record);
    Ok(symbols)
}

fn records(run: &Calling, symbols: &[CalledSymbol], progress: &Progress) -> Result<Vec<Record>> {
    let record = |symbol: &CalledSymbol| {
        let Scored { tape, setup, loaded, .. } = &symbol.scored;
        if loaded.instrument.listing().is_projected(tape.moves.dates[0]) {
            // With no real price there is nothing to show a strategy.
            return Ok(Record::of_sides(vec![None; tape.len()]));
        }
        run.for_symbol(symbol.name)?.record(tape, &setup.terms, None, progress)
    };
    let first = run.is_fixed().then(|| record(&symbols[0])).transpose()?;
    try_in_parallel(symbols, |symbol| match &first {
        Some(first) if symbol.scored.tape.has_the_days_of(&symbols[0].scored.tape) => {
            Ok(Record::of_sides(first.sides.clone()))
        }
        _ => record(symbol),
    })
}
