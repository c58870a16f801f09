//! A file's own column of spreads.

use super::{
    gate::{Findings, Refusal},
    rows::Rows,
    source::Source,
};
use crate::{
    Result,
    load::{layout::Field, options::SpreadUnit},
    market::{Spreads, to_f64},
    words::{count, excerpt},
};
use rust_decimal::Decimal;

pub fn spreads(source: &Source, rows: &Rows, findings: &mut Findings) -> Result<Option<Spreads>> {
    let (origin, options) = (source.origin(), source.options());
    let Some(name) = &options.spread_column else { return Ok(None) };
    let column = source.columns.spread.ok_or_else(|| {
        origin.error(format!("name the price column with --column to use `{}` as the spread", excerpt(name)))
    })?;
    let metatrader = (source.layout().label(column) == "<SPREAD>").then_some(SpreadUnit::Points);
    let unit = options
        .spread_unit
        .or(metatrader)
        .ok_or_else(|| bad_usage!("--spread-column needs --spread-unit: bp, percent, price or points"))?;
    let size = match unit {
        SpreadUnit::Share(share) => share,
        SpreadUnit::Price => Decimal::ONE,
        SpreadUnit::Points => {
            Decimal::new(1, (0..rows.len()).map(|row| printed_places(rows.close(row))).max().unwrap_or(0))
        }
    };
    let gap = |row: usize| {
        let gap = rows.get(Field::Spread, row).filter(|gap| *gap >= Decimal::ZERO);
        Ok(size
            * gap.ok_or_else(|| {
                origin.error_on_line(rows.line(row), "the spread is missing or negative. Fill it in, or use --spread")
            })?)
    };
    let gaps: Vec<Decimal> = (0..rows.len()).map(gap).collect::<Result<_>>()?;
    let free: Vec<_> = (0..rows.len()).filter(|&row| gaps[row].is_zero()).map(|row| rows.date(row)).collect();
    if let ([first, ..], Some(last), false) = (&free[..], free.last(), options.keeps_doubtful) {
        let message = format!(
            "{}: the spread is zero on {} from {first} to {last}, so trading would look free. Give --spread, or step round with --from and --to; or --keep-doubtful if it was free",
            origin.name,
            count(free.len(), "day")
        );
        findings.refusals.push(Refusal { days: free, message });
    }
    Ok(Some(Spreads { gaps, relative: matches!(unit, SpreadUnit::Share(_)) }))
}

/// The decimal places of a price, without the noise of a float that was printed in full.
fn printed_places(price: Decimal) -> u32 {
    const USUAL: u32 = 8;
    let (double, single) = (to_f64(price), to_f64(price) as f32);
    let shortest = match price.scale() {
        ..=USUAL => return price.scale(),
        _ if (f64::from(single) / double - 1.0).abs() < 1e-12 => single.to_string().parse().ok(),
        _ => price.round_sf(14),
    };
    shortest.unwrap_or(price).normalize().scale()
}
