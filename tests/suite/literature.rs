//! The figures of docs/literature.md, from the study files in strategies/literature.

use crate::{
    corpus::{SP500, path},
    support::{Desk, items, number},
};
use serde_json::Value;
use std::fs;

fn study(command: &str, name: &str) -> Value {
    let desk = Desk::new();
    desk.copy("strategies/literature", ".").copy(&path("futures/wheat"), "data/wheat");
    for (file, own) in [
        (SP500, "sp500.csv"),
        ("long/djia_measuringworth_1885.csv", "djia.csv"),
        ("long/F-F_Research_Data_Factors_daily.CSV", "F-F_Research_Data_Factors_daily.CSV"),
        ("intraday/spy_30min_closes_2006_2018.csv", "spy-30min.csv"),
        ("returns/17_Industry_Portfolios.csv", "17_Industry_Portfolios.csv"),
    ] {
        desk.write(&format!("data/{own}"), fs::read(path(file)).unwrap());
    }
    desk.result(&format!("{command} {name}.toml"))
}

/// One figure of each row, to a tenth once it is multiplied by `unit`.
fn figures(rows: &Value, key: &str, unit: f64) -> Vec<f64> {
    items(rows).iter().map(|row| (number(&row[key]) * unit * 10.0).round() / 10.0).collect()
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn weekdays_turns_of_the_month_and_holidays() {
    let cells = |name| study("table --config", name)["cells"].take();
    assert_eq!(figures(&cells("cross-1973"), "share_up", 100.0), [40.8, 62.5, 35.9, 53.9, 53.6, 53.7]);
    for (name, basis_points) in [
        ("french-1980", &[-22.7, -11.6, -12.0, -16.1, -12.8, -9.9, 2.1][..]),
        ("lakonishok-smidt-1988", &[12.5, 31.7, 6.6]),
        ("ariel-1990", &[31.1, 21.0, 12.1]),
        ("mcconnell-xu-2008", &[14.8, -7.1, 7.6]),
    ] {
        assert_eq!(figures(&cells(name), "mean", 1e4), basis_points, "{name}");
    }
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn the_fed_the_last_half_hour_wheat_and_industries() {
    for (name, key, unit, expected) in [
        ("lucca-moench-2015", "effect", 1e4, &[78.7, 8.8, 16.2][..]),
        ("cieslak-2019", "effect", 1e4, &[12.1, -5.6, -19.4]),
        ("gao-2018", "net", 1.0, &[5_891.0, -808.4]),
        ("moore-wheat", "net", 1.0, &[8_550.0, -5_112.5]),
    ] {
        assert_eq!(figures(&study("run --config", name)["periods"], key, unit), expected, "{name}");
    }
    let periods = study("portfolio", "heston-sadka-2008")["periods"].take();
    assert_eq!(figures(&periods, "net", 1.0), [37_019.3, -969.0, -6_413.7]);
    assert_eq!(figures(&periods, "days", 1.0), [456.0, 72.0, 201.0]);
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn monday_survives_a_century_of_the_dow_and_not_the_years_after() {
    let scan = study("scan --permutations 99 --top 1 --config", "sullivan-2001");
    let (best, after) = (&scan["rules"][0], &scan["out_of_sample"]);
    assert_eq!(
        (&scan["rules_tried"], &best["rule"], &best["verdict"]),
        (&10_716.into(), &"mon".into(), &"edge".into())
    );
    assert_eq!((&best["recent"]["status"], &after["verdict"]), (&"faded".into(), &"no evidence".into()));
    assert_near!(best["t"], 8.66, 0.005);
    assert_near!(after["pnl"]["net"], -7_298.81, 0.005);
}
