//! Decides which splits and dividends the closes lack, and puts those in.

use super::{
    doubts::{self, Doubtful},
    inference::{Answer, CONVINCING, Fit, Leaning},
    rows::Rows,
    scale::{compounded, from_vendor},
    splits::{PLAIN_SPLIT, implied_splits, listed_splits, logarithms, not_as_listed, splits_shown},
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
const ACTIONS: [&str; 2] = ["splits", "dividends"];
const SPLITS: usize = 0;
const DIVIDENDS: usize = 1;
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
    pub uncertain: Option<&'static str>,
    /// By the order of [`ACTIONS`].
    pub leanings: [Option<Leaning>; 2],
    /// The moves are those of an adjusted close that differs from the close.
    pub is_vendors: bool,
    pub doubtful: Vec<Doubtful>,
}

impl Adjustment {
    pub fn none(method: &'static str) -> Self {
        Self { method, ..Self::default() }
    }

    fn by(self, method: &'static str, bars: Option<Vec<Adjusted>>) -> Self {
        Self { bars, method, ..self }
    }
}

/// `habits` say whether the closes of the neighbouring files lack splits and dividends. The actions may have come from `outside` the file.
pub fn adjust(
    origin: &Origin,
    rows: &Rows,
    columns: &Columns,
    options: &ReadOptions,
    habits: [Option<bool>; 2],
    outside: bool,
) -> Result<Adjustment> {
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
    let file =
        File { origin, rows, columns, options, pays, lists_splits, unpayable, habits, has_outside_actions: outside };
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
    habits: [Option<bool>; 2],
    has_outside_actions: bool,
    /// The first row whose price cannot be adjusted.
    unpayable: Option<usize>,
}

impl File<'_> {
    /// Whether the closes lack one `kind` of action: as the user says, or the neighbours or the prices show, or else as is `usual`.
    fn closes_lack(&self, kind: usize, usual: bool, fit: &Fit, adjustment: &mut Adjustment) -> bool {
        let habit = self.habits[kind].filter(|&lack| Leaning::yields_to(fit.evidence, lack));
        let (lack, grounds) = match (self.said_to_have(kind), habit, fit.answer(usual)) {
            (Some(have), ..) => (!have, "as --close-has says"),
            (_, Some(lack), _) => (lack, "as the other files of this layout show"),
            (.., Answer::Refuted) => (!usual, "as the prices show against their usual moves"),
            (.., Answer::Confirmed) => (usual, "as the prices show against their usual moves"),
            _ => (usual, "as is usual with such columns; the prices do not say"),
        };
        if self.said_to_have(kind).is_none() {
            let is_uncertain = habit.is_none() && fit.answer(usual) == Answer::Doubted;
            adjustment.uncertain = adjustment.uncertain.or(is_uncertain.then_some(ACTIONS[kind]));
            adjustment.leanings[kind] = Some(Leaning { evidence: fit.evidence, lack, is_uncertain });
        }
        let place = if lack { "not in" } else { "already in" };
        adjustment.decisions.push(format!("the {} are {place} the closes, {grounds}", ACTIONS[kind]));
        lack
    }

    fn said_to_have(&self, kind: usize) -> Option<bool> {
        let alone = [CloseHas::Splits, CloseHas::Dividends][kind];
        self.options.close_has.map(|has| has == alone || has == CloseHas::Both)
    }

    fn by_adjusted_close(&self, vendor: &[Decimal]) -> Result<Adjustment> {
        let rows = self.rows;
        if vendor.iter().enumerate().all(|(row, adjusted)| *adjusted == rows.close(row)) {
            // It may be only a copy of the close, which the listed splits then show.
            let splits = splits_shown(&listed_splits(rows), |row| to_f64(rows.close(row)), PLAIN_SPLIT);
            if self.has_outside_actions || splits.iter().any(|split| split.max(1.0 / split) >= PLAIN_SPLIT) {
                return self.by_actions();
            }
            self.check_price_only(self.pays)?;
            // Either the closes are adjusted too, or the dividends were forgotten.
            let is_forgotten = self.pays && Fit::new(rows, &dividend_falls(rows), &[]).answer(false) == Answer::Refuted;
            let doubtful =
                if is_forgotten { doubts::of_dividends(rows, vendor, &vec![1.0; rows.len()]) } else { vec![] };
            return Ok(Adjustment { doubtful, ..Adjustment::none("the adjusted close equals the close") });
        }
        self.check_positive()?;
        let splits = if self.lists_splits {
            splits_shown(&listed_splits(rows), |row| to_f64(rows.close(row)) / to_f64(vendor[row]), 1.0)
        } else {
            implied_splits(rows, vendor)
        };
        let mut adjustment = Adjustment { is_vendors: true, ..Adjustment::default() };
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
            return Ok(adjustment.by(WITHOUT_DIVIDENDS, Some(compounded(rows, &splits, |_| 0.0)?)));
        }
        if self.pays && !self.has_outside_actions {
            adjustment.doubtful = doubts::of_dividends(rows, vendor, &splits);
        }
        Ok(adjustment.by("total returns from the adjusted close", Some(from_vendor(rows, vendor, &splits)?)))
    }

    fn by_actions(&self) -> Result<Adjustment> {
        let (rows, columns, mut adjustment) = (self.rows, self.columns, Adjustment::default());
        if !self.pays && !self.lists_splits && !columns.close_is_adjusted {
            return Ok(Adjustment::none(NOTHING_LISTED));
        }
        let splits = self.splits_by_prices(&mut adjustment);
        let fit = Fit::new(rows, &dividend_falls(rows), &logarithms(&splits));
        let adds = self.pays && self.closes_lack(DIVIDENDS, !columns.close_is_adjusted, &fit, &mut adjustment);
        self.check_price_only(!adds && (self.pays || columns.close_is_adjusted))?;
        let is_split = splits.iter().any(|&split| split != 1.0);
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
            return Ok(adjustment.by(WITHOUT_DIVIDENDS, Some(compounded(rows, &splits, |_| 0.0)?)));
        }
        let scales = if self.has_outside_actions { dividend_scales(rows, &splits) } else { vec![1.0; rows.len()] };
        let bars = compounded(rows, &splits, |row| if adds { to_f64(rows.dividend(row)) * scales[row] } else { 0.0 })?;
        Ok(adjustment.by("total returns from the close, splits and dividends", Some(bars)))
    }

    /// The listed splits that the closes lack. Each plain one is judged by itself, and the small ones together.
    fn splits_by_prices(&self, adjustment: &mut Adjustment) -> Vec<f64> {
        let (rows, listed) = (self.rows, listed_splits(self.rows));
        let is_plain = |split: &&f64| split.max(1.0 / **split) >= PLAIN_SPLIT;
        if self.said_to_have(SPLITS) == Some(true) && self.lists_splits {
            adjustment.decisions.push("the splits are already in the closes, as --close-has says".into());
            return vec![1.0; rows.len()];
        }
        let mut splits = splits_shown(&listed, |row| to_f64(rows.close(row)), PLAIN_SPLIT);
        let (plain, shown) = (listed[1..].iter().filter(is_plain).count(), splits.iter().filter(is_plain).count());
        let small: Vec<f64> = splits.iter().map(|split| if is_plain(&split) { 0.0 } else { split.ln() }).collect();
        let mut power = if shown * 2 > plain { 1 } else { 0 };
        if plain > 0 {
            let evidence = if power == 1 { CONVINCING } else { -CONVINCING };
            adjustment.leanings[SPLITS] = Some(Leaning { evidence, lack: power == 1, is_uncertain: false });
            adjustment.decisions.push(match shown {
                0 => "the splits are already in the closes, as the prices show".into(),
                _ if shown == plain => "the splits are not in the closes, as the prices show".into(),
                _ => format!("{shown} of the {plain} splits are not in the closes, as the prices show"),
            });
        }
        for row in not_as_listed(&listed, &splits).filter(|_| shown > 0) {
            let is_moved =
                splits[row.saturating_sub(2)..splits.len().min(row + 3)].iter().any(|split| is_plain(&split));
            let fate = match splits[row] {
                1.0 if is_moved => "goes on the day beside it that shows it",
                1.0 => "is not applied, since no day shows it",
                _ => "is taken the other way up, as the prices show",
            };
            adjustment.decisions.push(format!("the split of {} {fate}", rows.date(row)));
        }
        if small.iter().any(|fall| *fall != 0.0) {
            let fit = Fit::new(rows, &small, &[]);
            if plain == 0 {
                power = self.closes_lack(SPLITS, !self.columns.lists_past_splits, &fit, adjustment).into();
            }
            if power == 1 && fit.nearest(1.0) < 0.0 {
                power = -1;
            }
            splits.iter_mut().filter(|split| !is_plain(&&**split)).for_each(|split| *split = split.powi(power));
        }
        splits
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

/// What each row's dividend is to be multiplied by. A file of actions may have them as they were paid, beside closes that
/// allow for later splits. The yield would then fall by each such split, which shows it.
fn dividend_scales(rows: &Rows, applied: &[f64]) -> Vec<f64> {
    let (mut scales, listed) = (vec![1.0; rows.len()], listed_splits(rows));
    let paid: Vec<usize> = (0..rows.len()).filter(|&row| !rows.dividend(row).is_zero()).collect();
    for (row, &split) in listed.iter().enumerate().rev().filter(|(_, split)| **split != 1.0) {
        let is_in_the_closes = applied[row.saturating_sub(2)..applied.len().min(row + 3)].iter().all(|own| *own == 1.0);
        let next = paid.partition_point(|paid| *paid < row);
        let Some(&before) = paid[..next].last().filter(|_| is_in_the_closes) else { continue };
        let amount = |row: usize| to_f64(rows.dividend(row));
        let fall = paid.get(next).map_or(split, |&after| amount(before) / amount(after));
        if (fall / split).ln().abs() < fall.ln().abs() {
            scales[..row].iter_mut().for_each(|scale| *scale /= split);
        }
    }
    scales
}
