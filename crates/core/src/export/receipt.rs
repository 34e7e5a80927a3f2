//! Vouches for the files of an export that have no room for a seal of their own.
//!
//! Such files go with an FBX or a GLB, whose header lists their digests after its own seal.

use std::{fs::File, io::Read, path::Path};

use crate::disk::{BLANK_SEAL, OutputOwner};

/// A receipt lies within this many bytes of its file's start, even with thousands of digests.
const LONGEST_HEADER: u64 = 1 << 20;

pub(super) struct Receipt {
    /// The start of the FBX or the GLB that the last export wrote.
    previous_header: String,
    owner: OutputOwner,
    /// A blank seal and the digests, for the header of the file that is about to be written.
    pub text: String,
}

impl Receipt {
    /// The receipt that the FBX or the GLB at `path` holds.
    pub fn in_file(path: &Path, owner: OutputOwner) -> Self {
        let mut header = Vec::new();
        if path.is_file()
            && let Ok(file) = File::open(path)
        {
            // A file that cannot be read vouches for nothing.
            let _ = file.take(LONGEST_HEADER).read_to_end(&mut header);
        }
        let previous_header = String::from_utf8_lossy(&header).into_owned();
        Self { previous_header, owner, text: BLANK_SEAL.to_owned() }
    }

    /// True if the last export wrote exactly these bytes.
    pub fn lists(&self, bytes: &[u8]) -> bool {
        self.previous_header.contains(&self.entry_for(bytes))
    }

    /// Lists `bytes` for the next export to recognise.
    pub fn enter(&mut self, bytes: &[u8]) {
        self.text += &self.entry_for(bytes);
    }

    fn entry_for(&self, bytes: &[u8]) -> String {
        format!(" {}", self.owner.digest_of_text(bytes))
    }
}
