//! The ids that only geometry has. Those of chunks, bonds and parts are the runtime's.

blastlab_runtime::index_id!(
    /// A triangle of a mesh that has been closed.
    TriangleId
);
