//! Numbers as the window writes them.

use crate::figures::rounded;

/// Up to three figures, with k, M or G for large numbers.
pub(in crate::editor) fn compact(value: f64) -> String {
    with_figures(value, 3)
}

/// As [`compact`], but with two figures and nothing below 1, to fit in a cell.
pub(in crate::editor) fn brief(value: f64) -> String {
    if value < 1.0 { "<1".to_owned() } else { with_figures(value, 2) }
}

fn with_figures(value: f64, figures: usize) -> String {
    let (scaled, suffix) = match value.abs() {
        size if size >= 1e12 || (size < 1e-3 && size > 0.0) => return format!("{value:.1e}"),
        1e9.. => (value / 1e9, "G"),
        1e6.. => (value / 1e6, "M"),
        1e3.. => (value / 1e3, "k"),
        _ => (value, ""),
    };
    format!("{}{suffix}", rounded(scaled, figures))
}
