//! Built-in strategies, strategy files, outside calls and the trait.

use crate::support::{Desk, closes, noise, number, strong_fridays};
use fairodds::{
    Call, History, NaiveDate, Outcome, Strategy, TradingDay,
    study::{self, Input, Settings},
};
use std::sync::{Arc, Mutex};

#[test]
fn learn_dow_finds_a_planted_friday_and_nothing_in_noise() {
    let planted = Desk::with(strong_fridays(1, 3_000)).run("--strategy learn-dow");
    assert_eq!(planted["verdict"], "edge");
    assert!(number(&planted["bookmaker"]["informedness"]) > 0.1 && number(&planted["forecasts"]["auc"]) > 0.55);
    // One market's informedness has a standard error of at most 1 / sqrt(3,000), and the mean of eight 0.0065.
    let scores = (0..8)
        .map(|seed| number(&Desk::with(noise(seed, 3_000)).run("--strategy learn-dow")["bookmaker"]["informedness"]));
    assert_near!(scores.sum::<f64>() / 8.0, 0, 0.02);
}

#[test]
fn a_learner_calls_only_what_clears_the_costs() {
    assert_eq!(Desk::with(strong_fridays(1, 1_000)).run("--strategy learn-dow --spread 2%")["pnl"]["trades"], 0);
}

#[test]
fn a_learner_shrinks_toward_the_overall_rate_and_forgets() {
    // By the second Tuesday it has seen +10% on a Tuesday, and then 0, 0 and -10%.
    let desk = Desk::with(closes(&[100.0, 110.0, 110.0, 110.0, 99.0, 99.0, 99.0]));
    let forecast = |window: &str| {
        desk.write("s.toml", format!("[learn]\nby = 'dow'\nshrink = 3\nwarm_up = 4\n{window}"));
        desk.run("--strategy s.toml --out r");
        ["probability", "expected_return"].map(|name| desk.column("r/calls.csv", name)[5].parse::<f64>().unwrap())
    };
    assert_near!(forecast("")[0], (1.0 + 3.0 * 0.5) / 4.0);
    assert_near!(forecast("")[1], 0.1 / 4.0);
    assert_near!(forecast("window = 2")[1], -0.05);
}

#[test]
fn turnaround_tuesday_needs_to_see_mondays_close() {
    let desk = Desk::with(closes(&[9.0, 9.0, 9.0, 9.0, 9.0, 8.0, 9.0, 9.0, 9.0, 9.0, 10.0, 11.0]));
    assert_has!(desk.ends(2, "run p.csv --strategy turnaround-tuesday").1, "--same-close", "--hold day");
    assert_eq!(desk.long_days("--strategy turnaround-tuesday --same-close"), ["1999-01-12"]);
    assert_has!(desk.read("calls/index.html"), "--same-close the strategy saw");
}

#[test]
fn members_vote_or_average() {
    let desk = Desk::with(noise(1, 400));
    desk.write("s/a.toml", "long = 'mon..wed'")
        .write("s/b.toml", "short = 'tue..thu'")
        .write("s/c.toml", "long = 'tue'");
    desk.write("s/vote.toml", "[combine]\nmethod = 'vote'\nmembers = ['a.toml', 'b.toml', 'c.toml']");
    assert_eq!(desk.run("--strategy s/vote.toml")["calls"], desk.run("--long mon,tue --short thu")["calls"]);
    let last_probability = |strategy: &str| {
        desk.run(&format!("--strategy {strategy} --out r"));
        desk.column("r/calls.csv", "probability").pop().unwrap().parse::<f64>().unwrap()
    };
    let mean = ["learn-dow", "learn-tdom", "learn-month"].map(last_probability).iter().sum::<f64>() / 3.0;
    assert_near!(last_probability("learn-blend"), mean, 1e-12);
}

#[test]
fn outside_calls_name_the_day_whose_move_they_earn() {
    let desk = Desk::with(closes(&[100.0, 101.0, 103.0, 107.0]));
    for calls in [
        "date,side\n1999-01-05,long\n1999-01-07,short\n1999-01-09,long\n",
        "date,probability\n1999-01-05,0.7\n1999-01-06,0.5\n1999-01-07,0.2\n1999-01-09,0.9\n",
        "symbol,date,expected_return\nP,1999-01-05,0.01\nq,1999-01-06,0.01\np,1999-01-07,-0.01\np,1999-01-09,1\n",
    ] {
        let result = desk.write("c.csv", calls).run("--calls c.csv --units 1");
        assert_eq!(result["pnl"]["gross"], "-3", "{calls}");
        assert_has!(result["warnings"], "1 call matched no bar", "1999-01-09");
        assert_has!(result["notes"], "the day whose move it earns");
    }
}

#[test]
fn calls_and_events_stamped_at_midnight_keep_their_dates_as_prices_do() {
    let desk = Desk::with(closes(&[100.0, 101.0, 103.0, 107.0]));
    for (time, day) in [("00:00", "1999-01-07"), ("01:00", "1999-01-06")] {
        desk.write("c.csv", format!("date,side\n1999-01-07T{time}:00.000Z,long\n"));
        for calls in ["--calls c.csv", "--long event:x --events x=c.csv"] {
            assert_eq!(desk.long_days(&format!("{calls} --tz America/New_York --day-ends 24:00")), [day], "{calls}");
        }
    }
}

#[test]
fn a_column_of_calls_that_may_hold_symbols_is_refused() {
    let desk = Desk::with(closes(&[100.0, 101.0, 103.0, 107.0]));
    for (cells, is_refused) in [(["Q", "R"], true), (["7", "7"], true), (["0", "1"], false), (["0.5", "0.5"], false)] {
        desk.write("c.csv", format!("date,pick,side\n1999-01-05,{},1\n1999-01-06,{},1\n", cells[0], cells[1]));
        let said = desk.ends(is_refused.into(), "run p.csv --calls c.csv --no-report").1;
        assert_eq!(said.contains("`pick`, seems to hold symbols"), is_refused, "{cells:?}");
    }
    desk.write("c.csv", "date,pick,side\n1999-01-05,P,1\n1999-01-06,Q,1\n");
    assert_eq!(desk.long_days("--calls c.csv --reading calls:symbol-column=pick"), ["1999-01-05"]);
}

/// For each call: the last close shown, and the last day learnt.
type Seen = Arc<Mutex<Vec<(Option<f64>, Option<NaiveDate>)>>>;

struct Spy(Seen, Option<NaiveDate>);

impl Strategy for Spy {
    fn call(&mut self, _: &TradingDay, past: &History) -> Call {
        self.0.lock().unwrap().push((past.bars().last().map(|bar| bar.close), self.1));
        Call::NONE
    }

    fn learn(&mut self, day: &TradingDay, _: &Outcome) {
        self.1 = Some(day.date());
    }
}

#[test]
fn a_strategy_sees_only_prices_printed_before_its_entry() {
    // The vendor's adjusted close gives away the split on the last day, and must not show.
    let bars =
        "date,open,close,adj close\n2020-01-06,10,10,5\n2020-01-07,11,12,6\n2020-01-08,13,14,7\n2020-01-09,8,8,8\n";
    for (setting, value, close, learnt) in [
        ("hold", "close", 12.0, "2020-01-07"),
        ("hold", "night", 12.0, "2020-01-08"),
        ("hold", "day", 14.0, "2020-01-08"),
        ("same-close", "true", 14.0, "2020-01-08"),
    ] {
        let (seen, settings) = (Seen::default(), Settings::new().with(setting, value).unwrap());
        study::run_strategy(&[Input::bytes("x", bars)], &settings, "spy", || Spy(seen.clone(), None)).unwrap();
        assert_eq!(seen.lock().unwrap().last(), Some(&(Some(close), learnt.parse().ok())), "{setting} {value}");
    }
}
