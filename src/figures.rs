//! Numbers as people write them.

/// By way of text, so that the f32 0.1 is shown and edited as 0.1.
pub(crate) fn as_typed(value: f32) -> f64 {
    value.to_string().parse().unwrap_or_default()
}

/// To so many significant figures, of which there is at least one.
pub(crate) fn rounded(value: f64, figures: usize) -> f64 {
    format!("{value:.0$e}", figures - 1).parse().unwrap_or(value)
}
