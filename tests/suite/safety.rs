//! Nothing of the user's is lost.

use crate::{
    lists::{SLOW, folder, wait_for_progress},
    support::{Desk, noise},
};
use std::{fs, process::Stdio};

#[test]
fn no_command_replaces_a_file_that_it_read() {
    let desk = Desk::with(noise(1, 100));
    desk.ends(0, "run p.csv --long mon --out r");
    desk.write("q.csv", noise(2, 100)).ends(0, "inspect p.csv q.csv --export all.csv");
    desk.ends(0, "run p.csv q.csv --long mon --out list");
    for (input, command) in [
        ("r/calls.csv", "score r/calls.csv --actual move --predicted call --out r"),
        ("r/calls.csv", "run p.csv --calls ./r/../r/calls.csv --out r"),
        ("all.csv", "inspect all.csv --symbols p --export all.csv"),
        ("all.csv", "inspect . --export all.csv"),
        ("list/symbols/p/result.json", "report list/symbols/p/result.json --out list"),
    ] {
        let before = desk.read(input);
        assert_has!(desk.ends(1, command).1, input, "Choose another");
        assert_eq!(desk.read(input), before);
    }
}

#[test]
fn a_redrawn_report_keeps_what_it_cannot_draw() {
    let desk = Desk::with(noise(1, 100));
    desk.write("q.csv", noise(2, 100)).ends(0, "run p.csv q.csv --long mon --out list");
    let before = ["index.html", "trades.csv"].map(|file| desk.read(&format!("list/symbols/q/{file}")));
    fs::remove_file(desk.path("list/symbols/q/result.json")).unwrap();
    assert_has!(desk.ends(0, "report list").1, "kept", "cannot redraw");
    assert_eq!(["index.html", "trades.csv"].map(|file| desk.read(&format!("list/symbols/q/{file}"))), before);
    assert!(desk.path("list/symbols/q/equity.png").is_file());
    assert_has!(desk.ends(0, "report list --out elsewhere").1, "some symbols have no charts");

    desk.ends(0, "run p.csv --long mon --out r");
    let manifest = desk.write("copy.json", desk.read("r/result.json")).read("r/.fairodds");
    assert_has!(desk.ends(0, "report copy.json --out r").1, "kept 3 files", "trades.csv");
    assert!(desk.path("r/trades.csv").is_file() && desk.read("r/.fairodds") == manifest);
    assert_has!(desk.ends(0, "report copy.json --out bare").1, "tables were not found");
}

#[test]
fn a_folder_has_one_run_at_a_time_and_keeps_a_killed_lists_progress() {
    let desk = folder(40, 1_000);
    let mut child = desk.command(&format!("{SLOW} --out r")).stdout(Stdio::null()).spawn().unwrap();
    wait_for_progress(&desk, "r");
    assert_has!(desk.ends(1, "run list/S00.csv --long fri --out r").1, "in use by another run", "--out");
    child.kill().unwrap();
    child.wait().unwrap();
    desk.write("r/.fairodds-staged-left/index.html", "half");
    let others = "run list/S00.csv list/S01.csv --long fri --permutations 19 --out r";
    desk.ends(0, &format!("{others} --no-report"));
    desk.ends(0, others);
    assert!(!desk.path("r/.fairodds-staged-left").exists());
    assert_has!(desk.ends(0, &format!("{SLOW} --out r --symbols S00,S01 --resume")).1, "reused 2 ");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_prices_are_read() {
    let message = Desk::new().ends(1, "run gone.csv --long mon --out /proc/report").1;
    assert!(message.contains("cannot write in /proc/report") && !message.contains("gone.csv"), "{message}");
}

#[test]
fn two_columns_of_one_name_each_have_their_own_trades() {
    let desk = Desk::with("date,X,X\n2020-01-06,100,100\n2020-01-07,101,107\n");
    desk.ends(0, "run p.csv --long always --units 1 --spread 0 --out r");
    let nets = [1, 2].map(|number| desk.column(&format!("r/symbols/X-p-csv-{number}/trades.csv"), "net"));
    assert_eq!(nets, [["1"], ["7"]]);
}

#[test]
fn every_warning_has_a_code() {
    let result = Desk::with(noise(1, 100)).run("--long year=1950");
    assert_eq!(
        (&result["findings"][0]["code"], &result["findings"][0]["message"]),
        (&"rule-matches-nothing".into(), &result["warnings"][0])
    );
}

#[test]
fn a_manifest_is_replaced_whole_and_never_written_in_place() {
    let desk = Desk::with(noise(1, 100));
    desk.ends(0, "run p.csv --long mon --out r");
    // A second name for the same file would change with it, were it cut short and filled again.
    fs::hard_link(desk.path("r/.fairodds"), desk.path("earlier")).unwrap();
    let before = desk.read("earlier");
    desk.ends(0, "run p.csv --long tue --out r");
    assert!(desk.read("earlier") == before && desk.read("r/.fairodds") != before);
}
