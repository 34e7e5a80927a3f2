//! The small values that many calls share, and their counterparts in the runtime.

use blastlab_runtime::{
    ChunkId, ObjectHandle, PieceHandle, Transform,
    glam::{DMat3, DQuat, DVec3},
};

/// 0 is false, and any other value is true. It is not C's `bool`, which C# would have to marshal.
pub type bl_bool = u32;

/// One destructible object of a level. Objects are numbered from 0 in the order in which they were
/// added, and a number is never used again.
pub type bl_object = u32;

/// A point or a vector.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct bl_vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation. Its length must be within 1 % of 1, so a struct of zeros is refused.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct bl_quat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// A rotation, and then a shift. There is no scale.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct bl_transform {
    pub position: bl_vec3,
    pub rotation: bl_quat,
}

/// An inertia tensor or its inverse. It is symmetric, so its columns are also its rows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct bl_mat3 {
    pub x: bl_vec3,
    pub y: bl_vec3,
    pub z: bl_vec3,
}

/// A group of chunks that moves as one rigid body.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct bl_piece {
    /// The object that the piece is of.
    pub object: bl_object,
    /// The lowest of its chunks. So a server and its clients agree on the names of pieces.
    pub chunk: u32,
}

pub(crate) fn object_handle(object: bl_object) -> ObjectHandle {
    ObjectHandle::at(object as usize)
}

pub(crate) fn object_number(handle: ObjectHandle) -> bl_object {
    handle.index() as bl_object
}

impl From<bl_vec3> for DVec3 {
    fn from(bl_vec3 { x, y, z }: bl_vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<DVec3> for bl_vec3 {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<bl_transform> for Transform {
    fn from(transform: bl_transform) -> Self {
        let bl_quat { x, y, z, w } = transform.rotation;
        Self { position: transform.position.into(), rotation: DQuat::from_xyzw(x, y, z, w) }
    }
}

impl From<Transform> for bl_transform {
    fn from(transform: Transform) -> Self {
        let [x, y, z, w] = transform.rotation.to_array();
        Self { position: transform.position.into(), rotation: bl_quat { x, y, z, w } }
    }
}

impl From<bl_mat3> for DMat3 {
    fn from(bl_mat3 { x, y, z }: bl_mat3) -> Self {
        Self::from_cols(x.into(), y.into(), z.into())
    }
}

impl From<DMat3> for bl_mat3 {
    fn from(matrix: DMat3) -> Self {
        Self { x: matrix.x_axis.into(), y: matrix.y_axis.into(), z: matrix.z_axis.into() }
    }
}

impl From<bl_piece> for PieceHandle {
    fn from(piece: bl_piece) -> Self {
        Self { object: object_handle(piece.object), chunk: ChunkId::at(piece.chunk as usize) }
    }
}

impl From<PieceHandle> for bl_piece {
    fn from(piece: PieceHandle) -> Self {
        Self { object: object_number(piece.object), chunk: piece.chunk.index() as u32 }
    }
}
