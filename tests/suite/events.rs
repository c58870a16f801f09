//! Built-in events, files of events, and the notation that goes with them.

use crate::support::{Desk, book, closes, noise};

/// The days that a rule matches on New York's schedule.
fn dates(desk: &Desk, rule: &str, from: &str, to: &str) -> String {
    let listed = desk.ends(0, &format!("dates '{rule}' --exchange XNYS --from {from} --to {to} --events e=e.csv")).0;
    listed.lines().map(|date| &date[5..]).collect::<Vec<_>>().join(" ")
}

fn with_events(file: &str) -> Desk {
    let desk = Desk::new();
    desk.write("e.csv", file);
    desk
}

/// The moons are from PyEphem, the new years from `lunardate`, and Ramadan from `hijridate`.
#[test]
fn the_built_in_events() {
    let desk = with_events("date\n2024-01-02\n");
    for (rule, from, to, expected) in [
        ("event:fomc", "2024-01-01", "2024-06-30", "01-31 03-20 05-01 06-12"),
        ("event:us-election", "2016-01-01", "2024-12-31", "11-08 11-06 11-03 11-08 11-05"),
        // 24 February and 10 March were at weekends.
        ("event:full-moon@next", "2024-01-01", "2024-04-30", "01-25 02-26 03-25 04-23"),
        ("event:new-moon@prior", "2024-01-01", "2024-04-30", "01-11 02-09 03-08 04-08"),
        ("event:lunar-new-year", "1985-01-01", "1985-12-31", "02-20"),
        ("event:lunar-new-year@-1", "2024-01-01", "2024-12-31", "02-09"),
        ("event:ramadan and (mon or 04-09..04-10)", "2024-01-01", "2024-12-31", "03-11 03-18 03-25 04-01 04-08 04-09"),
        ("event:clocks-forward@1", "2006-01-01", "2007-12-31", "04-03 03-12"),
        ("event:clocks-back@1", "2006-01-01", "2007-12-31", "10-30 11-05"),
    ] {
        assert_eq!(dates(&desk, rule, from, to), expected, "{rule}");
    }
    let london = desk.ends(0, "dates event:clocks-forward@1 --exchange XLON --from 2023-01-01 --to 2023-12-31").0;
    assert_eq!(london, "2023-03-27\n");
    let own = desk.ends(0, "dates event:fomc --events fomc=e.csv --exchange XNYS --from 2024-01-01 --to 2024-12-31").0;
    assert_eq!(own, "2024-01-02\n");
}

#[test]
fn a_built_in_event_knows_the_years_that_it_covers() {
    let desk = Desk::new();
    desk.copy("data", "data");
    assert_eq!(desk.result("run data/wti.csv --long event:fomc --permutations 19")["scored"]["first"], "1994-01-03");
    for command in ["dates event:fomc", "orders --long event:fomc"] {
        assert_has!(
            desk.ends(1, &format!("{command} --exchange XNYS --from 2035-01-01")).1,
            "is known from 1994-01-01"
        );
    }
    assert_has!(Desk::with(noise(1, 300)).ends(2, "run p.csv --long event:clocks-back@1").1, "--tz");
}

#[test]
fn a_closed_date_moves_to_the_day_prior_or_the_next() {
    let desk = with_events("date\n2024-01-02\n");
    // 15 June 2024 was a Saturday, and 18 April 2025 was Good Friday.
    assert_eq!(dates(&desk, "dom=15@prior", "2024-05-01", "2024-06-30"), "05-15 06-14");
    assert_eq!(dates(&desk, "dom=15@next", "2024-05-01", "2024-06-30"), "05-15 06-17");
    assert_eq!(dates(&desk, "fri#3@prior", "2025-03-01", "2025-04-30"), "03-21 04-17");
    assert_eq!(dates(&desk, "fri#3@prior@-1", "2025-03-01", "2025-04-30"), "03-20 04-16");
    assert_has!(desk.ends(2, "dates dom=15@previous --exchange XNYS").1, "prior, next");
}

#[test]
fn the_return_so_far_is_from_the_close_before_the_period() {
    // The second week starts from 104, and is under it at Monday's close, above it at Tuesday's, and under it from Wednesday's.
    let desk =
        Desk::with(closes(&[100.0, 101.0, 102.0, 103.0, 104.0, 103.0, 105.0, 102.0, 103.5, 110.0, 111.0, 112.0]));
    assert_eq!(desk.long_days("--long 'return(week) < 0'"), ["1999-01-13", "1999-01-15"]);
    assert_eq!(desk.long_days("--long 'return(week) < 0' --same-close"), ["1999-01-12", "1999-01-14", "1999-01-15"]);
    assert_eq!(desk.long_days("--long 'return(week) > 0.9%' --same-close"), ["1999-01-13", "1999-01-19"]);
    // The file does not have the close before January.
    assert!(desk.long_days("--long 'return(month) > 0 or not return(month) > 0'").is_empty());
}

#[test]
fn news_belongs_to_the_first_close_after_it() {
    for (file, expected) in [
        ("date,time\n2024-07-01,BMO\n2024-07-09,amc\n2024-07-12,AMC\n2024-07-16,\n", "07-01 07-10 07-15 07-16"),
        ("date,when\n2024-07-01,Before Market Open\n2024-07-09,After Market Close\n", "07-01 07-10"),
        // New York closed at 13:00 on the 3rd, and was shut on the 4th.
        (
            "date,time\n2024-07-01,15:59\n2024-07-03,14:00\n2024-07-09,4:05 PM\n2024-07-16,AMC\n",
            "07-01 07-05 07-10 07-17",
        ),
        ("time\n2024-07-01T19:30:00Z\n2024-07-09T20:05:00Z\n2024-07-13T09:00:00Z\n", "07-01 07-10 07-15"),
        ("start,end\n2024-07-02,2024-07-08\n2024-07-29,\n", "07-02 07-03 07-05 07-08 07-29 07-30 07-31"),
        ("2024-07-02,2024-07-03\n", "07-02 07-03"),
    ] {
        assert_eq!(dates(&with_events(file), "event:e", "2024-07-01", "2024-07-31"), expected, "{file}");
    }
    let run = "run p.csv --long event:e --events e=e.csv";
    for (file, fault) in [
        ("date,time\n1999-01-06,16:30\n", "--exchange or --day-ends"),
        ("date,time\n1999-01-06,teatime\n", "line 2"),
        ("start,end\n1999-01-08,1999-01-06\n", "ends before it starts"),
    ] {
        assert_has!(with_events(file).write("p.csv", noise(1, 30)).ends(1, run).1, fault);
    }
}

#[test]
fn a_range_of_holidays_closes_every_day_in_it() {
    let desk = Desk::new();
    desk.write("h.csv", "start,end,name\n2024-02-12,2024-02-15,Spring\n");
    assert_eq!(desk.ends(0, "dates always --holidays h.csv --from 2024-02-12 --to 2024-02-16").0, "2024-02-16\n");
}

#[test]
fn each_symbol_has_its_own_events() {
    let desk = with_events("symbol,date,time\nAMC,1999-01-06,BMO\nb,1999-01-12,AMC\n,1999-01-20,\n");
    desk.write("l/amc.csv", noise(1, 30)).write("l/b.csv", noise(2, 30));
    desk.json("run l --long event:e --events e=e.csv --permutations 19 --out r");
    assert_eq!(desk.column("r/symbols/amc/trades.csv", "exit_date"), ["1999-01-06", "1999-01-20"]);
    assert_eq!(desk.column("r/symbols/b/trades.csv", "exit_date"), ["1999-01-13", "1999-01-20"]);

    book(&desk, "", &["prices='l';long='event:e';events='e=e.csv';weight=1"])
        .json("portfolio b.toml --permutations 19 --out k");
    let sales =
        desk.rows("k/fills.csv", &["action", "date", "symbol"]).into_iter().filter(|fill| fill.starts_with("sell"));
    assert_eq!(sales.take(2).collect::<Vec<_>>(), ["sell 1999-01-06 amc", "sell 1999-01-13 b"]);

    desk.write("e.csv", "symbol,date\nb,1999-01-12\n");
    assert_has!(desk.ends(1, "run l/amc.csv --long event:e --events e=e.csv").1, "only for other symbols");
}
