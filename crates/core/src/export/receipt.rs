//! Vouches for the files of an export that have no room for a seal of their own.
//!
//! The engine's files and the textures go with an FBX, which lists their digests in its creator's name.

use std::{fs::File, io::Read, path::Path};

use super::fbx::CREATOR;
use crate::disk::{BLANK_SEAL, Owner};

/// The creator's name lies within this many bytes of an FBX's start, even with thousands of digests.
const LONGEST_HEADER: u64 = 1 << 20;

pub(super) struct Receipt {
    /// The start of the FBX that the last export wrote.
    former: String,
    owner: Owner,
    /// For the FBX that is about to be written.
    pub creator: String,
}

impl Receipt {
    /// The receipt for the export whose `.blast` or `.fbx` is at `path`.
    pub fn beside(path: &Path, owner: Owner) -> Self {
        let (fbx, mut start) = (path.with_extension("fbx"), Vec::new());
        if fbx.is_file() {
            // An FBX that cannot be read vouches for nothing.
            let _ =
                File::open(fbx).and_then(|file| file.take(LONGEST_HEADER).read_to_end(&mut start));
        }
        let former = String::from_utf8_lossy(&start).into_owned();
        Self { former, owner, creator: format!("{CREATOR}, {BLANK_SEAL}") }
    }

    /// Whether the last export wrote just this.
    pub fn lists(&self, bytes: &[u8]) -> bool {
        self.former.contains(&self.entry_for(bytes))
    }

    pub fn enter(&mut self, bytes: &[u8]) {
        self.creator += &self.entry_for(bytes);
    }

    fn entry_for(&self, bytes: &[u8]) -> String {
        format!(" {}", self.owner.digest_of_text(bytes))
    }
}
