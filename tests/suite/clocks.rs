//! Nothing is known in one market before it printed in another.

use crate::{
    markets::weekdays,
    support::{Desk, closes, dated, number},
};
use chrono::{Months, NaiveDate};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// New York's closes, and Tokyo's, which repeat each of New York's moves on the next date.
fn leader_and_follower() -> Desk {
    let mut random = Random::seed_from_u64(1);
    let dates = || weekdays().skip(300).take(500);
    let mut levels = vec![100.0; 2];
    for _ in 0..500 {
        levels.push(levels[levels.len() - 1] * random.random_range(0.99..1.01));
    }
    let desk = Desk::new();
    desk.write("p.csv", dated(dates().zip(levels.iter().copied())));
    desk.write("ny.csv", dated(dates().zip(levels[1..].iter().copied())));
    desk
}

#[test]
fn tokyos_close_does_not_see_new_yorks_of_the_same_date() {
    let desk = leader_and_follower();
    let t = |flags: String| number(&desk.run(&format!("--same-close {flags}"))["significance"]["returns"]["t"]);
    for rule in [
        "--series s=ny.csv --long 'series:s > close' --short 'series:s < close' --series-exchange s=",
        "--versus ny.csv --hedge 0.01 --long 'return(1) < 0' --short 'return(1) > 0' --versus-exchange=",
    ] {
        let (unplaced, _) = rule.rsplit_once(" --").unwrap();
        assert!(t(unplaced.into()).abs() < 3.0, "{rule}");
        assert!(t(format!("{rule}XNYS --exchange XJPX")).abs() < 3.0, "{rule}");
    }
    // Had the leader closed first, the same rule would be right every day.
    let rule = "--series s=ny.csv --long 'series:s > close' --short 'series:s < close'";
    assert!(t(format!("{rule} --series-exchange s=XJPX --exchange XNYS")) > 5.0);
}

#[test]
fn a_pair_shows_the_entrys_closes_only_if_they_print_together() {
    let desk = Desk::with(closes(&[100.0, 110.0, 110.0, 110.0, 110.0]));
    desk.write("q.csv", closes(&[50.0; 5]));
    for (clocks, day) in [
        ("--exchange XNYS --versus-exchange XNYS", "1999-01-06"),
        ("--exchange XNYS --versus-exchange XLON", "1999-01-07"),
        ("--exchange XNYS", "1999-01-07"),
        ("", "1999-01-07"),
    ] {
        assert_eq!(desk.long_days(&format!("--versus q.csv --same-close --long 'return(1) > 0' {clocks}")), [day]);
    }
    assert_has!(desk.run("--versus q.csv --same-close --long 'return(1) > 0'")["notes"], "--versus-exchange");
}

#[test]
fn a_monthly_series_is_known_from_the_end_of_its_month() {
    let desk = Desk::with(closes(&[100.0; 60]));
    let first = NaiveDate::from_ymd_opt(1998, 12, 1).unwrap();
    desk.write("s.csv", dated((0..4).map(|month| (first + Months::new(month), f64::from(month)))));
    // January's value is known on Monday, 1 February, whose close starts Tuesday's move.
    assert_eq!(desk.long_days("--series s=s.csv --long 'series:s >= 1'")[0], "1999-02-02");
}
