//! Each leg's part in a book.

use super::detail::leg_curve;
use crate::{
    Result,
    assess::{Assessment, Backtest, Traded, if_searched, outlook_of, together},
    book::{BookFile, CalledLeg, CalledSymbol, Caller, LegSize},
    engine::{Ledger, Totals},
    progress::Progress,
    result::{BookTest, LegResult, Outlook, Span, YearlyPick},
    score::{Bookmaker, CallCounts, Verdict, alpha::covariance, bookmaker::Payoffs, stats},
    threads::try_in_parallel,
};
use nalgebra::DMatrix;

/// The legs' results, in the order of the book's file.
pub fn leg_results(
    file: &BookFile,
    legs: &[CalledLeg],
    backtest: &Backtest,
    ledger: &Ledger,
    progress: &Progress,
) -> Result<Vec<LegResult>> {
    let mut file_order: Vec<usize> = (0..legs.len()).collect();
    file_order.sort_by_key(|&place| legs[place].number);
    let whole: Vec<f64> =
        (0..ledger.dates.len()).map(|day| ledger.leg_nets.iter().map(|nets| nets[day]).sum()).collect();
    let (correlations, mut results) = (correlations(&ledger.leg_nets), Vec::new());
    for (written, &place) in file.legs.iter().zip(&file_order) {
        let (leg, nets) = (&legs[place], &ledger.leg_nets[place]);
        let symbols = backtest.book.symbols().zip(&ledger.by_symbol);
        let totals = Totals::of(symbols.filter(|((owner, _), _)| *owner == place).map(|(_, totals)| totals))?;
        let (weight, risk) = match written.size {
            LegSize::Weight(weight) => (Some(weight), None),
            LegSize::Risk(risk) => (None, Some(risk.normalize())),
        };
        let (alone, net) = (backtest.leg(place), totals.gross.minus(totals.costs)?);
        let (test, dates) = (alone.test(progress)?, alone.book.dates());
        let assessment = Assessment::new(Traded { trades: totals.trades, net }, &test.contrasts[0], &test, 0);
        let is_edge = assessment.alone(backtest.setup.tests.alpha) == Verdict::Edge;
        let is_a_rule = matches!(&leg.loaded.caller, Caller::Run(run) if !run.rules().is_empty());
        results.push(LegResult {
            name: written.name.clone(),
            terms: written.written.clone(),
            description: leg.loaded.description(),
            scored: Some(Span { days: dates.len(), first: dates[0], last: dates[dates.len() - 1] }),
            curve: leg_curve(&ledger.dates, nets),
            weight,
            risk,
            symbols: leg.symbols.len(),
            trades: totals.trades,
            gross: totals.gross,
            costs: totals.costs,
            net,
            bookmaker: bookmaker(leg),
            significance: BookTest { returns: alone.significance(&test.contrasts[0], test.p[0]) },
            if_searched: (is_edge && is_a_rule).then(|| if_searched(&alone, progress)).transpose()?,
            outlook: outlook(leg)?,
            picks: picks(leg, progress)?,
            risk_share: share_of_variance(nets, &whole),
            correlations: file_order.iter().map(|&other| correlations[place][other]).collect(),
        });
    }
    Ok(results)
}

/// That of the symbols whose prices reach the leg's last month. None unless each of those has one.
fn outlook(leg: &CalledLeg) -> Result<Option<Outlook>> {
    let last = |symbol: &CalledSymbol| symbol.scored.tape.last().date;
    let end = leg.symbols.iter().map(last).max().unwrap_or_default();
    let current = leg.symbols.iter().filter(|symbol| (end - last(symbol)).num_days() <= 31);
    let parts = try_in_parallel(current, |symbol| match (&leg.loaded.caller, &symbol.picks) {
        (Caller::Run(run), _) if run.is_fixed() => outlook_of(
            &run.rules(),
            &symbol.scored.tape,
            &symbol.record.sides,
            symbol.scored.setup,
            symbol.last_share(),
        ),
        (_, Some(picks)) => picks.outlook(symbol.last_share()),
        _ => Ok(None),
    })?;
    // A symbol with nothing worth picking will not be traded, which is an answer too.
    let is_answered = matches!(leg.loaded.caller, Caller::Pick(_)) || parts.iter().all(Option::is_some);
    if is_answered { together(&parts.into_iter().flatten().collect::<Vec<_>>()) } else { Ok(None) }
}

fn picks(leg: &CalledLeg, progress: &Progress) -> Result<Vec<YearlyPick>> {
    let of_symbols = try_in_parallel(&leg.symbols, |symbol| match &symbol.picks {
        Some(picks) => picks.delivered(symbol.name, &symbol.scored, progress),
        None => Ok(vec![]),
    })?;
    Ok(of_symbols.concat())
}

/// One symbol's calls are paid as its run's are, and those of several at the odds of all their days together.
fn bookmaker(leg: &CalledLeg) -> Bookmaker {
    if let [only] = &leg.symbols[..] {
        return Payoffs::new(&only.scored.tape.winners(), leg.loaded.setup.tests.odds).settle_calls(&only.record.sides);
    }
    let counts =
        leg.symbols.iter().map(|symbol| CallCounts::tally(&symbol.record.sides, &symbol.scored.tape.winners()));
    counts.fold(CallCounts::default(), CallCounts::plus).bookmaker()
}

fn share_of_variance(part: &[f64], whole: &[f64]) -> Option<f64> {
    stats::ratio(covariance(part, whole)?, covariance(whole, whole)?)
}

/// Of each leg's daily profit with each leg's. A book may have hundreds, so it is one product of matrices.
fn correlations(nets: &[Vec<f64>]) -> Vec<Vec<Option<f64>>> {
    let means: Vec<f64> = nets.iter().map(|own| stats::mean(own).unwrap_or(0.0)).collect();
    let centred = DMatrix::from_fn(nets[0].len(), nets.len(), |day, leg| nets[leg][day] - means[leg]);
    let products = centred.transpose() * &centred;
    let correlation = |a: usize, b: usize| stats::ratio(products[(a, b)], (products[(a, a)] * products[(b, b)]).sqrt());
    (0..nets.len()).map(|a| (0..nets.len()).map(|b| correlation(a, b)).collect()).collect()
}
