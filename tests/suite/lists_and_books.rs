//! A list and the book of that list, and what falls between runs, lists and books.

use crate::{
    markets::{Market, weekdays},
    support::{Desk, book, dated, items, noise, number, seeded, strong_fridays},
};
use chrono::Datelike;
use proptest::prelude::*;
use serde_json::Value;

fn cases() -> Desk {
    let desk = Desk::new();
    for folder in ["", "late", "picks", "rank", "skews", "two"] {
        desk.copy(&format!("tests/samples/books/{folder}"), &format!("./{folder}"));
    }
    desk
}

#[track_caller]
fn assert_same_test(list: &Value, book: &Value) {
    let (pooled, test) = (&list["pooled"], &book["significance"]["returns"]);
    assert_eq!((&pooled["t"], &pooled["p"], &pooled["verdict"]), (&test["t"], &test["p"], &book["verdict"]));
    assert_eq!(pooled["if_searched"], book["legs"][0]["if_searched"]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_list_equals_the_book_of_that_list(
        lengths in prop::collection::vec(500..900_usize, 2..5),
        seed in 0..1_000_u64,
        edge in prop::sample::select(vec![0.0, 0.003]),
        test in prop::sample::select(vec!["plain", "steady"]),
        against in prop::sample::select(vec!["days", "zero", "hours --hold night"]),
        more in prop::sample::select(vec!["", "--no-clip", "--control mon", "--given 'not dec'"]),
    ) {
        let desk = Desk::new();
        for (number, length) in (0..).zip(lengths) {
            let (mut text, mut close) = (String::from("date,open,close\n"), 100.0);
            let halves = Market::Skewed.returns(seed * 8 + number, 2 * length);
            for (date, [night, day]) in weekdays().skip(40 * number as usize).zip(halves.as_chunks().0) {
                let open = close * (1.0 + night + if date.weekday() == chrono::Weekday::Fri { edge } else { 0.0 });
                close = open * (1.0 + day);
                text += &format!("{date},{open:.6},{close:.6}\n");
            }
            desk.write(&format!("list/s{number}.csv"), text);
        }
        let flags = format!("--test {test} --against {against} {more} --permutations 399");
        book(&desk, "", &["prices = 'list';long = 'fri';weight = 1"]);
        let list = desk.json(&format!("run list --long fri {flags}"));
        assert_same_test(&list, &desk.result(&format!("portfolio b.toml {flags}")));
    }
}

#[test]
fn a_book_allows_for_skew_as_its_list_does() {
    let desk = cases();
    let list = desk.json("run skews --long tdom=1..2 --against zero");
    assert_same_test(&list, &desk.result("portfolio skews.toml --against zero"));
    assert_near!(list["pooled"]["p"], 0.0516, 0.006);
}

#[test]
fn each_way_of_asking_is_a_look_of_a_book() {
    let desk = cases();
    desk.write("e.csv", "date\n2015-03-03\n");
    for flags in ["--no-clip", "--same-close", "--drop-doubtful", "--control fri", "--events e=e.csv"] {
        let journal = format!("--permutations 199 --journal {}.jsonl", &flags[2..6]);
        let looks =
            |flags: &str| desk.result(&format!("portfolio one.toml {journal} {flags}"))["journal"]["looks"].take();
        assert_eq!((looks(""), looks(""), looks(flags)), (1.into(), 1.into(), 2.into()), "{flags}");
    }
}

#[test]
fn a_book_in_a_journal_of_the_last_release_is_still_its_own_look() {
    let desk = cases();
    let result = desk.result("portfolio one.toml --journal journal-2.jsonl --permutations 199");
    assert_eq!(result["journal"]["looks"], 1);
    assert_eq!(desk.result("portfolio one.toml --journal journal-2.jsonl --no-clip")["verdict"], "untested");
}

#[test]
fn a_pick_leg_is_the_same_look_on_any_threads_and_with_more_prices() {
    let desk = cases();
    for flags in ["--threads 2 --to 2016-06-30", "--threads 1", "--threads 2"] {
        let result = desk.result(&format!("portfolio pick_list.toml --journal j.jsonl --permutations 199 {flags}"));
        assert_ne!(result["verdict"], "untested");
    }
    let journal = desk.read("j.jsonl");
    let mut looks: Vec<Value> =
        journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["look"].take()).collect();
    looks.dedup();
    assert_eq!(looks.len(), 1);
}

#[test]
fn a_leg_shares_its_weight_among_the_symbols_that_exist() {
    let desk = cases();
    desk.result("portfolio late.toml --permutations 199 --out r");
    for fill in desk.rows("r/fills.csv", &["action", "date", "value"]).iter().filter(|fill| fill.starts_with("buy")) {
        let (date, value) = fill[4..].split_once(' ').unwrap();
        assert_near!(value.parse::<f64>().unwrap(), if date < "2020" { 10_000 } else { 5_000 }, 0.001);
    }
}

#[test]
fn a_long_trade_makes_room_for_a_new_symbol() {
    let desk = cases();
    book(&desk, "", &["prices = 'late';long = 'always';weight = 1"]).result("portfolio b.toml --out r");
    let fills = desk.rows("r/fills.csv", &["date", "symbol", "action", "reason"]);
    assert_eq!(fills[..3], ["2018-01-01 old buy call", "2020-01-01 new buy call", "2020-01-01 old sell size"]);
}

#[test]
fn return_and_risk_start_when_a_leg_can_trade() {
    let desk = cases();
    let pnl = desk.result("portfolio rank.toml --permutations 199 --out r")["pnl"].take();
    let first_fill = desk.column("r/fills.csv", "date").remove(0);
    let days = desk.column("r/equity.csv", "date").into_iter().zip(desk.column("r/equity.csv", "net"));
    let returns: Vec<f64> =
        days.filter(|(date, _)| *date > first_fill).map(|(_, net)| net.parse::<f64>().unwrap() / 1e5).collect();
    let mean = returns.iter().sum::<f64>() / returns.len() as f64;
    let variance = returns.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / (returns.len() - 1) as f64;
    // The prices have every weekday, of which a year has 260.9.
    assert_near!(number(&pnl["volatility"]) / (variance * 260.9).sqrt(), 1, 0.002);
    assert_near!(number(&pnl["sharpe"]) / (mean * (260.9 / variance).sqrt()), 1, 0.002);
}

#[test]
fn a_list_and_a_book_stop_when_half_their_symbols_do() {
    let desk = Desk::new();
    desk.write("list/a.csv", noise(1, 600)).write("list/b.csv", noise(2, 600)).write("list/c.csv", noise(3, 650));
    desk.write("list/dead.csv", noise(4, 100));
    let last = weekdays().nth(600).unwrap().to_string();
    let list = desk.json("run list --long mon --permutations 199");
    assert_eq!(list["results"][2]["scored"]["last"], last);
    let study = book(&desk, "", &["prices = 'list';long = 'mon';weight = 1"]).json("portfolio b.toml");
    assert_eq!(study["results"][0]["scored"]["last"], last);
    for warnings in [&list["warnings"], &study["warnings"]] {
        assert_has!(warnings, &format!("stops on {last}"), "1 symbol goes on later: c");
    }
}

#[test]
fn a_saved_list_is_verified_whatever_was_written_for_its_symbols() {
    let desk = cases();
    for command in ["scan two", "scan two --summary-only", "run two --long mon --summary-only"] {
        desk.ends(0, &format!("{command} --permutations 199 --out o"));
        assert_has!(desk.ends(0, "verify o").0, "Verified");
    }
}

#[test]
fn the_next_calls_leave_out_a_holiday_that_the_file_always_has() {
    let result = cases().result("run xmas.csv --long wed --exchange none --permutations 199");
    let next: Vec<&Value> = items(&result["detail"]["next"]).iter().map(|call| &call[0]).collect();
    assert_eq!(next[..2], ["2020-01-08", "2020-01-15"]);
}

#[test]
fn a_list_in_several_currencies_has_a_total_for_each() {
    let desk = Desk::new();
    for (name, last) in [("a", 103.0), ("b", 107.0), ("yen", 150.0)] {
        desk.write(&format!("list/{name}.csv"), dated(weekdays().skip(1).zip([100.0, last])));
    }
    desk.write("s.toml", "currency = 'USD'\n[symbol.yen]\ncurrency = 'JPY'\n");
    let study = desk.json("run list --long always --units 1 --spread 0 --config s.toml --out r");
    assert_eq!(study["list"]["total_nets"], serde_json::json!({"JPY": "50", "USD": "10"}));
    assert!(study["list"]["total_net"].is_null() && study["pooled"]["net"].is_null());
    assert_has!(desk.read("r/index.html"), "¥50.00", "$10.00");
    assert_has!(desk.read("r/symbols/yen/index.html"), "¥50.00");
}

#[test]
fn the_edge_of_a_list_says_what_a_search_would_make_of_it() {
    let desk = Desk::new();
    desk.write("list/a.csv", strong_fridays(1, 900)).write("list/b.csv", strong_fridays(2, 900));
    let (run, scan) = (desk.json("run list --long fri --permutations 999"), desk.json("scan list --permutations 999"));
    assert_eq!(run["pooled"]["verdict"], "edge");
    assert!(number(&run["pooled"]["if_searched"]["p"]) < 0.01);
    assert_near!(run["pooled"]["if_searched"]["p"], number(&scan["pooled"]["rules"][0]["p_adjusted"]), 0.005);
}

#[test]
fn a_report_that_a_kill_left_half_in_place_is_whole_and_is_finished() {
    let desk = Desk::with(noise(1, 300));
    desk.run("--long mon --out r");
    desk.run("--long tue --out new");
    // This is how a kill finds it, once the new report has been written out of sight.
    desk.write("r/mine.txt", "kept");
    std::fs::rename(desk.path("new"), desk.path("r/.fairodds-ready")).unwrap();
    std::fs::remove_file(desk.path("r/trades.csv")).unwrap();
    let (page, trades) = (desk.read("r/.fairodds-ready/index.html"), desk.read("r/.fairodds-ready/trades.csv"));
    desk.ends(1, "run missing.csv --long wed --out r");
    assert_eq!((desk.read("r/index.html"), desk.read("r/trades.csv")), (page, trades));
    assert!(desk.path("r/mine.txt").exists() && !desk.path("r/.fairodds-ready").exists());
}
