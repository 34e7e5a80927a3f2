//! Numbers as people write them.

/// By way of text, so that the f32 0.1 is shown and edited as 0.1.
pub fn as_typed(value: f32) -> f64 {
    value.to_string().parse().unwrap_or_default()
}

/// To so many significant figures, of which there is at least one.
pub fn rounded(value: f64, figures: usize) -> f64 {
    format!("{value:.0$e}", figures - 1).parse().unwrap_or(value)
}

/// `text` as a number in which `decimal` is the decimal mark, and `group` or a space may part the
/// thousands. `None` if it makes no sense so.
pub fn read_with_marks<T: std::str::FromStr>(text: &str, decimal: char, group: char) -> Option<T> {
    let text = text.replace('−', "-");
    let (whole, fraction) =
        text.split_once(decimal).map_or((&*text, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_digits = |text: &str, count: std::ops::RangeInclusive<usize>| {
        count.contains(&text.len()) && text.bytes().all(|it| it.is_ascii_digit())
    };
    if let [first, middle @ .., last] = groups.as_slice() {
        let first = first.trim_start_matches(['+', '-']);
        // India groups by two, except at the end.
        let is_grouped =
            is_digits(first, 1..=3) && !first.starts_with('0') && is_digits(last, 3..=3);
        if !(is_grouped && middle.iter().all(|it| is_digits(it, 2..=3))) {
            return None;
        }
    }
    format!("{}{}", groups.concat(), fraction.map(|it| format!(".{it}")).unwrap_or_default())
        .parse()
        .ok()
}

/// Up to three figures, with k, M or G for large numbers.
pub fn compact(value: f64) -> String {
    with_figures(value, 3)
}

/// As [`compact`], but with two figures and nothing below 1, to fit in a cell.
pub fn brief(value: f64) -> String {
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

/// Some measurements of one thing, in three numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Spread {
    /// All 0 if there are none.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        let Some(last) = values.len().checked_sub(1) else { return Self::default() };
        let median = values[last / 2].midpoint(values[last.div_ceil(2)]);
        Self { low: values[0], median, high: values[last] }
    }
}
