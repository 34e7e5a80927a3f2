//! Makes names that every engine and file system takes.

use std::collections::HashSet;

/// In bytes. Blender cuts names off at 63, and the longest ending that an export adds has 24.
const LONGEST: usize = 36;

/// A name with only ASCII letters, digits and `_`, or `fallback` if nothing is left of it. Other
/// letters are spelt by their code points, so that names in other scripts stay apart.
pub(crate) fn portable_name(name: &str, fallback: &str) -> String {
    let mut spelt = String::new();
    for letter in name.chars() {
        if letter.is_ascii_alphanumeric() {
            spelt.push(letter);
        } else if letter.is_alphanumeric() {
            spelt += &format!("u{:x}", u32::from(letter));
        } else {
            spelt.push(' ');
        }
    }
    let mut portable = Vec::from_iter(spelt.split_whitespace()).join("_");
    if portable.len() > LONGEST {
        // Long names often differ only at their ends, so a hash of the whole keeps them apart.
        let ending = format!("_{:08x}", crc32fast::hash(portable.as_bytes()));
        portable.truncate(LONGEST - ending.len());
        portable += &ending;
    }
    if portable.is_empty() { fallback.to_owned() } else { portable }
}

/// Hands out each name once, whatever its letter case.
#[derive(Default)]
pub(crate) struct UniqueNames {
    /// In lower case.
    taken: HashSet<String>,
}

impl UniqueNames {
    /// Returns `name`, with a number after it if it is taken.
    pub fn claim(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        let mut number = 1;
        while !self.taken.insert(candidate.to_lowercase()) {
            number += 1;
            candidate = format!("{name}_{number}");
        }
        candidate
    }
}
