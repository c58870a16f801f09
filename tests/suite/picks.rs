//! Legs whose rules are picked afresh each New Year.

use crate::support::{Desk, book, items, noise, number, strong_fridays, traded};
use serde_json::Value;

const LEG: &str = "prices = 'p.csv';weight = 1;pick = { universe = 'classic', top = 3 }";

#[test]
fn a_year_s_picks_are_the_best_by_outlook_of_the_days_before() {
    let desk = Desk::with(strong_fridays(1, 2_000));
    let result = traded(&desk, "", &[LEG]);
    let picks = items(&result["legs"][0]["picks"]);
    assert_eq!((&picks[0]["year"], &result["verdict"]), (&2004.into(), &"edge".into()));
    let of_2006: Vec<&Value> = picks.iter().filter(|pick| pick["year"] == 2006).collect();
    // The first trade of 2006 is entered at the close of Friday 30 December.
    let scan = desk.result("scan p.csv --by outlook --to 2005-12-29 --permutations 19");
    let leaders: Vec<&Value> = items(&scan["rules"]).iter().filter(|rule| rule["like"].is_null()).take(3).collect();
    assert_eq!(of_2006.len(), 3);
    for (pick, rule) in of_2006.iter().zip(leaders) {
        assert_eq!((&pick["rule"], &pick["side"]), (&rule["rule"], &rule["side"]));
        assert_near!(pick["promised"]["yearly_net"], number(&rule["outlook"]["yearly_net"]) / 3.0, 0.01);
    }
    let (side, rule) = (of_2006[0]["side"].as_str().unwrap(), of_2006[0]["rule"].as_str().unwrap());
    let alone = desk.run(&format!("--{side} '{rule}' --from 2006-01-01"));
    assert_near!(of_2006[0]["net"], number(&alone["pnl"]["net"]) / 3.0, 0.01);
    assert_eq!(of_2006[0]["effect"], alone["significance"]["returns"]["effect"]);
    assert_has!(desk.read("r/index.html"), "promised against delivered", "picked from earlier years only");
}

#[test]
fn nothing_is_picked_that_would_not_pay() {
    let result = traded(&Desk::with(noise(1, 1_800)), "spread = '5%'", &[LEG]);
    assert_eq!((&result["pnl"]["trades"], &result["legs"][0]["picks"]), (&0.into(), &Value::Null));
}

#[test]
fn this_year_s_orders_are_certain_and_the_next_s_are_not() {
    let desk = Desk::with(strong_fridays(1, 1_800));
    desk.write("rules.txt", "{mon..fri}").write("h.csv", "1999-01-01\n2006-12-25\n");
    for calls in ["pick = { universe = 'rules.txt', top = 1 }", "strategy = 'outlook'"] {
        book(&desk, "holidays = 'h.csv'", &[format!("prices = 'p.csv';weight = 1;{calls}")]);
        let december = desk.ends(0, "orders b.toml --from 2005-12-05 --to 2005-12-16").0;
        assert!(december.contains("2005-12-08,close,p,buy") && !december.contains(",if "), "{december}");
        assert_has!(desk.ends(0, "orders b.toml --from 2006-01-09 --to 2006-01-20").0, "is then long");
    }
}

#[test]
fn picks_that_have_no_meaning_are_refused() {
    let desk = Desk::with(noise(1, 100));
    desk.write("rules.txt", "return(1) < 0");
    for (leg, part) in [
        ("pick = { top = 0 }", "from 1 to 50"),
        ("pick = { top = 1, universe = 'clasic' }", "Did you mean `classic`"),
        ("pick = { top = 1 };long = 'mon'", "cannot have `long`"),
        ("pick = { top = 1, universe = 'rules.txt' }", "reacts to prices"),
    ] {
        let refusal =
            book(&desk, "", &[format!("prices = 'p.csv';weight = 1;{leg}")]).ends(2, "portfolio b.toml --no-report").1;
        assert_has!(refusal, "b.toml, line", part);
    }
}
