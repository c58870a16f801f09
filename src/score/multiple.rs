//! P-values that allow for the other tests in a list.

fn ascending(p: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    order
}

/// Holm (1979): bounds the chance of any false alarm.
pub fn holm(p: &[f64]) -> Vec<f64> {
    let (mut adjusted, mut highest) = (vec![1.0; p.len()], 0.0_f64);
    for (rank, test) in ascending(p).into_iter().enumerate() {
        highest = highest.max(p[test] * (p.len() - rank) as f64);
        adjusted[test] = highest.min(1.0);
    }
    adjusted
}

/// Benjamini and Hochberg (1995): bounds the expected share of false alarms among the discoveries.
pub fn benjamini_hochberg(p: &[f64]) -> Vec<f64> {
    let (mut adjusted, mut lowest) = (vec![1.0; p.len()], 1.0_f64);
    for (rank, test) in ascending(p).into_iter().enumerate().rev() {
        lowest = lowest.min(p[test] * p.len() as f64 / (rank + 1) as f64);
        adjusted[test] = lowest;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_tests_by_hand() {
        let p = [0.25, 0.0625, 0.1875, 0.5];
        // Sorted: 0.0625 x 4, 0.1875 x 3, 0.25 x 2 (raised to the one before), 0.5 x 1 (likewise).
        assert_eq!(holm(&p), [0.5625, 0.25, 0.5625, 0.5625]);
        // Sorted: 0.0625 x 4/1, 0.1875 x 4/2 (lowered to the one after), 0.25 x 4/3, 0.5 x 4/4.
        assert_eq!(benjamini_hochberg(&p), [1.0 / 3.0, 0.25, 1.0 / 3.0, 0.5]);
    }
}
