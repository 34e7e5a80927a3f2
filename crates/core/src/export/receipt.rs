//! Vouches for the files of an export that have no room for a seal of their own.
//!
//! The engine's files and the textures go with an FBX, whose `Creator` field lists their digests.

use std::{fs::File, io::Read, path::Path};

use crate::{
    disk::{BLANK_SEAL, OutputOwner},
    formats::fbx::CREATOR,
};

/// The `Creator` field lies within this many bytes of an FBX's start, even with thousands of digests.
const LONGEST_HEADER: u64 = 1 << 20;

pub(super) struct Receipt {
    /// The start of the FBX that the last export wrote.
    previous_header: String,
    owner: OutputOwner,
    /// The `Creator` field for the FBX that is about to be written.
    pub creator: String,
}

impl Receipt {
    /// The receipt for the export whose `.blast` is at `path`.
    pub fn beside(path: &Path, owner: OutputOwner) -> Self {
        let fbx = path.with_extension("fbx");
        let mut header = Vec::new();
        if fbx.is_file()
            && let Ok(file) = File::open(fbx)
        {
            // An FBX that cannot be read vouches for nothing.
            let _ = file.take(LONGEST_HEADER).read_to_end(&mut header);
        }
        let previous_header = String::from_utf8_lossy(&header).into_owned();
        Self { previous_header, owner, creator: Self::empty_creator() }
    }

    /// A `Creator` field that has a blank seal, and lists no files.
    pub fn empty_creator() -> String {
        format!("{CREATOR}, {BLANK_SEAL}")
    }

    /// True if the last export wrote exactly these bytes.
    pub fn lists(&self, bytes: &[u8]) -> bool {
        self.previous_header.contains(&self.entry_for(bytes))
    }

    /// Lists `bytes` for the next export to recognise.
    pub fn enter(&mut self, bytes: &[u8]) {
        self.creator += &self.entry_for(bytes);
    }

    fn entry_for(&self, bytes: &[u8]) -> String {
        format!(" {}", self.owner.digest_of_text(bytes))
    }
}
