//! Which days rules match, by an exchange's schedule and by a file's own dates.

use crate::support::{Desk, dated};
use chrono::{Datelike, NaiveDate, Weekday};
use std::collections::{BTreeMap, HashSet};

fn date(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

fn file(first: &str, last: &str, trades: impl Fn(&NaiveDate) -> bool) -> Desk {
    let dates = date(first).iter_days().take_while(|day| *day <= date(last)).filter(trades);
    Desk::with(dated(dates.zip((100..).map(f64::from))))
}

fn is_weekday(date: &NaiveDate) -> bool {
    date.weekday().number_from_monday() <= 5
}

#[test]
fn every_exchange_matches_exchange_calendars() {
    let mut exchanges: BTreeMap<&str, (Vec<i32>, HashSet<NaiveDate>)> = BTreeMap::new();
    // exchange_calendars lacks Toronto's outage.
    for line in include_str!("../expected/closures.txt").replace("XTSE 2008", "XTSE 2008 12-17").leak().lines() {
        let words: Vec<_> = line.split(' ').collect();
        let (years, shut) = exchanges.entry(words[0]).or_default();
        years.push(words[1].parse().unwrap());
        shut.extend(words[2..].iter().map(|day| date(&format!("{}-{day}", words[1]))));
    }
    assert_eq!(exchanges.len(), 14);
    let desk = Desk::new();
    for (exchange, (years, shut)) in exchanges {
        let (first, last) = (years[0], years[years.len() - 1]);
        let days = date(&format!("{first}-01-01")).iter_days().take_while(|day| day.year() <= last);
        let open: String =
            days.filter(|day| is_weekday(day) && !shut.contains(day)).map(|day| format!("{day}\n")).collect();
        let listed = |from: i32| format!("dates always --exchange {exchange} --from {from}-01-01 --to {last}-12-31");
        assert!(desk.ends(0, &listed(first)).0 == open, "{exchange}");
        assert_has!(desk.ends(1, &listed(first - 1)).1, &format!("covers {first} to {last}"));
    }
    for (exchange, from, to) in [("XTSE", "2008-12-15", "2008-12-19"), ("XHKG", "2023-09-04", "2023-09-12")] {
        assert_eq!(desk.ends(0, &format!("dates holiday@-1 --exchange {exchange} --from {from} --to {to}")).0, "");
    }
    assert_eq!(
        desk.ends(0, "dates always --exchange XNYS --from 1953-01-01 --to 2025-12-31").0.lines().count(),
        18_373
    );
}

#[test]
fn the_notation_on_the_new_york_schedule() {
    let desk = Desk::new();
    desk.write("fomc.csv", "2022-11-02\n2022-11-12\n");
    for (rule, days) in [
        ("tdom=-5", "23"),
        ("tdom=-1..2", "01 02 30"),
        ("tdom=22", ""),
        ("Monday", "07 14 21 28"),
        ("fri..mon and dom=1..10", "04 07"),
        ("dom=29..2", "01 02 29 30"),
        ("dom=-1", "30"),
        ("dom=12,13,24", ""),
        ("tdow=-1", "04 11 18 25"),
        ("tdow=4", "03 10 17 25"),
        ("tdoq=22", "01"),
        ("tdoy=-22", "30"),
        ("fri#3", "18"),
        ("mon#-1", "28"),
        ("fri#3@1..5", "21 22 23 25 28"),
        ("thu#4", ""),
        ("thu#4@1", "25"),
        ("holiday@-1", "23"),
        ("holiday:Thanksgiving@-1..1", "23 25"),
        ("event:fomc@-1..0", "01 02 11"),
        ("11-29..11-01", "01 29 30"),
        ("2022-11-04..2022-11-07", "04 07"),
        ("year%4=2 and year=2022 and oct..jan and dom=1", "01"),
        ("not tue..fri and dom=1..10 or dom=30", "07 30"),
        ("not (tue..fri or dom=1..20)", "21 28"),
    ] {
        let listed = desk
            .ends(
                0,
                &format!("dates '{rule}' --exchange XNYS --from 2022-11-01 --to 2022-11-30 --events fomc=fomc.csv"),
            )
            .0;
        assert_eq!(listed.lines().map(|date| &date[8..]).collect::<Vec<_>>().join(" "), days, "{rule}");
    }
    let after = desk.ends(0, "dates 2025-01-08@1 --exchange XNYS --from 2025-01-01 --to 2025-01-31").0;
    assert_eq!(after, "2025-01-10\n");
}

#[test]
fn a_sudden_closure_is_no_holiday_and_its_call_rides_to_the_next_price() {
    let shut = date("2001-09-11")..=date("2001-09-14");
    let desk = file("2001-09-04", "2001-10-31", |day| is_weekday(day) && !shut.contains(day));
    assert!(desk.long_days("--long holiday@-1 --exchange XNYS").is_empty());
    assert_eq!(desk.long_days("--long tdow=-1 --exchange XNYS --to 2001-09-21"), ["2001-09-07", "2001-09-21"]);
    assert_eq!(desk.long_days("--long 2001-09-11 --exchange XNYS"), ["2001-09-17"]);
    assert_eq!(desk.long_days("--long holiday@-1"), ["2001-09-10"]);
}

#[test]
fn a_files_own_week_needs_no_setting() {
    let sunday_to_thursday = |day: &NaiveDate| !matches!(day.weekday(), Weekday::Fri | Weekday::Sat);
    let desk = file("2020-01-05", "2020-03-26", |day| sunday_to_thursday(day) && *day != date("2020-02-09"));
    assert_eq!(desk.long_days("--long holiday@-1"), ["2020-02-06"]);
    assert_eq!(
        desk.long_days("--long tdow=1 --from 2020-02-01 --to 2020-02-16"),
        ["2020-02-02", "2020-02-10", "2020-02-16"]
    );

    let closed_wednesdays = file("1968-06-03", "1968-12-20", |day| is_weekday(day) && day.weekday() != Weekday::Wed);
    assert!(closed_wednesdays.long_days("--long holiday@-1").is_empty());
    assert_eq!(
        file("2020-01-01", "2020-01-20", |_| true).long_days("--long tdow=-1"),
        ["2020-01-05", "2020-01-12", "2020-01-19"]
    );
}

#[test]
fn what_cannot_be_counted_does_not_match() {
    let desk = file("2020-01-15", "2020-03-17", is_weekday);
    assert_eq!(desk.long_days("--long tdom=2"), ["2020-02-04", "2020-03-03"]);
    assert_eq!(desk.long_days("--long tdom=-1"), ["2020-01-31", "2020-02-28"]);
    assert_eq!(desk.long_days("--long 'not tdom=2'")[0], "2020-02-03");
    assert_eq!(desk.long_days("--long tdom=-1 --from 2020-02-10 --to 2020-02-27"), [""; 0]);
}

#[test]
fn a_holidays_file_is_a_schedule_with_names() {
    let desk = Desk::new();
    desk.write("h.csv", "date,name\n2030-03-20,Spring Day\n2030-12-25,Christmas\n");
    assert_eq!(
        desk.ends(0, "dates holiday:spring-day@-1,1 --holidays h.csv --from 2030-01-01 --to 2030-12-31").0,
        "2030-03-19\n2030-03-21\n"
    );
    assert_has!(desk.ends(1, "dates mon --holidays h.csv --from 2031-01-01").1, "covers 2030 to 2030");
}

#[test]
fn weekly_bars_refuse_rules_of_single_days() {
    let desk = file("2020-01-03", "2021-12-31", |day| day.weekday() == Weekday::Fri);
    for rule in ["fri", "tdom=1"] {
        assert_has!(desk.ends(1, &format!("run p.csv --long {rule}")).1, "weekly or monthly");
    }
    assert_eq!(desk.run("--long jan")["pnl"]["trades"], 2);
}

#[test]
fn empty_and_clashing_rules_are_reported() {
    let desk = file("2020-01-06", "2020-01-31", is_weekday);
    assert_has!(desk.run("--long jul")["warnings"], "`jul` matches no day");
    let clash = desk.run("--long mon,tue --short tue");
    assert_has!(clash["warnings"], "4 days matched both");
    assert_eq!((&clash["calls"]["long"]["up"], &clash["calls"]["short"]["up"]), (&3.into(), &0.into()));
}

#[test]
fn holidays_at_the_end_of_a_file_do_not_close_their_weekday() {
    let mondays_off = ["2023-12-25", "2024-01-01", "2024-01-15"].map(date);
    let desk = file("2023-09-05", "2024-01-17", |day| is_weekday(day) && !mondays_off.contains(day));
    assert_eq!(desk.long_days("--long holiday@-1"), ["2023-12-22", "2023-12-29", "2024-01-12"]);
    assert_eq!(desk.run("--short mon --out r")["detail"]["next"][0][0], "2024-01-22");
}

#[test]
fn past_its_last_year_a_schedule_names_the_holidays_that_it_needs() {
    let desk = Desk::new();
    let month = "orders --long tue --exchange XNSE --from 2026-12-29 --to 2027-01-29";
    assert_has!(desk.ends(1, month).1, "--holidays FILE", "from 2027-01-01 to 2027-01-29");
    let listed = desk.write("h.csv", "2027-01-26\n").ends(0, &format!("{month} --holidays h.csv")).0;
    assert!(listed.contains("2027-01-19") && !listed.contains("2027-01-26"), "{listed}");
    // China's Spring Festival of 2027 runs from 5 to 13 February.
    let days = desk.ends(0, "dates always --exchange XSHG --from 2027-02-04 --to 2027-02-15").0;
    assert_eq!(days, "2027-02-04\n2027-02-15\n");
}

#[test]
fn orders_keep_to_a_half_day() {
    // New York closes at 13:00 on the day after Thanksgiving.
    let orders = |hold: &str| {
        let flags = format!("--long fri --hold {hold} --exchange XNYS --from 2026-11-27 --to 2026-11-27");
        Desk::new().orders(&flags, &["at", "action", "time"]).join("; ")
    };
    assert_eq!(orders("15:30..16:00"), "");
    assert_eq!(orders("10:00..15:00"), "10:00 buy 2026-11-27T15:00:00Z; close sell 2026-11-27T18:00:00Z");
}
