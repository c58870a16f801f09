//! What a holder gets when a share leaves its exchange, as CRSP gives it.

use super::rows::Rows;
use crate::load::layout::{Columns, Field};
use rust_decimal::Decimal;

/// Puts the delisting return into the last row's close and return. Gives that return, if there is one.
///
/// The older files have it in a column of its own. The newer have it as the return of a last row without a price.
pub fn apply(rows: &mut Rows, columns: &Columns, closes_are_returns: bool) -> Option<Decimal> {
    columns.delisting.or(columns.total_return)?;
    let last = (0..rows.len()).max_by_key(|&row| rows.stamps.instant(row))?;
    let (close, own) = (rows.get(Field::Close, last), rows.get(Field::Return, last));
    let listed = rows.get(Field::Delisting, last);
    let (own_if_priced, own_if_unpriced) = if close.is_some() { (own, None) } else { (None, own) };
    let delisting = listed.or(own_if_unpriced).filter(|change| !change.is_zero())?;
    let compounded = |change: Option<Decimal>| {
        (Decimal::ONE + change.unwrap_or_default())
            .checked_mul(Decimal::ONE + delisting)
            .map(|growth| growth - Decimal::ONE)
    };
    if closes_are_returns {
        rows.set(Field::Close, last, compounded(close));
        return Some(delisting);
    }
    let priced = (0..rows.len()).filter(|&row| rows.get(Field::Close, row).is_some());
    let latest = priced.max_by_key(|&row| rows.stamps.instant(row))?;
    let value = rows.close(latest).checked_mul(Decimal::ONE + delisting)?.normalize();
    rows.set(Field::Close, last, Some(value));
    if columns.total_return.is_some() && (own.is_some() || close.is_none()) {
        rows.set(Field::Return, last, compounded(own_if_priced));
    }
    Some(delisting)
}
