//! The scorecard against worked values, scikit-learn and SciPy.

use crate::support::{Desk, closes, items, number};
use fairodds::score::{CallCounts, Confusion, Hull, MoveCounts, ProbabilityScores, Ranking};
use serde_json::Value;

fn table(counts: &str) -> Confusion {
    counts.parse().unwrap()
}

#[test]
fn the_bookmaker_for_any_number_of_classes() {
    for (counts, informedness, by_prevalence) in [
        ("56,20;12,12", 27.0 / 136.0, 27.0 / 136.0),
        ("3834,639;16,951", 0.593957, 0.593957),
        ("50,10,5;8,20,7;2,10,8", 0.453785, 0.4425),
        ("0,30,0;0,0,20;50,0,0", -0.549643, -0.510714),
    ] {
        let scores = table(counts).scores();
        assert_near!(scores.informedness, informedness);
        assert_near!(scores.prevalence_weighted_informedness, by_prevalence, 5e-5);
    }
}

#[test]
fn the_bookmaker_for_a_caller_who_may_pass() {
    let moves = |up, down, flat| MoveCounts { up, down, flat };
    for (long, short, none, informedness, edge) in [
        (moves(12, 6, 2), moves(8, 11, 1), moves(30, 23, 7), 0.1025, 0.249324),
        (moves(12, 6, 2), moves(0, 0, 0), moves(38, 34, 8), 0.045, 0.225),
        (moves(0, 0, 0), moves(8, 11, 1), moves(42, 29, 9), 0.0575, 0.272368),
        (moves(50, 40, 10), moves(0, 0, 0), moves(0, 0, 0), 0.0, 0.0),
    ] {
        let score = CallCounts { long, short, none }.bookmaker();
        assert_near!(score.informedness, informedness);
        assert_near!(score.edge_per_bet, edge);
    }
}

#[test]
fn trailing_odds_come_from_earlier_days_only() {
    // 250 days of which 200 rise, then one fall that is called short: it pays 250 / (2 x 50).
    let steps = (0..251).map(|day| if day % 5 == 0 { -1.0 } else { 1.0 });
    let prices: Vec<f64> = [0.0]
        .into_iter()
        .chain(steps)
        .scan(100.0, |price, step| Some(*price + step).inspect(|now| *price = *now))
        .collect();
    let result = Desk::with(closes(&prices)).run("--short always --odds trailing");
    assert_near!(result["bookmaker"]["informedness"], 2.5);
}

#[test]
fn a_move_of_exactly_the_flat_band_is_flat() {
    let result = Desk::with(closes(&[100.0, 100.1, 101.0, 100.95, 99.0])).run("--long always --flat-band 10bp");
    assert_eq!(result["calls"]["long"], serde_json::json!({"up": 1, "down": 1, "flat": 2}));
    assert_eq!(result["three_class"]["table"][0], serde_json::json!([1, 2, 1]));
}

#[test]
fn the_worked_two_class_tables() {
    let first = table("56,20;12,12");
    let (class, whole) = (first.class(0, 0.5).unwrap(), first.scores());
    for (figure, expected) in [
        (class.precision, 0.736842),
        (class.recall, 0.823529),
        (class.f1, 0.777778),
        (class.jaccard, 0.636364),
        (class.d_measure, 1.0 - 1.0 / (76.0 / 56.0 + 68.0 / 56.0 - 1.0)),
        (class.arithmetic_mean, (56.0 / 76.0 + 56.0 / 68.0) / 2.0),
        (class.geometric_mean, 56.0 / f64::sqrt(76.0 * 68.0)),
        (first.class_by_chance(0, 0.5).unwrap().precision, 0.68),
        (first.expected(0, 1), 76.0 * 32.0 / 100.0),
        (first.payoff(0, 0), 1.0 / 0.68),
        (first.payoff(0, 1), -1.0 / 0.32),
        (whole.accuracy, 0.68),
        (whole.markedness, 0.236842),
        (whole.mcc, 0.216841),
        (whole.kappa, 0.212598),
        (whole.conditional_entropy, 0.871921),
        (whole.chi_squared.map(|test| test.value), 4.702012),
        (whole.chi_squared.map(|test| test.p), 0.030127),
        (whole.g_squared.map(|test| test.value), 4.500039),
        (whole.fisher_p, 0.043920),
    ] {
        assert_near!(figure, expected);
    }
    // The statistic as Pesaran and Timmermann write it.
    let (called, occurred, n) = (0.76, 0.68, 100.0);
    let chance: f64 = called * occurred + (1.0 - called) * (1.0 - occurred);
    let (a, b): (f64, f64) = (called * (1.0 - called), occurred * (1.0 - occurred));
    let of_chance = (0.36_f64.powi(2) * a + 0.52_f64.powi(2) * b) / n + 4.0 * a * b / (n * n);
    assert_near!(
        whole.pesaran_timmermann.unwrap().value,
        (0.68 - chance) / (chance * (1.0 - chance) / n - of_chance).sqrt()
    );

    let second = table("3834,639;16,951");
    assert_near!(second.class(0, 0.5).unwrap().precision, 0.857143);
    assert_near!(second.class(0, 0.5).unwrap().recall, 0.995844);
    assert_near!(second.scores().accuracy, 0.879596);
    assert_near!(second.scores().kappa, 0.671140);
}

#[test]
fn the_worked_ranking() {
    let positive = [1, 1, 0, 1, 0, 1, 0, 0, 1, 0].map(|outcome| outcome == 1);
    let given = [0.9, 0.8, 0.7, 0.7, 0.55, 0.5, 0.4, 0.3, 0.3, 0.1];
    let (ranking, scores) =
        (Ranking::new(&positive, &given).unwrap(), ProbabilityScores::new(&positive, &given).unwrap());
    for (figure, expected) in [
        (ranking.auc(), 0.76),
        (ranking.average_precision(), 0.794444),
        (ranking.ks(), 0.4),
        (scores.log_loss, 0.555764),
        (scores.brier, 0.19325),
        (ranking.r_precision(), 3.0 / 5.0),
        (ranking.precision_at(4), 4.0 / 6.0),
        (ranking.interpolated_precision(0.5), 3.0 / 4.0),
        // The third place is a tie of one positive and one negative.
        (ranking.gain(0.3), 2.5 / 5.0),
        (ranking.lift(0.2), 2.0),
    ] {
        assert_near!(figure, expected);
    }
    let hull = Hull::new([&ranking]).unwrap();
    let corners: Vec<_> = hull.points().iter().map(|point| (point.fallout, point.recall)).collect();
    assert_eq!(corners, [(0.0, 0.0), (0.0, 0.4), (0.4, 0.8), (0.8, 1.0), (1.0, 1.0)]);
    assert_eq!(hull.best(2.0, 1.0, 0.5).threshold, Some(0.8));
    assert_eq!(hull.best(1.0, 3.0, 0.5).threshold, Some(0.3));
}

#[test]
fn the_measures_match_scikit_learn_and_scipy() {
    let cases: Value = serde_json::from_str(include_str!("../expected/scores.json")).unwrap();
    assert_eq!(items(&cases).len(), 8);
    for case in items(&cases) {
        let rows = items(&case["actual"]).iter().zip(items(&case["model"])).map(|(a, b)| format!("{a},{b}\n"));
        let desk = Desk::with("actual,model\n".to_owned() + &rows.collect::<String>());
        let result = desk
            .result(&format!("score p.csv --actual actual --{} model --weight 0.2", case["kind"].as_str().unwrap()));
        for (measure, expected) in case["expected"].as_object().unwrap() {
            let found = number(result.pointer(measure).unwrap());
            assert!((found - number(expected)).abs() < 1e-9, "{measure} is {found}, not {expected}");
        }
    }
}

#[test]
fn two_models_mix_to_reach_a_point_on_their_joint_hull() {
    // One finds half the positives with no false alarm; the other finds all, with half the negatives.
    let desk = Desk::with("y,strict,loose\n1,.9,.6\n1,.2,.6\n0,.2,.6\n0,.2,.1\n");
    let study =
        desk.json("score p.csv --actual y --probability strict --probability loose --miss-cost 9 --max-fallout 0.25");
    let best = &study["joint"]["best"];
    assert_eq!((&best["first"]["model"], &best["second"]["model"]), (&0.into(), &1.into()));
    assert_near!(best["second_share"], 0.5);
    assert_near!(best["recall"], 0.75);
}

#[test]
fn payoffs_give_dollars_and_any_label_can_be_positive() {
    assert_eq!(Desk::new().result("score --table 56,20;12,12 --payoff 5,-1.5;0,0.1")["dollars"], "251.2");
    let desk = Desk::with("state,p\nseizure,0.9\nrest,0.2\nrest,0.6\n");
    assert_near!(desk.result("score p.csv --actual state --probability p --positive seizure")["auc"], 1);
}

#[test]
fn what_is_undefined_is_null_with_a_reason() {
    let one_class = Desk::with("y,p\n1,0.9\n1,0.2\n").result("score p.csv --actual y --probability p --out r");
    assert!(one_class["auc"].is_null() && one_class["informedness"].is_null());
    assert_has!(one_class["notes"], "Only one class occurs", "AUC");
    let certain = Desk::with("y,p\n1,0\n0,0\n1,1\n").result("score p.csv --actual y --probability p --out r");
    assert!(certain["log_loss"].is_null());
    assert_near!(certain["brier"], 1.0 / 3.0);
    assert_has!(certain["notes"], "exactly 0");
}

#[test]
fn good_probabilities_of_a_rare_class_are_skill_though_none_reaches_the_threshold() {
    let desk = Desk::new();
    desk.write("y.csv", format!("y,p\n{}{}", "1,0.3\n".repeat(10), "0,0.01\n".repeat(190)));
    let (summary, _) = desk.ends(0, "score y.csv --actual y --probability p --no-report");
    assert_has!(summary, "Informed: the model has AUC 1.000", "informedness is 0.000");
}

#[test]
fn the_best_of_several_models_pays_for_the_others() {
    let (desk, rows) = (Desk::new(), [("1,1,1\n", 56), ("0,1,1\n", 20), ("1,0,1\n", 12), ("0,0,1\n", 12)]);
    desk.write("y.csv", rows.iter().fold("y,a,b\n".to_owned(), |text, (row, times)| text + &row.repeat(*times)));
    // Fisher's p for a alone is 0.043920.
    let both = "score y.csv --actual y --predicted a --predicted b";
    assert_near!(desk.result(both)["p_adjusted"], 2.0 * 0.043920, 2e-6);
    assert_has!(desk.ends(0, both).0, "No evidence of skill: the best model, a,", "across 2 models");
}

#[test]
fn one_class_in_two_spellings_is_one_class_or_a_refusal() {
    let desk = Desk::new();
    for (yes, no) in [("True", "False"), ("1.0000", "-0.0"), ("1.000e+00", "0.000e+00"), ("\"1,0\"", "0")] {
        desk.write("y.csv", format!("y,c\n1,{yes}\n0,{no}\n1,{yes}\n0,{yes}\n"));
        for flags in ["--actual y --predicted c", "--actual c --predicted y"] {
            assert_near!(desk.result(&format!("score y.csv {flags}"))["accuracy"], 0.75);
        }
    }
    for (text, actual, message) in [
        ("y,c\n1,1\n-1,0\n", "y", "calls `0`, which never occurs, and never calls `-1`"),
        ("y,c\nY,y\nN,n\n", "y", "Spell the classes alike"),
        ("y,c\n1,1\nNA,0\n", "y", "line 3: `y` is marked as missing"),
        ("0,1\n1,1\n", "1", "Add a header"),
        ("cat,cat\ndog,cat\ncat,dog\n", "1", "Add a header"),
    ] {
        assert_has!(
            desk.write("y.csv", text).ends(1, &format!("score y.csv --actual {actual} --predicted 2")).1,
            message
        );
    }
    desk.write("y.csv", "y,c\n1,1\n-1,0\n");
    assert_near!(desk.result("score y.csv --actual y --predicted c --labels 1,0,-1")["accuracy"], 0.5);
    desk.write("y.csv", "y,c\nTrue,1.0\nFalse,0.0\n");
    assert_near!(desk.result("score y.csv --actual y --predicted c --labels true,false")["accuracy"], 1.0);
}
