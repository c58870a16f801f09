//! How large a market's moves have lately been.

const WARM_UP: usize = 60;
/// A day's usual move is so many times the recent size of the moves.
const USUAL: f64 = 1.4;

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

/// For each day, a fading mean of the `sizes` before it. The first days share the mean of theirs. None if all are zero.
pub fn recent_sizes(sizes: &[f64]) -> Option<Vec<f64>> {
    let mean = |sizes: &[f64]| sizes.iter().sum::<f64>() / sizes.len() as f64;
    let floor = Some(mean(sizes) / 10.0).filter(|floor| *floor > 0.0)?;
    let at_first = mean(&sizes[..sizes.len().min(WARM_UP)]);
    let (mut quick, mut slow, mut recent) = (Fading::new(10.0), Fading::new(250.0), Vec::with_capacity(sizes.len()));
    for (day, &size) in sizes.iter().enumerate() {
        let scale = if day < WARM_UP { at_first } else { 0.8 * quick.mean() + 0.2 * slow.mean() };
        recent.push(scale.max(floor));
        quick.add(size);
        slow.add(size);
    }
    Some(recent)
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
