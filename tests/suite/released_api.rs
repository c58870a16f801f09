//! The released Rust API, with its types. Most of this is checked by compiling.

use fairodds::{
    Call, Error, ErrorKind, History, Money, NaiveDate, Outcome, PastBar, Period, Result, Side, Strategy, TradingDay,
    Weekday, score::*, study::*,
};
use rust_decimal::Decimal;
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::{Debug, Display};

type Figure = Option<f64>;
type Ends = Option<(f64, f64)>;

/// Compiles only if the type has these public fields, and can be copied, shared and saved.
macro_rules! fields {
    ($type:ty: $($($field:ident)+: $kind:ty),+) => {
        let _ = |value: &$type| { $($(let _: &$kind = &value.$field;)+)+ is_plain_data(value) };
    };
}

fn is_plain_data<T: Clone + Debug + Send + Sync + Serialize + DeserializeOwned>(_: &T) {}

#[rustfmt::skip]
#[test]
fn results_keep_their_fields() {
    fields!(RunResult: symbol strategy: String, verdict: Verdict, warnings notes: Vec<String>, data: Data, scored: Span,
        calls: CallCounts, pnl: Pnl, buy_and_hold: Option<Pnl>, bookmaker: Bookmaker, significance: Evidence,
        across_list: Option<AcrossList>, three_class: ScoreResult, forecasts: Option<ScoreResult>);
    fields!(ScanResult: symbol: String, warnings notes: Vec<String>, data: Data, scored: Span,
        rules_tried tests duplicates too_few_trades significant_alone survivors: usize, deflated_sharpe overfitting: Figure,
        across_list: Option<AcrossList>, out_of_sample: Option<OutOfSample>, rules: Vec<ScannedRule>);
    fields!(ScannedRule: rule: String, side: Side, t p p_adjusted: f64, interval: Ends, trades: usize, net: Money,
        p_across_list effect informedness edge_per_bet break_even_bp: Figure, verdict: Verdict, like: Option<String>);
    fields!(OutOfSample: scored: Span, verdict: Verdict, pnl: Pnl, bookmaker: Bookmaker, significance: Evidence,
        p_holm: Figure, steps: Vec<Step>);
    fields!(Step: picked_on traded_on: Span, net: Money, picks: Vec<Pick>);
    fields!(Pick: rule: String, side: Side, in_sample out_of_sample: Showing);
    fields!(Showing: t: f64, effect informedness: Figure, trades: usize, net: Money);
    fields!(AcrossList: p p_holm p_bh: f64, permutations symbols: usize);
    fields!(Data: days: usize, first last: NaiveDate, first_close last_close: Option<Decimal>);
    fields!(Span: days: usize, first last: NaiveDate);
    fields!(Failure: symbol error: String);
    fields!(Evidence: returns informedness: Significance);
    fields!(Significance: t p effect: Figure, interval: Ends);
    fields!(Pnl: trades: usize, gross costs net max_drawdown: Money, net_interval: Ends, max_drawdown_share time_in_market: f64,
        sharpe break_even_bp hit_rate profit_factor yearly_return volatility sortino: Figure);
    fields!(Bookmaker: informedness edge_per_bet coverage: Figure);
    fields!(ScoreResult: model: String, cases: u64, p_adjusted: Figure, labels notes: Vec<String>, table: Option<Confusion>,
        overall: TableScores, classes classes_by_chance: std::collections::BTreeMap<String, ClassScores>,
        dollars: Option<Money>, ranked: RankedScores, probabilities: ProbabilityScores, forecasts: RegressionScores);
    fields!(RankedScores: prevalence auc auc_p ks average_precision interpolated_precision precision_at_correct r_precision: Figure,
        gain lift: Vec<f64>, hull: Option<Hull>, best: Option<Mix>);
    fields!(TableScores: informedness prevalence_weighted_informedness markedness accuracy chance_accuracy majority_accuracy
        error_rate kappa mcc conditional_entropy mutual_information fisher_p: Figure,
        chi_squared g_squared pesaran_timmermann: Option<Statistic>);
    fields!(ClassScores: recall precision false_discovery_rate inverse_recall inverse_precision fallout jaccard f1
        arithmetic_mean geometric_mean harmonic_mean e_measure d_measure: Figure);
    fields!(Statistic: value p: f64);
    fields!(OperatingPoint: model: usize, threshold: Figure, fallout recall: f64);
    fields!(Mix: first second: OperatingPoint, second_share fallout recall: f64);
    fields!(CalibrationBin: predicted observed: f64, cases: usize);
    fields!(ProbabilityScores: log_loss brier chance_log_loss chance_brier: Figure, calibration: Vec<CalibrationBin>);
    fields!(RegressionScores: mae mse rmse r2 adjusted_r2: Figure);
    // These two can be built by callers, so they can never gain a field.
    let none = MoveCounts { up: 1, down: 1, flat: 0 };
    let calls = CallCounts { long: MoveCounts { up: 2, down: 0, flat: 0 }, short: MoveCounts::default(), none };
    assert_near!(calls.bookmaker().informedness, 1.0 / 3.0);
    let verdicts = [Verdict::TooFewTrades, Verdict::NoEvidence, Verdict::Backwards, Verdict::Unprofitable, Verdict::Edge];
    assert_eq!(verdicts.map(|verdict| verdict.to_string()).join(", "), "too few trades, no evidence, backwards, unprofitable, edge");
}

#[test]
fn measures_keep_their_signatures() {
    let table: Confusion = "56,20;12,12".parse().unwrap();
    let _: (Result<Confusion>, &[Vec<u64>], usize) = (Confusion::new(vec![]), table.counts(), Confusion::MAX_CLASSES);
    let _: [Figure; 2] = [table.expected(0, 0), table.payoff(0, 0)];
    let _: [Option<ClassScores>; 2] = [table.class(0, 0.5), table.class_by_chance(0, 0.5)];
    assert_near!(table.scores().informedness, 27.0 / 136.0);
    let ranking = Ranking::new(&[true, false], &[0.9, 0.1]).unwrap();
    let _: Vec<(f64, f64)> =
        ranking.roc().chain(ranking.precision_recall()).chain(ranking.informedness_by_threshold()).collect();
    let _: [Figure; 5] =
        [ranking.auc(), ranking.auc_p(), ranking.ks(), ranking.average_precision(), ranking.r_precision()];
    let _: [Figure; 4] =
        [ranking.interpolated_precision(0.5), ranking.precision_at(1), ranking.gain(0.5), ranking.lift(0.5)];
    let hull = Hull::new([&ranking]).unwrap();
    let _: (&[OperatingPoint], OperatingPoint, Option<Mix>) = (hull.points(), hull.best(1.0, 1.0, 0.5), hull.mix(0.5));
    let _: Result<ProbabilityScores> = ProbabilityScores::new(&[true], &[0.5]);
    let _: Result<RegressionScores> = RegressionScores::new(&[1.0], &[1.0], 1);
}

struct UsesEverything;

impl Strategy for UsesEverything {
    fn call(&mut self, day: &TradingDay, past: &History) -> Call {
        let _: (NaiveDate, [Option<bool>; 2]) = (day.date(), [day.after_holiday(), day.before_holiday()]);
        let _: [Option<u16>; 4] = [Period::Week, Period::Month, Period::Quarter, Period::Year]
            .map(|period| day.from_start(period).or(day.from_end(period)));
        let bars: &[PastBar] = past.bars();
        let _: Option<(NaiveDate, Figure, f64)> = bars.last().map(|bar| (bar.date, bar.open, bar.close));
        let _: (Figure, f64) = (past.last_return(), past.round_trip_cost());
        let call = Call::SHORT.with_probability(0.4).with_expected_return(-0.001);
        let _: (Option<Side>, Figure, Figure) = (Call::LONG.side, call.probability, call.expected_return);
        if day.weekday() == Weekday::Mon { call } else { Call::NONE }
    }

    fn learn(&mut self, _: &TradingDay, outcome: &Outcome) {
        let _: f64 = outcome.total_return;
        match outcome.winner {
            Some(Side::Long | Side::Short) | None => {}
        }
    }
}

fn is_a_study<R>(study: &Study<R>) -> (&Vec<String>, &Vec<Failure>, &Vec<R>)
where
    Study<R>: Debug + Display + Send + Sync + Serialize + DeserializeOwned + std::panic::UnwindSafe,
{
    (&study.warnings, &study.failed, &study.results)
}

#[test]
fn studies_keep_their_signatures() -> Result<()> {
    let (prices, folder) = ([Input::bytes("x", crate::support::noise(1, 300))], tempfile::tempdir().unwrap());
    let settings = Settings::new().with("permutations", 99)?;
    let own: Study<RunResult> = run_strategy(&prices, &settings, "own", || UsesEverything)?;
    let rule: Study<RunResult> = run(&prices, &settings.clone().with("short", "mon")?)?;
    let net: Money = own.results[0].pnl.net;
    let _: (Decimal, f64, String) = (net.to_decimal(), net.to_f64(), net.into());
    assert_eq!(net, is_a_study(&rule).2[0].pnl.net);
    let scanned: Study<ScanResult> = scan(&prices, &settings)?;
    let scored: Study<ScoreResult> = score(None::<&Input>, &Settings::default().with("table", "1,2;3,4")?)?;
    let _ = (is_a_study(&scanned), is_a_study(&scored));
    let _: [String; 3] = [rule.to_json()?, scanned.to_json()?, scored.to_json()?];
    let _: [String; 3] = [rule.to_html()?, scanned.to_html()?, scored.to_html()?];
    rule.save(folder.path()).and(scanned.save(folder.path())).and(scored.save(folder.path()))?;
    let error: Error = run(&[Input::path("gone.csv")], &settings).unwrap_err();
    assert!([ErrorKind::Data, ErrorKind::Io, ErrorKind::Interrupted].iter().all(|kind| *kind != error.kind()));
    assert_eq!(error.kind(), ErrorKind::Usage);
    Ok(())
}

#[test]
fn books_tables_orders_and_trades_are_library_calls() -> Result<()> {
    let desk = crate::support::Desk::with(crate::support::closes(&[100.0, 110.0, 110.0, 110.0, 110.0, 110.0]));
    crate::support::book(&desk, "exchange='XNYS';cash='3.6%'", &["prices='p.csv';long='tue';weight=0.5"]);
    let (prices, free) = ([Input::path(desk.path("p.csv"))], Settings::new().with("spread", 0)?);

    let book: Study<PortfolioResult> = portfolio(desk.path("b.toml"), &free)?;
    let leg: &LegResult = &is_a_study(&book).2[0].legs[0];
    assert_eq!(leg.net.to_decimal(), Decimal::from(500));
    let fills: &[FillRow] = book.fills()?;
    assert_eq!((fills[1].action, fills[1].quantity, fills[1].reason), (Action::Sell, Decimal::from(-50), Reason::Call));
    assert_eq!((book.payments()?[0].kind, book.payments()?[0].cash.to_f64()), (PaymentKind::Interest, 0.5));
    assert_eq!(book.equity()?[0].equity.to_f64(), 10_500.5);

    let coming: Orders = orders(Some(&desk.path("b.toml")), &Settings::new().with("from", "1999-01-11")?)?;
    assert_eq!((coming.orders[0].action, coming.orders[0].value.to_f64()), (Action::Buy, 5_000.0));

    let by_day: Study<TableResult> = table(&prices, &Settings::new().with("rows", "{tue..wed}")?)?;
    assert_near!(is_a_study(&by_day).2[0].cells[0].mean, 0.1);

    let rule = free.with("long", "tue")?;
    let trades: Vec<TradeRow> = run(&prices, &rule)?.trades("p")?;
    assert_eq!((trades.len(), trades[0].net.to_f64()), (1, 1_000.0));
    assert_eq!(run(&prices, &rule.with("no-report", true)?)?.trades("p").unwrap_err().kind(), ErrorKind::Usage);
    Ok(())
}
