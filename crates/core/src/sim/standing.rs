//! Works out whether an asset stands.

use std::{ops::ControlFlow, sync::Arc};

use blastlab_geometry::{Asset, PartId, Progress};

use super::{Fate, Keep, Recording, Setup, Stand, Tick, rules, setup::Model};

/// Whatever is going to fall or tip over has begun to within this many seconds.
const SETTLING_TIME: f64 = 2.0;

pub fn stand_of(asset: Arc<Asset>, setup: Setup, progress: &Progress) -> Stand {
    let falling = falling_part(&asset, &setup, progress);
    let stand = if asset.anchor_count() == 0 {
        Stand::unanchored(&setup)
    } else {
        let model = Model::new(asset, setup);
        rules::of(&model).stand(&model, progress)
    };
    match falling {
        Some(part) => Stand { fate: Fate::Falls { part }, margin: 0.0, weakest: None, ..stand },
        None => stand,
    }
}

/// A piece that is bonded to nothing may well lie on something, so it takes a run to tell.
pub fn falling_part(asset: &Arc<Asset>, setup: &Setup, progress: &Progress) -> Option<PartId> {
    asset.floating_pieces().first()?;
    let last_tick = Tick::nearest(SETTLING_TIME);
    let undisturbed = Setup { forces: Vec::new(), self_weight: false, last_tick, ..setup.clone() };
    let watch = |run: &Recording| match run.latest().totals.fallen {
        None if !progress.is_cancelled() => ControlFlow::Continue(()),
        fallen => ControlFlow::Break(fallen),
    };
    Recording::run(asset.clone(), undisturbed, Keep::FirstAndLatest, watch).1?
}
