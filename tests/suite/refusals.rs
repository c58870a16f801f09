//! Bad input gets one message that names the place and the remedy.

use crate::support::{Desk, noise};
use std::process::Stdio;

#[test]
fn each_refusal_has_its_status_and_message() {
    let desk = Desk::with(noise(1, 300));
    desk.write("empty.csv", "").write("words.csv", "date,note\n2020-01-06,a\n2020-01-07,b\n");
    desk.write("y.csv", "y,p\n1,0.5\n0,1.2\n")
        .write("loop.toml", "[combine]\nmethod = 'vote'\nmembers = ['loop.toml']");
    desk.write("many.csv", (0..1_100).fold("y,p\n".to_owned(), |text, n| text + &format!("{n},{n}\n")));
    desk.write("typo.toml", "lnog = 'mon'").write("none.txt", "# nothing\n");
    let deep = format!("run p.csv --long {}mon{}", "(".repeat(65), ")".repeat(65));
    for (status, arguments, parts) in [
        (1, "run gone.csv --long mon", ["gone.csv", "Check the path"]),
        (1, "run empty.csv --long mon", ["empty.csv", "is empty"]),
        (1, "run words.csv --long mon", ["words.csv", "--column"]),
        (1, "run p.csv --long mon --from 2030-01-01", ["no day to score", "--from"]),
        (1, "run p.csv --long mon --hold day", ["opening prices", "--hold close"]),
        (1, "run p.csv --long mon --units 1e14 --multiplier 1e14", ["overflows", "--units"]),
        (1, "run p.csv --long mon --out p.csv", ["p.csv is a file", "--out"]),
        (2, "run p.csv", ["--long RULE", "--strategy"]),
        (2, "run p.csv --long 'fri and mnoday'", ["`monday`", "\n            ^^^^^^"]),
        (2, "run p.csv --long tdom=0", ["from 1 to 31", "`0`"]),
        (2, "run p.csv --long holiday:thanksgiving@1", ["holiday:thanksgiving", "--exchange"]),
        (2, "run p.csv --long event:ecb", ["ecb", "--events"]),
        (2, &deep, ["deeper than 64", "Flatten"]),
        (2, "run p.csv --long mon --spread 2", ["--spread", "2bp"]),
        (2, "run p.csv --long mon --commission -1bp", ["--commission", "zero or more"]),
        (2, "run p.csv --long mon --units 1 --compound", ["--units and --compound", "Keep one"]),
        (2, "run p.csv --long mon --exchange XMAD", ["XMAD", "--holidays"]),
        (2, "run p.csv --long mon --scheduler 127.0.0.1:1", ["--scheduler", "Python package"]),
        (2, "run p.csv --strategy haloween", ["`haloween`", "`halloween`"]),
        (2, "run p.csv --strategy typo.toml", ["typo.toml", "lnog"]),
        (2, "run p.csv --strategy loop.toml", ["64 parts", "includes itself"]),
        (2, "scan p.csv --rule 'tdoy={1..366} and tdoy={1..366} and dom={1..31}'", ["1,000,000", "Narrow"]),
        (2, "scan p.csv --permutations 9", ["--permutations 9", "at least 19"]),
        (2, "scan p.csv --universe none.txt", ["none.txt", "empty"]),
        (1, "scan p.csv --rule year=1950", ["universe is empty", "longer history"]),
        (1, "scan p.csv --holdout 2030-01-01", ["--holdout", "well inside"]),
        (1, "scan p.csv --walk-forward", ["too short", "--train-years"]),
        (1, "score y.csv --actual y --probability p", ["y.csv, line 3", "outside 0 to 1"]),
        (1, "score y.csv --actual y --predicted q", ["no column `q`", "y, p"]),
        (1, "score many.csv --actual y --predicted p", ["past 1,000", "--forecast"]),
        (1, "score --table 1,2;3", ["row 2", "every class"]),
        (1, "score --table 1,2;3,-4", ["`-4` in row 2", "zero or more"]),
        (1, "report p.csv", ["p.csv", "result.json"]),
    ] {
        let (output, message) = desk.ends(status, arguments);
        assert_has!(message, parts[0], parts[1]);
        assert_eq!((&*output, message.matches("error:").count()), ("", 1), "{arguments}");
    }
    assert!(!desk.path("reports").exists());
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let desk = Desk::new();
    std::fs::File::create(desk.path("huge.csv")).unwrap().set_len(4_000_000_001).unwrap();
    assert_has!(desk.ends(1, "inspect huge.csv").1, "limit of 4 GB");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::with(noise(1, 100));
    for arguments in [
        "run p.csv --long jul --no-report",
        "dates always --exchange XNYS --from 2000-01-01",
        "--help",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status =
            desk.command(arguments).stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(0), "{arguments}");
    }
}
