//! The typeface of the window and of the captions on saved pictures.

/// Inter, as a variable font. `assets/fonts` has its source and its licence.
pub(crate) static INTER_FONT: &[u8] = include_bytes!("../../assets/fonts/InterVariable.ttf");
