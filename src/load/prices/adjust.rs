//! Decides which splits and dividends the closes lack, and puts those in.

use super::{
    doubts::{self, Doubtful},
    inference::{Answer, Fit},
    rows::Rows,
    scale::{compounded, from_vendor},
    splits::{PLAIN_SPLIT, implied_splits, listed_splits, logarithms, splits_by_vendor},
};
use crate::{
    Result,
    load::{
        layout::{Columns, Field},
        options::{CloseHas, ReadOptions},
        table::Origin,
    },
    market::{Adjusted, is_positive, to_f64},
    words::some_of,
};
use rust_decimal::Decimal;

const NOTHING_LISTED: &str = "none; the file lists no splits or dividends";
/// A fall by this ratio is three for two.
const LARGER_THAN_A_DIVIDEND: f64 = 1.5;
const WITHOUT_DIVIDENDS: &str = "the close with splits, without dividends";

#[derive(Default)]
pub struct Adjustment {
    /// None if they are the bars themselves.
    pub bars: Option<Vec<Adjusted>>,
    pub method: &'static str,
    /// What the closes were taken to have in them, and on what grounds.
    pub decisions: Vec<String>,
    /// What `--close-has` would have to say to decide the same.
    pub close_has: Option<&'static str>,
    /// The actions about which the prices lean against what is usual.
    uncertain: Option<&'static str>,
    pub doubtful: Vec<Doubtful>,
}

impl Adjustment {
    pub fn none(method: &'static str) -> Self {
        Self { method, ..Self::default() }
    }

    fn by(self, method: &'static str, bars: Option<Vec<Adjusted>>) -> Self {
        Self { bars, method, ..self }
    }

    /// Whether the closes lack these actions: as the user says, or the prices plainly show, or else as is `usual`.
    fn closes_lack(&mut self, actions: &'static str, said_to_have: Option<bool>, usual: bool, fit: &Fit) -> bool {
        let (lack, grounds) = match (said_to_have, fit.answer(usual)) {
            (Some(have), _) => (!have, "as --close-has says"),
            (None, Answer::Refuted) => (!usual, "as the prices show against their usual moves"),
            (None, Answer::Confirmed) => (usual, "as the prices show against their usual moves"),
            (None, answer) => {
                self.uncertain = self.uncertain.or((answer == Answer::Doubted).then_some(actions));
                (usual, "as is usual with such columns; the prices do not say")
            }
        };
        self.decisions
            .push(format!("the {actions} are {} the closes, {grounds}", if lack { "not in" } else { "already in" }));
        lack
    }
}

pub fn adjust(origin: &Origin, rows: &Rows, columns: &Columns, options: &ReadOptions) -> Result<Adjustment> {
    if !columns.close_is_adjusted
        && ![Field::Adjusted, Field::Dividend, Field::Split].iter().any(|&field| rows.has(field))
    {
        return Ok(Adjustment::none(NOTHING_LISTED));
    }
    let vendor: Option<Vec<Decimal>> = (0..rows.len()).map(|row| rows.get(Field::Adjusted, row)).collect();
    let pays = (1..rows.len()).any(|row| !rows.dividend(row).is_zero());
    let lists_splits = (0..rows.len()).any(|row| rows.split(row).is_some());
    // A share may be delisted with nothing left.
    let is_wiped_out = |at: usize| at + 1 == rows.len() && rows.close(at).is_zero();
    let unpayable = (0..rows.len())
        .filter(|&at| !is_wiped_out(at))
        .find(|&at| !is_positive(rows.close(at)) || vendor.as_ref().is_some_and(|vendor| !is_positive(vendor[at])));
    let file = File { origin, rows, columns, options, pays, lists_splits, unpayable };
    match vendor {
        Some(vendor) => file.by_adjusted_close(&vendor),
        None => file.by_actions(),
    }
}

struct File<'a> {
    origin: &'a Origin,
    rows: &'a Rows,
    columns: &'a Columns,
    options: &'a ReadOptions,
    pays: bool,
    lists_splits: bool,
    /// The first row whose price cannot be adjusted.
    unpayable: Option<usize>,
}

impl File<'_> {
    fn by_adjusted_close(&self, vendor: &[Decimal]) -> Result<Adjustment> {
        let rows = self.rows;
        if vendor.iter().enumerate().all(|(row, adjusted)| *adjusted == rows.close(row)) {
            self.check_price_only(self.pays)?;
            // Either the closes are adjusted too, or the dividends were forgotten.
            let is_forgotten = self.pays && Fit::new(rows, &dividend_falls(rows), &[]).answer(false) == Answer::Refuted;
            let doubtful =
                if is_forgotten { doubts::of_dividends(rows, vendor, &vec![1.0; rows.len()]) } else { vec![] };
            return Ok(Adjustment { doubtful, ..Adjustment::none("the adjusted close equals the close") });
        }
        self.check_positive()?;
        let splits = if self.lists_splits { splits_by_vendor(rows, vendor) } else { implied_splits(rows, vendor) };
        let mut adjustment = Adjustment::default();
        if self.is_price_only() {
            let guessed: Vec<usize> = (0..rows.len()).filter(|&at| !self.lists_splits && splits[at] != 1.0).collect();
            let could_be_a_dividend = |&&at: &&usize| (1.0..LARGER_THAN_A_DIVIDEND).contains(&splits[at]);
            if let (Some(&at), false) = (guessed.iter().find(could_be_a_dividend), self.options.keeps_doubtful) {
                return Err(self.origin.error_on_line(
                    rows.line(at),
                    "the adjusted close shows a small split or a large dividend here, and only a split belongs in a price. Add a column `split`, or give --keep-doubtful to take it as one",
                ));
            }
            if !guessed.is_empty() {
                let days = some_of(guessed.iter().map(|&at| rows.date(at)), 3);
                adjustment.decisions.push(format!("the adjusted close implies a split on {days}"));
            }
            return Ok(adjustment.by(WITHOUT_DIVIDENDS, Some(compounded(rows, &splits, |_| Decimal::ZERO)?)));
        }
        if self.pays {
            adjustment.doubtful = doubts::of_dividends(rows, vendor, &splits);
        }
        Ok(adjustment.by("total returns from the adjusted close", Some(from_vendor(rows, vendor, &splits)?)))
    }

    fn by_actions(&self) -> Result<Adjustment> {
        let (rows, columns, mut adjustment) = (self.rows, self.columns, Adjustment::default());
        if !self.pays && !self.lists_splits && !columns.close_is_adjusted {
            return Ok(Adjustment::none(NOTHING_LISTED));
        }
        let said_to_have = |actions| self.options.close_has.map(|has| has == actions || has == CloseHas::Both);
        let splits = self.splits_by_prices(said_to_have(CloseHas::Splits), &mut adjustment);
        let fit = Fit::new(rows, &dividend_falls(rows), &logarithms(&splits));
        let adds = self.pays
            && adjustment.closes_lack("dividends", said_to_have(CloseHas::Dividends), !columns.close_is_adjusted, &fit);
        self.check_price_only(!adds && (self.pays || columns.close_is_adjusted))?;
        let is_split = splits.iter().any(|&split| split != 1.0);
        if let (Some(actions), false) = (adjustment.uncertain, self.options.keeps_doubtful) {
            return Err(self.origin.error(format!(
                "the prices leave it open whether the closes have the listed {actions} in them. Say so with --close-has splits, dividends, both or neither"
            )));
        }
        if self.options.close_has.is_none() && !adjustment.decisions.is_empty() {
            let has_splits = if self.lists_splits { !is_split } else { columns.lists_past_splits };
            let has_dividends = if self.pays { !adds } else { columns.close_is_adjusted };
            adjustment.close_has = Some(match (has_splits, has_dividends) {
                (true, true) => "both",
                (true, false) => "splits",
                (false, true) => "dividends",
                (false, false) => "neither",
            });
        }
        if !is_split && !adds {
            return Ok(adjustment.by("the close is already adjusted for splits and dividends", None));
        } else if !is_split && self.is_price_only() {
            return Ok(adjustment.by("none; dividends are left out", None));
        }
        self.check_positive()?;
        if self.is_price_only() {
            return Ok(adjustment.by(WITHOUT_DIVIDENDS, Some(compounded(rows, &splits, |_| Decimal::ZERO)?)));
        }
        let bars = compounded(rows, &splits, |row| if adds { rows.dividend(row) } else { Decimal::ZERO })?;
        Ok(adjustment.by("total returns from the close, splits and dividends", Some(bars)))
    }

    /// The listed splits as the closes show them. Some vendors write a four-for-one split as 0.25.
    fn splits_by_prices(&self, said_to_have: Option<bool>, adjustment: &mut Adjustment) -> Vec<f64> {
        let listed = listed_splits(self.rows);
        let due = logarithms(&listed);
        let (fit, size) = (Fit::new(self.rows, &due, &[]), due[1..].iter().map(|fall| fall * fall).sum::<f64>().sqrt());
        let power = if size == 0.0 {
            0
        } else if size >= PLAIN_SPLIT.ln() && said_to_have.is_none() {
            let power = fit.share.round().clamp(-1.0, 1.0) as i32;
            adjustment.decisions.push(format!(
                "the splits are {} the closes, as the prices show",
                if power == 0 { "already in" } else { "not in" }
            ));
            power
        } else if adjustment.closes_lack("splits", said_to_have, !self.columns.lists_past_splits, &fit) {
            let is_upside_down = if size >= PLAIN_SPLIT.ln() { fit.share.round() } else { fit.nearest(1.0) } < 0.0;
            if is_upside_down { -1 } else { 1 }
        } else {
            0
        };
        listed.into_iter().map(|split| split.powi(power)).collect()
    }

    fn is_price_only(&self) -> bool {
        self.options.price_only || self.columns.chosen
    }

    fn check_price_only(&self, close_has_dividends: bool) -> Result<()> {
        if self.options.price_only && close_has_dividends {
            return Err(self.origin.error(
                "the close has dividends in it already, so --price-only cannot take them out. Export unadjusted closes",
            ));
        }
        Ok(())
    }

    fn check_positive(&self) -> Result<()> {
        let fault = "a close at or below zero cannot be adjusted for splits and dividends. Correct or delete the row";
        self.unpayable.map_or(Ok(()), |at| Err(self.origin.error_on_line(self.rows.line(at), fault)))
    }
}

fn dividend_falls(rows: &Rows) -> Vec<f64> {
    (0..rows.len()).map(|row| (1.0 + to_f64(rows.dividend(row)) / to_f64(rows.close(row))).ln()).collect()
}
