//! A symbol's instrument to the moves that are scored.

use super::{
    checks::{doubtful_warnings, scored_warnings},
    slots::slots,
};
use crate::{
    Result,
    calendar::Calendar,
    engine::{Ledger, Moves, Sight, Tape},
    load::{Doubtful, Fingerprint, Loaded},
    market::{Clock, Instrument, Money, Point},
    progress::Progress,
    rule::Rule,
    study::{
        evidence::{OwnP, data, span},
        result::{Data, DoubtfulPart, Span},
        settings::Setup,
    },
    warning::Warning,
    words::{count, some_of},
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// How much of a symbol's result will be used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Wanted {
    pub in_list: bool,
    pub report: bool,
}

impl Wanted {
    /// A lone symbol's result always holds its charts, so that any saved copy can be drawn.
    pub fn charts(self) -> bool {
        self.report || !self.in_list
    }
}

pub struct Subject<'a> {
    pub tape: &'a Tape<'a>,
    pub setup: &'a Setup,
    pub wanted: Wanted,
    /// Its hold is one of a day's slots, which are tested together.
    pub is_slot: bool,
    pub progress: &'a Progress,
    /// The days of the period whose prices are doubtful, in order.
    pub doubtful: Vec<NaiveDate>,
    /// The doubts about its file and its scored days.
    warnings: Vec<Warning>,
}

/// What every draft starts with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    pub warnings: Vec<Warning>,
    pub notes: Vec<String>,
    pub has_doubtful_days: bool,
    /// A hash of the question that was asked, for the journal.
    pub look: String,
    pub data: Data,
    pub scored: Span,
    /// Only in a list.
    pub own_p: Option<OwnP>,
}

pub fn with_subject<T>(
    loaded: &Loaded,
    setup: &Setup,
    wanted: Wanted,
    progress: &Progress,
    work: impl FnOnce(&Subject) -> Result<T>,
) -> Result<T> {
    progress.check()?;
    let instrument = &loaded.instrument;
    check_terms(instrument, setup)?;
    let calendar = Calendar::of_file(instrument.market_days(), &setup.schedule);
    let moves = Moves::new(instrument, &calendar, setup.hold, setup.flat_band, &setup.knowledge);
    let tape = Tape::new(&moves, setup.period)?;
    let (first, last) = (tape.first().date, tape.last().date);
    let doubtful: Vec<Doubtful> =
        loaded.doubtful.iter().filter(|day| (first..=last).contains(&day.date)).copied().collect();
    let mut warnings = [loaded.warnings.clone(), scored_warnings(&tape, setup.period)].concat();
    let name = loaded.source.name.to_lowercase().replace(['_', '-', ' '], "");
    let is_named_so =
        ["backadj", "panama"].iter().any(|word| name.contains(word)) && matches!(instrument, Instrument::Priced(_));
    warnings.extend(is_named_so.then_some(Warning::NamedBackAdjusted));
    warnings.extend(doubtful_warnings(&doubtful).into_iter().filter(|_| !setup.drops_doubtful));
    let mut doubtful: Vec<NaiveDate> = doubtful.iter().map(|day| day.date).collect();
    doubtful.dedup();
    let tape = scored_tape(&moves, loaded, setup)?;
    work(&Subject { tape: &tape, setup, wanted, is_slot: false, progress, doubtful, warnings })
}

/// Refuses settings that have no meaning for this instrument.
pub fn check_terms(instrument: &Instrument, setup: &Setup) -> Result<()> {
    if !instrument.has_units() && setup.terms.counts_units() {
        return Err(bad_usage!(
            "a file of returns has no price for a unit. Size trades with --stake or --compound, and give costs in bp"
        ));
    }
    if !instrument.has_level() && setup.terms.needs_value() {
        return Err(bad_usage!(
            "a back-adjusted series has no true level, so stakes and costs in bp mean nothing. Give --level, or trade --units with --spread 0 or costs by the unit or order"
        ));
    }
    setup.hold.times().try_for_each(|time| instrument.check_time(time))?;
    Ok(())
}

/// The period's moves, without the days that `--drop-doubtful` and `--given` leave out.
pub fn scored_tape<'a>(moves: &'a Moves<'a>, loaded: &Loaded, setup: &Setup) -> Result<Tape<'a>> {
    let tape = Tape::new(moves, setup.period)?;
    if let Some(exchange) = setup.schedule.exchange() {
        exchange.check_covers(tape.first().date, tape.last().date)?;
    }
    let dropped: Vec<NaiveDate> = loaded.doubtful.iter().filter(|_| setup.drops_doubtful).map(|day| day.date).collect();
    given(without(tape, &dropped)?, setup)
}

fn given<'a>(tape: Tape<'a>, setup: &Setup) -> Result<Tape<'a>> {
    let Some(rule) = &setup.given else { return Ok(tape) };
    let days = tape.select(&tape.moves.matcher().days(rule)?);
    tape.only(|day, _| days.get(day))
        .ok_or_else(|| bad_data!("--given {rule} matches no day, so none is left to score. Widen it"))
}

/// The tape without the moves of these dates, which are in order.
pub fn without<'a>(tape: Tape<'a>, dates: &[NaiveDate]) -> Result<Tape<'a>> {
    if dates.is_empty() {
        return Ok(tape);
    }
    let kept = tape.only(|_, found| dates.binary_search(&found.date).is_err());
    kept.ok_or_else(|| bad_data!("every day is doubtful, so --drop-doubtful leaves none to score. Correct the prices"))
}

impl Subject<'_> {
    /// The head of a draft, to which a command adds its own warnings and notes. `asked` is its calls or rules.
    pub fn head(&self, asked: impl Serialize) -> Head {
        let Setup { hold, tests, drops_doubtful, schedule, .. } = self.setup;
        let question = serde_json::json!([
            asked,
            hold,
            tests.test,
            tests.against,
            tests.clip,
            self.setup.given,
            self.setup.knowledge.sight,
            drops_doubtful,
            schedule.events
        ]);
        Head {
            warnings: self.warnings.clone(),
            look: Fingerprint::of("", question.to_string().as_bytes()).blake3[..16].to_owned(),
            has_doubtful_days: !self.doubtful.is_empty() && !self.setup.drops_doubtful,
            notes: [self.dropped_note(), self.instrument_note(), self.roll_note(), self.exits_note()]
                .into_iter()
                .flatten()
                .collect(),
            data: data(self.tape.moves.instrument, self.tape.moves.dates),
            scored: span(self.tape),
            own_p: None,
        }
    }

    /// Does the work on the same symbol in each slot of its day. A slot with no day to score is left out.
    pub fn with_slots<T>(&self, length: u32, work: impl FnOnce(&[Subject]) -> Result<T>) -> Result<T> {
        let (own, setup) = (self.tape.moves, self.setup);
        let holds = slots(own.instrument, length, setup.hold)?;
        let moves: Vec<_> = holds
            .iter()
            .map(|&hold| Moves::new(own.instrument, own.calendar, hold, setup.flat_band, own.knowledge))
            .collect();
        let mut tapes = Vec::new();
        for tape in moves.iter().filter_map(|moves| Tape::new(moves, setup.period).ok()) {
            tapes.push(given(without(tape, if setup.drops_doubtful { &self.doubtful } else { &[] })?, setup)?);
        }
        if tapes.is_empty() {
            return Err(bad_data!("no slot has a day to score. Check --session and the period"));
        }
        let slot = |tape| Subject { tape, is_slot: true, doubtful: self.doubtful.clone(), warnings: vec![], ..*self };
        work(&tapes.iter().map(slot).collect::<Vec<_>>())
    }

    fn dropped_note(&self) -> Option<String> {
        let (days, listed) = (count(self.doubtful.len(), "doubtful day"), some_of(&self.doubtful, 5));
        (self.setup.drops_doubtful && !self.doubtful.is_empty())
            .then(|| format!("{days} went unscored: {listed}. A trader could not have known to skip them."))
    }

    /// What these rules' conditions see, and the control that they lack.
    pub fn condition_notes(&self, rules: &[&Rule]) -> Vec<String> {
        let (setup, mut notes) = (self.setup, Vec::new());
        let has_conditions = rules.iter().copied().chain(&setup.given).any(|rule| !rule.conditions().is_empty());
        if has_conditions && setup.hold.from == Point::Close && setup.knowledge.sight == Sight::BeforeEntry {
            notes.push("The entry is at a close, so conditions see only the close before it. --same-close lets them see that one too.".into());
        }
        notes.extend(self.clock_note(rules));
        if let Some(control) = rules.iter().find_map(|rule| rule.control()).filter(|_| setup.given.is_none()) {
            notes.push(format!("The calendar may be taking credit for what the condition does alone. To compare with other days in the same state, give --given '{control}'."));
        }
        notes
    }

    /// Says so if a price of the entry's own date is hidden only for want of a clock.
    fn clock_note(&self, rules: &[&Rule]) -> Option<String> {
        let (moves, knowledge) = (self.tape.moves, &self.setup.knowledge);
        let mut names = rules.iter().copied().chain(&self.setup.given).flat_map(Rule::series);
        let is_unplaced = |name: &str| knowledge.series.get(name).is_some_and(|series| series.clock == Clock::Unknown);
        if let Some(name) = names.find(|name| moves.clock == Clock::Unknown || is_unplaced(name)) {
            return Some(format!(
                "series:{name} is known only from the day after its date. --exchange with --series-exchange {name}=MIC says which close comes first."
            ));
        }
        let is_hidden = knowledge.sight == Sight::SameClose && !moves.has_one_clock();
        is_hidden.then(|| "The pair's two markets are not known to close together, so --same-close shows neither close of the entry's date. If they do, give --exchange and --versus-exchange.".into())
    }

    fn instrument_note(&self) -> Option<String> {
        match self.tape.moves.instrument {
            Instrument::BackAdjusted(_, None) => {
                Some("Without --level the test runs on points, so an effect of 10,000bp is one point.".into())
            }
            Instrument::BackAdjusted(..) if !self.doubtful.is_empty() => {
Some("A doubtful day in a back-adjusted series is often a roll that was adjusted wrongly, and other rolls may be wrong by less. Check them against the contracts.".into())
}
Instrument::Pair(_) => {
                Some("Both legs of the pair pay costs. The trades show the first leg's prices and quantity.".into())
            }
            _ => None,
        }
    }

    fn roll_note(&self) -> Option<String> {
        let Instrument::Chain(chain) = self.tape.moves.instrument.first() else { return None };
        Some(format!("The contracts were rolled as by --roll {}.", chain.rolled_by))
    }

    fn exits_note(&self) -> Option<String> {
        let instrument = Some(self.tape.moves.instrument).filter(|_| self.setup.terms.exits.are_set())?;
        let how = match instrument.prices().filter(|_| !matches!(instrument, Instrument::Pair(_))) {
            Some(prices) if prices.intraday.is_some() => "follow the intraday bars in order",
            Some(prices) if prices.bars.iter().any(|bar| bar.low.is_some()) => {
                "fill at their level, or at an open that is past it, and a bar that reaches both is stopped"
            }
            _ => "fill at the first close past their level, since there are no highs and lows",
        };
        Some(format!("Stops and targets {how}. The dollars use them; informedness and the tests use the whole moves."))
    }

    /// How much of a record's net, on `tape`, comes from doubtful days. None if it has no such day.
    pub fn doubtful_part(&self, tape: &Tape, ledger: &Ledger) -> Result<Option<DoubtfulPart>> {
        let days: Vec<usize> = self
            .doubtful
            .iter()
            .filter_map(|date| tape.scored().binary_search_by_key(date, |found| found.date).ok())
            .collect();
        let nets: Vec<Money> = days.iter().map(|&day| ledger.net_over(day..day + 1)).collect::<Result<_>>()?;
        Ok(Some(DoubtfulPart { days: days.len(), net: Money::total(nets)? }).filter(|part| part.days > 0))
    }

    /// What a result takes for granted about the calendar.
    pub fn schedule_note(&self) -> String {
        match (&self.setup.schedule.exchange, self.setup.schedule.years()) {
            (Some(exchange), _) => format!("Trading days and holidays follow the announced {exchange} schedule."),
            (None, Some(_)) => "Trading days follow the holidays file.".into(),
            (None, None) => {
                "The file's dates are the schedule, so a surprise closure counts as a holiday; --exchange avoids that."
                    .into()
            }
        }
    }
}
