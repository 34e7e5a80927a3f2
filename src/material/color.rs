use serde::{Deserialize, Serialize};

use super::MaterialId;

/// The sRGB colour that the preview paints a material in. Files hold it as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Color(pub [u8; 3]);

impl Color {
    /// A muted colour for a material that has none of its own, steady for as long as its id is.
    pub fn derived_from(id: MaterialId) -> Self {
        let bytes = id.as_bytes();
        Self([0, 1, 2].map(|channel| 120 + bytes[channel] % 90))
    }
}

impl From<Color> for String {
    fn from(Color([red, green, blue]): Color) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let value = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or_else(|| format!("{text:?} is not a colour; write one like \"#b0a89c\""))?;
        let [_, red, green, blue] = value.to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}
