//! How much of a hit arrives where it takes the most to free something.

use std::sync::Arc;

use blastlab_geometry::Asset;

use super::{Setup, bonds::Bonds, hit::falloff_at, pieces::Pieces, setup::Model};
use crate::document::Action;

/// Repeated hits break the bonds in the order of their falloffs. This is the falloff of the one
/// with which `is_enough` first holds of the share of the mass that has come loose, or 0 if all
/// that the hit reaches are too few.
pub(crate) fn loosening_falloff(
    asset: Arc<Asset>,
    setup: Setup,
    hit: &Action,
    is_enough: impl Fn(f64) -> bool,
) -> f64 {
    let model = Model::new(asset, setup);
    let falloffs =
        Vec::from_iter(model.asset.bonds().iter().map(|it| falloff_at(hit, it.centroid)));
    let loose_from = |least: f64| {
        let health = falloffs.iter().map(|&it| f64::from(it < least)).collect();
        Pieces::new(&model, &Bonds::new(&model, health), Vec::new()).loose_share()
    };
    let at_first = loose_from(f64::INFINITY);
    let mut order = Vec::from_iter(falloffs.iter().copied().filter(|&it| it > 0.0));
    order.sort_by(|a, b| b.total_cmp(a));
    let too_few = order.partition_point(|&least| !is_enough(loose_from(least) - at_first));
    order.get(too_few).copied().unwrap_or(0.0)
}
