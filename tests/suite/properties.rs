//! What must hold for any prices.

use crate::support::{Desk, noise, seeded};
use fairodds::{
    score::Confusion,
    study::{self, Input, RunResult, Settings},
};
use proptest::{collection::vec, prelude::*, sample::select};
use rust_decimal::Decimal;

const RULES: [&str; 6] = ["mon", "tue..thu", "tdom=-1..3", "dom=5..20 and not wed", "fri#3@1..5", "feb,jun"];

fn settings(pairs: &[(&str, &str)]) -> Settings {
    let quick = [("permutations", "19"), ("no-report", "true"), ("threads", "1")];
    quick.iter().chain(pairs).fold(Settings::new(), |settings, (name, value)| settings.with(name, value).unwrap())
}

fn run(prices: &str, pairs: &[(&str, &str)]) -> RunResult {
    study::run(&[Input::bytes("x", prices)], &settings(pairs)).unwrap().results.remove(0)
}

/// The first file's lines up to `cut`, and the second's from there on.
pub fn spliced(first: &str, second: &str, cut: usize) -> String {
    first.lines().take(cut).chain(second.lines().skip(cut)).map(|line| format!("{line}\n")).collect()
}

const CELLS: &str = "(20[0-2][0-9]-[01][0-9]-[0-3][0-9]|[0-3][0-9]/[01][0-9]/[0-9]{2,4}|-?[0-9]{1,20}|[0-9]{1,3}[.,][0-9]{1,30}|\
    1e-?[0-9]{1,3}|0|null|\"|\\$|%|4:1 Split|1 Dividend|T[0-2][0-9]:00(Z|\\+0[0-9]:00)?|Close|Date|Ticker|\\PC| ){0,2}";

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn trades_and_days_add_up_to_net_exactly(
        seed in 0..1_000_u64,
        (long, short) in (select(&RULES), select(&RULES)),
        size in select(&["--stake 777.77", "--units 3", "--compound"]),
        cost in select(&["1.3bp", "0.007/unit", "0.11/order"]),
    ) {
        let desk = Desk::with(noise(seed, 200));
        let result = desk.run(&format!("--long '{long}' --short '{short}' {size} --commission {cost} --borrow 3% --out r"));
        let sum = |file, name| desk.sum(file, name);
        let [gross, costs, net] = ["gross", "costs", "net"].map(|name| result["pnl"][name].as_str().unwrap().parse::<Decimal>().unwrap());
        prop_assert_eq!(["gross", "costs", "net"].map(|name| sum("r/trades.csv", name)), [gross, costs, net]);
        prop_assert_eq!((sum("r/calls.csv", "net"), gross - costs), (net, net));
    }

    #[test]
    fn swapping_sides_negates_gross_and_informedness(seed in 0..1_000_u64, a in select(&RULES), b in select(&RULES)) {
        let prices = noise(seed, 300);
        let (first, second) = (run(&prices, &[("long", a), ("short", b)]), run(&prices, &[("long", b), ("short", a)]));
        prop_assert_eq!(first.pnl.gross.to_decimal(), -second.pnl.gross.to_decimal());
        prop_assert_eq!(first.bookmaker.informedness, second.bookmaker.informedness.map(|score| -score));
    }

    #[test]
    fn a_caller_informed_a_share_of_the_time_scores_that_share(classes in vec((1..50_u64, 1..50_u64), 2..7), tenths in 0..=10_u64) {
        let guesses: u64 = classes.iter().map(|class| class.1).sum();
        let row = |(call, &(_, guessed)): (usize, &(u64, u64))| {
            let cell = |(outcome, &(cases, _)): (usize, &(u64, u64))| {
                cases * ((10 - tenths) * guessed + if call == outcome { tenths * guesses } else { 0 })
            };
            classes.iter().enumerate().map(cell).collect()
        };
        assert_near!(Confusion::new(classes.iter().enumerate().map(row).collect()).unwrap().scores().informedness, tenths as f64 / 10.0, 1e-12);
    }

    #[test]
    fn a_scanned_rule_has_the_figures_of_its_run(seed in 0..1_000_u64, at in 0..100_usize, size in select(&["units", "stake"])) {
        let (prices, terms) = (noise(seed, 900), [(size, "7"), ("commission", "1bp"), ("borrow", "2%")]);
        let scan = study::scan(&[Input::bytes("x", &*prices)], &settings(&terms).with("top", 0).unwrap()).unwrap();
        let rule = &scan.results[0].rules[at];
        let side = rule.side.to_string();
        let alone = run(&prices, &[&terms[..], &[(&side, &rule.rule)]].concat());
        prop_assert_eq!((rule.net, rule.trades, Some(rule.p)), (alone.pnl.net, alone.pnl.trades, alone.significance.returns.p));
        prop_assert_eq!(rule.informedness, alone.bookmaker.informedness);
        assert_near!(alone.significance.returns.t, rule.t, 1e-12);
    }
}

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn any_file_gives_a_result_or_a_message(
        header in select(&["date,close", "date,open,high,low,close,adj close", "symbol,date,close,dividend,split", "date,a,b", ""]),
        edits in vec((0..12_usize, 0..6_usize, CELLS), 0..6),
        separator in select(&[",", ";", "\t"]),
        setting in select(&[("hold", "close"), ("hold", "night"), ("compound", "true"), ("returns", "percent"), ("day-ends", "17:00")]),
    ) {
        let names: Vec<_> = header.split(',').map(str::to_owned).collect();
        let cell = |day: usize, name: &str| match name {
            "date" | "" => format!("2020-01-{:02}", day + 12),
            "symbol" => "X".to_owned(),
            _ => (day % 3 + 1).to_string(),
        };
        let mut rows: Vec<Vec<String>> = (0..12).map(|day| names.iter().map(|name| cell(day, name)).collect()).collect();
        rows[0] = names;
        for (row, column, text) in edits {
            match rows[row].get_mut(column) {
                Some(cell) => *cell = text,
                None => rows[row].push(text),
            }
        }
        let text = rows.iter().map(|row| row.join(separator) + "\n").collect::<String>();
        let settings = settings(&[("long", "mon..wed"), setting, ("no-report", "false")]);
        match study::run(&[Input::bytes("x", text)], &settings) {
            Ok(study) => prop_assert!(serde_json::from_str::<study::Study<RunResult>>(&study.to_json().unwrap()).is_ok()),
            // The place is the file or one of its symbols, and the remedy is a sentence of its own.
            Err(error) => prop_assert!(error.to_string().split_once(": ").is_some_and(|(_, rest)| rest.contains(". ")), "{}", error),
        }
    }

    #[test]
    fn any_bytes_give_a_message(start in select(vec![&b""[..], b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe"]), rest in vec(any::<u8>(), 0..80)) {
        prop_assert!(study::run(&[Input::bytes("x", [start, &rest].concat())], &settings(&[("long", "mon")])).is_err());
    }
}
