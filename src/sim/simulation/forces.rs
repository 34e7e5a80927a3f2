//! Sets off the scenario's forces.

use glam::DVec3;

use super::Simulation;
use crate::{
    project::{Action, Projectile, ShockWave},
    sim::{
        Source, Tick,
        bodies::Body,
        stress::Blow,
        vector::{Target, falloff},
        wind,
    },
};

/// A projectile is launched up to this many ticks before it arrives, so that it is seen coming.
const FLIGHT_TICKS: u32 = 12;
/// It starts no further away than about this, in metres, so that little else is in its way.
const FLIGHT_DISTANCE: f64 = 5.0;

impl Simulation {
    fn target(&self) -> Target<'_> {
        Target {
            model: &self.model,
            bonds: &self.bonds,
            pieces: &self.pieces,
            bodies: &self.bodies,
        }
    }

    /// Sets off the forces of this tick, in the order of their list. Returns the direct blows.
    pub(super) fn apply_forces(&mut self) -> Vec<Blow> {
        let mut blows = Vec::new();
        for index in 0..self.model.setup.forces.len() {
            let force = &self.model.setup.forces[index];
            let due = Tick::of_event(force.time);
            if let Action::Projectile(ball) = &force.action {
                let ticks = flight_ticks(ball, due);
                if self.tick.0 + ticks == due.0 {
                    // It lands in the middle of one step, and the next one stops it.
                    self.bodies.launch(ball, (f64::from(ticks) - 0.5).max(0.0) * Tick::SECONDS);
                }
            } else if due == self.tick {
                blows.extend(self.strike(&force.action.clone()));
            }
        }
        blows
    }

    fn strike(&mut self, action: &Action) -> Option<Blow> {
        if let Some((source, amounts)) = self.target().amounts(action) {
            for (bond, amount) in amounts {
                self.bonds.wear(&self.model, bond, amount, source);
            }
            self.split();
        }
        match action {
            Action::ShockWave(wave) => self.throw_loose_pieces(wave),
            Action::Impulse(blow) => {
                let reach = self.model.asset.chunk_width();
                let (chunk, point) = self.target().chunk_near(blow.point, reach)?;
                let pose = self.bodies.pose(self.pieces.of(chunk));
                let impulse = pose.turn_to_asset(blow.direction.normalize()) * blow.impulse;
                return Some(Blow { chunk, point, impulse, source: Source::Impulse });
            }
            _ => {}
        }
        None
    }

    fn throw_loose_pieces(&mut self, wave: &ShockWave) {
        for (id, piece) in self.pieces.iter().filter(|(_, piece)| !piece.anchored) {
            let pose = self.bodies.pose(id);
            for chunk in piece.chunks.iter().map(|&chunk| self.model.asset.chunk(chunk)) {
                let center = pose.to_world(chunk.centroid());
                let (away, distance) = (center - wave.center).normalize_and_length();
                let strength = wave.push * falloff(distance, wave.inner_radius, wave.outer_radius);
                if strength > 0.0 {
                    self.bodies.push(id, center, away * (strength * chunk.width().powi(2)));
                }
            }
        }
    }

    pub(super) fn blow_loose_pieces(&mut self, air: DVec3) {
        if air == DVec3::ZERO {
            return;
        }
        if air != wind::velocity(&self.model.setup.forces, Tick(self.tick.0 - 1)) {
            self.bodies.wake_all();
        }
        for (id, piece) in self.pieces.iter() {
            if self.bodies.is_moving(Body::Piece(id)) {
                let headwind = air - self.bodies.motion(Body::Piece(id)).velocity;
                let area = wind::tumbling_area(&self.model, piece, &self.bonds);
                let change = wind::pressure(headwind) * (area * Tick::SECONDS / piece.mass.mass);
                // Drag can bring a piece up to the wind's speed, but not past it.
                self.bodies.drift(id, change.clamp_length_max(headwind.length()));
            }
        }
    }
}

fn flight_ticks(ball: &Projectile, due: Tick) -> u32 {
    let ticks = (FLIGHT_DISTANCE / (ball.speed * Tick::SECONDS)) as u32;
    ticks.clamp(1, FLIGHT_TICKS).min(due.0 - 1)
}
