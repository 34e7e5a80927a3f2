//! The colours of materials, and the colour scales of overlays.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::MaterialId;

/// The sRGB colour that the preview paints a material in. Files hold it as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The colour for a `share` from 0 to 1 on the Viridis scale, which reads alike with any colour
    /// vision. The scale's dark end is left out, as it is too dark to shade.
    pub fn heat(share: f32) -> Self {
        // The colours are kept in a table, as one is needed for each chunk in each frame.
        static STEPS: LazyLock<[Color; 256]> = LazyLock::new(|| {
            std::array::from_fn(|step| {
                let position = 0.25 + 0.75 * step as f64 / 255.0;
                Color(colorous::VIRIDIS.eval_continuous(position).into_array())
            })
        });
        STEPS[(share.clamp(0.0, 1.0) * 255.0 + 0.5) as usize]
    }

    /// The colour for a `share` on a scale from blue at -1 by way of white to red at 1.
    pub fn diverging(share: f64) -> Self {
        Self(colorous::RED_BLUE.eval_continuous(0.5 - 0.42 * share.clamp(-1.0, 1.0)).into_array())
    }

    /// Red, green and blue in proportion to their light, from 0 to 1.
    pub fn linear(self) -> glam::Vec3 {
        self.0.map(|byte| Self::to_linear(f64::from(byte) / 255.0) as f32).into()
    }

    /// Converts one channel, from 0 to 1, from sRGB to linear light.
    pub fn to_linear(srgb: f64) -> f64 {
        match srgb {
            ..=0.04045 => srgb / 12.92,
            _ => libm::pow((srgb + 0.055) / 1.055, 2.4),
        }
    }

    /// Converts one channel, from 0 to 1, from linear light to sRGB.
    pub fn to_srgb(linear: f64) -> f64 {
        match linear {
            ..=0.003_130_8 => linear * 12.92,
            _ => 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055,
        }
    }

    /// Whether dark text reads better on this colour than light text.
    pub fn is_light(self) -> bool {
        let [red, green, blue] = self.0.map(f32::from);
        0.3 * red + 0.59 * green + 0.11 * blue > 125.0
    }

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

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a colour; write one like \"#b0a89c\"")]
pub struct NotAColor(String);

impl TryFrom<String> for Color {
    type Error = NotAColor;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let value = text
            .strip_prefix('#')
            .filter(|digits| {
                digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            })
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or(NotAColor(text))?;
        let [_, red, green, blue] = value.to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}
