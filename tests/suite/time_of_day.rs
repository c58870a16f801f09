//! Clock holds, slots, event cycles and conditions.

use crate::{
    markets::{Market, weekdays},
    support::{Desk, closes, items, number},
};

/// Hourly bars from 09:00 to 16:00, stamped at their starts. Each opens at 100 times its day plus its hour, and closes 1 higher.
fn hourly(days: usize, has: impl Fn(usize, usize) -> bool) -> Desk {
    let mut text = String::from("time,open,high,low,close\n");
    for (day, date) in (1..=days).zip(weekdays()) {
        for hour in (9..16).filter(|&hour| has(day, hour)) {
            let open = 100 * day + hour;
            text += &format!("{date} {hour:02}:00,{open},{0},{open},{0}\n", open + 1);
        }
    }
    Desk::with(text)
}

const ONE: &str = "--stamps start --long always --units 1 --spread 0";

#[test]
fn a_hold_runs_between_two_points_of_the_day() {
    let desk = hourly(3, |_, _| true);
    for (hold, gross, trades) in [
        ("10:00..12:00", 6, 3),
        ("open..10:00", 3, 3),
        ("15:00..close", 3, 3),
        ("15:00..10:00", 190, 2),
        ("14:00..14:00", 200, 1),
        ("open..open", 200, 1),
        ("close..open", 186, 2),
    ] {
        let pnl = desk.run(&format!("{ONE} --hold {hold}"))["pnl"].take();
        assert_eq!((number(&pnl["gross"]), &pnl["trades"]), (gross.into(), &trades.into()), "{hold}");
    }
    assert_eq!(desk.run("--long tue --hold close..open")["pnl"], desk.run("--long tue --hold night")["pnl"]);
    assert_eq!(desk.run(&format!("{ONE} --hold day --session 11:00..13:00"))["pnl"]["gross"], "6");
    desk.run(&format!("{ONE} --hold 15:00..10:00 --out r"));
    assert_eq!(["entry_time", "exit_time"].map(|name| desk.column("r/trades.csv", name).remove(0)), ["15:00", "10:00"]);
    // With stamps at the ends, 10:00 is the close of the bar stamped so, and 16:00 is past the day's last.
    assert_eq!(desk.run("--stamps end --long always --units 1 --spread 0 --hold 10:00..16:00")["pnl"]["gross"], "15");
}

#[test]
fn nothing_is_filled_forward() {
    let desk = hourly(3, |day, hour| day != 2 || !(10..13).contains(&hour));
    let late = desk.run(&format!("{ONE} --hold 11:00..14:00"));
    assert_eq!(late["scored"]["days"], 2);
    assert_has!(late["warnings"], "1 day had no price to enter at", "1999-01-05");
    // The second day leaves at its next price, the open of 13:00.
    assert_eq!(desk.run(&format!("{ONE} --hold 09:00..11:00"))["pnl"]["gross"], "8");
}

#[test]
fn a_bar_stamped_at_the_days_end_closes_that_day() {
    let desk =
        Desk::with("time,close\n2024-03-04 16:00,1\n2024-03-04 17:00,2\n2024-03-04 18:00,3\n2024-03-05 17:00,4\n");
    for (stamps, close) in [("end", "2"), ("start", "1")] {
        assert_eq!(
            desk.result(&format!("inspect p.csv --day-ends 17:00 --stamps {stamps}"))["data"]["first_close"],
            close
        );
    }
}

#[test]
fn a_time_is_on_the_markets_clock_through_daylight_saving() {
    let mut text = String::from("time,close\n");
    for date in weekdays().take(260) {
        let opens = if ("1999-04-04".."1999-10-31").contains(&&*date.to_string()) { 14 } else { 15 };
        (0..4).for_each(|hour| text += &format!("{date} {}:00,{}\n", opens + hour, if hour == 0 { 100 } else { 101 }));
    }
    let (desk, flags) = (Desk::with(text), "--stamps end --long always --units 1 --spread 0");
    assert_eq!(
        desk.run(&format!("{flags} --hold 10:00..11:00 --file-tz UTC --tz America/New_York"))["pnl"]["gross"],
        "260"
    );
    assert_has!(
        desk.ends(1, &format!("run p.csv {flags} --hold 15:00..16:00")).1,
        "an hour apart in summer and in winter"
    );
}

#[test]
fn an_evening_entry_has_the_date_on_the_clock() {
    let desk =
        Desk::with("time,close\n2024-03-03 20:00,1\n2024-03-04 03:00,2\n2024-03-04 20:00,3\n2024-03-05 03:00,4\n");
    let leg =
        "prices='p.csv'\nstamps='end'\nday_ends='17:00'\nhold='20:00..03:00'\nlong='mon'\nexchange='XNYS'\nweight=1";
    desk.run("--stamps end --day-ends 17:00 --hold 20:00..03:00 --long mon --out r");
    assert_eq!(desk.column("r/trades.csv", "entry_date"), ["2024-03-03"]);
    let orders = desk
        .write("b.toml", format!("capital=1\n[[leg]]\n{leg}"))
        .ends(0, "orders b.toml --from 2024-03-01 --to 2024-03-12")
        .0;
    let times: Vec<&str> = orders.lines().skip(1).map(|line| &line[5..16]).collect();
    assert_eq!(times, ["03-03,20:00", "03-04,03:00", "03-10,20:00", "03-11,03:00"]);
}

#[test]
fn days_without_an_entry_still_take_their_part_of_a_year() {
    let pnl =
        hourly(261, |day, hour| day % 2 == 1 || hour > 12).run(&format!("{ONE} --hold 10:00..11:00"))["pnl"].take();
    // 131 points on 10,000, in a year.
    assert_near!(pnl["yearly_return"], 0.0131, 1e-4);
}

#[test]
fn times_that_cannot_be_had_are_refused() {
    let desk = hourly(30, |_, _| true);
    desk.write("daily.csv", closes(&[1.0, 2.0, 3.0]));
    for (status, command, part) in [
        (1, "run daily.csv --long mon --hold 10:00..11:00 --stamps end", "these bars are daily"),
        (2, "run p.csv --long mon --hold 10:00..11:00", "--stamps start"),
        (1, "run p.csv --long mon --stamps start --hold 14:00..15:45", "inside the bar from 15:00 to 16:00"),
        (1, "run p.csv --long mon --stamps start --session 09:30..16:00", "inside the bars"),
        (1, "scan p.csv --stamps start --slots 30m", "multiple"),
        (2, "run p.csv --long 'move(close..16:00) > 0' --stamps start --hold 15:00..16:00", "not known until 16:00"),
        (2, "run p.csv --long '(return(1) > 0)@-1'", "not yet known"),
        (2, "run p.csv --long 'series:vix > 20'", "--series vix=FILE"),
        (2, "dates 'return(1) < 0' --exchange XNYS", "depends on prices"),
    ] {
        assert_has!(desk.ends(status, command).1, part);
    }
}

#[test]
fn a_slot_scan_finds_the_hour_and_agrees_with_its_run() {
    let desk = Desk::with(Market::Drift.intraday(1, 600, 6, |date, slot| {
        if slot == 4 && date.format("%a").to_string() == "Wed" { 0.004 } else { 0.0 }
    }));
    let scan = desk.result("scan p.csv --stamps end --slots 30m --rule {mon..fri} --permutations 999 --out r");
    let best = &scan["rules"][0];
    assert_eq!(
        (&best["rule"], &best["hold"], &best["verdict"], &scan["rules_tried"]),
        (&"wed".into(), &"11:30..12:00".into(), &"edge".into(), &30.into())
    );
    assert_eq!(best["net"], desk.run("--stamps end --long wed --hold 11:30..12:00")["pnl"]["net"]);
    assert!(desk.path("r/weekday-by-slot.png").is_file() && desk.path("r/average-day.png").is_file());
}

#[test]
fn conditions_see_what_history_sees() {
    // From Monday the 4th.
    let desk = Desk::with(closes(&[100.0, 98.0, 99.0, 104.0, 103.0, 103.0, 100.0]));
    desk.write("v.csv", "date,close\n1999-01-05,30\n1999-01-07,10\n")
        .write("e.csv", "1999-01-05\n1999-01-08\n1999-01-29\n");
    for (rule, flags, days) in [
        ("return(1) < 0", "--same-close", "06 11"),
        ("return(1) < 0", "", "07 12"),
        ("not return(1) < 0", "", "08 11"),
        ("return(1) <= -2%", "--same-close", "06"),
        ("return(1) < -2%", "--same-close", ""),
        ("return(3) > 3%", "--same-close", "08 11 12"),
        ("close > average(3)", "--same-close", "08 11"),
        ("volatility(2) > 4%", "--same-close", "11"),
        ("series:v > 20", "--same-close --series v=v.csv --exchange XNYS --series-exchange v=XNYS", "06 07"),
        ("series:v > 20", "--series v=v.csv --exchange XNYS --series-exchange v=XLON", "06 07"),
        (
            "series:v > 20",
            "--same-close --series v=v.csv --tz Europe/London --day-ends 16:30 --series-exchange v=XNYS",
            "07 08",
        ),
        ("series:v > 20", "--same-close --series v=v.csv", "07 08"),
        ("series:v > 20", "--series v=v.csv", "07 08"),
        ("since:e=1..2", "--events e=e.csv", "06 07 11 12"),
        ("since:e=0", "--events e=e.csv", "05 08"),
    ] {
        let found = desk.long_days(&format!("--long '{rule}' {flags}"));
        assert_eq!(found.iter().map(|date| &date[8..]).collect::<Vec<_>>().join(" "), days, "{rule} {flags}");
    }
    assert_eq!(desk.run("--long wed --given 'return(1) < 0' --same-close")["scored"]["days"], 2);
    assert_has!(desk.run("--long 'wed and return(1) < 0'")["notes"], "--given 'return(1) < 0'");
}

#[test]
fn families_work_inside_conditions() {
    let desk = Desk::with(crate::support::noise(1, 600));
    let scan = desk.result("scan p.csv --rule 'return({1..3}) < {-1..0}%' --same-close --permutations 99");
    assert_eq!(scan["rules_tried"], 6);
    for rule in items(&scan["rules"]) {
        assert_eq!(
            rule["net"],
            desk.run(&format!("--{} '{}' --same-close", rule["side"], rule["rule"]).replace('"', ""))["pnl"]["net"]
        );
    }
}

#[test]
fn close_and_average_are_in_the_units_of_the_traded_price() {
    // A split of four on the Wednesday, and then a rise of 4%.
    let desk = Desk::with(
        "date,close,split\n2024-03-04,400,1\n2024-03-05,400,1\n2024-03-06,100,4\n2024-03-07,104,1\n2024-03-08,104,1\n",
    );
    assert_eq!(desk.long_days("--same-close --long 'close > 300'"), ["2024-03-05", "2024-03-06"]);
    assert_eq!(desk.long_days("--same-close --long 'average(2) > 101 and average(2) < 103'"), ["2024-03-08"]);
}
