//! One symbol, ready for a command.

use crate::{
    Result,
    assess::{Outline, OwnP, data, sides_on, span},
    bits::Bits,
    calendar::{BarLength, Calendars},
    engine::{Book, Calls, Dates, Keep, Ledger, Moves, Tape, slots},
    load::{Fingerprint, Loaded},
    market::{Money, Side},
    panel::{Scored, narrowed},
    progress::Progress,
    resample::BestScores,
    result::{Data, DoubtfulPart, Span},
    rule::Rule,
    settings::Setup,
    warning::Warning,
};
use serde::{Deserialize, Serialize};

/// How much of a symbol's result will be used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Wanted {
    pub in_list: bool,
    pub report: bool,
    pub journal: bool,
}

impl Wanted {
    /// A lone symbol's result always holds its charts, so that any saved copy can be drawn.
    pub fn charts(self) -> bool {
        self.report || !self.in_list
    }
}

pub struct Subject<'a> {
    pub scored: &'a Scored<'a>,
    /// The scored moves, or those of one slot.
    pub tape: &'a Tape<'a>,
    pub setup: &'a Setup,
    pub wanted: Wanted,
    /// Its hold is one of a day's slots, which are tested together.
    pub is_slot: bool,
    pub progress: &'a Progress,
    /// The doubts about its file and its scored days.
    warnings: Vec<Warning>,
}

/// What every draft starts with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    pub warnings: Vec<Warning>,
    pub notes: Vec<String>,
    /// The flags that would have the gate decide the same.
    pub pins: Vec<(String, String)>,
    pub has_doubtful_days: bool,
    /// Those days, and the whole net, if they make more than all of it.
    pub made_by_doubtful: Option<(DoubtfulPart, Money)>,
    /// A hash of the question that was asked, for the journal.
    pub look: String,
    /// For the journal too, and only if there is one.
    pub prices: Option<Outline>,
    pub best: Option<BestScores>,
    pub bar: BarLength,
    pub data: Data,
    pub scored: Span,
    /// Only in a list.
    pub own_p: Option<OwnP>,
}

impl Head {
    /// Says how much of a `net` comes from doubtful days. `of` ends the phrase "from 2 doubtful days".
    pub fn add_doubtful(&mut self, part: Option<DoubtfulPart>, net: Money, of: String) {
        let Some(part) = part else { return };
        self.warnings.extend(part.warning(net, of));
        if Money::ZERO < net && net <= part.net || part.net <= net && net < Money::ZERO {
            self.made_by_doubtful = Some((part, net));
        }
    }
}

/// `rules` are those that the work will match, and `calls` the dates that its file of calls covers.
pub fn with_subject<T>(
    loaded: &Loaded,
    calendars: &Calendars,
    setup: &Setup,
    rules: &[&Rule],
    calls: Dates,
    wanted: Wanted,
    progress: &Progress,
    work: impl FnOnce(&Subject) -> Result<T>,
) -> Result<T> {
    progress.check()?;
    let instrument = &loaded.instrument;
    let calendar = calendars.of(instrument, &setup.schedule);
    let moves = Moves::new(instrument, &calendar, setup.hold, setup.flat_band, &setup.knowledge);
    let scored = &Scored::new(loaded, &moves, setup, rules, calls)?;
    let warnings = scored.warnings()?;
    work(&Subject { scored, tape: &scored.tape, setup, wanted, is_slot: false, progress, warnings })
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
            schedule.events,
            self.setup.control_names()
        ]);
        Head {
            warnings: self.warnings.clone(),
            look: Fingerprint::of("", question.to_string().as_bytes()).blake3[..16].to_owned(),
            has_doubtful_days: !self.scored.doubtful.is_empty() && !self.setup.drops_doubtful,
            made_by_doubtful: None,
            prices: self.wanted.journal.then(|| Outline::of(self.tape.moves)),
            best: None,
            bar: BarLength::of(self.tape.moves.dates),
            notes: self.scored.notes(),
            pins: self.scored.pins(),
            data: data(self.tape.moves.instrument, self.tape.moves.dates),
            scored: span(self.tape),
            own_p: None,
        }
    }

    /// Trades one side on some of a tape's days, on the subject's terms.
    pub fn trade(&self, tape: &Tape, side: Side, days: &Bits, keep: Keep) -> Result<Ledger> {
        let (setup, sides) = (self.setup, sides_on(side, days));
        Book::of_one(Calls::new(tape, &sides), &setup.terms, &setup.account).simulate(keep, self.progress)
    }

    /// Does the work on the same symbol in each slot of its day. A slot with no day to score is left out.
    pub fn with_slots<T>(&self, length: u32, work: impl FnOnce(&[Subject]) -> Result<T>) -> Result<T> {
        let (own, setup) = (self.tape.moves, self.setup);
        let holds = slots(own.instrument, length, own.hold)?;
        let moves: Vec<_> = holds
            .iter()
            .map(|&hold| Moves::new(own.instrument, own.calendar, hold, setup.flat_band, own.knowledge))
            .collect();
        let mut tapes = Vec::new();
        for tape in moves.iter().filter_map(|moves| Tape::new(moves, self.scored.period).ok()) {
            tapes.push(narrowed(tape, setup, &self.scored.doubtful)?);
        }
        if tapes.is_empty() {
            return Err(bad_data!("no slot has a day to score. Check --session and the period"));
        }
        let slot = |tape| Subject { tape, is_slot: true, warnings: vec![], ..*self };
        work(&tapes.iter().map(slot).collect::<Vec<_>>())
    }
}
