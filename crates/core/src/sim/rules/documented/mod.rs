//! The rules that O3DE's user guide describes.

mod crumbling;
mod piercing;
mod stand;
mod stress;
mod structure;
mod sustained;
mod wind;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub(super) use self::wind::Air;
use blastlab_geometry::{BondId, ChunkId, Progress};

use self::{
    crumbling::Crumbling,
    stress::Judgement,
    structure::{Structure, Structures},
    sustained::SustainedLoads,
};
use super::{Rules, Settled, Terms};
use crate::{
    document::{Action, ForceId, ShockWave},
    material::Material,
    sim::{
        Arithmetic, Cause, PieceId, Reach, Stand,
        bodies::Body,
        hit::{AtTheWorld, falloff},
        impacts::{Blow, Impact},
        setup::Model,
        tuning::PIERCING_SPEED,
        world::World,
    },
};

#[derive(Default)]
pub(super) struct Documented {
    sustained: SustainedLoads,
    structures: Structures,
    crumbling: Crumbling,
}

impl Rules for Documented {
    fn terms(&self, model: &Model) -> Terms {
        let unless_unbreakable = |value: fn(&Material) -> f32| {
            let own = move |bond| {
                if model.asset.is_unbreakable(bond) {
                    f32::MAX
                } else {
                    value(model.material_of(bond))
                }
            };
            model.asset.bond_ids().map(own)
        };
        Terms {
            full_health: unless_unbreakable(|it| it.health).map(f64::from).collect(),
            load_limit: unless_unbreakable(|it| it.min_damage_threshold).collect(),
            pinned: Vec::new(),
            bounces: false,
            feels_touches: false,
        }
    }

    fn prepare(&mut self, world: &mut World) {
        self.sustained.update(
            &world.model,
            &mut world.bonds,
            &world.pieces,
            &mut self.structures,
            &Air::default(),
        );
    }

    fn before_motion(&mut self, world: &mut World, hits: &[ForceId]) {
        self.crumbling.let_fall(world);
        let air = Air::at(&world.model.setup, world.tick);
        let is_rubble = world.bonds.broken == world.model.asset.bonds().len();
        for &(force, _) in &air.winds {
            world.bonds.land(force, if is_rubble { Reach::Rubble } else { Reach::Bonds });
        }
        self.sustained.update(
            &world.model,
            &mut world.bonds,
            &world.pieces,
            &mut self.structures,
            &air,
        );
        self.sustained.wear(world);
        self.split(world);
        for &force in hits {
            let action = world.model.setup.forces[force.index()].action.clone();
            strike(world, force, &action);
            self.split(world);
            self.crumbling.strike(world, &action);
            if let Action::ShockWave(wave) = &action {
                throw_loose_pieces(world, force, wave);
            }
        }
        wind::blow_loose_pieces(world, &air);
    }

    fn after_motion(
        &mut self,
        world: &mut World,
        direct: &[Blow],
        impacts: &mut [Impact],
    ) -> Settled {
        let World { model, bonds, pieces, bodies, solver, .. } = world;
        if model.setup.iteration_cap == 0 {
            return Settled::default();
        }
        let mut blows_on: BTreeMap<PieceId, Vec<Blow>> = BTreeMap::new();
        for blow in direct.iter().copied().chain(impacts.iter().flat_map(|it| it.blows(bodies))) {
            if bonds.connected(blow.chunk) > 0 {
                blows_on.entry(pieces.of(blow.chunk)).or_default().push(blow);
            } else {
                self.crumbling.feel(model, &blow);
            }
        }
        let struck: Vec<_> = blows_on
            .into_iter()
            .map(|(id, blows)| (id, blows, self.structures.remove(&id)))
            .collect();
        let judged: Vec<_> = (struck.into_par_iter())
            .map(|(id, blows, kept)| {
                let mut structure = Structure::of(id, kept, model, bonds, pieces);
                (id, stress::judge(model, bonds, pieces.get(id), &mut structure, &blows), structure)
            })
            .collect();
        let mut verdicts: BTreeMap<PieceId, Judgement> = BTreeMap::new();
        for (id, verdict, structure) in judged {
            verdicts.extend(verdict.map(|verdict| (id, verdict)));
            self.structures.insert(id, structure);
        }

        let held =
            |chunk: ChunkId| verdicts.get(&pieces.of(chunk)).map_or(1.0, |it| it.held.by(chunk));
        let is_piercing = piercing::break_through(impacts, bodies, held) > PIERCING_SPEED;
        for verdict in verdicts.values() {
            solver.iterations = verdict.iterations.max(solver.iterations);
            solver.residual = verdict.residual.max(solver.residual);
            for (index, &(bond, stress)) in verdict.stresses.iter().enumerate() {
                let blame = |health: f64| verdict.blame(index, health);
                bonds.strain(model, bond, stress, verdict.to_enter == Some(bond), blame);
            }
        }
        self.split(world);
        Settled { is_piercing, was_cut_short: verdicts.values().any(Judgement::was_cut_short) }
    }

    fn stand(&self, model: &Model, progress: &Progress) -> Stand {
        stand::forecast(model, self.terms(model), progress)
    }
}

impl Documented {
    fn split(&mut self, world: &mut World) {
        world.split().into_iter().for_each(|piece| self.sustained.forget(piece));
    }
}

/// Each amount that reaches a bond meets the thresholds on its own.
fn strike(world: &mut World, force: ForceId, action: &Action) {
    let (damage, blame) = (action.damage().unwrap_or(0.0), Cause::of(force, action).into());
    let reached = reach_of(world, action);
    if reached.is_empty() {
        world.land_hit(force)
    } else {
        world.bonds.land(force, Reach::Bonds)
    }
    for (bond, falloff) in reached {
        let amount = damage * falloff;
        let taken = world.model.material_of(bond).vector_damage(amount as f32).into();
        world.bonds.wear(
            &world.model,
            bond,
            taken,
            &blame,
            Arithmetic::Hit { damage, falloff, amount, taken },
        );
    }
}

pub(super) fn reach_of(world: &World, action: &Action) -> Vec<(BondId, f64)> {
    let start = |center: glam::DVec3, reach: f64| Some(world.chunk_near(center, reach)?.0);
    match action {
        Action::Shear(shear) => {
            // Only once, although the walk may see a bond from both ends.
            let walked = start(shear.center, shear.outer_radius)
                .map(|it| world.shear_walk(shear, it, AtTheWorld::Stops));
            BTreeMap::from_iter(walked.unwrap_or_default()).into_iter().collect()
        }
        Action::ImpactSpread(spread) => start(spread.center, spread.outer_radius)
            .map(|it| world.spread(spread, it))
            .unwrap_or_default(),
        _ => world.in_reach(action),
    }
}

pub(super) fn throw_loose_pieces(
    World { model, pieces, bodies, movers, .. }: &mut World,
    force: ForceId,
    wave: &ShockWave,
) {
    for (id, piece) in pieces.iter().filter(|(_, piece)| !piece.is_fixed) {
        let (pose, before) = (bodies.pose(id), bodies.motion(Body::Piece(id)).velocity);
        for chunk in piece.chunks.iter().map(|&chunk| model.asset.chunk(chunk)) {
            let center = pose.to_world(chunk.centroid());
            let (away, distance) = (center - wave.center).normalize_and_length();
            let strength = wave.push * falloff(distance, wave.inner_radius, wave.outer_radius);
            if strength > 0.0 {
                bodies.push(id, center, away * (strength * chunk.width().powi(2)));
            }
        }
        let change = bodies.motion(Body::Piece(id)).velocity.distance(before);
        if change > 0.0 {
            movers.push(id, force, change, before.length());
        }
    }
}
