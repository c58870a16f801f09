//! Rough rates of exchange, for figures that need only the order of size.

/// Dollars for one unit, about as they were in 2025. Any other currency counts as the dollar.
pub fn rough_dollars(code: &str) -> f64 {
    match code {
        "EUR" => 1.1,
        "GBP" => 1.3,
        "CAD" => 0.72,
        "AUD" => 0.65,
        "CNY" => 0.14,
        "HKD" => 0.13,
        "INR" => 0.012,
        "JPY" => 0.0067,
        _ => 1.0,
    }
}
