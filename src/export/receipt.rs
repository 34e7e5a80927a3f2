//! Tells Blastlab's own earlier exports from other people's files.
//!
//! A GLB or an FBX names the program that wrote it. The engine's files cannot, so the FBX that goes
//! with them lists their digests in its creator's name.

use std::{fs::File, io::Read, path::Path};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::fbx::CREATOR;
use crate::formats::extras;

/// As much as holds the name of the program.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    // One that cannot be read is nobody's export.
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    }
    start
}

/// Whether the GLB or FBX there was last written by Blastlab.
pub(super) fn is_signed(path: &Path) -> bool {
    let start = start_of(path);
    extras::is_an_export(&start) || String::from_utf8_lossy(&start).contains(CREATOR)
}

pub(super) struct Receipt {
    former: String,
    seed: u64,
    /// For the FBX that is about to be written.
    pub creator: String,
}

impl Receipt {
    /// That of the `.blast` at `path`. Where the user does not choose the path, two scenarios can
    /// come to the same one, and `owner` keeps them apart.
    pub fn beside(path: &Path, owner: &str) -> Self {
        let former = String::from_utf8_lossy(&start_of(&path.with_extension("fbx"))).into_owned();
        Self { former, seed: xxh3_64(owner.as_bytes()), creator: CREATOR.to_owned() }
    }

    fn digest(&self, bytes: &[u8]) -> String {
        format!(" {:016x}", xxh3_64_with_seed(bytes, self.seed))
    }

    /// Whether the last export wrote just this.
    pub fn lists(&self, bytes: &[u8]) -> bool {
        self.former.contains(&self.digest(bytes))
    }

    pub fn enter(&mut self, bytes: &[u8]) {
        self.creator += &self.digest(bytes);
    }
}
