//! `inspect`: what was read, how, and what looks wrong.

use super::{
    Data, Study, checks,
    request::Request,
    setup,
    symbols::{Symbols, distinct_names},
};
use crate::{
    Result,
    calendar::{self, Calendar},
    load::{Loaded, Reading},
    market::PriceSeries,
    progress::Progress,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Inspected {
    pub symbol: String,
    pub file: String,
    pub data: Data,
    pub warnings: Vec<String>,
    pub reading: Reading,
    /// The weekdays that usually trade; none for weekly or monthly bars.
    pub trading_week: Vec<String>,
}

/// Each symbol's cleaned bars go to `export` as they are read, under a name that no other has.
pub fn inspect(
    request: &Request,
    progress: &Progress,
    mut export: impl FnMut(&str, &PriceSeries) -> Result<()> + Send,
) -> Result<Study<Inspected>> {
    request.on_threads(0, || {
        let (mut symbols, mut sources) = (Symbols::new(request)?, Vec::new());
        let mut schedule = |settings| setup::schedule(settings, &mut sources);
        let shared = schedule(&request.settings)?;
        let own: std::collections::BTreeMap<_, _> = request
            .by_symbol
            .iter()
            .map(|(symbol, settings)| Ok((symbol, schedule(settings)?)))
            .collect::<Result<_>>()?;
        let look = |symbol: &str, loaded: &Loaded, _| {
            let (series, dates) = (&loaded.series, loaded.series.dates());
            let schedule = own.get(&symbol.to_lowercase()).unwrap_or(&shared);
            let calendar = Calendar::of_file(&dates, schedule);
            let mut reading = loaded.reading.clone();
            let mut warnings =
                [std::mem::take(&mut reading.warnings), checks::findings(series, &calendar, 0..dates.len(), true)]
                    .concat();
            warnings.extend(
                schedule
                    .exchange()
                    .and_then(|exchange| exchange.check_covers(dates[0], dates[dates.len() - 1]).err())
                    .map(|error| format!("Not all days were checked: {error}.")),
            );
            let trading_week =
                calendar::trading_week(&dates).iter().filter(|_| calendar.daily).map(ToString::to_string).collect();
            let result = Inspected {
                symbol: symbol.to_owned(),
                file: loaded.source.name.clone(),
                data: Data::of(series),
                warnings,
                reading,
                trading_week,
            };
            Ok((result, loaded.source.clone(), request.settings.given("export").then(|| series.clone())))
        };
        let (mut results, mut inputs, mut exported) = (Vec::new(), Vec::new(), std::collections::HashSet::new());
        symbols.each(progress, look, |(result, source, series): (Inspected, _, _)| {
            let name = if exported.insert(result.symbol.clone()) {
                result.symbol.clone()
            } else {
                format!("{} ({})", result.symbol, result.file)
            };
            results.push(result);
            inputs.push(source);
            series.map_or(Ok(()), |series| export(&name, &series))
        })?;
        distinct_names(results.iter_mut().map(|result| (&mut result.symbol, result.file.as_str())));
        let mut study = Study::new(request, [inputs, symbols.sources, sources].concat(), results);
        (study.failed, study.warnings) = (symbols.failed, symbols.warnings);
        Ok(study)
    })
}
