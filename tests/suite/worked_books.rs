//! Books on real vendor files, each of which has an answer that needs no simulator. `FAIRODDS_CORPUS` names their folder.

use crate::{
    corpus::path,
    support::{Desk, book, number, traded},
};

fn spy(keys: &str) -> String {
    format!("prices='{}';{keys}", path("long/spy_yfinance_1993.csv"))
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn legs_that_cancel_cost_nothing() {
    let pair = |first: &str, second: &str| {
        format!("prices='{}';symbols='{first}';versus='{second}';long='tue';weight=0.5", path("panel/dow30.csv"))
    };
    let harmless_key = [spy("long='mon';weight=0.5"), spy("date_format='%Y-%m-%d';short='mon';weight=0.5")];
    for legs in [harmless_key, [pair("KO", "PG"), pair("PG", "KO")]] {
        let pnl = traded(&Desk::new(), "", &legs)["pnl"].take();
        assert_eq!((&pnl["costs"], &pnl["net"]), (&"0".into(), &"0".into()));
        assert!(number(&pnl["trades"]) > 100.0);
    }
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn spy_against_itself_and_above_400() {
    let desk = Desk::with(std::fs::read(path("long/spy_yfinance_1993.csv")).unwrap());
    desk.write("copy.csv", desk.read("p.csv"));
    assert_eq!(desk.run("--versus copy.csv --short always --compound --spread 0")["pnl"]["net"], "0");
    desk.run("--long 'close > 400' --out r");
    // The close first passed 400 on 1 April 2021, which the next close knew.
    assert_eq!(desk.column("r/trades.csv", "entry_date")[0], "2021-04-05");
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn an_exchange_rate_that_ended_in_1993_is_refused() {
    let desk = Desk::new();
    desk.write("fx.csv", "date,close\n1993-01-04,1.25\n1993-01-05,1.26\n");
    assert_has!(
        book(&desk, "", &[spy("fx='fx.csv';long='wed';weight=1")]).ends(1, "portfolio b.toml").1,
        "fx.csv",
        "1993-01-05"
    );
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn a_target_of_ten_percent_on_spy() {
    for (calls, volatility, most_leverage) in [
        ("long='always'", 0.089, 1.2),
        ("strategy='turn-of-month'", 0.083, 3.0),
        ("strategy='january'", 0.057, 2.7),
        ("strategy='santa-claus'", 0.031, 3.0),
    ] {
        let desk = Desk::new();
        let result = traded(&desk, "volatility_target='10%'", &[spy(&format!("{calls};weight=1"))]);
        assert_near!(result["pnl"]["volatility"], volatility, 0.002);
        let longs = desk.column("r/equity.csv", "long").into_iter().map(|value| value.parse::<f64>().unwrap());
        let peak = longs.fold(0.0, f64::max) / 10_000.0;
        assert!(peak <= most_leverage, "{calls}: {peak}");
    }
}

#[test]
#[ignore = "needs FAIRODDS_CORPUS"]
fn tokyo_does_not_see_new_york() {
    let (desk, prices) = (Desk::new(), path("panel/world_indices.csv"));
    desk.json(&format!("inspect '{prices}' --symbols 'S&P 500' --export s.csv"));
    let mut returns = String::from("date,close\n");
    let rows = desk
        .column("s.csv", "date")
        .into_iter()
        .zip(desk.column("s.csv", "close").into_iter().map(|close| close.parse::<f64>().unwrap()));
    for pair in rows.collect::<Vec<_>>().windows(2) {
        returns += &format!("{},{:.6}\n", pair[1].0, pair[1].1 / pair[0].1 - 1.0);
    }
    desk.write("s.csv", returns);
    let t = |flags: &str| {
        let result =
            desk.result(&format!("run '{prices}' --symbols 'Nikkei 225' --permutations 99 --from 2001-01-01 {flags}"));
        number(&result["significance"]["returns"]["t"])
    };
    for rules in [
        "--versus 'S&P 500' --long 'return(1) < 0' --short 'return(1) > 0'",
        "--series s=s.csv --long 'series:s > 0' --short 'series:s < 0'",
    ] {
        assert_eq!(t(&format!("{rules} --same-close")), t(rules));
        assert!(t(rules).abs() < 4.0, "{rules}");
    }
}
