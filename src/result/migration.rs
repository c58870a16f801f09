//! Results that an earlier version saved, brought to today's keys as they are read.

use crate::score::Significance;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error},
};
use serde_json::Value;

pub fn results<'de, D: Deserializer<'de>, R: DeserializeOwned>(saved: D) -> Result<Vec<R>, D::Error> {
    let read = |mut result: Value| {
        migrate(&mut result);
        R::deserialize(result).map_err(D::Error::custom)
    };
    Vec::<Value>::deserialize(saved)?.into_iter().map(read).collect()
}

fn migrate(result: &mut Value) {
    // A scan that saved no scores was ranked on t, so the curve is of what it ranked on either way.
    if let Some(detail) = result.get_mut("detail").and_then(Value::as_object_mut)
        && let Some(curve) = detail.remove("t_by_rank")
    {
        detail.insert("score_by_rank".into(), curve);
    }
}

/// The keys of an object that only an earlier version wrote. They are saved again as they came.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Retired(serde_json::Map<String, Value>);

impl Retired {
    /// The test of an equal-weight basket, which a list had before lists were pooled.
    pub fn basket_test(&self) -> Option<Significance> {
        Significance::deserialize(self.0.get("basket")?.pointer("/significance/returns")?).ok()
    }
}
