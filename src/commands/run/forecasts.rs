//! A run's calls and forecasts, scored as a classifier's are.

use crate::{
    Result,
    commands::score::Scoring,
    engine::{Record, Tape},
    market::Side,
    result::ScoreResult,
    score::{CallCounts, Confusion, MoveCounts, Ranking},
    settings::Settings,
    strategy::Call,
};

pub fn three_class(calls: &CallCounts) -> Result<ScoreResult> {
    let row = |moves: MoveCounts| vec![moves.up, moves.flat, moves.down];
    let table = Confusion::new(vec![row(calls.long), row(calls.none), row(calls.short)])?;
    let mut result = ScoreResult::named("calls");
    result.add_table(table, ["up", "flat", "down"].map(String::from).into(), &Scoring::new(&Settings::new())?)?;
    Ok(result)
}

/// Probabilities are scored on the days that moved, and expected returns on all days.
pub fn forecasts(tape: &Tape, record: &Record, detailed: bool) -> Result<Option<ScoreResult>> {
    let scoring = Scoring { detailed, ..Scoring::new(&Settings::new())? };
    let paired = || record.forecasts.iter().map(|(day, call)| (tape.scored()[*day], call));
    let against_rises = |forecast: fn(&Call) -> Option<f64>| -> (Vec<bool>, Vec<f64>) {
        paired()
            .filter_map(|(price_move, call)| Some((tape.moves.winner(&price_move)? == Side::Long, forecast(call)?)))
            .unzip()
    };
    let mut result = ScoreResult::named("forecasts");
    match (against_rises(|call| call.probability), against_rises(|call| call.expected_return)) {
        ((rose, probabilities), _) if !rose.is_empty() => {
            result.add_probabilities(&rose, &probabilities, ["up".into(), "down".into()], &scoring)?;
        }
        (_, (rose, expected)) if !rose.is_empty() => result.add_ranking(&Ranking::new(&rose, &expected)?, &scoring),
        _ => {}
    }
    let (returns, expected): (Vec<f64>, Vec<f64>) = paired()
        .filter_map(|(price_move, call)| Some((tape.moves.total_return(&price_move), call.expected_return?)))
        .unzip();
    if !returns.is_empty() {
        result.add_forecasts(&returns, &expected, &scoring)?;
    }
    Ok((result.cases > 0).then_some(result))
}
