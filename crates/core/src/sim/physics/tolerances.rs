//! Suits rapier's tolerances, which are made for things of about a metre, to the assets' chunks.

use blastlab_geometry::{Asset, Chunk};
use rapier3d::prelude::{IntegrationParameters, RigidBodyActivation};
use rayon::prelude::*;

/// The smallest chunk width and thickness, in metres, that rapier's own tolerances suit.
const USUAL_WIDTH: f64 = 0.15;
const USUAL_THICKNESS: f64 = 0.1;
/// In m/s. This is above the fastest projectile.
const SPEED_LIMIT: f32 = 2500.0;
/// Chunks are shards if they are thinner than this, in metres, or than this share of their width.
const SHARD_THICKNESS: f64 = 0.06;
const SHARD_PROPORTION: f64 = 0.25;
/// A contact gives as a spring does. At rapier's own stiffness, a fifth of a heap of shards lies
/// inside other shards. A stiffer spring needs shorter steps.
const SHARD_STIFFENING: f32 = 8.0;
const SHARD_SUBSTEPS: usize = 8;
/// Beyond this many chunks, pairs that never touch take most of the memory, and with it of the time.
const MANY_CHUNKS: usize = 4000;
/// With that many chunks, the margin within which colliders are paired is divided by this.
const NARROWING: f32 = 8.0;

pub(super) struct Tolerances {
    pub parameters: IntegrationParameters,
    /// The speed below which a body may fall asleep, in rapier's unit of length.
    pub sleep_threshold: f32,
}

impl Tolerances {
    /// One world has one set of tolerances, so the asset with the finest chunks decides.
    pub fn suited_to(assets: &[&Asset]) -> Self {
        let mut length_unit: f64 = 1.0;
        let mut has_shards = false;
        let mut chunk_count = 0;
        for asset in assets {
            let width = asset.chunk_width();
            let thickness = median_thickness(asset);
            // Rapier looks 2 cm ahead for contacts, which among tiny chunks would pair each with all.
            length_unit = length_unit.min(width / USUAL_WIDTH).min(thickness / USUAL_THICKNESS);
            has_shards |= thickness < SHARD_THICKNESS.max(SHARD_PROPORTION * width);
            chunk_count += asset.support_chunks().len();
        }

        let length_unit = length_unit.max(1e-5) as f32;
        let mut tolerances = Self {
            parameters: IntegrationParameters {
                length_unit,
                normalized_max_linear_velocity: SPEED_LIMIT / length_unit,
                ..IntegrationParameters::default()
            },
            sleep_threshold: RigidBodyActivation::active().normalized_linear_threshold,
        };
        if chunk_count > MANY_CHUNKS {
            tolerances.narrow_the_pairing();
        }
        if has_shards {
            let parameters = &mut tolerances.parameters;
            parameters.num_solver_iterations = SHARD_SUBSTEPS;
            parameters.contact_softness.natural_frequency *= SHARD_STIFFENING;
            parameters.static_contact_softness.natural_frequency *= SHARD_STIFFENING;
        }
        tolerances
    }

    /// Rapier pairs colliders whose boxes come within 4 % of its unit of length, and has no other
    /// setting for that. So the unit shrinks, and all that is counted in it grows to match.
    fn narrow_the_pairing(&mut self) {
        self.parameters.length_unit /= NARROWING;
        for length in [
            &mut self.parameters.normalized_allowed_linear_error,
            &mut self.parameters.normalized_max_corrective_velocity,
            &mut self.parameters.normalized_prediction_distance,
            &mut self.parameters.normalized_max_linear_velocity,
            &mut self.parameters.normalized_contact_recycle_distance,
            &mut self.sleep_threshold,
        ] {
            *length *= NARROWING;
        }
    }
}

fn median_thickness(asset: &Asset) -> f64 {
    let mut thicknesses: Vec<f64> =
        asset.support_chunks().par_iter().map(Chunk::thickness).collect();
    let middle = thicknesses.len() / 2;
    let (_, median, _) = thicknesses.select_nth_unstable_by(middle, f64::total_cmp);
    *median
}
