//! The journal, which no repeated or disguised look gets past.

use crate::support::{Desk, book, items, noise, number, project, strong_fridays};
use serde_json::Value;
use std::process::Stdio;

/// The flag that runs a scanned rule.
fn called(rule: &Value) -> String {
    format!("--{} '{}'", rule["side"].as_str().unwrap(), rule["rule"].as_str().unwrap())
}

#[test]
fn a_winner_that_is_run_again_is_no_better_than_in_its_scan() {
    for universe in ["classic", "windows"] {
        let desk = Desk::with(noise(1, 3_000));
        let scan = desk.result(&format!("scan p.csv --universe {universe} --permutations 199 --journal j.jsonl"));
        let best = &scan["rules"][0];
        // The same prices under another name, in other units and without their first year.
        let prices = desk.read("p.csv");
        let doubled = prices.lines().skip(260).map(|line| line.split_once(',').unwrap());
        let doubled: String =
            doubled.map(|(date, close)| format!("{date},{}\n", 2.0 * close.parse::<f64>().unwrap())).collect();
        desk.write("copy.csv", &prices).write("other.csv", format!("date,close\n{doubled}"));
        for file in ["p.csv", "copy.csv", "other.csv"] {
            desk.write("k.jsonl", desk.read("j.jsonl"));
            let run = desk.result(&format!("run {file} {} --journal k.jsonl", called(best)));
            let (own, journalled) = (number(&run["significance"]["returns"]["p"]), number(&run["journal"]["p"]));
            assert_eq!((&run["verdict"], &run["journal"]["looks"]), (&"no evidence".into(), &2.into()));
            assert!(journalled > 10.0 * own, "{universe} {file}");
            // Without its first year it is another sample, with figures of its own.
            assert!(file == "other.csv" || own < 0.05 && journalled >= number(&best["p_adjusted"]));
        }
        assert!(desk.read("j.jsonl").len() < 3_000);
    }
}

#[test]
fn other_prices_of_the_same_name_are_no_look_and_a_real_edge_stays() {
    let desk = Desk::with(noise(2, 1_000));
    desk.result("scan p.csv --permutations 999 --journal j.jsonl");
    desk.write("p.csv", strong_fridays(1, 1_000));
    assert_eq!(desk.run("--long fri --journal j.jsonl")["journal"]["looks"], 1);
    desk.result("scan p.csv --permutations 999 --journal j.jsonl");
    let headline = desk.ends(0, "run p.csv --long fri --journal j.jsonl --no-report").0;
    assert_has!(headline, "Edge: ", "allowing for 2 looks in the journal");
}

#[test]
fn the_best_of_a_list_is_no_better_alone() {
    let desk = Desk::new();
    (0..40).for_each(|seed| _ = desk.write(&format!("list/S{seed}.csv"), noise(seed, 300)));
    let list = desk.json("run list --long mon --permutations 999 --journal j.jsonl");
    let own_p = |result: &&Value| number(&result["across_list"]["p"]);
    let best = items(&list["results"]).iter().min_by(|a, b| own_p(a).total_cmp(&own_p(b))).unwrap();
    let symbol = best["symbol"].as_str().unwrap();
    let alone = desk.result(&format!("run list/{symbol}.csv --long mon --permutations 999 --journal j.jsonl"));
    assert_near!(alone["journal"]["p"], (40.0 * number(&alone["significance"]["returns"]["p"])).min(1.0));
    let picked = desk.json(&format!("run list --symbols {symbol},S0,S1 --long mon --journal j.jsonl"));
    assert_eq!(picked["pooled"]["verdict"], "untested");
}

#[test]
fn a_book_of_winners_is_judged_only_on_days_that_were_not_searched() {
    let (desk, mut legs) = (Desk::new(), Vec::new());
    for seed in 0..5 {
        desk.write(&format!("{seed}.csv"), noise(seed, 2_600));
        let scan = desk.result(&format!("scan {seed}.csv --to 2005-12-31 --permutations 99 --journal j.jsonl"));
        let best = &scan["rules"][0];
        legs.push(format!("prices = '{seed}.csv';weight = 0.2;{} = {}", best["side"].as_str().unwrap(), best["rule"]));
    }
    let judged = |flags: &str| book(&desk, "", &legs).result(&format!("portfolio b.toml --permutations 999 {flags}"));
    assert_eq!(judged("--to 2005-12-31")["verdict"], "edge");
    let seen = judged("--to 2005-12-31 --journal j.jsonl");
    assert_eq!((&seen["verdict"], &seen["journal"]["p"]), (&"untested".into(), &Value::Null));
    assert_has!(desk.ends(0, "portfolio b.toml --to 2005-12-31 --journal j.jsonl --no-report").0, "Untested: ");
    let (whole, after) = (judged("--journal j.jsonl"), judged("--from 2006-01-01"));
    let unseen = &whole["journal"]["judged"];
    assert_eq!((&unseen["first"], &unseen["p"]), (&"2006-01-02".into(), &after["significance"]["returns"]["p"]));
}

#[test]
fn the_journal_counts_distinct_looks_whose_periods_overlap() {
    let desk = Desk::with(strong_fridays(1, 1_000));
    for (flags, looks) in [
        ("--long fri --to 2000-12-31", 1),
        ("--long Friday --to 2000-12-31 --spread 9bp --units 3 --seed 5", 1),
        ("--long fri --from 2001-01-01", 1),
        ("--long fri", 3),
        ("--long fri --test plain", 4),
        ("--long mon --from 2002-01-01", 4),
    ] {
        let result = desk.run(&format!("{flags} --journal j.jsonl"));
        assert_eq!(result["journal"]["looks"], looks, "{flags}");
        let (own, allowed) = (number(&result["significance"]["returns"]["p"]), number(&result["journal"]["p"]));
        assert_near!(allowed, (f64::from(looks) * own).min(1.0));
    }
    let whole = desk.read("j.jsonl");
    let torn = format!("{whole}{}", &whole[..40]);
    desk.write("j.jsonl", &torn);
    for _ in 0..2 {
        assert_eq!(desk.result("scan p.csv --rule fri --journal j.jsonl")["journal"]["looks"], 6);
    }
    assert!(desk.read("j.jsonl").starts_with(&torn));
    assert_has!(
        desk.write("j.jsonl", whole.replacen("symbol", "s", 1)).ends(1, "run p.csv --long mon --journal j.jsonl").1,
        "j.jsonl, line 1",
        "Mend"
    );
    assert_has!(desk.ends(1, "run p.csv --long mon --journal p.csv").1, "p.csv, line 1");
}

#[test]
fn writers_at_once_lose_no_line_and_every_format_opens() {
    let desk = Desk::with(noise(1, 100));
    desk.write("j.jsonl", std::fs::read(project("tests/samples/journal-1.jsonl")).unwrap());
    let start = |day| {
        desk.command(&format!("run p.csv --long dom={day} --journal j.jsonl --no-report --quiet"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    (1..=8).map(start).collect::<Vec<_>>().into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert_eq!(desk.run("--long mon --journal j.jsonl")["journal"]["looks"], 10);

    // This one is a scan of these prices.
    desk.write("p.csv", noise(1, 1_000))
        .write("j.jsonl", std::fs::read(project("tests/samples/journal-2.jsonl")).unwrap());
    let run = desk.run("--long mon --journal j.jsonl");
    assert_eq!((&run["journal"]["looks"], &run["journal"]["p"]), (&2.into(), &1.0.into()));
}
