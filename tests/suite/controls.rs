//! Tests that allow for other rules, figures and factors.

use crate::{
    corpus::path,
    markets::{Market, file, weekdays},
    support::{Desk, book, items, noise, number, strong_fridays},
};

const AS_PAPERS: &str = "--test plain --no-clip --permutations 199";

#[test]
fn the_worked_value_for_rules() {
    let desk = Desk::new();
    let run = desk
        .copy("data", "data")
        .result(&format!("run data/wti.csv --to 2018-12-31 --long thu --control mon --control fri {AS_PAPERS}"));
    assert_eq!(run["scored"]["days"], 8_318);
    assert_near!(number(&run["significance"]["returns"]["effect"]) * 1e4, 10.533028);
    assert_near!(run["significance"]["returns"]["t"], 1.375620);
    let alone = desk.result(&format!("run data/wti.csv --to 2018-12-31 --long thu {AS_PAPERS}"));
    assert_eq!((&run["without_controls"], &run["pnl"]), (&alone["significance"]["returns"], &alone["pnl"]));
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn the_worked_value_for_factors() {
    let (industries, factors) =
        (path("returns/17_Industry_Portfolios.csv"), path("returns/F-F_Research_Data_Factors.csv"));
    for columns in ["", "--factor-columns Mkt-RF,SMB,HML"] {
        let flags = format!("--symbols Clths --returns percent --long jan --factors '{factors}' {columns} {AS_PAPERS}");
        let run = Desk::new().result(&format!("run '{industries}' {flags}"));
        assert_eq!(run["scored"]["days"], 1_191);
        assert_near!(number(&run["significance"]["returns"]["effect"]) * 1e4, 48.935999);
        assert_near!(run["significance"]["returns"]["t"], 1.175653);
        assert_near!(number(&run["without_controls"]["effect"]) * 1e4, 186.85, 0.005);
    }
}

/// p.csv is one and a half times a market with strong Fridays, and noise. f.csv has the market's returns, times `unit`.
fn with_a_factor(unit: f64) -> Desk {
    let market: Vec<f64> = Market::Drift
        .returns(1, 1_501)
        .iter()
        .enumerate()
        .map(|(day, own)| own + if day % 5 == 4 { 0.005 } else { 0.0 })
        .collect();
    let desk = Desk::with(file(
        market.iter().zip(Market::Drift.returns(2, 1_501)).map(|(market, own)| 1.5 * market + own / 4.0),
    ));
    let rows: String = weekdays().zip(&market).map(|(date, own)| format!("{date},{:.10},0.01\n", own * unit)).collect();
    desk.write("f.csv", format!("date,market,RF\n{rows}"));
    desk
}

#[test]
fn an_edge_that_is_only_a_factors_goes_whatever_the_factors_unit() {
    for unit in [1.0, 100.0] {
        let run = with_a_factor(unit).run("--long fri --factors f.csv");
        assert!(
            number(&run["without_controls"]["t"]) > 5.0 && number(&run["significance"]["returns"]["t"]).abs() < 3.0
        );
        let [market] = items(&run["controls"]) else { panic!("{}", run["controls"]) };
        assert_near!(market["coefficient"], 1.5, 3.0 * number(&market["error"]));
    }
}

#[test]
fn every_command_gives_a_rule_the_same_figures() {
    let (desk, controls) =
        (with_a_factor(1.0), "--control mon --control 'return(1)' --factors f.csv --permutations 199");
    let run = desk.result(&format!("run p.csv --long fri {controls}"));
    let expected = &run["significance"]["returns"];
    let cell = desk.result(&format!("table p.csv --rows fri {controls}"))["cells"][0].take();
    let scanned = desk.result(&format!("scan p.csv --rule fri {controls}"))["rules"][0].take();
    let leg = "prices='p.csv';long='fri';weight=1;control=['mon','return(1)'];factors='f.csv'";
    let traded = book(&desk, "", &[leg]).result("portfolio b.toml --permutations 199");
    assert_eq!(
        (&cell["t"], &cell["p"], &traded["significance"]["returns"]),
        (&expected["t"], &expected["p"], expected)
    );
    assert_near!(scanned["t"], number(&expected["t"]).abs());
    assert_eq!(cell["specifications"][3]["controls"], run["controls"]);
    assert_eq!(cell["specifications"][0]["effect"], run["without_controls"]["effect"]);

    desk.write("q.csv", desk.read("p.csv"));
    let pooled = desk.json(&format!("run p.csv q.csv --long fri {controls}"))["pooled"].take();
    assert_near!(pooled["effect"], number(&expected["effect"]), 1e-8);
}

#[test]
fn a_scan_finds_what_is_left() {
    let desk = Desk::with(strong_fridays(1, 2_000));
    let scan =
        |flags| desk.result(&format!("scan p.csv --rule {{mon..fri}} --rule fri#{{1..4}} --permutations 199 {flags}"));
    assert!(number(&scan("")["survivors"]) >= 5.0);
    let left = scan("--control fri");
    assert_eq!([&left["rules_tried"], &left["duplicates"], &left["survivors"]], [8, 1, 0]);
}

#[test]
fn a_table_has_a_column_for_each_specification_in_every_format() {
    let desk = with_a_factor(1.0);
    let printed = |format| {
        desk.ends(0, &format!("table p.csv --rows fri --control mon --factors f.csv --no-report --format {format}")).0
    };
    assert_has!(printed("text"), "(1)", "(3)", "market", "bp*** (");
    assert_has!(printed("markdown"), "| Row | Term | (1) | (2) | (3) |\n", "|  | market |  |  | 1.");
    assert_has!(printed("latex"), "Row & Term & (1) & (2) & (3) \\\\\n");
    assert_has!(
        printed("csv"),
        "symbol,row,column,period,term,figure,(1),(2),(3)\n",
        "p,fri,,,market,coefficient,,,1."
    );
}

#[test]
fn what_cannot_be_controlled_for_is_refused() {
    let desk = with_a_factor(1.0);
    desk.write("short.csv", desk.read("f.csv").lines().take(900).collect::<Vec<_>>().join("\n"));
    desk.write("monthly.csv", "date,m\n199901,1.2\n199902,-3\n199903,2\n199904,-1\n")
        .write("prices.csv", noise(3, 1_500));
    for (status, flags, fault) in [
        (1, "run p.csv --long thu,fri --control thu --control fri", "explain the calls entirely"),
        (1, "run p.csv --long fri --control sun", "the same on every day"),
        (1, "run p.csv --long fri --factors short.csv", "--from and --to"),
        (1, "run p.csv --long fri --factors monthly.csv", "a return for each month"),
        (1, "run p.csv --long fri --factors prices.csv", "prices"),
        (2, "run p.csv --long fri --factors f.csv --factor-columns markt", "Did you mean `market`"),
        (2, "run p.csv --long fri --factor-columns market", "without --factors"),
        (2, "scan p.csv --control mon --by informedness", "--by informedness"),
    ] {
        assert_has!(desk.ends(status, flags).1, fault);
    }
}
