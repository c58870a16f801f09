//! A root's contracts, rolled into chains and put through the gate as one market.

use super::{contracts::Contract, rolling::Rolling};
use crate::{
    Result,
    calendar::ExchangeChoice,
    load::{Findings, recognise_days, void_stale_opens},
    market::{Chain, Listing},
};
use chrono::NaiveDate;

/// One chain, or two for a calendar spread, on only the `allowed` dates. The contracts are in order.
pub fn gated_chains(
    rolling: &Rolling,
    root: &str,
    contracts: &[Contract],
    allowed: Option<&[NaiveDate]>,
    exchange: ExchangeChoice,
    keeps_doubtful: bool,
) -> Result<(Vec<Chain>, Findings)> {
    let mut days: Vec<NaiveDate> =
        contracts.iter().flat_map(|contract| contract.loaded.instrument.market_days().into_owned()).collect();
    days.sort_unstable();
    days.dedup();
    let mut findings = Findings::default();
    let listing = Listing::on(recognise_days(&days, exchange, &mut findings));
    let keys = contracts.iter().map(|contract| contract.loaded.instrument.listing().key);
    let listing = listing.named(root, &contracts[0].loaded.source.name, keys);

    let mut chains = rolling.of_root(root, contracts).chains(contracts, &days, &listing.venue, allowed)?;
    for chain in &mut chains {
        chain.prices.listing = listing.clone();
        take_findings_while_held(chain, contracts, &mut findings);
        if !keeps_doubtful {
            void_stale_opens(&mut chain.prices.bars, &mut findings);
        }
    }
    findings.tidy();
    Ok((chains, findings))
}

/// A fault in a contract matters only on the days when it is held.
fn take_findings_while_held(chain: &mut Chain, contracts: &[Contract], findings: &mut Findings) {
    let dates = chain.prices.bars.dates();
    let changes: Vec<NaiveDate> = [dates[0]]
        .into_iter()
        .chain(chain.rolls.iter().map(|roll| dates[roll.bar]))
        .chain([dates[dates.len() - 1]])
        .collect();
    let mut void_days = Vec::new();
    for (name, &[entry, exit]) in chain.contracts.iter().zip(changes.array_windows()) {
        let Some(Contract { loaded, .. }) = contracts.iter().find(|contract| contract.name == *name) else { continue };
        let is_held = |date: &NaiveDate| entry < *date && *date <= exit;
        findings.voided.extend(loaded.gate.voided.iter().filter(|voided| is_held(&voided.date)));
        void_days
            .extend(loaded.instrument.prices().iter().flat_map(|prices| &prices.void_days).filter(|day| is_held(day)));
        for mut refusal in loaded.gate.refusals.iter().cloned() {
            let is_dated = !refusal.days.is_empty();
            refusal.days.retain(is_held);
            findings.refusals.extend(Some(refusal).filter(|refusal| !is_dated || !refusal.days.is_empty()));
        }
    }
    chain.prices.void_days = void_days;
}
