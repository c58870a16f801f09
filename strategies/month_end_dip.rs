//! Buys the last two trading days of a month that has fallen so far.
//!
//! `cargo run --release --example month_end_dip -- data/wti.csv`

use fairodds::study::{self, Input, Settings};
use fairodds::{Call, History, Period, Strategy, TradingDay};

struct MonthEndDip;

impl Strategy for MonthEndDip {
    fn call(&mut self, day: &TradingDay, past: &History) -> Call {
        let closing_days = day.from_end(Period::Month).is_some_and(|left| left <= 2);
        let mut newest_first = past.bars().iter().rev();
        let fell = newest_first.next().zip(newest_first.nth(18)).is_some_and(|(now, then)| now.close < then.close);
        if closing_days && fell { Call::LONG } else { Call::NONE }
    }
}

fn main() -> fairodds::Result<()> {
    let prices = Input::path(std::env::args().nth(1).unwrap_or("data/wti.csv".into()));
    let settings = Settings::new().with("spread", "4bp")?;
    print!("{}", study::run_strategy(&[prices], &settings, "month-end dip", || MonthEndDip)?);
    Ok(())
}
