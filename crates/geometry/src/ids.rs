//! Positions in lists, each of a type of its own.

/// Declares an id that is a position in a list, and is not to be mixed up with other such ids.
#[macro_export]
macro_rules! index_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_id!(ChunkId);
index_id!(BondId);
index_id!(
    /// A triangle of a mesh that has been closed.
    TriangleId
);
index_id!(
    /// A named region of an asset that takes one material and one density.
    PartId
);
