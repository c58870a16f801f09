//! A book's legs called, and traded on one account.

use super::{
    book_file::Book,
    legs::LoadedLeg,
    ranks::{self, Periods},
};
use crate::{
    Result,
    calendar::Calendar,
    engine::{BookRun, BookTerms, Leg, Member, Moves, Rates, Record, Tape, Terms, run_book},
    load::Loaded,
    market::Instrument,
    progress::Progress,
    score::steady::Fading,
    study::{
        result::FillRow,
        sources::distinct_names,
        subject::{Scored, Task},
    },
    threads::{in_parallel, try_in_parallel},
};
use chrono::NaiveDate;
use std::collections::{BTreeSet, HashMap};

const HALF_LIFE: f64 = 60.0;

/// One symbol of one leg, with its calls.
pub struct Called<'a> {
    pub owner: usize,
    pub symbol: &'a str,
    pub loaded: &'a Loaded,
    pub tape: Tape<'a>,
    pub record: Record,
}

pub struct Traded<'a> {
    pub legs: &'a [LoadedLeg<'a>],
    pub called: &'a [Called<'a>],
    pub run: BookRun,
    /// What the volatility target last scaled new trades by.
    pub scale: f64,
    /// For each of the run's members, the symbol that it is of, and whether it is that one's second leg.
    pub members: Vec<(usize, bool)>,
    /// What each member trades, under a name that nothing else has.
    pub names: Vec<String>,
}

pub fn with_run<T>(
    book: &Book,
    legs: &[LoadedLeg],
    progress: &Progress,
    work: impl FnOnce(&Traded) -> Result<T>,
) -> Result<T> {
    let symbols = || {
        legs.iter()
            .enumerate()
            .flat_map(|(owner, leg)| leg.symbols.iter().map(move |(symbol, loaded)| (owner, symbol, loaded)))
    };
    // Most symbols of a list have the same days. They share the calendar of the first, and its moves if they can.
    let (mut known, mut firsts, mut kinds) =
        (HashMap::<_, Vec<usize>>::new(), Vec::<(usize, &Instrument)>::new(), Vec::new());
    for (owner, _, Loaded { instrument, .. }) in symbols() {
        let days = instrument.market_days();
        let alike = known.entry((owner, days[0], days.len())).or_default();
        let kind = alike.iter().copied().find(|&kind| firsts[kind].1.market_days() == days).unwrap_or(firsts.len());
        if kind == firsts.len() {
            firsts.push((owner, instrument));
            alike.push(kind);
        }
        kinds.push(kind);
    }
    let calendars: Vec<Calendar> =
        in_parallel(&firsts, |&(owner, first)| Calendar::of_file(first.market_days(), &legs[owner].setup.schedule));
    let first_moves: Vec<Moves> = in_parallel(firsts.iter().zip(&calendars), |(&(owner, first), calendar)| {
        let setup = &legs[owner].setup;
        Moves::new(first, calendar, setup.hold, setup.flat_band, &setup.knowledge)
    });
    let symbols: Vec<_> = symbols().zip(kinds).collect();
    let later_moves: Vec<Option<Moves>> = in_parallel(&symbols, |&((_, _, Loaded { instrument, .. }), kind)| {
        (!std::ptr::eq(instrument, firsts[kind].1)).then(|| first_moves[kind].like(instrument))
    });
    let mut called = Vec::new();
    for (owner, leg) in legs.iter().enumerate() {
        let own: Vec<_> = symbols
            .iter()
            .zip(&later_moves)
            .filter(|((symbol, _), _)| symbol.0 == owner)
            .map(|(&((_, name, loaded), kind), own)| {
                (name.as_str(), loaded, own.as_ref().unwrap_or(&first_moves[kind]))
            })
            .collect();
        called.extend(call(leg, owner, own, progress).map_err(|cause| cause.at(&leg.leg.place))?);
    }
    work(&trade(book, legs, &called, progress)?)
}

fn call<'a>(
    leg: &'a LoadedLeg,
    owner: usize,
    mut own: Vec<(&'a str, &'a Loaded, &'a Moves<'a>)>,
    progress: &Progress,
) -> Result<Vec<Called<'a>>> {
    let setup = &leg.setup;
    // A list's symbol may lie wholly outside the period.
    if own.iter().any(|(.., moves)| Tape::new(moves, setup.period).is_ok()) {
        own.retain(|(.., moves)| Tape::new(moves, setup.period).is_ok());
    }
    let rules: Vec<_> = leg.run.iter().flat_map(|run| run.calling.rules()).collect();
    let mut tapes: Vec<Tape> = own
        .iter()
        .map(|(_, loaded, moves)| Ok(Scored::new(loaded, moves, setup, &rules)?.tape))
        .collect::<Result<_>>()?;
    let records = match (&leg.run, leg.leg.rank) {
        (_, Some(rank)) => {
            tapes = tapes.iter().map(|tape| tape.afresh(|date| Periods(rank.by).number(date))).collect();
            ranks::records(&tapes, rank)
        }
        (run, None) => {
            let record = |tape: &Tape, symbol: &str| {
                run.as_ref().map_or(Ok(Record::default()), |run| {
                    run.for_symbol(symbol)?.calling.record(tape, &setup.terms, None, progress)
                })
            };
            let is_fixed = run.as_ref().is_some_and(|run| run.calling.is_fixed());
            let first = is_fixed.then(|| record(&tapes[0], own[0].0)).transpose()?;
            try_in_parallel(tapes.iter().zip(&own), |(tape, (symbol, ..))| match &first {
                Some(first) if tape.has_the_days_of(&tapes[0]) => Ok(Record::of_sides(first.sides.clone())),
                _ => record(tape, symbol),
            })?
        }
    };
    Ok(own
        .into_iter()
        .zip(tapes)
        .zip(records)
        .map(|(((symbol, loaded, _), tape), record)| Called { owner, symbol, loaded, tape, record })
        .collect())
}

fn trade<'a>(book: &Book, legs: &'a [LoadedLeg], called: &'a [Called], progress: &Progress) -> Result<Traded<'a>> {
    // A pair's exits are found beforehand, since its legs are apart from here on.
    let (mut terms, mut cut): (Vec<Terms>, Vec<_>) =
        (called.iter().map(|one| legs[one.owner].setup.terms).collect(), Vec::new());
    for (one, terms) in called.iter().zip(&mut terms) {
        let is_cut = terms.exits.are_set() && matches!(one.loaded.instrument, Instrument::Pair(_));
        cut.push(
            is_cut
                .then(|| {
                    Leg { tape: &one.tape, terms, sides: &one.record.sides, sizes: &one.record.sizes }.cut_at_exits()
                })
                .transpose()?,
        );
        terms.exits = if is_cut { Default::default() } else { terms.exits };
    }
    let first_leg = |(at, one): (usize, &'a Called)| Leg {
        tape: &one.tape,
        terms: &terms[at],
        sides: cut[at].as_ref().map_or(&one.record.sides, |cut| &cut.0),
        sizes: &one.record.sizes,
    };
    let firsts: Vec<Leg> = called.iter().enumerate().map(first_leg).collect();
    let hedges: Vec<_> = firsts.iter().map(Leg::hedge).collect();
    let (mut instruments, mut members, mut origins) = (HashMap::new(), Vec::new(), Vec::new());
    let mut names: Vec<(String, &str)> = Vec::new();
    for (at, one) in called.iter().enumerate() {
        let own = &legs[one.owner];
        for (leg, is_second) in [(Some(firsts[at]), false), (hedges[at].as_ref().map(|hedge| hedge.leg()), true)] {
            let Some(leg) = leg else { continue };
            let shaping =
                format!("{:?} {:?}", own.leg.request.settings.shaping(), own.leg.fx.as_ref().map(|fx| fx.0.last()));
            let known = instruments.len();
            let instrument = *instruments
                .entry((&one.loaded.source.blake3, one.symbol, one.loaded.column, shaping, is_second))
                .or_insert(known);
            if instrument == known {
                names.push((
                    if is_second { format!("{} (second leg)", one.symbol) } else { one.symbol.to_owned() },
                    &*one.loaded.source.name,
                ));
            }
            members.push(Member {
                leg,
                owner: one.owner,
                instrument,
                rebalances: own.leg.rank.is_some(),
                fx: own.leg.fx.as_ref(),
                east: own.east,
            });
            origins.push((at, is_second));
        }
    }
    distinct_names(names.iter_mut().map(|(name, file)| (name, *file)));
    let dates = dates(book, legs, called)?;
    let mut terms = book.terms.clone();
    if let Some(target) = book.volatility_target {
        let unscaled = run_book(
            &members,
            legs.len(),
            &BookTerms { capital: terms.capital, outlives_ruin: true, ..BookTerms::default() },
            &dates,
            progress,
        )?;
        terms.scales = scales(&unscaled, terms.capital.to_f64(), target);
    }
    Ok(Traded {
        legs,
        called,
        run: run_book(&members, legs.len(), &terms, &dates, progress)?,
        scale: terms.scales.0.last().map_or(1.0, |last| last.1),
        members: origins,
        names: members.iter().map(|member| names[member.instrument].0.clone()).collect(),
    })
}

/// Every day on which any leg trades or is marked. Rates must be known from the first.
fn dates(book: &Book, legs: &[LoadedLeg], called: &[Called]) -> Result<Vec<NaiveDate>> {
    let (mut dates, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for Called { tape, owner, .. } in called {
        let start = tape.entry(tape.first()).moment.date;
        if let Some((first, _)) =
            legs[*owner].leg.fx.iter().filter_map(|fx| fx.0.first()).find(|(first, _)| *first > start)
        {
            return Err(bad_data!(
                "{}: its `fx` starts on {first}, after its prices do on {start}. Give earlier rates, or start later with `from`",
                legs[*owner].leg.place
            ));
        }
        dates.insert(start);
        if seen.insert((
            std::ptr::from_ref(tape.calendar()),
            tape.bars().start,
            tape.bars().end,
            tape.moves.dates.len(),
        )) {
            dates.extend(tape.moves.dates[tape.bars()].iter().filter(|date| **date >= start));
        }
    }
    let dates = Vec::from_iter(dates);
    match book.terms.cash.0.first().filter(|(first, _)| *first > dates[0]) {
        Some((first, _)) => Err(bad_data!(
            "{}: the rates start on {first}, after the book does on {}. Give earlier rates, or start later with `from`",
            book.cash_place,
            dates[0]
        )),
        None => Ok(dates),
    }
}

/// The target over the unscaled book's volatility, once that has a half-life of days behind it.
fn scales(unscaled: &BookRun, capital: f64, target: f64) -> Rates {
    let (mut squares, mut scales, days) = (Fading::new(HALF_LIFE), Vec::new(), &unscaled.days);
    let mut active = 0.0;
    for (pair, count) in days.windows(2).zip(1..) {
        squares.add(((pair[1].net.to_f64() - pair[0].net.to_f64()) / capital).powi(2));
        active += f64::from(squares.mean() > 0.0);
        let days_a_year = f64::from(count) * 365.25 / (pair[1].date - days[0].date).num_days() as f64;
        scales.extend((active >= HALF_LIFE).then(|| (pair[1].date, target / (squares.mean() * days_a_year).sqrt())));
    }
    Rates(scales)
}

impl Traded<'_> {
    pub fn fills(&self) -> Vec<FillRow> {
        let row = |fill: &crate::engine::BookFill| {
            let (at, _) = self.members[fill.member];
            let mut names: Vec<&str> = [&fill.member]
                .into_iter()
                .chain(&fill.others)
                .map(|&member| &*self.legs[self.called[self.members[member].0].owner].leg.name)
                .collect();
            names.dedup();
            let ((date, time), symbol) =
                (self.called[at].loaded.instrument.on_clock(fill.at.moment), self.names[fill.member].clone());
            let end_of_day = if fill.at.moment.place == 0 { "open" } else { "close" };
            FillRow {
                date,
                at: time.map_or(end_of_day.into(), |time| time.format("%H:%M").to_string()),
                symbol,
                action: fill.order.action,
                value: fill.order.value,
                price: fill.at.price,
                costs: fill.costs,
                reason: fill.reason,
                legs: names.join("; "),
            }
        };
        self.run.fills.iter().map(row).collect()
    }
}
