//! Hands a level's events to the host.

mod types;

use std::mem::MaybeUninit;

use blastlab_runtime::{BodyHandle, ChunkId, LevelEvent, PieceBody, Spot};

use self::bl_event_kind::*;
pub use self::types::*;
use crate::{
    level::{Loan, bl_level, with_level},
    pointers::required,
    status::bl_status,
    values::object_number,
};

/// Takes the events since the last call. Apply them in order. They and their lists last until the
/// next call of this function on this level.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_take_events(
    level: Option<&mut bl_level>,
    out_events: Option<&mut MaybeUninit<*const bl_event>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> bl_status {
    with_level(level, |level| {
        let out_events = required(out_events, "out_events")?;
        let out_count = required(out_count, "out_count")?;
        let mut lists = IndexLists::default();
        let taken = level.level.take_events().into_iter();
        let events = Vec::from_iter(taken.map(|event| convert(event, &mut lists)));
        out_events.write(events.as_ptr());
        out_count.write(events.len());
        level.lend(Loan::Events, (events, lists));
        Ok(())
    })
}

/// The storage that events point into.
#[derive(Default)]
struct IndexLists(Vec<Vec<u32>>);

impl IndexLists {
    fn keep(&mut self, list: Vec<u32>) -> bl_indices {
        let indices = bl_indices { items: list.as_ptr(), count: list.len() };
        self.0.push(list);
        indices
    }

    fn keep_chunks(&mut self, chunks: Vec<ChunkId>) -> bl_indices {
        self.keep(chunks.into_iter().map(|chunk| chunk.index() as u32).collect())
    }
}

fn convert(event: LevelEvent, lists: &mut IndexLists) -> bl_event {
    let (kind, data) = match event {
        LevelEvent::Piece(body) => {
            (BL_EVENT_PIECE, bl_event_data { piece: piece_body(body, lists) })
        }
        LevelEvent::Removed(piece) => (BL_EVENT_REMOVED, bl_event_data { removed: piece.into() }),
        LevelEvent::Accelerated { body, velocity_change, spin_change, wakes } => {
            let velocity_change = velocity_change.into();
            let spin_change = spin_change.into();
            match body {
                BodyHandle::Piece(piece) => {
                    let piece_accelerated = bl_piece_accelerated {
                        piece: piece.into(),
                        velocity_change,
                        spin_change,
                        wakes: wakes.into(),
                    };
                    (BL_EVENT_PIECE_ACCELERATED, bl_event_data { piece_accelerated })
                }
                BodyHandle::Host(body) => {
                    let body_accelerated =
                        bl_body_accelerated { body, velocity_change, spin_change };
                    (BL_EVENT_BODY_ACCELERATED, bl_event_data { body_accelerated })
                }
            }
        }
        LevelEvent::Passing { piece, through } => {
            let passing = bl_passing { piece: piece.into(), through: lists.keep_chunks(through) };
            (BL_EVENT_PASSING, bl_event_data { passing })
        }
        LevelEvent::Launched { object, position, velocity, mass, radius } => {
            let launched = bl_launched {
                object: object_number(object),
                position: position.into(),
                velocity: velocity.into(),
                mass,
                radius,
            };
            (BL_EVENT_LAUNCHED, bl_event_data { launched })
        }
        LevelEvent::Shown { piece, joints } => {
            let shown = bl_shown { piece: piece.into(), joints: lists.keep(joints) };
            (BL_EVENT_SHOWN, bl_event_data { shown })
        }
        LevelEvent::Hidden { object, joints } => {
            let hidden = bl_hidden { object: object_number(object), joints: lists.keep(joints) };
            (BL_EVENT_HIDDEN, bl_event_data { hidden })
        }
        LevelEvent::Retired { object, joints, transform, center, velocity } => {
            let retired = bl_retired {
                object: object_number(object),
                joints: lists.keep(joints),
                transform: transform.into(),
                center: center.into(),
                velocity: velocity.into(),
            };
            (BL_EVENT_RETIRED, bl_event_data { retired })
        }
        LevelEvent::Damaged { spot, lost } => {
            (BL_EVENT_DAMAGED, bl_event_data { damaged: bl_damaged { spot: spot.into(), lost } })
        }
        LevelEvent::Broke { spot, area } => {
            (BL_EVENT_BROKE, bl_event_data { broke: bl_broke { spot: spot.into(), area } })
        }
        LevelEvent::Impact { spot, impulse, speed } => {
            let impact = bl_impact { spot: spot.into(), impulse, speed };
            (BL_EVENT_IMPACT, bl_event_data { impact })
        }
    };
    bl_event { kind, data }
}

fn piece_body(body: PieceBody, lists: &mut IndexLists) -> bl_piece_body {
    bl_piece_body {
        piece: body.piece.into(),
        chunks: lists.keep_chunks(body.chunks),
        is_fixed: body.is_fixed.into(),
        is_awake: body.is_awake.into(),
        mass: body.mass.mass,
        center: body.mass.center.into(),
        inertia: body.mass.inertia.into(),
        transform: body.transform.into(),
        velocity: body.velocity.into(),
        spin: body.spin.into(),
    }
}

impl From<Spot> for bl_spot {
    fn from(spot: Spot) -> Self {
        Self {
            object: object_number(spot.object),
            substance: spot.part.index() as u32,
            point: spot.point.into(),
        }
    }
}
