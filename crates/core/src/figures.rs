//! Reads, rounds and formats numbers the way that people write them.

use std::{ops::RangeInclusive, str::FromStr};

/// Widens an `f32` by way of its text, so that 0.1 is shown and edited as 0.1, not as 0.10000000149.
pub fn as_typed(value: f32) -> f64 {
    value.to_string().parse().unwrap_or_default()
}

/// Rounds to a number of significant figures, which must be at least 1.
pub fn rounded(value: f64, figures: usize) -> f64 {
    let decimals = figures - 1;
    format!("{value:.decimals$e}").parse().unwrap_or(value)
}

/// Parses a number that has `decimal` as its decimal mark. Its thousands may be separated by `group`,
/// a space or an apostrophe. Returns `None` if `text` is no number under these marks.
pub fn parse_with_separators<T: FromStr>(text: &str, decimal: char, group: char) -> Option<T> {
    let text = text.replace('−', "-");
    let (whole, fraction) = match text.split_once(decimal) {
        Some((whole, fraction)) => (whole, Some(fraction)),
        None => (text.as_str(), None),
    };
    let groups: Vec<&str> = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    if !is_grouped_by_thousands(&groups) {
        return None;
    }

    let mut plain = groups.concat();
    if let Some(fraction) = fraction {
        plain.push('.');
        plain.push_str(fraction);
    }
    plain.parse().ok()
}

/// Whether the separators between `groups` are in places for thousands. True if there are none.
fn is_grouped_by_thousands(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let has_digits = |group: &str, count: RangeInclusive<usize>| {
        count.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let first = first.trim_start_matches(['+', '-']);
    has_digits(first, 1..=3)
        && !first.starts_with('0')
        // India groups by two digits, except at the end: 12,34,567.
        && middle.iter().all(|group| has_digits(group, 2..=3))
        && has_digits(last, 3..=3)
}

/// Formats with up to three significant figures, and with k, M or G for large numbers: `12.3k`.
pub fn compact(value: f64) -> String {
    with_si_prefix(value, 3)
}

/// Like [`compact`], but short enough for a heatmap's cell: two figures, and `<1` for anything below 1.
pub fn brief(value: f64) -> String {
    if value < 1.0 { "<1".to_owned() } else { with_si_prefix(value, 2) }
}

fn with_si_prefix(value: f64, figures: usize) -> String {
    let (scaled, prefix) = match value.abs() {
        size if size >= 1e12 || (size < 1e-3 && size > 0.0) => return format!("{value:.1e}"),
        1e9.. => (value / 1e9, "G"),
        1e6.. => (value / 1e6, "M"),
        1e3.. => (value / 1e3, "k"),
        _ => (value, ""),
    };
    format!("{}{prefix}", rounded(scaled, figures))
}

/// `text` with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The minimum, the median and the maximum of several measurements.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MedianAndRange {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl MedianAndRange {
    /// Summarises `values`. All three figures are 0 if there are no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values);
        if values.is_empty() {
            return Self::default();
        }
        values.sort_by(f64::total_cmp);
        let last = values.len() - 1;
        let median = values[last / 2].midpoint(values[last.div_ceil(2)]);
        Self { low: values[0], median, high: values[last] }
    }
}
