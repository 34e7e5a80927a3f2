//! Suits rapier's tolerances, which are made for things of about a metre, to an asset's chunks.

use blastlab_geometry::{Asset, Chunk};
use rapier3d::prelude::{IntegrationParameters, RigidBodyActivation};

/// The smallest chunk width and thickness, in metres, that the tolerances suit as they are.
const USUAL_WIDTH: f64 = 0.15;
const USUAL_THICKNESS: f64 = 0.1;
/// m/s; above the fastest projectile.
const SPEED_LIMIT: f32 = 2500.0;
/// Chunks are shards if they are thinner than this, in metres, or than this share of their width.
const SHARD_THICKNESS: f64 = 0.06;
const SHARD_PROPORTION: f64 = 0.25;
/// A contact gives as a spring does. At rapier's own stiffness, a fifth of a heap of shards lies
/// inside other shards. A stiffer spring needs shorter steps.
const SHARD_STIFFENING: f32 = 8.0;
const SHARD_SUBSTEPS: usize = 8;
/// Beyond so many chunks, pairs that never touch take most of the memory, and with it of the time.
const MANY_CHUNKS: usize = 4000;
const NARROWING: f32 = 8.0;

pub(super) fn suited_to(asset: &Asset) -> IntegrationParameters {
    let mut thicknesses: Vec<f64> = asset.support_chunks().iter().map(Chunk::thickness).collect();
    let middle = thicknesses.len() / 2;
    let thickness = *thicknesses.select_nth_unstable_by(middle, f64::total_cmp).1;
    let width = asset.chunk_width();

    // Rapier looks 2 cm ahead for contacts, which among tiny chunks would pair each with all.
    let length_unit =
        (width / USUAL_WIDTH).min(thickness / USUAL_THICKNESS).clamp(1e-5, 1.0) as f32;
    let mut parameters = IntegrationParameters {
        length_unit,
        normalized_max_linear_velocity: SPEED_LIMIT / length_unit,
        ..IntegrationParameters::default()
    };
    if thicknesses.len() > MANY_CHUNKS {
        narrow_the_search(&mut parameters);
    }
    if thickness < SHARD_THICKNESS.max(SHARD_PROPORTION * width) {
        parameters.num_solver_iterations = SHARD_SUBSTEPS;
        parameters.contact_softness.natural_frequency *= SHARD_STIFFENING;
        parameters.static_contact_softness.natural_frequency *= SHARD_STIFFENING;
    }
    parameters
}

/// Rapier pairs colliders whose boxes come within 4 % of its unit of length, which nothing else
/// sets. So that unit shrinks, and all that is counted in it grows to match.
fn narrow_the_search(parameters: &mut IntegrationParameters) {
    parameters.length_unit /= NARROWING;
    for length in [
        &mut parameters.normalized_allowed_linear_error,
        &mut parameters.normalized_max_corrective_velocity,
        &mut parameters.normalized_prediction_distance,
        &mut parameters.normalized_max_linear_velocity,
        &mut parameters.normalized_contact_recycle_distance,
    ] {
        *length *= NARROWING;
    }
}

/// When a body falls asleep. Its speed for that is counted in the same unit.
pub(super) fn sleep_for(asset: &Asset) -> RigidBodyActivation {
    let mut sleep = RigidBodyActivation::active();
    if asset.support_chunks().len() > MANY_CHUNKS {
        sleep.normalized_linear_threshold *= NARROWING;
    }
    sleep
}
