//! Rounds the values that a fit finds.

use crate::figures::rounded;

/// Rounds `new` to three figures, or keeps `old` if the two are within 0.1 %.
pub(super) fn round_or_keep(old: f32, new: f64) -> f32 {
    let is_the_same = (new - f64::from(old)).abs() <= 1e-3 * new;
    if is_the_same { old } else { (rounded(new, 3) as f32).min(f32::MAX) }
}
