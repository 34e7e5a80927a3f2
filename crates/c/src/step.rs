//! What a host reports about one step of its physics.

use blastlab_runtime::{BodyMotion, ChunkId, Contact, HostBody, PieceMotion, Step, Touched};

use crate::{
    level::{bl_level, with_level},
    pointers::array,
    status::{Failure, bl_status},
    values::{bl_mat3, bl_object, bl_piece, bl_transform, bl_vec3, object_handle},
};

/// A piece as it is after the step.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_piece_motion {
    pub piece: bl_piece,
    /// The transform of its body, from the model's frame to the world.
    pub transform: bl_transform,
    /// The velocity of its centre of mass, in m/s.
    pub velocity: bl_vec3,
    /// In rad/s.
    pub spin: bl_vec3,
}

/// Where a body's centre of mass is, and how the body moves.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bl_body_motion {
    pub center: bl_vec3,
    /// In m/s.
    pub velocity: bl_vec3,
    /// In rad/s.
    pub spin: bl_vec3,
}

/// One of the game's own bodies, such as a cannonball or a car.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bl_body {
    /// Any number that the game likes.
    pub id: u64,
    /// In 1/kg. It is 0 for a body that impacts do not move, such as a lift. Such a body pushes
    /// loose pieces, and never breaks a fixed one.
    pub inverse_mass: f64,
    /// The inverse of the inertia tensor about the centre of mass, along the world's axes.
    pub inverse_inertia: bl_mat3,
    /// The body before the step. Impacts are judged by this, because the step has stopped it.
    pub before: bl_body_motion,
    /// The body after the step.
    pub after: bl_body_motion,
}

/// What can be on one side of a contact.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum bl_side_kind {
    /// Anything that stands still and is not destructible.
    BL_SIDE_WORLD = 0,
    /// A collider of a chunk.
    BL_SIDE_CHUNK = 1,
    /// One of the game's own bodies.
    BL_SIDE_BODY = 2,
}

/// One side of a contact.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bl_side {
    /// A bl_side_kind.
    pub kind: u32,
    /// For BL_SIDE_CHUNK: the object, and the chunk whose collider is touched.
    pub object: bl_object,
    pub chunk: u32,
    /// For BL_SIDE_BODY: the id of a body that the step lists.
    pub body: u64,
}

/// One point at which two things touched, or nearly did. Its impulse is not asked for.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_contact {
    pub first: bl_side,
    pub second: bl_side,
    pub point: bl_vec3,
    /// From the first side to the second.
    pub normal: bl_vec3,
    /// How far they overlap, in metres. A gap is negative. Pass 0 if the engine does not say.
    pub depth: f64,
}

/// Takes in a step of the host's physics that has just been made: its impacts, and the wear of weight
/// and wind. Wear keeps its own clock of 1/60 s, whatever the length of the steps.
///
/// `seconds` is above 0, and at most 1. `pieces` has every piece that is awake; one that is left out
/// is taken to be asleep. `bodies` has the game's own bodies that the contacts name. `contacts` has
/// those of the awake pieces and of `bodies`, with the points of one pair of colliders one after
/// another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bl_level_advance(
    level: Option<&mut bl_level>,
    seconds: f64,
    pieces: *const bl_piece_motion,
    piece_count: usize,
    bodies: *const bl_body,
    body_count: usize,
    contacts: *const bl_contact,
    contact_count: usize,
) -> bl_status {
    with_level(level, |level| {
        // SAFETY: The host vouches for its three arrays.
        let pieces = unsafe { array(pieces, piece_count, "pieces") }?;
        let bodies = unsafe { array(bodies, body_count, "bodies") }?;
        let contacts = unsafe { array(contacts, contact_count, "contacts") }?;

        Ok(level.level.advance(&Step {
            seconds,
            pieces: &Vec::from_iter(pieces.iter().map(piece_motion)),
            bodies: &Vec::from_iter(bodies.iter().map(host_body)),
            contacts: &contacts.iter().map(contact).collect::<Result<Vec<_>, _>>()?,
        })?)
    })
}

fn piece_motion(motion: &bl_piece_motion) -> PieceMotion {
    PieceMotion {
        piece: motion.piece.into(),
        transform: motion.transform.into(),
        velocity: motion.velocity.into(),
        spin: motion.spin.into(),
    }
}

fn host_body(body: &bl_body) -> HostBody {
    let motion_of = |motion: bl_body_motion| BodyMotion {
        center: motion.center.into(),
        velocity: motion.velocity.into(),
        spin: motion.spin.into(),
    };
    HostBody {
        id: body.id,
        inverse_mass: body.inverse_mass,
        inverse_inertia: body.inverse_inertia.into(),
        before: motion_of(body.before),
        after: motion_of(body.after),
    }
}

fn contact(contact: &bl_contact) -> Result<Contact, Failure> {
    Ok(Contact {
        sides: [touched(contact.first)?, touched(contact.second)?],
        point: contact.point.into(),
        normal: contact.normal.into(),
        depth: contact.depth,
    })
}

fn touched(bl_side { kind, object, chunk, body }: bl_side) -> Result<Touched, Failure> {
    if kind == bl_side_kind::BL_SIDE_WORLD as u32 {
        Ok(Touched::World)
    } else if kind == bl_side_kind::BL_SIDE_CHUNK as u32 {
        Ok(Touched::Chunk(object_handle(object), ChunkId::at(chunk as usize)))
    } else if kind == bl_side_kind::BL_SIDE_BODY as u32 {
        Ok(Touched::Host(body))
    } else {
        Err(Failure::new(bl_status::BL_BAD_VALUE, format!("{kind} is not a bl_side_kind")))
    }
}
