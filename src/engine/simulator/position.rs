//! What one leg holds of one market.

use crate::{
    Result,
    market::{Money, Quote, difference, rounded, signed, to_f64},
};
use rust_decimal::Decimal;

/// What a position keeps of the quote from which its gains are measured.
struct Basis {
    /// Units times the multiplier; negative for a short.
    exposure: Decimal,
    adjusted: Decimal,
    units: f64,
    /// How much traded price one point of the adjusted price is.
    factor: f64,
    /// The money gained for each point of the adjusted price.
    gain_a_point: Decimal,
    /// What has been gained since, in the prices' money.
    gained: Money,
}

impl Basis {
    #[inline(always)]
    fn new(quote: &Quote, exposure: Decimal) -> Result<Self> {
        let factor = quote.factor();
        let gain_a_point = scaled(exposure, factor)?;
        Ok(Self { exposure, adjusted: quote.adjusted, units: quote.units, factor, gain_a_point, gained: Money::ZERO })
    }
}

pub struct Position {
    basis: Basis,
    /// The quote of the last mark, and the exchange rate there.
    pub marked: Quote,
    pub fx: f64,
    pub entry_exposure: Decimal,
    /// How many units one that was bought at entry had become at the basis, and how many by being restated.
    growth: f64,
    pub restated: f64,
    /// The points that such a unit had risen by at the basis.
    risen: Decimal,
    /// The exposure that its call asked for at entry, for a size of 1, before the cap and the lot.
    pub asked_for: f64,
    /// Its value at the end of the day before, or at its fill since then. Only a book with a cap keeps it up.
    pub value_last_night: f64,
    /// Its value at its last fill, with the gains since. Only a ledger that lists fills keeps it up.
    pub carried_at: Money,
}

impl Position {
    #[inline(always)]
    pub fn open(quote: &Quote, exposure: Decimal, fx: f64, asked_for: f64) -> Result<Self> {
        Ok(Self {
            basis: Basis::new(quote, exposure)?,
            marked: *quote,
            fx,
            entry_exposure: exposure,
            growth: 1.0,
            restated: 1.0,
            risen: Decimal::ZERO,
            asked_for,
            value_last_night: 0.0,
            carried_at: Money::ZERO,
        })
    }

    /// The gain since the last mark, in the account's money. A position that was paid for in full gains or loses with
    /// its currency, and one in futures does not.
    #[inline(always)]
    pub fn mark(&mut self, quote: &Quote, fx: f64, is_futures: bool) -> Result<Money> {
        let gained = Money::product(self.basis.gain_a_point, difference(quote.adjusted, self.basis.adjusted))?;
        let mut gain = gained.minus(self.basis.gained)?.converted(fx)?;
        if fx != self.fx && !is_futures {
            let paid_for = Money::product(self.exposure()?, self.marked.price)?;
            gain = gain.plus(paid_for.converted(fx)?.minus(paid_for.converted(self.fx)?)?)?;
        }
        (self.basis.gained, self.marked, self.fx) = (gained, *quote, fx);
        Ok(gain)
    }

    /// The exposure at the last mark, after any splits.
    #[inline(always)]
    pub fn exposure(&self) -> Result<Decimal> {
        self.exposure_at(&self.marked)
    }

    #[inline(always)]
    pub fn exposure_at(&self, quote: &Quote) -> Result<Decimal> {
        if quote.units == self.basis.units {
            return Ok(self.basis.exposure);
        }
        scaled(self.basis.exposure, quote.units / self.basis.units)
    }

    /// Its value at the last mark, in the account's money; negative for a short.
    #[inline]
    pub fn value(&self) -> f64 {
        to_f64(self.basis.exposure) * self.marked.units / self.basis.units * to_f64(self.marked.price).abs() * self.fx
    }

    /// How many units one that was bought at entry has become.
    pub fn growth(&self) -> f64 {
        self.growth * (self.marked.units / self.basis.units)
    }

    /// The points that one unit bought at entry has risen by, through any splits and rolls.
    pub fn risen(&self) -> Result<Decimal> {
        let since_basis = difference(self.marked.adjusted, self.basis.adjusted);
        Ok(self.risen + scaled(since_basis, self.growth * self.basis.factor)?)
    }

    /// The adjusted price at which that will have come to so many points.
    pub fn level(&self, points: Decimal) -> Result<Decimal> {
        Ok(self.basis.adjusted + scaled(points - self.risen, 1.0 / (self.growth * self.basis.factor))?)
    }

    /// Goes on with this exposure from a quote of the same moment as its last mark.
    pub fn rebase(&mut self, quote: &Quote, exposure: Decimal) -> Result<()> {
        (self.risen, self.growth) = (self.risen()?, self.growth());
        (self.basis, self.marked) = (Basis::new(quote, exposure)?, *quote);
        Ok(())
    }

    /// Goes on at the same worth from another price. Nothing is traded.
    pub fn restate(&mut self, quote: &Quote) -> Result<()> {
        let ratio = to_f64(self.marked.price) / to_f64(quote.price);
        self.rebase(quote, scaled(self.exposure()?, ratio)?)?;
        self.growth *= ratio;
        self.restated *= ratio;
        Ok(())
    }
}

#[inline(always)]
pub fn scaled(amount: Decimal, ratio: f64) -> Result<Decimal> {
    let is_negative = amount.is_sign_negative() != ratio.is_sign_negative();
    let scaled = if ratio.abs() == 1.0 { signed(amount, is_negative) } else { rounded(to_f64(amount) * ratio)? };
    Ok(scaled)
}
