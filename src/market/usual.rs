//! How large a market's moves have lately been.

const WARM_UP: usize = 60;
/// A day's usual move is so many times the recent size of the moves.
pub const USUAL: f64 = 1.4;

/// A mean of earlier values, whose weights halve every so many days.
pub struct Fading {
    kept: f64,
    sum: f64,
    weight: f64,
}

impl Fading {
    pub fn new(half_life: f64) -> Self {
        Self { kept: 0.5_f64.powf(1.0 / half_life), sum: 0.0, weight: 0.0 }
    }

    pub fn add(&mut self, value: f64) {
        (self.sum, self.weight) = (self.sum * self.kept + value, self.weight * self.kept + 1.0);
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.weight
    }
}

fn mean(sizes: &[f64]) -> f64 {
    sizes.iter().sum::<f64>() / sizes.len() as f64
}

/// For each day, a fading mean of the `sizes` before it. The first days share the mean of theirs.
fn earlier_sizes(sizes: &[f64]) -> impl Iterator<Item = f64> {
    let at_first = mean(&sizes[..sizes.len().min(WARM_UP)]);
    let (mut quick, mut slow) = (Fading::new(10.0), Fading::new(250.0));
    sizes.iter().enumerate().map(move |(day, &size)| {
        let scale = if day < WARM_UP { at_first } else { 0.8 * quick.mean() + 0.2 * slow.mean() };
        quick.add(size);
        slow.add(size);
        scale
    })
}

/// The same, and never under a tenth of the mean of all. None if all are zero.
pub fn recent_sizes(sizes: &[f64]) -> Option<Vec<f64>> {
    let floor = Some(mean(sizes) / 10.0).filter(|floor| *floor > 0.0)?;
    Some(earlier_sizes(sizes).map(|size| size.max(floor)).collect())
}

/// The same for a forecast, whose floor may come only from the days so far.
pub fn known_sizes(sizes: &[f64]) -> Vec<f64> {
    let mut total = 0.0;
    let floored = |(day, recent): (usize, f64)| {
        total += sizes[day];
        recent.max(total / (day + 1) as f64 / 10.0)
    };
    earlier_sizes(sizes).enumerate().map(floored).collect()
}

/// For each of the `closes`, the usual size of the move that ends there, as a logarithm.
pub fn usual_moves(closes: &[f64]) -> Vec<f64> {
    let size =
        |[before, close]: &[f64; 2]| Some((close / before).ln().abs()).filter(|size| size.is_finite()).unwrap_or(0.0);
    let Some(recent) = recent_sizes(&closes.array_windows().map(size).collect::<Vec<_>>()) else {
        return vec![0.0; closes.len()];
    };
    recent[..1].iter().chain(&recent).map(|size| USUAL * size).collect()
}
