//! The dialect of RON that Blastlab's files use, and the wording of its syntax errors.

use std::path::Path;

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Serialize, de::DeserializeOwned};

use crate::diagnostic::{FileError, correction};

pub(super) fn options() -> Options {
    Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

pub(super) fn write(file: &impl Serialize) -> Result<String, ron::Error> {
    Ok(options().to_string_pretty(file, PrettyConfig::new().new_line("\n"))? + "\n")
}

pub(super) fn read<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    options().from_str(text).map_err(|error| {
        let number = error.span.end.line;
        let line = text.lines().nth(number.saturating_sub(1)).unwrap_or_default();
        FileError::new(path, explain(&error.code, line.trim())).on_line(number)
    })
}

/// The parser's error in a user's words. `line` is the text of the line on which it stopped.
fn explain(error: &ron::Error, line: &str) -> String {
    use ron::Error::{NoSuchEnumVariant, NoSuchStructField};
    let is_quotable = (1..80).contains(&line.len()) && !line.contains(char::is_control);
    match error {
        // The nearest spelling would be `seed`, which leaves the object standing.
        NoSuchStructField { expected, found, .. }
            if found == "speed" && expected.contains(&"velocity") =>
        {
            "`speed` is not known here; give a `velocity` in m/s, as in (14, 0, 0)".to_owned()
        }
        NoSuchStructField { expected, found, .. } | NoSuchEnumVariant { expected, found, .. } => {
            format!("`{found}` is not known here; {}", correction(found, expected))
        }
        ron::Error::ExceededRecursionLimit => "Its brackets are nested too deep".to_owned(),
        ron::Error::MissingStructField { field, .. } => format!("`{field}` is missing"),
        ron::Error::SuggestRawIdentifier(found)
            if found.starts_with(|first: char| first.is_ascii_digit()) =>
        {
            format!(
                "`{found}` stands where a name should; numbers take a decimal point and no commas"
            )
        }
        other if is_quotable => format!("{other} in `{line}`"),
        other => other.to_string(),
    }
}
