//! The events as C sees them.

use crate::values::{bl_bool, bl_mat3, bl_object, bl_piece, bl_transform, bl_vec3};

/// What an event asks for. Each kind names its member of bl_event_data.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum bl_event_kind {
    /// `piece`: make a body for this piece, or replace the one that it has.
    BL_EVENT_PIECE = 0,
    /// `removed`: remove this piece's body, and wake what lay on it.
    BL_EVENT_REMOVED = 1,
    /// `piece_accelerated`: add to a piece's velocity and spin.
    BL_EVENT_PIECE_ACCELERATED = 2,
    /// `body_accelerated`: one of the game's bodies has broken through something, and gets speed back.
    BL_EVENT_BODY_ACCELERATED = 3,
    /// `passing`: a thrown piece must not collide with some others, or it would jam in its hole.
    BL_EVENT_PASSING = 4,
    /// `launched`: a weapon has fired a ball. Make a body for it, with continuous collision
    /// detection, and report it as one of the game's own.
    BL_EVENT_LAUNCHED = 5,
    /// `shown`: draw these joints of the model with the transform of this piece's body. A joint is
    /// hidden until an event shows it.
    BL_EVENT_SHOWN = 6,
    /// `hidden`: hide these joints at once, by giving them a scale of 0.
    BL_EVENT_HIDDEN = 7,
    /// `retired`: a piece is over a debris budget, and has no body any longer. Hide its joints, at
    /// once or by letting them shrink.
    BL_EVENT_RETIRED = 8,
    /// `damaged`: a hit has landed. A gun gives one of these for each pellet that strikes.
    BL_EVENT_DAMAGED = 9,
    /// `broke`: a bond has broken.
    BL_EVENT_BROKE = 10,
    /// `impact`: a piece has struck something, or has been struck.
    BL_EVENT_IMPACT = 11,
}

/// A list of chunks or of joints.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_indices {
    pub items: *const u32,
    pub count: usize,
}

/// All that is needed to make a piece's rigid body. The body's own frame is the model's.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_piece_body {
    pub piece: bl_piece,
    /// Give the body the hulls of each of these; see bl_asset_get_hulls(). They are in rising order.
    pub chunks: bl_indices,
    /// True for a static body.
    pub is_fixed: bl_bool,
    /// False for a loose piece that may start asleep.
    pub is_awake: bl_bool,
    /// In kilograms.
    pub mass: f64,
    /// The centre of mass, in the model's frame.
    pub center: bl_vec3,
    /// The inertia tensor about the centre of mass, along the model's axes.
    pub inertia: bl_mat3,
    /// From the model's frame to the world.
    pub transform: bl_transform,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: bl_vec3,
    /// In rad/s.
    pub spin: bl_vec3,
}

/// A change in the motion of a loose piece.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_piece_accelerated {
    pub piece: bl_piece,
    /// In m/s.
    pub velocity_change: bl_vec3,
    /// In rad/s.
    pub spin_change: bl_vec3,
    /// False for the wind's drag, which should not keep a body from falling asleep.
    pub wakes: bl_bool,
}

/// A change in the motion of one of the game's own bodies.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_body_accelerated {
    /// The id in the body's bl_body.
    pub body: u64,
    /// In m/s.
    pub velocity_change: bl_vec3,
    /// In rad/s.
    pub spin_change: bl_vec3,
}

/// The pieces of its own object that a piece passes through.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_passing {
    pub piece: bl_piece,
    /// The lowest chunk of each. This replaces the piece's former list, and an empty list ends it.
    pub through: bl_indices,
}

/// A ball that a weapon has fired.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_launched {
    /// The object that the weapon was fired at.
    pub object: bl_object,
    /// The ball's centre.
    pub position: bl_vec3,
    /// In m/s.
    pub velocity: bl_vec3,
    /// In kilograms.
    pub mass: f64,
    /// In metres.
    pub radius: f64,
}

/// The joints that follow a piece's body.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_shown {
    pub piece: bl_piece,
    /// Its chunks, and those of their seams that have opened. This replaces the former list.
    pub joints: bl_indices,
}

/// Joints that are not to be drawn.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_hidden {
    pub object: bl_object,
    pub joints: bl_indices,
}

/// A piece as it was when it lost its body.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_retired {
    pub object: bl_object,
    pub joints: bl_indices,
    /// The last transform of its body.
    pub transform: bl_transform,
    /// Its centre of mass.
    pub center: bl_vec3,
    /// In m/s.
    pub velocity: bl_vec3,
}

/// The place and the material for a sound or for dust.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_spot {
    pub object: bl_object,
    /// An index for bl_asset_get_substance().
    pub substance: u32,
    pub point: bl_vec3,
}

/// A hit that has landed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_damaged {
    pub spot: bl_spot,
    /// The health that bonds lost. It is 0 for a bullet that did nothing.
    pub lost: f64,
}

/// A bond that has broken.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_broke {
    pub spot: bl_spot,
    /// The area of the crack, in square metres.
    pub area: f64,
}

/// A collision.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_impact {
    pub spot: bl_spot,
    /// In N*s.
    pub impulse: f64,
    /// The speed at which the two closed, in m/s.
    pub speed: f64,
}

/// The details of an event. Read only the member that its kind names.
#[repr(C)]
#[derive(Clone, Copy)]
pub union bl_event_data {
    pub piece: bl_piece_body,
    pub removed: bl_piece,
    pub piece_accelerated: bl_piece_accelerated,
    pub body_accelerated: bl_body_accelerated,
    pub passing: bl_passing,
    pub launched: bl_launched,
    pub shown: bl_shown,
    pub hidden: bl_hidden,
    pub retired: bl_retired,
    pub damaged: bl_damaged,
    pub broke: bl_broke,
    pub impact: bl_impact,
}

/// Something that the host must do, or may show.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bl_event {
    pub kind: bl_event_kind,
    pub data: bl_event_data,
}
