//! Names that every engine and file system takes.

use std::collections::HashSet;

/// Blender cuts names off at 63 bytes, and the longest ending here has 24.
const LONGEST: usize = 36;

/// Only ASCII letters, digits and `_`. Other letters are spelled by number, so that names in other
/// scripts stay apart.
pub(super) fn plain(name: &str, otherwise: &str) -> String {
    let spelled = name.chars().map(|letter| match letter {
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ if letter.is_alphanumeric() => format!("u{:x}", u32::from(letter)),
        _ => " ".to_owned(),
    });
    let mut plain = Vec::from_iter(String::from_iter(spelled).split_whitespace()).join("_");
    if plain.len() > LONGEST {
        // Long names often differ only at their ends, so a hash of the whole keeps them apart.
        let ending = format!("_{:08x}", crc32fast::hash(plain.as_bytes()));
        plain.truncate(LONGEST - ending.len());
        plain += &ending;
    }
    if plain.is_empty() { otherwise.to_owned() } else { plain }
}

/// Hands out each name once, whatever its letter case.
#[derive(Default)]
pub(super) struct UniqueNames(HashSet<String>);

impl UniqueNames {
    pub fn take(&mut self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let mut choices = std::iter::once(name.to_owned()).chain(numbered);
        choices.find(|it| self.0.insert(it.to_lowercase())).unwrap_or_default()
    }
}
