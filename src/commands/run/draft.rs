//! One strategy on one symbol.

use super::{
    comparisons::{buy_and_hold, without_exits},
    detail::detail,
    forecasts::{forecasts, three_class},
};
use crate::{
    Result,
    assess::{
        Assessment, Backtest, Called, History, Informedness, Member, Standing, Strength, Traded, check_splits,
        coefficients_of_returns, histories, if_searched, judge, outlook_of, own_p, returns_sample, tables,
        without_controls, years,
    },
    book::{Calling, call_caveats},
    commands::{
        subject::{Head, Subject},
        task::{Draft, Maker},
    },
    engine::{Calls, Keep},
    result::{
        Coefficient, DoubtfulPart, Evidence, IfSearched, Outlook, RunDetail, RunResult, ScoreResult, Tables,
        YearResult, findings, sentences,
    },
    score::{Bookmaker, CallCounts, Pnl, Significance, Verdict, verdict::Grounds},
    strategy::Description,
};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct RunDraft {
    head: Head,
    strategy: String,
    description: Option<Description>,
    grounds: Grounds,
    strength: Strength,
    controls: Vec<Coefficient>,
    without_controls: Option<Significance>,
    if_searched: Option<IfSearched>,
    outlook: Option<Outlook>,
    calls: CallCounts,
    pnl: Pnl,
    buy_and_hold: Option<Pnl>,
    bookmaker: Bookmaker,
    significance: Evidence,
    three_class: ScoreResult,
    forecasts: Option<ScoreResult>,
    doubtful: Option<DoubtfulPart>,
    history: History,
    without_exits: Option<Pnl>,
    years: Vec<YearResult>,
    /// Its part in a list's pool.
    pub members: Vec<Member>,
    detail: Option<RunDetail>,
    tables: Tables,
}

impl RunDraft {
    pub fn new(calling: &Calling, subject: &Subject, maker: Option<&dyn Maker>) -> Result<Self> {
        let Subject { scored, tape, setup, wanted, progress, .. } = *subject;
        let record = calling.record(tape, &setup.terms, maker, progress)?;
        let backtest = Backtest::of_run(Calls::of_record(tape, &record), setup);
        let scores = Assessment::new(&backtest, Keep::Days, progress)?;
        let informedness = Informedness::new(tape, &record.sides, &setup.tests, progress)?;
        let doubtful = scored.doubtful_part(&scores.ledger)?;

        let own_calls = calling.plan.is_none().then_some(&record.sides);
        let mut head = subject.head((&calling.plan, own_calls));
        head.warnings.extend(call_caveats::warnings(
            calling.plan.as_ref(),
            scored,
            &record.sides,
            &scores.ledger.totals,
        )?);
        head.warnings.extend(scores.warning());
        head.add_doubtful(doubtful, scores.pnl.net, String::new());
        head.notes.extend(call_caveats::notes(calling, scored, &record.sides, scores.test.significance));
        head.notes.extend(call_caveats::size_note(calling.plan.as_ref(), &record));

        let (sample, called) = (returns_sample(tape, &setup.tests), Called::new(&record.sides));
        let without_controls = without_controls(tape, setup, called.signal(), scores.test.significance, progress)?;
        let controls = coefficients_of_returns(tape, setup, called.signal());
        let mut members = Vec::new();
        if wanted.in_list {
            head.own_p = Some(own_p(&scores.test.resampled, &sample, &called, &setup.tests, progress)?);
            members.push(member(subject, &backtest, called)?);
        } else {
            check_splits(&tape.dates(), &setup.splits)?;
        }
        // What a list or a journal adds to the p-value is not known yet, and can only take an edge away.
        let is_edge = scores.grounds.verdict(scores.p(), setup.tests.alpha) == Verdict::Edge;
        let if_searched =
            (is_edge && !calling.rules().is_empty()).then(|| if_searched(&backtest, progress)).transpose()?;
        let outlook = if calling.is_fixed() { outlook_of(&calling.rules(), tape, &record.sides, setup)? } else { None };
        let calls = CallCounts::tally(&record.sides, &tape.winners());
        let (buy_and_hold, held) = buy_and_hold(subject).map(|held| (held.pnl, held.net)).unzip();
        let drawn =
            || detail(subject, &record.sides, &sample, &scores, held.unwrap_or_default(), calling.plan.as_ref());
        Ok(Self {
            head,
            strategy: calling.name.clone(),
            description: calling.description(setup),
            grounds: scores.grounds,
            strength: scores.strength(),
            controls,
            without_controls,
            if_searched,
            outlook: outlook.map(|(outlook, _)| outlook),
            calls,
            members,
            without_exits: without_exits(subject, &record)?,
            history: histories(std::slice::from_ref(&backtest), progress)?.remove(0),
            years: years(&backtest, &scores.ledger)?,
            doubtful,
            buy_and_hold,
            bookmaker: informedness.bookmaker,
            significance: Evidence { returns: scores.test.significance, informedness: informedness.significance },
            three_class: three_class(&calls)?,
            forecasts: forecasts(tape, &record, wanted.charts())?,
            detail: wanted.charts().then(drawn).transpose()?,
            tables: if wanted.report {
                tables(tape, &record, &scores.ledger, &setup.terms)?
            } else {
                Tables::default()
            },
            pnl: scores.pnl,
        })
    }
}

fn member(subject: &Subject, backtest: &Backtest, called: Called) -> Result<Member> {
    let (mut member, dates) = (Member::new(subject.tape, subject.setup), subject.tape.dates());
    member.add(String::new(), called, |days| {
        let part = backtest.during(&(dates[days.start]..=dates[days.end - 1]));
        let ledger = part.book.simulate(Keep::Totals, subject.progress)?;
        Ok(Traded { trades: ledger.totals.trades, net: ledger.net, ..Traded::default() })
    })?;
    Ok(member)
}

impl Draft for RunDraft {
    type Result = RunResult;

    fn head(&self) -> &Head {
        &self.head
    }

    fn lighten(&mut self) {
        (self.detail, self.tables) = Default::default();
        if let Some(forecasts) = &mut self.forecasts {
            forecasts.curves = None;
        }
    }

    fn judged(self, standing: &Standing) -> (RunResult, Tables) {
        let p = standing.across_list.map_or(self.strength.p, |across| across.p_holm);
        let (verdict, journal) = judge(self.grounds, p, self.strength, standing.journal.as_ref(), standing.alpha);
        let result = RunResult {
            symbol: standing.symbol.clone(),
            strategy: self.strategy,
            description: self.description,
            verdict,
            if_searched: if verdict == Verdict::Edge { self.if_searched } else { None },
            controls: self.controls,
            without_controls: self.without_controls,
            outlook: self.outlook,
            warnings: sentences(&self.head.warnings),
            findings: findings(&self.head.warnings),
            notes: self.head.notes,
            data: self.head.data,
            scored: self.head.scored,
            calls: self.calls,
            pnl: self.pnl,
            buy_and_hold: self.buy_and_hold,
            bookmaker: self.bookmaker,
            significance: self.significance,
            across_list: standing.across_list,
            three_class: self.three_class,
            forecasts: self.forecasts,
            doubtful: self.doubtful,
            without_exits: self.without_exits,
            recent: self.history.recent,
            periods: self.history.periods,
            years: self.years.clone(),
            journal,
            detail: self.detail,
        };
        (result, Tables { years: self.years, ..self.tables })
    }
}
