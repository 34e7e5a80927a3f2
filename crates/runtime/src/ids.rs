//! Typed indices, so that the index of a chunk cannot be mistaken for that of a bond.

/// Declares a type that wraps an index into one kind of list.
#[macro_export]
macro_rules! index_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id of the item at `index` in its list.
            #[inline]
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            /// The item's index in its list.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_id!(
    /// A node of an asset's tree of chunks.
    ChunkId
);
index_id!(
    /// A bond between two chunks, or between a chunk and the world.
    BondId
);
index_id!(
    /// A region of an asset that has one material and one density.
    PartId
);
index_id!(
    /// The host's tag for a hit, a wind or a projectile. Damage is blamed on these tags. In
    /// Blastlab's simulation the tag is the force's index in the scenario.
    ForceId
);
index_id!(
    /// A group of chunks that moves as one rigid body. When a piece splits, the heaviest of the
    /// new groups keeps the id, and the others get the next unused ones.
    PieceId
);

impl PieceId {
    /// The piece that the whole asset starts as. For a vehicle this is its body.
    pub const MAIN: Self = Self(0);
    /// The piece of a chunk that is not in the world: one that is still inside a larger chunk, or
    /// that has crumbled into smaller ones.
    pub const NONE: Self = Self(u32::MAX);
}
