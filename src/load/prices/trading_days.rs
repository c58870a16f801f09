//! A symbol's rows, daily or intraday and in any order, to one sound row for each trading day.

use super::{
    clock, contracts, days,
    gate::{self, Findings},
    intraday, order,
    reading::LeftOut,
    rows::Rows,
    source::Source,
};
use crate::{
    Result,
    load::{
        layout::Field,
        options::{Action, ReadOptions, Stamps},
    },
    market::{Intraday, Point, Venue},
};
use chrono::{Datelike, NaiveDate, NaiveTime, Weekday};

/// A symbol on its way through the gate.
#[derive(Default)]
pub struct TradingDays {
    pub rows: Rows,
    /// The dividends and splits of rows that have gone.
    pub actions: Vec<Action>,
    pub left_out: LeftOut,
    pub findings: Findings,
    /// The bars inside the days, if there are any and their stamps' meaning is known.
    pub intraday: Option<Intraday>,
    pub void_days: Vec<NaiveDate>,
    pub venue: Venue,
    /// Decisions that only `inspect` need show.
    pub assumed: Vec<String>,
}

impl TradingDays {
    pub fn settle(&mut self, source: &Source) -> Result<()> {
        let (options, has_times) = (source.options(), self.rows.stamps.has_times());
        if has_times && options.stamps == Some(Stamps::End) {
            clock::move_inside_bars(&mut self.rows);
        }
        self.left_out.repeats = order::put_in_order(source, &mut self.rows)?;
        let is_intraday = clock::is_intraday(&self.rows);
        if has_times {
            clock::to_market_clock(&mut self.rows, options);
        }
        self.keep_given_session(source)?;
        if is_intraday {
            self.fold_into_days(source)?
        } else {
            self.date_daily_bars(source, has_times)?
        }

        // A contract's dates are only part of its market's.
        if !options.is_futures || self.rows.contracts.first() != self.rows.contracts.last() {
            let (venue, fillers) = gate::recognise(source, &self.rows, &mut self.findings);
            self.venue = Venue { zone: self.venue.zone, ..venue };
            self.remove(&fillers);
        }
        Ok(())
    }

    fn remove(&mut self, rows: &[usize]) {
        self.actions.extend(rows.iter().filter_map(|&row| Action::of_row(&self.rows, row)));
        self.rows.remove(rows);
    }

    fn keep_given_session(&mut self, source: &Source) -> Result<()> {
        let Some((opens, closes)) = source.options().session else { return Ok(()) };
        let place = |row: usize| Point::place(self.rows.stamps.time(row), opens, false);
        let outside: Vec<usize> =
            (0..self.rows.len()).filter(|&row| place(row) >= Point::place(closes, opens, true)).collect();
        if outside.len() == self.rows.len() {
            let fault = "no bar lies inside --session. Give intraday prices, and times on the market's clock";
            return Err(source.origin().error(fault));
        }
        self.left_out.out_of_session = outside.len();
        self.rows.remove(&outside);
        Ok(())
    }

    fn date_daily_bars(&mut self, source: &Source, has_times: bool) -> Result<()> {
        let (origin, options) = (source.origin(), source.options());
        if has_times {
            clock::assign_dates(&mut self.rows, options, false);
        }
        if has_times || !self.rows.stamps.offsets.is_empty() {
            clock::refuse_disorder(origin, &self.rows)?;
            clock::refuse_shifted_dates(origin, &self.rows, options)?;
            self.left_out.repeats += order::drop_repeats(source, &mut self.rows, Rows::date)?;
        }
        clock::refuse_shifted_week(origin, &self.rows, options)?;
        self.void_prices(source, false)?;
        if !options.keeps_doubtful && gate::has_weekend_days(&self.rows) {
            let filled = gate::drop_filled_weekends(&self.rows, options.returns.is_some(), &mut self.findings);
            self.remove(&filled);
            if options.returns.is_none() && options.day_ends != Some(NaiveTime::MIN) {
                gate::join_sundays_to_mondays(&mut self.rows, &mut self.findings);
            }
        }
        Ok(())
    }

    fn void_prices(&mut self, source: &Source, is_intraday: bool) -> Result<()> {
        let void = gate::void_prices(source, &mut self.rows, is_intraday, &mut self.findings);
        if void.len() == self.rows.len() {
            return Err(source.origin().error("every close is void. `--keep-doubtful` takes the file at its word"));
        }
        // A leap on a row with no volume is how a vendor fills a day without trading.
        let is_spike =
            |date| self.findings.voided.iter().any(|void| (void.date, void.code) == (date, gate::Void::Spike));
        let is_filler =
            |row: usize| self.rows.packed(Field::Volume, row).roughly() == 0.0 && is_spike(self.rows.date(row));
        self.void_days = void.iter().filter(|row| !is_filler(**row)).map(|&row| self.rows.date(row)).collect();
        self.remove(&void);
        let dates = self.rows.dates();
        let is_inside = |day: &NaiveDate| (dates[0]..dates[dates.len() - 1]).contains(day);
        self.void_days.retain(|day| is_inside(day) && dates.binary_search(day).is_err());
        self.void_days.dedup();
        Ok(())
    }

    fn fold_into_days(&mut self, source: &Source) -> Result<()> {
        let length = intraday::bar_length(&self.rows);
        let options = self.settle_hours(source, length)?;
        clock::assign_dates(&mut self.rows, &options, true);
        if options.day_ends != source.options().day_ends {
            self.move_early_sundays_to_mondays();
        }
        clock::refuse_disorder(source.origin(), &self.rows)?;
        self.void_prices(source, true)?;
        self.left_out.folded = self.rows.len();
        contracts::drop_rows_before_rolls(&mut self.rows);

        let days = days::of_each_date(&self.rows);
        if options.stamps.is_some() {
            let bars = intraday::intraday(&self.rows, &days, length, &options)?;
            self.intraday = Some(Intraday { clock_fault: self.clock_fault(&bars, &days, &options), ..bars });
        }
        if source.head.plan.lists_trades {
            days::give_trades_a_range(&mut self.rows);
        }
        days::fold(&mut self.rows, &days);
        Ok(())
    }

    /// The options with the market's zone and the day's end, where the user left those to the rows.
    fn settle_hours(&mut self, source: &Source, length: u32) -> Result<ReadOptions> {
        let (given, layout) = (source.options(), source.layout());
        let mut options = ReadOptions { exchange_by_symbol: Default::default(), ..given.clone() };
        let is_on_server = layout.is_server_time && given.file_clock.is_none();
        if is_on_server && given.tz.is_none() && given.day_ends.is_some_and(|end| end != NaiveTime::MIN) {
            return Err(source.origin().error(
                "the stamps look like MetaTrader's server time, whose midnight usually is 17:00 in New York, so --day-ends would end each day early. Leave it out, or name the stamps' clock with --file-tz",
            ));
        }
        if given.day_ends.is_none() {
            let pauses = &gate::pauses(&self.rows);
            let (rows, findings) = (&mut self.rows, &mut self.findings);
            let regular = gate::keep_regular_session(source, rows, pauses, length, &mut options, findings);
            let changed_clock = match &regular {
                Some(regular) => regular.changed_clock,
                None if given.session.is_some() => false,
                None => gate::end_days_with_the_week(rows, pauses, length, &mut options, findings),
            };
            self.left_out.out_of_session += regular.map_or(0, |regular| regular.dropped);
            if changed_clock {
                self.venue.zone = options.tz;
                clock::to_market_clock(&mut self.rows, &options);
            }
        }
        match options.tz {
            _ if is_on_server => self.assumed.push("the stamps look like MetaTrader's server time, whose midnight is 17:00 in New York; --file-tz names another clock".into()),
            Some(zone) if !self.rows.stamps.has_offsets() => self.assumed.push(format!("the stamps have no offset, and are taken as {zone} time; --file-tz names another clock")),
            None if options.day_ends.is_none() => self.assumed.push("each day ends at midnight on the stamps' own clock; --tz and --day-ends set another time".into()),
            _ => {}
        }
        Ok(options)
    }

    /// In the odd week the market opens before the usual day's end.
    fn move_early_sundays_to_mondays(&mut self) {
        let dates = &mut self.rows.stamps.dates;
        for row in (0..dates.len() - 1).rev() {
            if dates[row].weekday() == Weekday::Sun {
                dates[row] = dates[row + 1];
            }
        }
    }

    fn clock_fault(&self, bars: &Intraday, days: &[std::ops::Range<usize>], options: &ReadOptions) -> Option<String> {
        if let Some(zone) = self.venue.zone {
            return Some(format!(
                "the market keeps {zone} time and the stamps another, so a time of day could mean either. Give --tz {zone}, with --file-tz if the stamps have no offset; or give --day-ends to stay on the stamps' clock"
            ));
        }
        let dates: Vec<NaiveDate> = days.iter().map(|day| self.rows.date(day.start)).collect();
        // A zone that was given with offsets or with --file-tz is the one that the user means.
        let is_meant = options.tz.is_some() && self.rows.stamps.has_offsets();
        (!is_meant && !options.keeps_doubtful && intraday::shifts_with_the_seasons(&dates, bars)).then(|| {
            "the stamps are an hour apart in summer and in winter, so a time is not the same moment of the market's day all year. Give the market's zone with --tz, and the file's with --file-tz".into()
        })
    }
}
