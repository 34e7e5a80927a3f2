//! Keeps the totals and the poses of one object, and makes its frames. It changes nothing in a run.

use std::sync::Arc;

use blastlab_runtime::{Event, Instance, Pose, Tick};
use xxhash_rust::xxh3::Xxh3;

use super::{
    Object,
    fading::{Fade, Fades},
    falling::FallWatch,
};
use crate::sim::{
    Frame, Totals,
    model::ObjectId,
    physics::{Body, Physics},
};

pub(in crate::sim) struct Observer {
    id: ObjectId,
    pub totals: Totals,
    fall_watch: FallWatch,
    fades: Fades,
    /// These three are the lists of the same names in [`Frame`].
    poses: Arc<Vec<Pose>>,
    sizes: Arc<Vec<f32>>,
    load_limit: Arc<Vec<f32>>,
}

impl Observer {
    pub fn new(object: &Object) -> Self {
        Self {
            id: object.id(),
            totals: Totals::default(),
            fall_watch: FallWatch::new(object.model(), object.instance()),
            fades: Fades::default(),
            poses: Arc::default(),
            sizes: Arc::default(),
            load_limit: object.load_limits().into(),
        }
    }

    /// Starts to fade the pieces that `events` retire. Call it before the physics applies them.
    pub fn start_fades(&mut self, events: &[Event], now: Tick, physics: &Physics) {
        for event in events {
            if let &Event::Retired { piece, size, .. } = event
                && !physics.is_retired(self.id, piece)
            {
                let motion = physics.motion(Body::Piece(self.id, piece));
                self.fades.start(piece, Fade { since: now, motion, size });
            }
        }
    }

    /// Catches up with a tick, and adds what has changed to the run's `digest`.
    pub fn update(
        &mut self,
        object: &mut Object,
        physics: &Physics,
        have_bodies_moved: bool,
        digest: &mut Xxh3,
    ) {
        let now = object.instance().tick();
        self.totals.time = now.seconds();
        self.totals.solver = object.solver_report();
        self.totals.vehicle = object.update_vehicle_totals();

        if object.instance().bonds().has_changed() {
            object.instance_mut().bonds_mut().clear_changed();
            self.update_bond_totals(object.instance(), digest);
        }

        let instance = object.instance();
        let has_moved = have_bodies_moved || self.fades.is_any_in_progress(now);
        if has_moved && self.totals.fallen.is_none() {
            self.totals.fallen = self.fall_watch.fallen_part(instance, &physics.of_object(self.id));
        }
        if has_moved && !object.model().setup.debris.is_off() {
            let sizes = self.fades.sizes(instance.pieces(), now);
            if sizes != *self.sizes {
                self.sizes = Arc::new(sizes);
            }
        }
        if has_moved || self.poses.len() != instance.pieces().count() {
            self.update_poses(object, physics, digest);
        }
    }

    fn update_bond_totals(&mut self, instance: &Instance, digest: &mut Xxh3) {
        let bonds = instance.bonds();
        let bond_count = bonds.health_shares().len();
        let shares = || bonds.health_shares().iter().map(|&share| f64::from(share));
        self.totals = Totals {
            bonds: bond_count,
            bonds_broken: bonds.broken_count(),
            pieces: instance.pieces().count(),
            mass_loose: instance.pieces().loose_share(),
            mean_health: shares().sum::<f64>() / bond_count.max(1) as f64,
            weakest_health: shares().filter(|&share| share > 0.0).reduce(f64::min).unwrap_or(0.0),
            damage: bonds.damage(),
            ..self.totals
        };

        let healths: Vec<[u8; 8]> =
            instance.graph().bond_ids().map(|bond| bonds.health(bond).to_le_bytes()).collect();
        digest.update(healths.as_flattened());
    }

    fn update_poses(&mut self, object: &Object, physics: &Physics, digest: &mut Xxh3) {
        let now = object.instance().tick();
        let seen_pose =
            |piece| self.fades.pose_of(piece, now).unwrap_or_else(|| physics.pose(self.id, piece));
        let poses = Vec::from_iter(object.instance().pieces().iter().map(|(id, _)| seen_pose(id)));
        // Whatever reads frames tells an object that has not moved by its list being the same one.
        if poses != *self.poses {
            self.poses = Arc::new(poses);
        }
        // Before the first step every loose body counts as awake, although none has moved.
        self.totals.pieces_moving = if now.0 > 0 { physics.awake_piece_count(self.id) } else { 0 };

        let mut coordinates: Vec<f32> = Vec::with_capacity(7 * self.poses.len());
        for pose in self.poses.iter() {
            coordinates.extend(pose.translation.to_array());
            coordinates.extend(pose.rotation.to_array());
        }
        for ball in physics.balls() {
            coordinates.extend(ball.center.to_array());
        }
        if let Some(dents) = object.dents() {
            coordinates.extend(
                dents.displacements.iter().flat_map(|displacement| displacement.to_array()),
            );
        }
        let bytes: Vec<[u8; 4]> = coordinates.into_iter().map(f32::to_le_bytes).collect();
        digest.update(bytes.as_flattened());
    }

    pub fn frame(&self, object: &Object, physics: &Physics, hash: u64) -> Frame {
        let bonds = object.instance().bonds();
        Frame {
            totals: self.totals,
            hash,
            time_in_physics: physics.time_in_steps,
            health: bonds.health_shares().clone(),
            stress: bonds.peak_stress().clone(),
            load: bonds.loads().clone(),
            load_limit: self.load_limit.clone(),
            entries: bonds.ledger().unwrap_or_default().to_vec(),
            effects: bonds.effects().clone(),
            piece_of: object.instance().pieces().by_chunk().clone(),
            poses: self.poses.clone(),
            sizes: self.sizes.clone(),
            dents: object.dents().cloned(),
            balls: physics.balls(),
            barrier: physics.barrier(),
        }
    }
}
