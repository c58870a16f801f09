//! One strategy on one symbol.

use super::{
    basket::Basket,
    calling::Calling,
    caveats,
    comparisons::{buy_and_hold, without_exits},
    detail::detail,
    forecasts::{forecasts, three_class},
};
use crate::{
    Result,
    engine::{Calls, Keep},
    score::{Bookmaker, CallCounts, Pnl, blocks::Blocks, verdict::Grounds},
    study::{
        evidence::{
            Assessment, Backtest, Called, History, Informedness, Pool, Standing, histories, own_p, returns_sample,
            tables, years,
        },
        result::{
            DoubtfulPart, Evidence, Journalled, RunDetail, RunResult, ScoreResult, Tables, YearResult, findings,
            sentences,
        },
        subject::{Draft, Head, Maker, Subject},
    },
};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct RunDraft {
    head: Head,
    strategy: String,
    grounds: Grounds,
    p: f64,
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
    pub pool: Pool,
    detail: Option<RunDetail>,
    tables: Tables,
    /// The symbol's part in its list's basket.
    pub basket: Basket,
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
        head.warnings.extend(caveats::warnings(calling.plan.as_ref(), scored, &scores.ledger.totals)?);
        head.warnings.extend(scores.warning());
        head.warnings.extend(doubtful.map(|part| part.warning(scores.pnl.net, String::new())));
        head.notes.extend(caveats::notes(calling, scored, &record.sides, scores.test.significance));

        let (sample, called) = (returns_sample(tape, &setup.tests), Called::new(&record.sides));
        if wanted.in_list {
            head.own_p = Some(own_p(&scores.test.resampled, &sample, &called, &setup.tests, progress)?);
        }
        let mut pool = Pool::default();
        if setup.pools {
            let sample = sample.in_blocks(Blocks::fortnights(&tape.dates()));
            pool.add(String::new(), String::new(), &sample, called.signal(), [&scores.ledger; 2]);
        }
        let calls = CallCounts::tally(&record.sides, &tape.winners());
        let (buy_and_hold, held) = buy_and_hold(subject).map(|held| (held.pnl, held.net)).unzip();
        let drawn =
            || detail(subject, &record.sides, &sample, &scores, held.unwrap_or_default(), calling.plan.as_ref());
        Ok(Self {
            head,
            strategy: calling.name.clone(),
            grounds: scores.grounds,
            p: scores.p(),
            calls,
            pool,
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
            basket: if wanted.in_list && calling.is_fixed() { Basket::of(tape.moves) } else { Basket::default() },
            pnl: scores.pnl,
        })
    }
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
        let p = standing.across_list.map_or(self.p, |across| across.p_holm);
        let result = RunResult {
            symbol: standing.symbol.clone(),
            strategy: self.strategy,
            verdict: self.grounds.verdict(p, standing.alpha),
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
            journal: standing.looks.map(|looks| Journalled::new(looks, p)),
            detail: self.detail,
        };
        (result, Tables { years: self.years, ..self.tables })
    }
}
