//! The loop: every holding's steps, in order of time, on one account.

use super::{
    account::Account,
    book::{Book, Leg},
    cap::Cap,
    conditional,
    exposure::exposure,
    holding::{Holding, Scaling},
    ledger::{Exposure, Keep, Ledger},
    lots::round_to_lots,
    markets::Markets,
    netting, overnight,
    target::Target,
    volatility::VolatilityTarget,
};
use crate::{
    Result,
    engine::terms::{AccountTerms, Terms},
    market::{Moment, Money, to_f64},
    progress::Progress,
};
use chrono::NaiveDate;

/// When a holding with nothing left to do is due.
const NEVER: Moment = Moment { date: NaiveDate::MAX, place: u32::MAX };

impl Book<'_> {
    /// Trades the book's calls.
    pub fn simulate(&self, keep: Keep, progress: &Progress) -> Result<Ledger> {
        let target = match self.account.volatility_target {
            Some(target) => Some(VolatilityTarget::new(target, self, &self.unscaled(progress)?)?),
            None => None,
        };
        Simulation::new(self, keep, target)?.run(progress)
    }

    /// The ledger of the legs kept at their own sizes, with nothing that the account or the lots would do to them.
    fn unscaled(&self, progress: &Progress) -> Result<Ledger> {
        let account = AccountTerms { capital: self.account.capital, ..AccountTerms::default() };
        let terms: Vec<Terms> = self.legs.iter().map(|leg| Terms { lot: None, ..leg.terms.clone() }).collect();
        let legs = self.legs.iter().zip(&terms).map(|(leg, terms)| Leg { terms, ..leg.clone() }).collect();
        Simulation::new(&Book { legs, account: &account }, Keep::Days, Some(VolatilityTarget::neutral()))?.run(progress)
    }
}

struct Simulation<'a> {
    holdings: Vec<Holding<'a>>,
    /// The instant of each holding's next step.
    next: Vec<Moment>,
    markets: Markets<'a>,
    account: Account<'a>,
    volatility_target: Option<VolatilityTarget>,
    /// The holdings that have a step at the instant in hand, and what they want.
    due: Vec<usize>,
    targets: Vec<Target>,
    has_lots: bool,
    has_conditional_calls: bool,
    /// Something is paid or noted between one day and the next.
    nights_count: bool,
    /// Nothing accrues after it, since no rate is known.
    last_real_day: NaiveDate,
    equity_last_night: Money,
    /// None if a step has been taken since it was worked out.
    exposure: Option<Exposure>,
}

impl<'a> Simulation<'a> {
    fn new(book: &'a Book<'a>, keep: Keep, volatility_target: Option<VolatilityTarget>) -> Result<Self> {
        let terms = book.account;
        let needs_days = keep > Keep::Totals || terms.has_interest();
        let needs_marks = needs_days || terms.needs_equity() || volatility_target.is_some() || book.legs.len() > 1;
        let (mut markets, mut holdings) = (Markets::new(book), Vec::new());
        for (symbol, (leg, calls)) in book.symbols().enumerate() {
            holdings.push(Holding::new(symbol, leg, calls, book.legs[leg].terms, &mut markets, needs_marks)?);
        }
        let dates = if needs_days { book.dates() } else { vec![] };
        let mut simulation = Self {
            next: vec![NEVER; holdings.len()],
            has_lots: book.legs.iter().any(|leg| leg.terms.lot.is_some()),
            has_conditional_calls: book.symbols().any(|(_, calls)| calls.are_conditional),
            nights_count: terms.has_interest()
                || terms.needs_equity()
                || book.legs.iter().any(|leg| leg.terms.accrues()),
            holdings,
            markets,
            account: Account::new(terms, book.legs.len(), book.start(), dates, keep),
            volatility_target,
            due: vec![],
            targets: vec![],
            last_real_day: book.last_real_day(),
            equity_last_night: terms.capital,
            exposure: None,
        };
        (0..simulation.holdings.len()).for_each(|number| simulation.schedule(number));
        Ok(simulation)
    }

    fn run(mut self, progress: &Progress) -> Result<Ledger> {
        while let Some(now) = self.find_due() {
            progress.check()?;
            self.end_days_before(now.date)?;
            self.start_day(now.date)?;
            self.step()?;
        }
        self.end_days_before(NaiveDate::MAX)?;
        self.account.close(self.holdings.iter().map(|holding| holding.totals).collect())
    }

    /// One instant: marks, targets, the cap and the lot, orders, and fills.
    #[inline(always)]
    fn step(&mut self) -> Result<()> {
        let conditional = self.take_conditional();
        for &number in &self.due {
            self.holdings[number].mark(&mut self.account)?;
        }
        self.account.check_ruin()?;

        let scaling = self.scaling()?;
        self.targets.clear();
        for &number in &self.due {
            self.holdings[number].want(scaling, &mut self.targets)?;
        }
        if !self.targets.is_empty() {
            self.trade()?;
        }
        for number in conditional {
            conditional::list(number, scaling, self.cap(), &mut self.holdings, &mut self.account)?;
            self.due.push(number);
        }

        for at in 0..self.due.len() {
            let number = self.due[at];
            self.holdings[number].plan(scaling.rebalances)?;
            self.schedule(number);
        }
        self.account.step += 1;
        self.exposure = None;
        Ok(())
    }

    #[inline(always)]
    fn trade(&mut self) -> Result<()> {
        let mut values_wanted = Vec::new();
        if let Some(cap) = self.cap() {
            values_wanted = self.apply_cap(&cap)?;
        } else if self.has_lots {
            round_to_lots(&mut self.targets, &mut self.holdings)?;
        }
        netting::send(&mut self.targets, &self.holdings, &self.markets, &mut self.account)?;
        for target in &self.targets {
            self.holdings[target.source.symbol].fill(target, &mut self.account)?;
        }
        for (target, value) in self.targets.iter().zip(values_wanted) {
            if let Some(position) = &mut self.holdings[target.source.symbol].parts[target.source.part].position {
                position.value_last_night = value;
            }
        }
        self.account.check_ruin()
    }

    /// Returns what each target is then known to be worth.
    fn apply_cap(&mut self, cap: &Cap) -> Result<Vec<f64>> {
        let count = self.targets.len();
        cap.apply(&mut self.targets, &mut self.holdings, &self.markets, &mut self.account)?;
        self.account.ledger.capped += self.targets.iter().filter(|target| target.is_capped).count();
        self.due.extend(self.targets[count..].iter().map(|target| target.source.symbol));
        self.due.sort_unstable();
        self.due.dedup();
        let value =
            |target: &Target| Ok(cap.worth(target, &self.holdings[target.source.symbol])? * to_f64(target.wanted));
        self.targets.iter().map(value).collect()
    }

    #[inline]
    fn cap(&self) -> Option<Cap> {
        let times = self.account.terms.max_leverage?;
        Some(Cap { times, equity_last_night: (!self.markets.are_in_order).then(|| self.equity_last_night.to_f64()) })
    }

    #[inline(always)]
    fn scaling(&self) -> Result<Scaling> {
        let (account, mut times) = (&self.account, 1.0);
        if account.terms.compounds {
            let equity = if self.markets.are_in_order { account.equity()? } else { self.equity_last_night };
            times = equity.to_f64() / account.terms.capital.to_f64();
        }
        if let Some(target) = &self.volatility_target {
            times *= target.scale(account.today);
        }
        Ok(Scaling { times, rebalances: self.volatility_target.is_some(), is_ruined: account.ledger.ruin.is_some() })
    }

    /// Finds the next instant, and the holdings that are due at it.
    #[inline(always)]
    fn find_due(&mut self) -> Option<Moment> {
        let mut now = NEVER;
        self.due.clear();
        for (number, &next) in self.next.iter().enumerate() {
            if next < now {
                now = next;
                self.due.clear();
            }
            if next == now {
                self.due.push(number);
            }
        }
        (now != NEVER).then_some(now)
    }

    #[inline(always)]
    fn schedule(&mut self, number: usize) {
        let schedule = &self.holdings[number].schedule;
        let clock = &schedule.calls.tape.moves.clock;
        self.next[number] = schedule.moment().map_or(NEVER, |moment| self.markets.instant(clock, moment));
    }

    /// Gives each scored day before this date its mark.
    #[inline(always)]
    fn end_days_before(&mut self, date: NaiveDate) -> Result<()> {
        while let Some(day) = self.account.next_scored_day().filter(|day| *day < date) {
            self.start_day(day)?;
            if self.exposure.is_none() && self.account.lists_fills() {
                self.exposure = Some(exposure(&self.holdings));
            }
            self.account.mark_day(self.exposure.unwrap_or_default());
        }
        Ok(())
    }

    #[inline(always)]
    fn start_day(&mut self, date: NaiveDate) -> Result<()> {
        let eve = std::mem::replace(&mut self.account.today, date);
        if self.nights_count && eve < date { self.pass_night(eve) } else { Ok(()) }
    }

    fn pass_night(&mut self, eve: NaiveDate) -> Result<()> {
        self.equity_last_night = self.account.equity()?;
        if self.account.terms.max_leverage.is_some() {
            let parts = self.holdings.iter_mut().flat_map(|holding| &mut holding.parts);
            parts
                .filter_map(|part| part.position.as_mut())
                .for_each(|position| position.value_last_night = position.value());
        }
        if eve < self.last_real_day {
            overnight::accrue(eve, &mut self.holdings, &mut self.account)?;
        }
        Ok(())
    }

    /// Takes the holdings whose calls are not certain out of those that are due.
    #[inline(always)]
    fn take_conditional(&mut self) -> Vec<usize> {
        if !self.has_conditional_calls {
            return vec![];
        }
        self.due.extract_if(.., |number| self.holdings[*number].schedule.calls.are_conditional).collect()
    }
}
