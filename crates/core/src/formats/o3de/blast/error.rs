//! Why a `.blast` cannot be read.

#[derive(Debug, thiserror::Error)]
pub(super) enum BlastError {
    #[error("This is not a Blast asset: its header is missing")]
    NoHeader,
    #[error("The file is cut off in its header")]
    CutOffInHeader,
    #[error("The file is cut off: it has {present} of its {stated} bytes of data")]
    CutOff { present: usize, stated: usize },
    #[error("The file has Blast format version {0:?}; only 1 is read")]
    UnknownVersion(String),
    #[error("This is a {0} asset, which has no collision hulls; like O3DE, Blastlab needs PXAS")]
    WithoutHulls(String),
    #[error("This is an LLFA file, the saved state of a family; a PXAS asset is needed")]
    SavedFamily,
    #[error("The file holds the object {0:?}; a PXAS asset is needed")]
    UnknownObject(String),
    #[error(
        "The asset has the legacy RAW encoding, which is not read; export it again as CPNB \
         (Cap'n Proto)"
    )]
    RawEncoding,
    #[error("The asset has the encoding {0:?}; only CPNB (Cap'n Proto) is read")]
    UnknownEncoding(String),
    #[error("The asset has more than the limit of {limit} support chunks")]
    TooManyChunks { limit: u32 },
    #[error("A hull is not a little-endian PhysX convex mesh (CVXM), the only kind that is read")]
    UnknownHullFormat,
    /// Each pair has the version of the convex mesh, and that of the hull in it.
    #[error(
        "A hull is cooked as CVXM version {}, hull version {}; only {} and {} are read",
        found[0], found[1], known[0], known[1]
    )]
    UnknownHullVersion { found: [u32; 2], known: [u32; 2] },
    #[error("The asset's data is damaged: chunk {chunk} has hulls that are missing, or too many")]
    BadHullRange { chunk: usize },
    #[error("The asset's data is damaged: {0}")]
    Damaged(&'static str),
    #[error("The asset's data is damaged: {0}")]
    Capnp(#[from] capnp::Error),
}
