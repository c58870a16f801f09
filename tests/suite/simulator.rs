//! What must hold for any book, over random holds, sizes, costs, stops, chains and pairs.

use crate::{
    markets::{Market, weekdays},
    support::{Desk, closes, exact, items, noise, number, traded},
};
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rust_decimal::Decimal;
use serde_json::Value;
use std::collections::BTreeMap;

const DAYS: usize = 130;

/// Bars with dividends, a split and a few days missing.
fn share(random: &mut Random) -> String {
    let (mut text, mut close) = (String::from("date,open,high,low,close,dividend,split\n"), 100.0_f64);
    for (day, date) in weekdays().take(DAYS).enumerate().filter(|(day, _)| day % 37 != 11) {
        let (split, dividend) = (if day == 70 { 2.0 } else { 1.0 }, if day % 30 == 7 { 0.5 } else { 0.0 });
        let open = close / split * random.random_range(0.99..1.01);
        close = open * random.random_range(0.98..1.02);
        let (high, low) = (open.max(close) * 1.004, open.min(close) * 0.996);
        text += &format!("{date},{open:.2},{high:.2},{low:.2},{close:.2},{dividend},{split}\n");
    }
    text
}

fn desk_of_markets(seed: u64, random: &mut Random) -> Desk {
    let desk = Desk::new();
    desk.write("share.csv", share(random))
        .write("list/a.csv", noise(seed, DAYS))
        .write("list/b.csv", noise(seed + 1, 100));
    desk.write("fx.csv", noise(seed + 2, DAYS + 5).replacen("\n", "\n1998-12-31,100\n", 1))
        .write("hours.csv", Market::Drift.intraday(seed, DAYS, 4, |_, _| 0.0));
    for (number, month) in ["H", "K", "N", "U"].iter().enumerate() {
        desk.write(&format!("chain/C{month}99.csv"), noise(seed + 3 + number as u64, 50 + 42 * number));
    }
    let returns: Vec<f64> = (0..DAYS).map(|_| f64::from(random.random_range(-200..200)) / 100.0).collect();
    desk.write("returns.csv", closes(&returns));
    let call = |date| {
        format!(
            "{date},{},{}\n",
            pick(random, &["long", "long", "long", "short", "none"]),
            pick(random, &["1", "1", "0.5", "2"])
        )
    };
    desk.write("calls.csv", format!("date,side,size\n{}", weekdays().take(DAYS).skip(1).map(call).collect::<String>()));
    desk
}

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices.choose(random).unwrap()
}

const MARKETS: [&str; 12] = [
    "prices='list/a.csv'",
    "prices='share.csv';close_has='neither'",
    "prices='share.csv';close_has='neither';hold='day'",
    "prices='share.csv';close_has='neither';hold='night'",
    "prices='share.csv';close_has='neither';hold='open..open'",
    "prices='hours.csv';stamps='end';hold='10:30..11:30'",
    "prices='hours.csv';stamps='end';hold='11:00..11:00'",
    "prices='chain';futures=true",
    "prices='chain';futures=true;versus_months=2",
    "prices='list/a.csv';versus='list/b.csv';hedge=0.7",
    "prices='list/b.csv';back_adjusted=true;level='list/a.csv'",
    "prices='returns.csv';returns='percent'",
];
const RULES: [&str; 5] = ["mon", "tue..thu", "tdom=-1..8", "return(1) < 0", "always"];

/// A leg's keys, but for its weight.
struct Leg {
    market: &'static str,
    calls: String,
    size: &'static str,
    costs: &'static str,
    exits: &'static str,
}

impl Leg {
    fn new(random: &mut Random) -> Self {
        let market = pick(random, &MARKETS);
        let (first, second) = (pick(random, &RULES), pick(random, &RULES[..4]));
        let calls = [
            format!("long='{first}'"),
            format!("short='{first}'"),
            format!("long='{first}';short='{second}'"),
            "calls='calls.csv'".into(),
        ];
        let sizes = ["", "", "units=30", "units=7;multiplier=5", "lot=10"];
        let has_units = !market.contains("returns");
        let mut costs = vec!["spread='3bp'", "borrow='3%';carry='-2%'", "commission='1/order'"];
        if has_units {
            costs.push("slippage='0.01/unit';min_commission='0.5'");
        }
        Self {
            market,
            calls: calls.choose(random).unwrap().clone(),
            size: pick(random, if has_units { &sizes } else { &sizes[..1] }),
            costs: pick(random, &costs),
            exits: pick(random, &["", "", "stop='1%'", "stop='2%';target='1.5%'"]),
        }
    }

    fn keys(&self) -> String {
        [self.market, &self.calls, self.size, self.costs, self.exits].join(";")
    }

    fn weighing(&self, weight: f64) -> String {
        format!("{};weight={weight}", self.keys())
    }

    /// The arguments of `run` that mean the same.
    fn arguments(&self) -> String {
        let argument = |(key, value): (&str, &str)| match (key, value) {
            ("prices", _) => value.to_owned(),
            (_, "true") => format!("--{}", key.replace('_', "-")),
            _ => format!("--{} {value}", key.replace('_', "-")),
        };
        self.keys().split(';').filter_map(|key| key.split_once('=')).map(argument).collect::<Vec<_>>().join(" ")
    }
}

/// Legs that often share a market, with any of the keys that only a book has.
fn legs(random: &mut Random) -> Vec<String> {
    let shared = pick(random, &MARKETS[..11]);
    let leg = |number| {
        let mut leg = Leg::new(random);
        leg.market = pick(random, &[shared, shared, leg.market]);
        let size = if leg.size.contains("units") {
            "weight=1"
        } else {
            pick(random, &["weight=0.4", "weight=1.3", "risk='8%'"])
        };
        let fx =
            if leg.size.contains("units") { "" } else { pick(random, &["", "", "", "fx='fx.csv';fx_inverse=true"]) };
        format!("name='{number}';{};{size};{fx}", leg.keys())
    };
    (0..3).map(leg).collect()
}

fn account(random: &mut Random) -> String {
    let keys = ["compound=true", "cash='3%';financing='1%'", "max_leverage=1.2", "volatility_target='10%'"];
    keys.into_iter().filter(|_| random.random_bool(0.4)).collect::<Vec<_>>().join(";")
}

fn for_seeds(count: u64, mut check: impl FnMut(&Desk, &mut Random)) {
    for seed in 0..count {
        let random = &mut Random::seed_from_u64(seed);
        check(&desk_of_markets(seed, random), random);
    }
}

/// The result of a book, which writes no report.
fn figures(desk: &Desk, top: &str, legs: &[String]) -> Value {
    crate::support::book(desk, top, legs).result("portfolio b.toml --permutations 19 --split 1999-03-10")
}

#[test]
fn a_book_of_one_leg_is_its_run() {
    for_seeds(150, |desk, random| {
        let leg = Leg::new(random);
        let compounds = !leg.size.contains("units") && random.random_bool(0.3);
        let book = figures(desk, &format!("compound={compounds}"), &[leg.weighing(1.0)]);
        let arguments = format!("run {} {}", leg.arguments(), if compounds { "--compound" } else { "" });
        let run = desk.result(&format!("{arguments} --permutations 19 --split 1999-03-10"));
        for figure in ["/pnl", "/verdict", "/scored", "/significance/returns", "/years", "/recent", "/periods"] {
            assert_eq!(book.pointer(figure).unwrap(), run.pointer(figure).unwrap(), "{figure} of {arguments}");
        }
        assert_eq!(book["legs"][0]["bookmaker"], run["bookmaker"], "{arguments}");
        for warning in items(&run["warnings"]).iter().filter_map(Value::as_str) {
            assert!(items(&book["warnings"]).iter().any(|own| own.as_str().unwrap().ends_with(warning)), "{warning}");
        }
    });
}

#[test]
fn the_order_of_the_legs_and_a_harmless_key_change_no_figure() {
    for_seeds(60, |desk, random| {
        let (top, mut legs) = (account(random), legs(random));
        let first = figures(desk, &top, &legs);
        legs[0] += ";decimal='.';encoding='utf-8'";
        legs.shuffle(random);
        let second = figures(desk, &top, &legs);
        for figure in ["pnl", "verdict", "significance", "years", "recent", "periods", "capped", "detail"] {
            assert_eq!(first[figure], second[figure], "{figure} of {top} {legs:?}");
        }
        for leg in items(&first["legs"]) {
            let same = items(&second["legs"]).iter().find(|other| other["name"] == leg["name"]).unwrap();
            assert_eq!((&leg["net"], &leg["significance"]), (&same["net"], &same["significance"]), "{top} {legs:?}");
        }
    });
}

#[test]
fn two_halves_of_a_leg_make_its_dollars() {
    for_seeds(80, |desk, random| {
        let (leg, other) = (Leg { size: "", ..Leg::new(random) }, Leg { size: "", ..Leg::new(random) });
        let top = account(random).replace("volatility_target='10%'", "");
        let whole = figures(desk, &top, &[leg.weighing(0.8), other.weighing(0.6)]);
        let halves = figures(desk, &top, &[leg.weighing(0.4), other.weighing(0.6), leg.weighing(0.4)]);
        for figure in ["gross", "costs", "interest", "net", "max_drawdown"] {
            let difference = number(&whole["pnl"][figure]) - number(&halves["pnl"][figure]);
            assert!(
                difference.abs() < 1e-5,
                "{figure} differs by {difference} in {top} {} | {}",
                leg.keys(),
                other.keys()
            );
        }
    });
}

#[test]
fn opposite_legs_trade_nothing_and_cost_nothing() {
    for_seeds(60, |desk, random| {
        let (leg, rule) = (Leg { exits: "", ..Leg::new(random) }, pick(random, &RULES));
        let legs = ["long", "short"].map(|side| Leg { calls: format!("{side}='{rule}'"), ..leg }.weighing(0.5));
        let pnl = traded(desk, &account(random), &legs)["pnl"].take();
        assert_eq!((&pnl["gross"], &pnl["costs"]), (&"0".into(), &"0".into()), "{legs:?}");
        assert!(desk.column("r/fills.csv", "date").is_empty() && number(&pnl["trades"]) > 0.0, "{legs:?}");
    });
}

#[test]
fn fills_and_payments_add_up_to_the_equity_exactly() {
    for_seeds(80, |desk, random| {
        let (top, legs) = (account(random), legs(random));
        let result = traded(desk, &top, &legs);
        let (net, case) = (exact(&result["pnl"]["net"]), format!("{top} {legs:?}"));
        assert_eq!(desk.sum("r/fills.csv", "cash") + desk.sum("r/payments.csv", "cash"), net, "{case}");
        assert_eq!(desk.sum("r/equity.csv", "net"), net, "{case}");
        let nets: Decimal = items(&result["legs"]).iter().map(|leg| exact(&leg["net"])).sum();
        assert_eq!(nets + exact(&result["pnl"]["interest"]), net, "{case}");

        // No kind of payment hides an error in the rest.
        let mut paid: BTreeMap<String, f64> = BTreeMap::new();
        for (kind, cash) in desk.column("r/payments.csv", "kind").into_iter().zip(desk.column("r/payments.csv", "cash"))
        {
            *paid.entry(kind).or_default() += cash.parse::<f64>().unwrap();
        }
        let paid = |kind: &str| paid.get(kind).copied().unwrap_or(0.0);
        assert!(paid("rounding").abs() < 1e-3, "{} in {case}", paid("rounding"));
        assert_near!(desk.sum("r/fills.csv", "costs"), number(&result["pnl"]["costs"]) + paid("borrow"), 1e-3);
        assert_near!(result["pnl"]["interest"], paid("interest"), 1e-3);
        assert_near!(result["pnl"]["carry"], paid("carry"), 1e-3);
        assert!(paid("dividend") == 0.0 || case.contains("share.csv"), "{case}");
        assert!(paid("settlement") == 0.0 || case.contains("fx.csv") || case.contains("level"), "{case}");
    });
}

/// The account is rebuilt from the fills and the price files alone.
#[test]
fn no_order_leaves_the_book_over_its_cap() {
    let mut books_at_the_cap = 0;
    for_seeds(60, |desk, random| {
        desk.write("list/b.csv", noise(random.random_range(0..999), DAYS));
        let markets = [
            "prices='list/a.csv'",
            "prices='list/b.csv'",
            "prices='list'",
            "prices='list/a.csv';versus='list/b.csv';versus_exchange='XNYS'",
        ];
        let legs = [(); 3].map(|()| Leg { market: pick(random, &markets), ..Leg::new(random) });
        let legs = legs.map(|leg| leg.weighing(random.random_range(0.5..2.0)));
        let top = format!("exchange='XNYS';max_leverage=0.8;{}", account(random).replace("max_leverage=1.2", ""));
        traded(desk, &top, &legs);
        let columns = |file: &str, names: &[&str]| -> Vec<Vec<String>> {
            desk.rows(file, names).iter().map(|row| row.split(' ').map(String::from).collect()).collect()
        };
        let closes = ["a", "b"].map(|name| columns(&format!("list/{name}.csv"), &["date", "close"]));
        let payments = columns("r/payments.csv", &["date", "cash"]);
        let (mut held, mut cash, mut highest) = ([0.0; 2], 10_000.0, 0.0_f64);
        let figure = |text: &String| text.parse::<f64>().unwrap();
        for fills in columns("r/fills.csv", &["date", "symbol", "action", "value", "cash", "price"])
            .chunk_by(|a, b| a[0] == b[0])
        {
            for fill in fills {
                let sign = if ["buy", "cover"].contains(&&*fill[2]) { 1.0 } else { -1.0 };
                held[usize::from(fill[1] == "b")] += sign * figure(&fill[3]) / figure(&fill[5]);
                cash += figure(&fill[4]);
            }
            let date = &fills[0][0];
            let values = [0, 1].map(|at| held[at] * figure(&closes[at].iter().find(|row| row[0] == *date).unwrap()[1]));
            let paid: f64 = payments.iter().filter(|row| row[0] <= *date).map(|row| figure(&row[1])).sum();
            if fills.iter().any(|fill| ["buy", "short"].contains(&&*fill[2])) {
                highest = highest.max((values[0].abs() + values[1].abs()) / (cash + paid + values[0] + values[1]));
            }
        }
        assert!(highest <= 0.8 + 1e-6, "{highest} in {top} {legs:?}");
        books_at_the_cap += usize::from(highest > 0.799);
    });
    assert!(books_at_the_cap > 30, "{books_at_the_cap}");
}
