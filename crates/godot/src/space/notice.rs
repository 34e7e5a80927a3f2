//! What a space has to tell the game's scripts. It waits until the space is no longer borrowed,
//! because a script may answer with another hit.

use std::sync::Arc;

use blastlab_runtime::{PartId, glam::DVec3};
use godot::obj::InstanceId;

use super::piece::CollisionFilter;
use crate::asset::SharedAsset;

pub struct Notice {
    /// The destructible that it is about. A script may have freed it since.
    pub node: InstanceId,
    pub kind: NoticeKind,
}

pub enum NoticeKind {
    /// Something to make a sound or dust for.
    Effect {
        effect: Effect,
        point: DVec3,
        asset: Arc<SharedAsset>,
        part: PartId,
    },
    Launched(Launch),
}

/// See [`blastlab_runtime::LevelEvent`] for the units.
#[derive(Clone, Copy)]
pub enum Effect {
    Damaged { lost: f64 },
    Broke { area: f64 },
    Loosened { mass: f64 },
    Impact { impulse: f64, speed: f64 },
}

/// A ball that a weapon has fired.
pub struct Launch {
    pub position: DVec3,
    pub velocity: DVec3,
    pub mass: f64,
    pub radius: f64,
    pub filter: CollisionFilter,
}
