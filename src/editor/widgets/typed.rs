//! What people mean by the numbers that they type.

use blastlab_core::figures::read_with_marks;

/// It may have thousands separators or a decimal comma, end in k, M, G or `unit`, and be multiplied
/// or divided by others. An error says why it is not taken.
pub(super) fn number_in(text: &str, unit: &str) -> Result<f64, String> {
    let text = text.trim();
    let text = text.strip_suffix(unit).unwrap_or(text);
    let (mut value, mut divides) = (1.0, false);
    for term in text.split_inclusive(['*', '/']).chain(text.ends_with(['*', '/']).then_some("")) {
        let factor = factor_in(term.trim_end_matches(['*', '/']).trim())?;
        if divides && factor == 0.0 {
            return Err("Nothing can be divided by 0".to_owned());
        }
        (value, divides) =
            (if divides { value / factor } else { value * factor }, term.ends_with('/'));
    }
    if text.is_empty() { Err(NOT_A_NUMBER.to_owned()) } else { Ok(value) }
}

const NOT_A_NUMBER: &str = "This is not a number";

fn factor_in(text: &str) -> Result<f64, String> {
    let suffixes = [('k', 3), ('K', 3), ('M', 6), ('G', 9)];
    let suffixed =
        suffixes.into_iter().find_map(|(suffix, power)| Some((text.strip_suffix(suffix)?, power)));
    let (digits, power) = suffixed.map_or((text, 0), |(digits, power)| (digits.trim_end(), power));
    let read = |decimal: char, group: char| read_with_marks::<f64>(digits, decimal, group);
    let value = match (read('.', ','), read(',', '.')) {
        // The window itself writes a decimal point. Nobody types three zeros after a decimal comma.
        (Some(point), Some(comma)) if digits.contains(',') && !digits.ends_with(",000") => {
            return Err(format!("This could be {point} or {comma}; type one of those"));
        }
        (Some(value), _) | (None, Some(value)) => value,
        (None, None) => return Err(NOT_A_NUMBER.to_owned()),
    };
    // By way of text, so that 1.1k is exactly 1100.
    Ok(format!("{value}e{power}").parse().unwrap_or(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_means_what_was_typed_or_is_refused() {
        let meant = [
            ("12,000", 12e3),
            ("2k", 2e3),
            ("1,5", 1.5),
            ("3000/2", 1500.0),
            ("1.1 k", 1100.0),
            ("1.500", 1.5),
            ("0,125", 0.125),
            ("1 234,5", 1234.5),
            ("1,234,567", 1_234_567.0),
            ("−2e-3", -0.002),
            ("3*2M/4", 1.5e6),
            ("45 m/s", 45.0),
        ];
        for (text, value) in meant {
            assert_eq!(number_in(text, "m/s"), Ok(value), "{text}");
        }
        for text in ["", "1,250", "1 2", "5 cm", "2m", "3000/", "/2", "1/0", "1.2.3", "k", "5+5"] {
            assert!(number_in(text, "m/s").is_err(), "{text}");
        }
    }
}
