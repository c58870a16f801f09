//! Events, fills, accounts, calls, rates and actions: the files beside the prices.

use crate::support::{Desk, closes, number};
use serde_json::Value;

const DAYS: &str = "--exchange XNYS --from 2024-03-01 --to 2024-05-31";

fn samples() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/samples/files", ".").copy("tests/samples/files/fills", ".");
    desk
}

/// A desk whose `AAA.csv` has the weekdays of that spring.
fn with_a_spring() -> Desk {
    let desk = samples();
    let days = desk.ends(0, &format!("dates always {DAYS}")).0;
    let rows = days.lines().filter(|line| line.starts_with("2024")).zip(100..);
    desk.write(
        "AAA.csv",
        format!("date,close\n{}", String::from_iter(rows.map(|(day, close)| format!("{day},{close}\n")))),
    );
    desk
}

fn event_days(desk: &Desk, flags: &str) -> String {
    desk.json(&format!("run AAA.csv --exchange XNYS --long event:e --permutations 19 --out out {flags}"));
    let calls = desk.rows("out/calls.csv", &["date", "call"]);
    calls.iter().filter(|row| row.ends_with("long")).map(|row| &row[5..10]).collect::<Vec<_>>().join(" ")
}

#[test]
fn events_are_found_by_the_roles_of_their_columns() {
    let desk = with_a_spring();
    for (file, days) in [
        ("two_dates", "04-03 05-08"),
        ("ticker_column", "03-13 04-12"),
        ("no_header", "03-13 04-12"),
        ("pre_post", "03-14 03-26 04-15"),
    ] {
        assert_eq!(event_days(&desk, &format!("--events e=events_{file}.csv")), days, "{file}");
    }
    let open = event_days(&desk, "--events e=events_open_range.csv");
    assert!(open.starts_with("03-05 03-06 03-12 03-13") && open.ends_with("05-30 05-31"), "{open}");
}

fn tracked(desk: &Desk, flags: &str) -> Value {
    desk.result(&format!("track book.toml --since 2024-03-04 --fills {flags}"))["fills"].take()
}

#[test]
fn every_export_of_the_same_fills_matches_the_same_six() {
    let desk = samples();
    let counts = |file: &str| {
        let fills = tracked(&desk, file);
        (number(&fills["matched"]), number(&fills["missed"]) + number(&fills["unplanned"]))
    };
    for file in ["side_column.csv", "cash_rows.csv", "orders_only.csv", "cancelled.csv"] {
        assert_eq!(counts(file), (6.0, 0.0), "{file}");
    }
}

#[test]
fn commissions_keep_their_signs_and_come_in_the_prices_currency() {
    let desk = samples();
    for (columns, first, second, paid) in [
        ("comment,commission", "7,1", "7,2", 3.0),
        ("commission", "1", "-0.25", 0.75),
        ("commission", "-1", "0.25", 0.75),
        // A dollar is worth 0.8 of the commission's money.
        ("commission,currency,commission currency,FXRateToBase", "2,USD,EUR,0.8", "1,USD,USD,0.8", 3.5),
    ] {
        let rows = format!("2024-03-04,AAA,100,100,{first}\n2024-03-05,AAA,-100,100,{second}\n");
        desk.write("f.csv", format!("date,symbol,quantity,price,{columns}\n{rows}"));
        assert_near!(tracked(&desk, "f.csv")["commission_bp"], paid / 20_000.0 * 1e4, 0.01);
    }
}

fn first_order(desk: &Desk, flags: &str) -> String {
    desk.orders(&format!("book.toml --from 2024-03-25 --to 2024-03-25 --account {flags}"), &["action", "quantity"])
        .remove(0)
}

#[test]
fn an_account_s_sides_and_symbols_are_found() {
    assert_eq!(first_order(&samples(), "account_side.csv"), "cover 70");
    assert_eq!(first_order(&samples(), "account_name_first.csv"), "sell -70");
}

/// The `--reading` flags that a refusal offers.
fn remedies(message: &str) -> Vec<String> {
    let value = |rest: &str| {
        let word = rest.split_whitespace().next().unwrap();
        // A decimal mark is a value, and any later one ends the clause.
        let (key, value) = word.split_once('=').unwrap();
        format!("{key}={}{}", &value[..1], value[1..].trim_end_matches([';', '.', ',']))
    };
    message.split("--reading ").skip(1).map(|rest| format!("--reading '{}'", value(rest))).collect()
}

#[test]
fn each_remedy_that_a_refusal_offers_works() {
    let desk = with_a_spring();
    let (run, orders) =
        ("run AAA.csv --permutations 19 --no-report", "orders book.toml --from 2024-06-03 --to 2024-06-04");
    let (events, calls) = (format!("{run} --long event:e --events e=x.csv"), format!("{run} --calls x.csv"));
    let (rates, actions) = (format!("{run} --long tue --carry x.csv"), format!("{run} --long tue --actions x.csv"));
    let (account, fills) = (
        format!("{orders} --account x.csv"),
        "track book.toml --since 2024-03-04 --no-report --fills x.csv".to_owned(),
    );
    for (command, file, cause) in [
        (&events, "date,leaked\n2024-03-13,2024-03-14\n", "other dates"),
        (&events, "date,firm\n2024-03-13,AAA\n2024-03-14,BBB\n", "symbols"),
        (&events, "date\n03/04/2024\n05/04/2024\n", "day"),
        (&calls, "date,side,for\n2024-03-13,long,2024-03-14\n", "other dates"),
        (&calls, "date,side,firm\n2024-03-13,long,AAA\n2024-03-14,long,BBB\n", "symbols"),
        (&calls, "date,probability,view\n2024-03-13,0.6,short\n", "sides"),
        (&rates, "date,rate\n2024-02-28,0.0525\n2024-04-02,0.0531\n2024-05-08,0.0531\n", "fraction"),
        (&actions, "symbol,date,split,seen\nAAA,2024-03-13,1,2024-03-14\n", "other dates"),
        (&account, "symbol,quantity\nAAA,\"1,065\"\n", "1,065"),
        (&fills, "date,symbol,quantity,price\n04/03/2024,AAA,100,100\n05/03/2024,AAA,-100,101\n", "day"),
        (&fills, "date,booked,symbol,quantity,price\n2024-03-04,2024-03-05,AAA,100,100\n", "other dates"),
    ] {
        let said = desk.write("x.csv", file).ends(1, command).1;
        assert!(said.contains(cause) && !remedies(&said).is_empty(), "{file}: {said}");
        for remedy in remedies(&said) {
            desk.ends(0, &format!("{command} {remedy}"));
        }
    }
    desk.write("x.csv", "date\n03/04/2024\n08/04/2024\n");
    assert_eq!(event_days(&desk, "--events e=x.csv --reading e:date-format=%d/%m/%Y"), "04-03 04-08");
    assert_has!(desk.ends(2, &format!("{events} --reading typo:decimal=,")).1, "`typo`");
}

#[test]
fn rates_may_carry_their_percent_sign() {
    let desk = with_a_spring();
    let interest = |rate: &str, flags: &str| {
        desk.write("r.csv", format!("date,rate\n2024-02-28,{rate}\n2024-04-02,{rate}\n2024-05-08,{rate}\n"));
        desk.result(&format!("run AAA.csv --long tue --permutations 19 --carry r.csv {flags}"))["pnl"].take()
    };
    assert_eq!(interest("2.25%", ""), interest("2.25", ""));
    assert_eq!(interest("0.0225", "--reading carry:unit=fraction"), interest("2.25", ""));
    assert_ne!(interest("2.25", ""), interest("4.5", ""));
}

#[test]
fn a_file_of_actions_adjusts_the_closes() {
    // Two for one on the 6th, and a dividend of 1 on the 7th.
    let desk = Desk::with(closes(&[100.0, 102.0, 51.0, 50.0, 51.0]));
    let total_return = (102.0 / 100.0) * (51.0 * 2.0 / 102.0) * ((50.0 + 1.0) / 51.0) * (51.0 / 50.0) - 1.0;
    for actions in [
        "symbol,date,split,dividend\nP,1999-01-06,2,\nP,1999-01-07,,1\nQ,1999-01-05,3,\n",
        "Ticker;Ex-Date;Pay Date;Split Ratio;Cash Amount\r\np;1999-01-07;1999-02-01;;1,00\r\np;1999-01-06;;2:1;\r\n",
    ] {
        let result = desk.write("a.csv", actions).run("--long always --stake 10000 --actions a.csv");
        assert_near!(result["pnl"]["gross"], 10_000.0 * total_return, 1e-6);
    }
}

#[test]
fn no_action_is_lost_in_silence() {
    let desk = Desk::with(closes(&[100.0, 102.0, 51.0, 50.0, 51.0]));
    let refusal = |actions: &str| desk.write("a.csv", actions).ends(1, "inspect p.csv --actions a.csv").1;
    assert_has!(refusal("symbol,date,split\nP.US,1999-01-06,2\n"), "`p.us`");
    assert_has!(refusal("symbol,date,split\nP,1999-01-06,2\nP,1999-01-06,3\n"), "line 3", "different split");
    assert_has!(refusal("symbol,date,split,Cash Paid\nP,1999-01-06,2,\nP,1999-01-07,,1\n"), "`Cash Paid`");
    desk.write(
        "a.csv",
        "symbol,date,type,split,dividend\nP,1999-01-06,,1:2,\nP,1999-01-07,regular,,0.5\nP,1999-01-07,special,,0.5\n",
    );
    assert_has!(
        desk.result("inspect p.csv --actions a.csv")["reading"]["decisions"],
        "1999-01-06 is taken the other way up"
    );
    assert_near!(desk.run("--long 1999-01-07 --actions a.csv")["pnl"]["gross"], 0.0);
}
