//! What a strategy does, for the reader of a report.

use super::{
    Plan,
    combine::Method,
    learn::Bucket,
    react::{Moved, React},
};
use crate::{market::Side, rule::Rule};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    pub words: String,
    /// Its rules as they are written, if it is made of rules alone.
    pub notation: Option<String>,
    /// The side and the days in words, if it takes only one side.
    pub one_side: Option<(Side, String)>,
}

impl Plan {
    pub fn description(&self, is_close_to_close: bool) -> Description {
        let (notation, one_side) = match self {
            Self::Rules { long, short } => {
                let one_side = match &sides(long, short)[..] {
                    [(side, rule)] => Some((*side, rule.in_words())),
                    _ => None,
                };
                (Some(notation(long, short)), one_side)
            }
            _ => (None, None),
        };
        Description { words: self.in_words(is_close_to_close), notation, one_side }
    }

    fn in_words(&self, is_close_to_close: bool) -> String {
        match self {
            Self::Rules { long, short } => {
                let held = |(side, rule): (Side, &Rule)| match rule.as_a_trade() {
                    Some(trade) if is_close_to_close => format!("{side} {trade}"),
                    _ => format!("{side} on {}", rule.in_words()),
                };
                sides(long, short).into_iter().map(held).collect::<Vec<_>>().join(", and ")
            }
            Self::Learn(learn) => {
                let bucket = match learn.by {
                    Bucket::Dow => "weekday",
                    Bucket::Dom => "day of the month",
                    Bucket::Tdom => "trading day of the month",
                    Bucket::Month => "month",
                };
                let past = learn.window.map_or("all the earlier days".into(), |days| format!("the last {days} days"));
                format!("the side that the same {bucket} favoured over {past}, where that clears the costs")
            }
            Self::Outlook => "the trades that the calendar's forecast expects to pay, refitted each New Year".into(),
            Self::React(React { side, on, after, moved }) => {
                let moved = if *moved == Moved::Up { "rise" } else { "fall" };
                format!("{side} on {}, after a {moved} on {}", on.in_words(), after.in_words())
            }
            Self::Combine(method, members) => {
                let members: Vec<String> =
                    members.iter().map(|member| format!("({})", member.in_words(is_close_to_close))).collect();
                format!("the {} of {}", if *method == Method::Vote { "vote" } else { "average" }, members.join(", "))
            }
            Self::Calls(_) => "the side that the file of calls gives for each day".into(),
        }
    }
}

fn sides<'a>(long: &'a Option<Rule>, short: &'a Option<Rule>) -> Vec<(Side, &'a Rule)> {
    let long = long.iter().map(|rule| (Side::Long, rule));
    long.chain(short.iter().map(|rule| (Side::Short, rule))).collect()
}

/// Such as "long fri; short mon".
pub fn notation(long: &Option<Rule>, short: &Option<Rule>) -> String {
    sides(long, short).iter().map(|(side, rule)| format!("{side} {rule}")).collect::<Vec<_>>().join("; ")
}
