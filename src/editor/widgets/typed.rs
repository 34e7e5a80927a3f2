//! Parses the numbers that people type into a field, and formats numbers for editing.

use blastlab_core::figures::parse_with_separators;

const OPERATORS: [char; 2] = ['*', '/'];

/// Why a field does not take what was typed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum NumberRefusal {
    #[error("This is not a number")]
    NotANumber,
    #[error("Nothing can be divided by 0")]
    DivisionByZero,
    /// The text has a comma that may be a thousands separator or a decimal mark.
    #[error("This could be {as_thousands} or {as_decimal}; type one of those")]
    AmbiguousComma { as_thousands: f64, as_decimal: f64 },
    #[error("It must be from {} to {}", all_digits(*min), all_digits(*max))]
    OutOfRange { min: f64, max: f64 },
    #[error("It must be a whole number")]
    NotWhole,
}

/// Formats a number without rounding it, since the text that is shown is the text that gets edited.
pub(super) fn all_digits(number: f64) -> String {
    let plain = number.to_string();
    if plain.len() > 12 { format!("{number:e}") } else { plain }
}

/// Parses numbers that are joined by `*` and `/`, and may be followed by `unit`. Each number may have
/// thousands separators or a decimal comma, and may end in k, M or G.
pub(super) fn parse_number(text: &str, unit: &str) -> Result<f64, NumberRefusal> {
    let text = text.trim();
    let text = text.strip_suffix(unit).unwrap_or(text);

    // The first factor multiplies 1.
    let operators = std::iter::once("*").chain(text.matches(OPERATORS));
    let mut value = 1.0;
    for (operator, factor) in operators.zip(text.split(OPERATORS)) {
        let factor = parse_factor(factor.trim())?;
        if operator == "*" {
            value *= factor;
        } else if factor == 0.0 {
            return Err(NumberRefusal::DivisionByZero);
        } else {
            value /= factor;
        }
    }
    Ok(value)
}

fn parse_factor(text: &str) -> Result<f64, NumberRefusal> {
    let (digits, exponent) = split_si_prefix(text);
    let with_decimal_point = parse_with_separators::<f64>(digits, '.', ',');
    let with_decimal_comma = parse_with_separators::<f64>(digits, ',', '.');
    // The window itself writes a decimal point, so only a comma can be in doubt. Even then, nobody
    // types three zeros after a decimal comma.
    let has_doubtful_comma = digits.contains(',') && !digits.ends_with(",000");
    let value = match (with_decimal_point, with_decimal_comma) {
        (Some(as_thousands), Some(as_decimal)) if has_doubtful_comma => {
            return Err(NumberRefusal::AmbiguousComma { as_thousands, as_decimal });
        }
        (Some(value), _) | (None, Some(value)) => value,
        (None, None) => return Err(NumberRefusal::NotANumber),
    };
    // Scaling by way of text makes 1.1k exactly 1100.
    Ok(format!("{value}e{exponent}").parse().unwrap_or(value))
}

/// Splits a final k, M or G off `text`. Returns the rest, and the power of ten that the letter means.
fn split_si_prefix(text: &str) -> (&str, i32) {
    for (letter, exponent) in [('k', 3), ('K', 3), ('M', 6), ('G', 9)] {
        if let Some(digits) = text.strip_suffix(letter) {
            return (digits.trim_end(), exponent);
        }
    }
    (text, 0)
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
            assert_eq!(parse_number(text, "m/s"), Ok(value), "{text}");
        }
        for text in ["", "1,250", "1 2", "5 cm", "2m", "3000/", "/2", "1/0", "1.2.3", "k", "5+5"] {
            assert!(parse_number(text, "m/s").is_err(), "{text}");
        }
    }
}
