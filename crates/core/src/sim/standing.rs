//! Works out whether an asset stands under its weight and the wind.

use std::{ops::ControlFlow, sync::Arc};

use blastlab_geometry::{Asset, Progress};
use blastlab_runtime::{Fate, PartId, Stand, forecast_stand};

use super::{Keep, Recording, Setup, forces, model::ObjectModel, o3de};
use crate::material::RuleSet;

/// Whatever is going to fall or tip over has begun to within this many seconds.
const SETTLING_TIME: f64 = 2.0;

pub fn stand_of(asset: Arc<Asset>, setup: Setup, progress: &Progress) -> Stand {
    let falling = falling_part(&asset, &setup, progress);
    let stand = stand_of_bonds(asset, setup, progress);
    match falling {
        Some(part) => Stand { fate: Fate::Falls { part }, margin: 0.0, weakest: None, ..stand },
        None => stand,
    }
}

/// Whether the bonds bear their loads.
pub(crate) fn stand_of_bonds(asset: Arc<Asset>, setup: Setup, progress: &Progress) -> Stand {
    // The beams of a crumpling body carry its weight, and its bonds only record the damage.
    if asset.anchor_count() == 0 || setup.crumples() || setup.is_scenery {
        return Stand::unanchored(setup.parts.len());
    }

    let model = ObjectModel::new(asset, setup);
    match model.setup.rules {
        RuleSet::Documented => {
            let weather = forces::weather(&model.setup);
            forecast_stand(&model.runtime_asset, &model.settings, &weather, || {
                progress.is_cancelled()
            })
        }
        RuleSet::O3de => o3de::forecast_stand(&model, progress),
    }
}

/// A part that falls although no bond breaks. A piece that is bonded to nothing may well lie on
/// something, so it takes a short run to tell.
pub fn falling_part(asset: &Arc<Asset>, setup: &Setup, progress: &Progress) -> Option<PartId> {
    if asset.floating_pieces().is_empty() {
        return None;
    }

    let undisturbed = Setup { self_weight: false, ..setup.in_still_air(SETTLING_TIME) };
    let watch = |run: &Recording| {
        let fallen = run.latest().totals.fallen;
        if fallen.is_some() || progress.is_cancelled() {
            ControlFlow::Break(fallen)
        } else {
            ControlFlow::Continue(())
        }
    };
    let (_, stopped_with) = Recording::run(asset.clone(), undisturbed, Keep::FirstAndLatest, watch);
    stopped_with.flatten()
}
