//! Trades and dollars on inputs small enough to work out by hand.

use crate::support::{Desk, closes, dated, noise, number};
use chrono::{Months, NaiveDate};
use serde_json::Value;

/// One unit and no spread, unless the flags say otherwise.
fn pnl(prices: &str, flags: &str) -> Value {
    let sized = ["--units", "--stake", "--compound"].iter().any(|flag| flags.contains(flag));
    let (size, spread) =
        (if sized { "" } else { "--units 1" }, if flags.contains("--spread") { "" } else { "--spread 0" });
    Desk::with(prices).run(&format!("{flags} {size} {spread}"))["pnl"].take()
}

#[test]
fn gross_costs_and_net_are_exact() {
    let cases: [(&[f64], &str, u64, [&str; 3]); 16] = [
        (&[100.0, 90.0], "--short always --units 10", 1, ["100", "0", "100"]),
        (&[100.0, 101.0], "--long always --commission 1%", 1, ["1", "2.01", "-1.01"]),
        (&[100.0, 100.0], "--long always --spread 1%", 1, ["0", "1", "-1"]),
        (&[100.0, 110.0], "--long tue", 1, ["10", "0", "10"]),
        (&[18.27, -37.63], "--long always --commission 1%", 1, ["-55.9", "0.559", "-56.459"]),
        (&[-10.0, -5.0], "--long always --stake 100", 1, ["50", "0", "50"]),
        // Tuesday's move runs from Monday's close, and the next two days join it in one trade.
        (&[100.0, 101.0, 103.0, 106.0, 110.0], "--long tue..thu --commission 1/order", 1, ["6", "2", "4"]),
        (&[100.0, 101.0, 103.0], "--long tue --short wed --commission 1/order", 2, ["-1", "4", "-5"]),
        (&[100.0, 110.0], "--long always --units 10 --commission 0.005/unit --min-commission 1", 1, ["100", "2", "98"]),
        (
            &[100.0, 110.0],
            "--long always --units 1000 --commission 0.005/unit --min-commission 1",
            1,
            ["10000", "10", "9990"],
        ),
        (&[100.0, 110.0], "--long always --slippage 10bp", 1, ["10", "0.21", "9.79"]),
        // A quarter-point spread costs 12.50 on a contract of 50 a point; commission is by the contract.
        (
            &[100.0, 102.0],
            "--long always --multiplier 50 --spread 0.25/unit --commission 2/unit",
            1,
            ["100", "16.5", "83.5"],
        ),
        (&[100.0, 110.0, 50.0, 55.0], "--long tue,thu --stake 1000", 2, ["200", "0", "200"]),
        (&[100.0, 110.0, 50.0, 55.0], "--long tue,thu --compound --capital 1000", 2, ["210", "0", "210"]),
        // Friday to Monday is three days of a yearly 36.5% on 100, and longs borrow nothing.
        (&[100.0; 6], "--short mon --borrow 36.5%", 1, ["0", "0.3", "-0.3"]),
        (&[100.0; 6], "--long mon --borrow 36.5%", 1, ["0", "0", "0"]),
    ];
    for (prices, flags, trades, money) in cases {
        let pnl = pnl(&closes(prices), flags);
        assert_eq!(pnl["trades"], trades, "{flags}");
        assert_eq!([&pnl["gross"], &pnl["costs"], &pnl["net"]], money, "{flags}");
    }
}

#[test]
fn a_trade_open_at_the_end_is_closed_and_marked() {
    let desk = Desk::with(closes(&[100.0, 95.0, 90.0]));
    desk.run("--long always --units 1 --spread 0 --out r");
    assert_eq!(
        desk.read("r/trades.csv").lines().nth(1),
        Some("long,1999-01-04,100,1999-01-06,90,2,1,-10,0,-10,true,-5,1999-01-05,-10,1999-01-06,end,,,0,0")
    );
}

#[test]
fn the_three_holding_windows() {
    let bars = "date,open,close\n2020-01-06,100,101\n2020-01-07,103,107\n2020-01-08,115,131\n";
    for (hold, trades, gross) in [("close", 1, "30"), ("day", 3, "21"), ("night", 2, "10")] {
        let pnl = pnl(bars, &format!("--long always --hold {hold}"));
        assert_eq!((&pnl["trades"], &pnl["gross"]), (&trades.into(), &gross.into()), "{hold}");
    }
}

#[test]
fn a_fall_below_zero_is_a_down_move_and_a_zero_entry_voids_the_day() {
    assert_eq!(Desk::with(closes(&[18.27, -37.63, -40.0])).run("--long always")["calls"]["long"]["down"], 2);
    let result = Desk::with(closes(&[5.0, 0.0, 4.0, 5.0])).run("--long always --keep-doubtful");
    assert_eq!(result["scored"]["days"], 2);
    assert_has!(result["warnings"], "1 day voided", "1999-01-06");
}

#[test]
fn drawdown_counts_from_the_start_and_inside_trades() {
    assert_near!(pnl(&closes(&[100.0, 90.0, 94.5]), "--long always --compound")["max_drawdown_share"], 0.1);
    assert_eq!(pnl(&closes(&[100.0, 80.0, 100.0]), "--long always")["max_drawdown"], "20");
}

#[test]
fn equity_falling_below_zero_is_a_loss() {
    // Equity goes 10, -20, -50: two returns of -300% of the capital.
    let pnl = pnl(&closes(&[100.0, 70.0, 40.0]), "--long always --capital 10");
    assert_near!(pnl["yearly_return"], -3.0 * 365.25);
    assert_near!(pnl["max_drawdown_share"], 6);
}

#[test]
fn ruin_stops_trading() {
    let result = Desk::with(closes(&[100.0, 300.0, 280.0, 50.0])).run("--short always --compound --spread 0");
    assert_eq!((&result["pnl"]["trades"], &result["pnl"]["net"]), (&1.into(), &"-20000".into()));
    assert_has!(result["warnings"], "Ruin", "1999-01-05");
}

#[test]
fn years_are_as_long_as_the_data_says() {
    let start = NaiveDate::from_ymd_opt(2000, 1, 31).unwrap();
    let spacings: [(Vec<NaiveDate>, f64); 4] = [
        (crate::markets::weekdays().take(1_001).collect(), 365.25 * 5.0 / 7.0),
        (start.iter_days().take(1_001).collect(), 365.25),
        (start.iter_weeks().take(201).collect(), 365.25 / 7.0),
        ((0..49).map(|months| start + Months::new(months)).collect(), 12.0),
    ];
    for (dates, bars_a_year) in spacings {
        // Each bar gains 1 on a capital of 1.
        let prices = dated(dates.into_iter().zip((100..).map(f64::from)));
        assert_near!(pnl(&prices, "--long always --capital 1")["yearly_return"], bars_a_year);
    }
}

#[test]
fn risk_figures_include_idle_days() {
    // The returns are 0.02, 0, -0.01 and 0: a mean of 0.0025, and a variance of 0.000475 / 3.
    let pnl = pnl(&closes(&[100.0, 102.0, 90.0, 89.0, 70.0]), "--long tue,thu --capital 100");
    let (deviation, year) = ((0.000475_f64 / 3.0).sqrt(), 365.25_f64.sqrt());
    assert_near!(pnl["volatility"], deviation * year);
    assert_near!(pnl["sharpe"], 0.0025 / deviation * year);
    assert_near!(pnl["sortino"], 0.0025 / 0.005 * year);
    assert_near!(pnl["profit_factor"], 2);
    assert_near!(pnl["hit_rate"], 0.5);
    assert_near!(pnl["time_in_market"], 0.5);
}

#[test]
fn buy_and_hold_has_compound_rates() {
    let days = ["2000-01-01", "2002-01-01", "2004-01-01"].map(|date| date.parse().unwrap());
    let result = Desk::with(dated(days.into_iter().zip([100.0, 400.0, 1600.0]))).run("--short always --spread 0");
    assert_eq!(result["buy_and_hold"]["net"], "150000");
    assert_near!(result["buy_and_hold"]["yearly_return"], 1);
}

#[test]
fn at_the_break_even_cost_net_is_zero() {
    let desk = Desk::with(crate::support::strong_fridays(1, 500));
    let cost = number(&desk.run("--long fri")["pnl"]["break_even_bp"]);
    assert_near!(desk.run(&format!("--long fri --spread {cost:.9}bp"))["pnl"]["net"], 0, 1e-4);
}

#[test]
fn what_has_no_variance_is_null() {
    for (prices, rule) in [(closes(&[100.0; 30]), "mon"), (noise(1, 30), "dec")] {
        let result = Desk::with(prices).run(&format!("--long {rule} --spread 0"));
        assert!(result["pnl"]["sharpe"].is_null() && result["bookmaker"]["informedness"].is_null(), "{result}");
    }
}

#[test]
fn splits_and_dividends_are_total_returns() {
    let split = "date,close,split\n2020-01-06,400,1\n2020-01-07,100,4\n";
    assert_eq!(pnl(split, "--long always")["gross"], "0");
    // One unit in, and four out.
    assert_eq!(pnl(split, "--long always --commission 1/unit")["costs"], "5");
    assert_eq!(pnl("date,close,adj close\n2020-01-06,400,100\n2020-01-07,110,110\n", "--long always")["gross"], "40");
    let dividend = "date,close,dividend,split\n2020-01-06,400,0,1\n2020-01-07,99,1,4\n";
    assert_eq!(pnl(dividend, "--long always")["gross"], "0");
    assert_eq!(pnl(dividend, "--long always --price-only")["gross"], "-4");
    assert_eq!(pnl("date,close,dividend\n2020-01-06,100,0\n2020-01-07,100,2\n", "--short always")["gross"], "-2");
    let already_adjusted = "Date,Close,Dividends,Stock Splits\n2020-01-06,100,0,0\n2020-01-07,100,2,4\n";
    assert_eq!(pnl(already_adjusted, "--long always")["gross"], "0");
}

#[test]
fn a_spread_column_replaces_the_flag() {
    let quotes = "date,close,gap\n2020-01-06,100,0.2\n2020-01-07,100,0.6\n";
    assert_eq!(pnl(quotes, "--long always --spread-column gap --spread-unit price")["costs"], "0.4");
}

#[test]
fn the_period_is_inclusive_and_enters_at_the_close_before_it() {
    let pnl = pnl(&closes(&[1.0, 2.0, 4.0, 8.0, 16.0]), "--long always --from 1999-01-06 --to 1999-01-07");
    assert_eq!(pnl["gross"], "6");
}

#[test]
fn each_verdict_is_reached() {
    let desk = Desk::with(crate::support::strong_fridays(1, 1_000));
    for (flags, verdict) in [
        ("--long fri", "edge"),
        ("--long fri --spread 2%", "unprofitable"),
        ("--short fri", "backwards"),
        ("--long fri --to 1999-02-28", "too few trades"),
        ("--long mon --short tue", "no evidence"),
    ] {
        assert_eq!(desk.run(flags)["verdict"], verdict, "{flags}");
    }
    let constant = desk.run("--long always")["significance"]["returns"].take();
    assert_eq!((number(&constant["t"]), number(&constant["p"])), (0.0, 1.0));
}
