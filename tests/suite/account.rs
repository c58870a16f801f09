//! The account, on prices simple enough to work by hand. They start on Monday, 4 January 1999.

use crate::{
    markets::weekdays,
    support::{Desk, book, closes, dated, noise, number, traded},
};

fn fills(desk: &Desk) -> Vec<String> {
    desk.rows("r/fills.csv", &["date", "action", "quantity"]).iter().map(|row| row[8..].to_owned()).collect()
}

/// Prices that rise by this share and then fall by it, day after day.
fn zigzag(step: f64, days: usize) -> String {
    let change = |day: usize| if day.is_multiple_of(2) { 1.0 + step } else { 1.0 - step };
    closes(&(0..days).map(|day| 100.0 * (0..day).map(change).product::<f64>()).collect::<Vec<_>>())
}

#[test]
fn units_are_counted_in_the_prices_money() {
    let desk = Desk::with(closes(&[100.0, 100.0, 110.0]));
    desk.write("fx.csv", closes(&[0.007; 3]));
    let leg = "prices='p.csv';fx='fx.csv';long='wed';units=2000;weight=1;commission='1000/order'";
    let pnl = traded(&desk, "spread='0'", &[leg])["pnl"].take();
    assert_eq!((&pnl["gross"], &pnl["costs"]), (&"140".into(), &"14".into()));
}

#[test]
fn an_exchange_rate_may_be_upside_down_or_one_of_several() {
    let desk = Desk::with(closes(&[100.0, 100.0, 110.0]));
    desk.write("fx.csv", "date,USDCHF,USDJPY\n1999-01-04,1,125\n1999-01-05,1,125\n1999-01-06,1,100\n");
    let leg = "prices='p.csv';fx='fx.csv';fx_column='USDJPY';fx_inverse=true;long='wed';weight=1";
    // 10,000 buys 12,500 units at 100 yen and 125 to the dollar.
    assert_near!(traded(&desk, "spread='0'", &[leg])["pnl"]["net"], 12_500.0 * 110.0 / 100.0 - 10_000.0);
}

#[test]
fn a_future_gains_in_its_currency_and_has_no_principal_there() {
    let desk = Desk::with(closes(&[100.0, 100.0, 110.0]));
    desk.write("fx.csv", closes(&[2.0, 2.0, 3.0]));
    let leg = "prices='p.csv';back_adjusted=true;level='p.csv';fx='fx.csv';long='wed';units=1;weight=1";
    assert_eq!(traded(&desk, "spread='0'", &[leg])["pnl"]["net"], "30");
    // The fills show 330 for what cost 200.
    assert_eq!(desk.rows("r/payments.csv", &["kind", "cash"]), ["settlement -100"]);
}

#[test]
fn an_input_that_ends_early_is_refused() {
    let desk = Desk::with(noise(1, 80));
    desk.write("old.csv", closes(&[1.25, 1.26]));
    for (top, leg, to) in [
        ("", "fx='old.csv'", "1999-01-15"),
        ("benchmark='old.csv'", "", "1999-01-15"),
        ("cash='old.csv'", "", "1999-02-19"),
        ("", "carry='old.csv'", "1999-02-19"),
    ] {
        book(&desk, top, &[format!("prices='p.csv';long='wed';weight=1;{leg}")]);
        assert_has!(desk.ends(1, "portfolio b.toml").1, "old.csv", "1999-01-05", &format!("`to` to {to}"));
        desk.json(&format!("portfolio b.toml --to {to}"));
    }
}

#[test]
fn cash_may_cost_and_a_negative_balance_pays_more() {
    let desk = Desk::with(closes(&[100.0; 6]));
    let interest = |top: &str, weight: f64| {
        traded(
            &desk,
            &format!("spread='0';from=1999-01-11;{top}"),
            &[format!("prices='p.csv';long='mon';weight={weight}")],
        )["pnl"]["interest"]
            .take()
    };
    // Each is for the three days of the weekend.
    assert_near!(interest("cash='-0.5%'", 0.4), 6_000.0 * -0.005 * 3.0 / 360.0);
    assert_near!(interest("cash='3%';financing='2%'", 0.4), 6_000.0 * 0.03 * 3.0 / 360.0);
    assert_near!(interest("cash='3%';financing='2%'", 2.5), -15_000.0 * 0.05 * 3.0 / 360.0);
    assert_near!(interest("financing='2%'", 2.5), -15_000.0 * 0.02 * 3.0 / 360.0);
    desk.write("bills.csv", "DATE,DTB3\n1999-01-07,-1\n1999-01-08,5\n");
    assert_near!(interest("cash='bills.csv'", 0.4), 6_000.0 * 0.05 / (1.0 - 0.05 * 91.0 / 360.0) * 3.0 / 360.0);
}

#[test]
fn a_long_earns_the_carry_and_a_short_pays_it() {
    let desk = Desk::with(closes(&[100.0; 6]));
    desk.write("c.csv", "date,rate\n1999-01-04,1\n1999-01-08,-7.2\n1999-01-11,50\n");
    // 10,000 is held for three days of 360.
    for (flags, carry) in [
        ("--long mon --carry 3.6%", 3.0),
        ("--short mon --carry 3.6%", -3.0),
        ("--short mon --carry -3.6%", 3.0),
        ("--long mon --carry c.csv", -6.0),
    ] {
        let pnl = desk.run(&format!("{flags} --spread 0"))["pnl"].take();
        ["carry", "gross", "net"].iter().for_each(|figure| assert_near!(pnl[figure], carry));
    }
    assert_has!(desk.ends(2, "run p.csv --long mon --carry 3").1, "--carry", "-0.5%");
}

#[test]
fn only_the_net_short_is_borrowed() {
    let desk = Desk::with(closes(&[100.0; 6]));
    let legs = ["name='s';prices='p.csv';short='mon';weight=1", "prices='p.csv';long='mon';weight=0.27"];
    assert_near!(traded(&desk, "spread='0';borrow='5%'", &legs)["pnl"]["costs"], 7_300.0 * 0.05 * 3.0 / 365.0);
    assert_eq!(desk.rows("r/payments.csv", &["date", "kind", "symbol", "leg"])[0], "1999-01-11 borrow p s");
}

#[test]
fn a_dividend_is_a_payment() {
    let desk = Desk::with("date,close,dividend\n1999-01-04,100,0\n1999-01-05,98,2\n");
    traded(&desk, "spread='0';close_has='neither'", &["prices='p.csv';long='tue';weight=1"]);
    assert_eq!(desk.column("r/fills.csv", "cash"), ["-10000", "9800"]);
    assert_eq!(desk.column("r/payments.csv", "kind")[0], "dividend");
    assert_near!(desk.sum("r/payments.csv", "cash"), 200.0);
}

#[test]
fn a_lot_rounds_toward_zero() {
    let desk = Desk::with(closes(&[300.0, 330.0, 330.0]));
    for (flags, gross) in
        [("--long tue --lot 1", "990"), ("--short tue --lot 10", "-900"), ("--long tue --lot 1 --multiplier 5", "900")]
    {
        assert_eq!(desk.run(&format!("{flags} --spread 0"))["pnl"]["gross"], gross, "{flags}");
    }
    let none = desk.run("--long tue --lot 100");
    assert_eq!((&none["pnl"]["trades"], &none["pnl"]["costs"]), (&0.into(), &"0".into()));
    assert_has!(none["warnings"], "1 order came to less than one lot");
}

#[test]
fn a_fixed_stake_trades_on_and_says_what_it_needed() {
    let desk = Desk::with(closes(&[100.0, 110.0, 110.0, 110.0, 99.0]));
    let short = |top: &str| traded(&desk, &format!("spread='0';{top}"), &["prices='p.csv';short='tue,fri';weight=11"]);
    let fixed = short("");
    assert_eq!((&fixed["pnl"]["net"], &fixed["pnl"]["capital_needed"]), (&"0".into(), &"11000".into()));
    assert_has!(desk.ends(0, "portfolio b.toml --no-report").0, "needed more than $11,000.00");
    let run =
        |capital: u32| desk.ends(0, &format!("run p.csv --short tue,fri --spread 0 --capital {capital} --no-report")).0;
    assert_has!(run(999), "needed more than $1,000.00");
    assert!(!run(1_001).contains("needed"));

    for top in ["compound=true", "max_leverage=20"] {
        let ruined = short(top);
        assert_eq!((&ruined["pnl"]["net"], &ruined["pnl"]["trades"]), (&"-11000".into(), &1.into()));
        assert_has!(ruined["warnings"], "ran out on 1999-01-05");
    }
}

#[test]
fn a_pair_of_one_price_with_itself_risks_nothing() {
    let desk = Desk::with(closes(&[100.0, 150.0, 300.0, 900.0]));
    desk.write("q.csv", desk.read("p.csv"));
    let result = desk.run("--versus q.csv --short always --compound --spread 0");
    assert_eq!((&result["pnl"]["net"], &result["pnl"]["max_drawdown"]), (&"0".into(), &"0".into()));
    assert!(!result["warnings"].to_string().contains("Ruin"));
}

#[test]
fn opposite_pairs_cancel() {
    let desk = Desk::with(noise(1, 60));
    desk.write("q.csv", noise(2, 60));
    let legs =
        ["prices='p.csv';versus='q.csv';long='tue';weight=0.5", "prices='q.csv';versus='p.csv';long='tue';weight=0.5"];
    let pnl = traded(&desk, "", &legs)["pnl"].take();
    assert_eq!((&pnl["costs"], &pnl["net"], &pnl["trades"]), (&"0".into(), &"0".into(), &24.into()));
}

#[test]
fn the_cap_holds_when_a_calls_size_grows() {
    let desk = Desk::with(closes(&[100.0; 5]));
    desk.write(
        "c.csv",
        "date,side,size\n1999-01-05,long,0.5\n1999-01-06,long,3\n1999-01-07,long,5\n1999-01-08,long,0.2\n",
    );
    let result = traded(&desk, "spread='0';max_leverage=1", &["prices='p.csv';calls='c.csv';weight=1"]);
    assert_eq!(fills(&desk), ["04 buy 50", "05 buy 50", "07 sell -80", "08 sell -20"]);
    assert_eq!(result["capped"], 2);
}

#[test]
fn the_cap_counts_after_netting_and_holds_when_a_hedge_leaves() {
    let desk = Desk::with(closes(&[100.0; 5]));
    let legs = ["prices='p.csv';long='tue..thu';weight=3", "prices='p.csv';short='tue';weight=2.5"];
    traded(&desk, "spread='0';max_leverage=1", &legs);
    assert_eq!(fills(&desk), ["04 buy 50", "05 buy 50", "07 sell -100"]);
}

#[test]
fn a_clock_hold_is_marked_at_the_close_inside_it() {
    let rows = [
        "04 10:00,100",
        "04 12:00,100",
        "04 14:00,100",
        "05 10:00,100",
        "05 12:00,100",
        "05 14:00,80",
        "06 10:00,90",
        "06 12:00,110",
        "06 14:00,110",
    ];
    let desk = Desk::with(rows.iter().fold("time,close\n".to_owned(), |text, row| text + &format!("1999-01-{row}\n")));
    let pnl = desk.run("--stamps end --hold 12:00..12:00 --long wed --spread 0 --out r")["pnl"].take();
    assert_eq!((&pnl["net"], &pnl["max_drawdown"]), (&"1000".into(), &"2000".into()));
    assert_eq!(desk.rows("r/calls.csv", &["date", "net"]), ["1999-01-05 -2000", "1999-01-06 3000"]);
}

#[test]
fn risk_sizes_a_leg_by_its_markets_volatility() {
    let desk = Desk::with(zigzag(0.01, 400));
    let result = traded(&desk, "spread='0'", &["prices='p.csv';long='wed';risk='5%'"]);
    assert_eq!((&result["legs"][0]["risk"], result["legs"][0]["weight"].is_null()), (&"0.05".into(), true));
    // Five days in seven move by 1%, and the first sixty of them are only watched.
    let value = 500.0 / (0.01 * (365.25_f64 * 5.0 / 7.0).sqrt());
    assert_eq!(desk.column("r/fills.csv", "date")[0], "1999-03-30");
    for bought in desk.column("r/fills.csv", "value").iter().step_by(2) {
        assert_near!(bought, value, value * 0.02);
    }
}

#[test]
fn a_seasonal_book_is_not_levered_up_while_it_is_flat() {
    let desk = Desk::with(zigzag(0.01, 2_600));
    let result =
        traded(&desk, "spread='0';volatility_target='10%'", &["prices='p.csv';strategy='santa-claus';weight=1"]);
    // Its own volatility is under half the market's, so that is the divisor.
    let most = 1_000.0 / (0.005 * (365.25_f64 * 5.0 / 7.0).sqrt());
    let values = desk.column("r/equity.csv", "long").into_iter().map(|value| value.parse::<f64>().unwrap());
    assert_near!(values.fold(0.0, f64::max), most, most * 0.02);
    assert!(number(&result["pnl"]["volatility"]) < 0.1);
}

#[test]
fn an_open_position_follows_the_volatility_target() {
    let step = |day: usize| [1.0, -1.0][day % 2] * if day < 300 { 0.005 } else { 0.02 };
    let prices = (0..900).map(|day| 100.0 * (0..day).map(|day| 1.0 + step(day)).product::<f64>());
    let desk = Desk::with(dated(weekdays().zip(prices)));
    traded(&desk, "spread='0';volatility_target='10%'", &["prices='p.csv';long='always';weight=1"]);
    let late = desk
        .column("r/equity.csv", "return")
        .into_iter()
        .skip(650)
        .map(|change| change.parse::<f64>().unwrap().powi(2));
    assert_near!((late.sum::<f64>() / 249.0 * 261.0).sqrt(), 0.1, 0.015);
}

#[test]
fn a_market_with_two_multipliers_is_listed_in_the_smaller() {
    let desk = Desk::with(closes(&[100.0; 4]));
    traded(
        &desk,
        "",
        &[
            "prices='p.csv';long='tue';units=1;multiplier=50;weight=1",
            "prices='p.csv';long='wed';units=3;multiplier=5;weight=1",
        ],
    );
    assert_eq!(fills(&desk), ["04 buy 10", "05 sell -7", "06 sell -3"]);
}
