//! A result says what could mislead its reader.

use crate::support::{Desk, closes, dated, items, noise, number, strong_fridays};
use chrono::{Months, NaiveDate};

#[test]
fn clipping_that_moves_the_effect_is_noted() {
    // A Friday rise of 500% among 1,200 ordinary days.
    let crash = |date: NaiveDate| if date.to_string() == "2000-01-07" { 5.0 } else { 0.0 };
    let desk = Desk::with(crate::markets::Market::Drift.prices(1, 1_200, crash));
    let unclipped = number(&desk.run("--long fri --no-clip --keep-doubtful")["significance"]["returns"]["effect"]);
    assert_has!(desk.run("--long fri --keep-doubtful")["notes"], &format!("the effect is {:.1}bp", unclipped * 1e4));
    assert!(!Desk::with(noise(1, 1_200)).run("--long fri")["notes"].to_string().contains("clips"));
}

#[test]
fn calls_and_events_that_miss_the_prices_draw_warnings() {
    let desk = Desk::with(noise(1, 300));
    desk.write("c.csv", "date,side\n1999-12-06,long\n1999-12-11,long\n1999-12-13,short\n");
    assert_has!(desk.run("--calls c.csv --from 1999-06-01")["warnings"], "run from 1999-12-06 to 1999-12-13");
    assert_has!(desk.run("--long event:x --events x=c.csv")["warnings"], "market was closed: 1999-12-11");
}

#[test]
fn days_far_beyond_a_list_of_events_are_not_scored() {
    let desk = Desk::with(noise(1, 300));
    // The longest gap is 14 days.
    desk.write("e.csv", "date\n1999-06-01\n1999-06-15\n1999-06-22\n");
    for command in ["run p.csv --long event:x", "table p.csv --rows event:x@{0..1}"] {
        let result = desk.result(&format!("{command} --events x=e.csv --permutations 99"));
        assert_eq!([&result["scored"]["first"], &result["scored"]["last"]], ["1999-05-18", "1999-07-06"]);
        assert_has!(result["notes"], "list of events");
    }
    assert_eq!(desk.run("--long mon --events x=e.csv")["scored"]["days"], 300);
}

#[test]
fn a_series_that_ends_early_is_refused() {
    let desk = Desk::with(noise(1, 300));
    desk.write("s.csv", noise(2, 4));
    let run = "run p.csv --series s=s.csv --long 'series:s > 0' --no-report";
    assert_has!(desk.ends(1, run).1, "s.csv", "1999-01-08", "`to` to 1999-04-18");
    desk.ends(0, &format!("{run} --to 1999-04-18"));
}

#[test]
fn one_call_on_every_day_has_nothing_to_be_compared_with() {
    let text = noise(1, 50).lines().skip(1).fold("date,close,open\n".to_owned(), |text, row| text + row + ",100\n");
    assert_has!(Desk::with(text).ends(0, "run p.csv --long always --hold night").0, "no other days to compare with");
}

#[test]
fn holding_has_no_rates_once_its_equity_has_gone() {
    let held = &Desk::with(closes(&[10.0, -5.0, 20.0])).run("--long tue --compound")["buy_and_hold"];
    assert_eq!(held["gross"], "10000");
    assert!(held["yearly_return"].is_null() && held["sharpe"].is_null());
}

#[test]
fn what_the_prices_cannot_answer_is_refused() {
    let months = (0..40).map(|month| (NaiveDate::default() + Months::new(month), f64::from(month % 7 + 1)));
    let desk = Desk::with(dated(months));
    assert_has!(desk.ends(1, "run p.csv --long 12-24..01-05").1, "weekly or monthly");
    assert_has!(
        desk.ends(2, "run p.csv --long dec --returns percent --commission 0.005/unit").1,
        "no price for a unit"
    );
}

#[test]
fn a_result_is_the_same_without_a_report() {
    let desk = Desk::with(noise(1, 300));
    assert_eq!(desk.run("--long fri"), desk.run("--long fri --out r"));
}

#[test]
fn out_of_sample_verdicts_allow_for_the_list() {
    let desk = Desk::new();
    desk.write("l/a.csv", strong_fridays(1, 800)).write("l/b.csv", noise(2, 800));
    let study = desk.json("scan l --rule {mon..fri} --holdout 2001-01-01 --pick 1 --permutations 29");
    // The floor of 1/30 is below the level alone, and above it for two symbols.
    let trial = &items(&study["results"])[0]["out_of_sample"];
    assert_near!(trial["significance"]["returns"]["p"], 1.0 / 30.0);
    assert_near!(trial["p_holm"], 2.0 / 30.0);
    assert_eq!(trial["verdict"], "no evidence");
}
