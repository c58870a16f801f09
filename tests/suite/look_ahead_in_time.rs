//! Changing what printed after a moment changes nothing that was decided by then: inside the day, in chains and in books.

use crate::{
    markets::weekdays,
    support::{Desk, traded},
};
use chrono::NaiveDate;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Two random walks that part at the step numbered `cut`, where the second leaps.
fn twins(random: &mut Random, steps: usize, cut: usize) -> [Vec<f64>; 2] {
    let mut changes = [(); 2].map(|()| (0..steps).map(|_| random.random_range(0.99..1.01)).collect::<Vec<f64>>());
    let shared = changes[0][..cut].to_vec();
    changes[1][..cut].copy_from_slice(&shared);
    changes[1][cut] = *[0.9, 1.1].choose(random).unwrap();
    changes.map(|changes| {
        changes.iter().scan(100.0, |level, change| Some(*level * change).inspect(|next| *level = *next)).collect()
    })
}

fn daily(values: &[f64]) -> String {
    weekdays().zip(values).fold("date,close\n".into(), |text, (date, value)| text + &format!("{date},{value:.4}\n"))
}

fn day(number: usize) -> NaiveDate {
    weekdays().nth(number).unwrap()
}

/// The rows that start with a date up to `last` must agree. Says whether any later ones differ.
#[track_caller]
fn agree_until(last: NaiveDate, [first, second]: [Vec<String>; 2], case: &str) -> bool {
    let early = |rows: &[String]| rows.iter().filter(|row| row[..10] <= *last.to_string()).cloned().collect::<Vec<_>>();
    assert_eq!(early(&first).into_iter().zip(early(&second)).find(|(own, other)| own != other), None, "{case}");
    assert_eq!(early(&first).len(), early(&second).len(), "{case}");
    first != second
}

#[test]
fn no_condition_sees_a_clock_entry_or_a_later_value_of_a_series() {
    const RULES: [&str; 6] = [
        "return(1) > 0",
        "close > average(3)",
        "volatility(3) > 1%",
        "series:s > close",
        "move(close..11:00) > 0",
        "move(10:00..11:00) > 0",
    ];
    let (desk, mut telling) = (Desk::new(), 0);
    for seed in 0..48 {
        let random = &mut Random::seed_from_u64(seed);
        // Each day has prices at 10:00 to 14:00. The entry is on day 20, for that day's move or the next one's.
        let (hold, hour, named) =
            *[("12:00..14:00", 2, 20), ("13:00..10:00", 3, 21), ("12:00..12:00", 2, 21), ("close..11:00", 4, 21)]
                .choose(random)
                .unwrap();
        let (prices, series) = (twins(random, 200, 100 + hour), twins(random, 40, 20));
        let rule = RULES[seed as usize % RULES.len()];
        let calls = [0, 1].map(|twin| {
            let line = |(at, price): (usize, &f64)| format!("{} {}:00,{price:.4}\n", day(at / 5), 10 + at % 5);
            desk.write(
                "p.csv",
                format!("time,close\n{}", prices[twin].iter().enumerate().map(line).collect::<String>()),
            );
            desk.write("s.csv", daily(&series[twin]));
            desk.run(&format!("--stamps end --hold {hold} --series s=s.csv --long '{rule}' --out r"));
            desk.rows("r/calls.csv", &["date", "call"])
        });
        telling += usize::from(agree_until(day(named), calls, &format!("{hold} {rule}")));
    }
    assert!(telling > 36, "{telling}");
}

#[test]
fn no_roll_sees_its_own_days_volume() {
    let (desk, mut telling) = (Desk::new(), 0);
    for seed in 0..40 {
        let random = &mut Random::seed_from_u64(seed);
        let cut = random.random_range(2..8);
        let rolls = twins(random, 40, cut).map(|volumes| {
            let row = |(at, volume): (usize, &f64)| {
                format!("{0},CH99,50,100\n{0},CK99,60,{1}\n", day(at), if at > 30 { 200.0 } else { *volume })
            };
            desk.write(
                "c.csv",
                format!("date,contract,close,volume\n{}", volumes.iter().enumerate().map(row).collect::<String>()),
            );
            vec![desk.result("inspect c.csv --futures --roll volume")["rolls"][0]["date"].as_str().unwrap().to_owned()]
        });
        telling += usize::from(agree_until(day(cut), rolls, &seed.to_string()));
    }
    assert!(telling > 10, "{telling}");
}

#[test]
fn no_exit_sees_a_later_price() {
    let (desk, mut telling) = (Desk::new(), 0);
    for seed in 0..20 {
        let random = &mut Random::seed_from_u64(seed);
        let cut = random.random_range(30..50);
        let trades = twins(random, 60, cut).map(|prices| {
            desk.write("p.csv", daily(&prices)).run("--long 'not fri' --stop 0.7% --target 0.9% --out r");
            desk.rows("r/trades.csv", &["exit_date", "exit_price", "exit_reason", "net"])
        });
        telling += usize::from(agree_until(day(cut - 1), trades, &seed.to_string()));
    }
    assert!(telling > 15, "{telling}");
}

/// The orders that open positions, in a book whose every file parts at the close of day `cut`.
fn entries(desk: &Desk, random: &mut Random, days: usize, cut: usize) -> [Vec<String>; 2] {
    let files = ["a.csv", "b.csv", "c.csv", "fx.csv", "rates.csv"].map(|name| (name, twins(random, days, cut)));
    [0, 1].map(|twin| {
        files.iter().for_each(|(name, values)| _ = desk.write(name, daily(&values[twin])));
        desk.json("portfolio b.toml --permutations 19 --out r");
        let fills = desk.rows("r/fills.csv", &["date", "symbol", "action", "value"]).into_iter();
        // A foreign order is sized at the rate of the day before, and listed at that of its own.
        let rounded = |fill: String| {
            Some(fill.split('.').next()?.to_owned()).filter(|fill| fill.contains(" buy ") || fill.contains(" short "))
        };
        fills
            .filter_map(rounded)
            .map(|fill| {
                if fill.contains(" c ") && fill.starts_with(&day(cut).to_string()) {
                    fill[..16].to_owned()
                } else {
                    fill
                }
            })
            .collect()
    })
}

#[test]
fn no_size_sees_the_day_that_it_is_traded_on() {
    let (desk, mut telling) = (Desk::new(), 0);
    let leg = |file: &str, more: &str| format!("[[leg]]\nprices = '{file}'\nlong = 'mon,wed'\nweight = 0.6\n{more}\n");
    let legs = [
        leg("a.csv", "tz = 'Asia/Tokyo'"),
        leg("b.csv", "tz = 'America/New_York'"),
        leg("c.csv", "fx = 'fx.csv'\ntz = 'Europe/London'"),
    ];
    let top = "capital = 1e6\ncompound = true\ncash = 'rates.csv'\nvolatility_target = '10%'\nmax_leverage = 2";
    desk.write("b.toml", format!("{top}\n{}", legs.concat()));
    for seed in 0..20 {
        let random = &mut Random::seed_from_u64(seed);
        let cut = random.random_range(100..120);
        telling += usize::from(agree_until(day(cut), entries(&desk, random, 130, cut), &seed.to_string()));
    }
    assert_eq!(telling, 20);
}

#[test]
fn no_rank_sees_the_period_that_it_is_for() {
    let (desk, mut telling) = (Desk::new(), 0);
    for seed in 0..8 {
        let rank =
            format!("{{ by = 'same-{}', years = 5, top = 1, bottom = 1 }}", ["month", "weekday"][seed as usize % 2]);
        desk.write(
            "b.toml",
            format!("capital = 1e6\n[[leg]]\nprices = ['a.csv', 'b.csv', 'c.csv']\nweight = 1\nrank = {rank}"),
        );
        let random = &mut Random::seed_from_u64(seed);
        let cut = random.random_range(1_400..1_450);
        telling += usize::from(agree_until(day(cut - 1), entries(&desk, random, 1_800, cut), &rank));
    }
    assert_eq!(telling, 8);
}

/// Tokyo, London and New York close in that order. Exchange rates and the rate on cash have no clock.
#[test]
fn no_order_sees_a_market_that_closes_later() {
    const ZONES: [(&str, &str); 3] = [("tokyo", "XJPX"), ("london", "XLON"), ("york", "XNYS")];
    let dated = |values: &[f64]| {
        crate::support::dated(weekdays().skip(520).zip(values.iter().map(|value| (value * 1e4).round() / 1e4)))
    };
    let (desk, mut telling) = (Desk::new(), 0);
    for seed in 0..60 {
        let random = &mut Random::seed_from_u64(seed);
        let (cut, last_known) = (random.random_range(70..90), random.random_range(0..2));
        let mut legs = Vec::new();
        for (name, exchange) in ZONES {
            let rule = ["mon,wed", "return(1) > 0", "series:later > close"].choose(random).unwrap();
            let more = ["weight=0.6", "risk='9%'", "weight=0.6;fx='fx.csv'", "weight=0.6;carry='rates.csv'"]
                .choose(random)
                .unwrap();
            legs.push(format!("prices='{name}.csv';exchange='{exchange}';long='{rule}';short='not ({rule})';{more}"));
        }
        let pair = "prices='tokyo.csv';exchange='XJPX';versus='york.csv';versus_exchange='XNYS';long='return(1) < 0';stop='0.5%';weight=0.5";
        // A pair across zones has no one instant, so a date's orders would then share the cap.
        let cap = if random.random_bool(0.7) { "max_leverage=1.5" } else { "" };
        legs.extend(cap.is_empty().then(|| pair.to_owned()));
        let clock = ["series_exchange='later=XNYS'", ""].choose(random).unwrap();
        let top = format!(
            "compound=true;{cap};volatility_target='10%';cash='rates.csv';same_close=true;series='later=later.csv';{clock}"
        );
        let names = ZONES.map(|(name, _)| name).into_iter().chain(["later", "fx", "rates"]);
        let files: Vec<_> = names
            .enumerate()
            .map(|(at, name)| (name, twins(random, 100, cut + usize::from(at <= last_known))))
            .collect();
        let last = day(520 + cut);
        let fills = [0, 1].map(|twin| {
            files.iter().for_each(|(name, values)| _ = desk.write(&format!("{name}.csv"), dated(&values[twin])));
            traded(&desk, &top, &legs);
            let is_later = |fill: &String| {
                fill.starts_with(&last.to_string())
                    && ZONES[last_known + 1..].iter().any(|(name, _)| fill.contains(name))
            };
            desk.rows("r/fills.csv", &["date", "symbol", "action", "quantity"])
                .into_iter()
                .filter(|fill| !is_later(fill))
                .collect()
        });
        telling += usize::from(agree_until(last, fills, &format!("{top} {legs:?}")));
    }
    assert_eq!(telling, 60);
}
