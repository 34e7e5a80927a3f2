//! The falloff at the last bond that a repeated hit must break to set something loose.

use std::sync::Arc;

use blastlab_geometry::Asset;
use blastlab_runtime::{Bonds, Pieces};

use super::{Setup, model::ObjectModel, object};
use crate::document::Action;

/// Repeated hits break bonds in the order of their falloffs, the highest first. This returns the
/// falloff of the bond whose break first makes `is_enough` true of the share of the mass that has
/// come loose. It returns 0 if breaking every bond in reach is not enough.
pub(crate) fn loosening_falloff(
    asset: Arc<Asset>,
    setup: Setup,
    action: &Action,
    is_enough: impl Fn(f64) -> bool,
) -> f64 {
    let Some(hit) = action.hit() else { return 0.0 };
    let model = ObjectModel::new(asset, setup);
    let falloffs: Vec<f64> =
        model.asset.bonds().iter().map(|bond| hit.falloff_at(bond.centroid)).collect();

    // The loose share once every bond with a falloff of `lowest` or more has broken.
    let loose_share = |lowest: f64| {
        let health = falloffs.iter().map(|&falloff| if falloff < lowest { 1.0 } else { 0.0 });
        let bonds = Bonds::new(model.asset.graph().clone(), health.collect());
        Pieces::new(model.runtime_asset.clone(), &bonds, object::skin_cohesion(&model))
            .loose_share()
    };
    let loose_at_first = loose_share(f64::INFINITY);

    let mut descending: Vec<f64> =
        falloffs.iter().copied().filter(|&falloff| falloff > 0.0).collect();
    descending.sort_by(|first, second| second.total_cmp(first));
    let too_few =
        descending.partition_point(|&lowest| !is_enough(loose_share(lowest) - loose_at_first));
    descending.get(too_few).copied().unwrap_or(0.0)
}
