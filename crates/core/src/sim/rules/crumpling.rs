//! What takes the place of either rule set for a crumpling body, which Blast knows nothing of. Hits
//! meet the thresholds as in the documented rules; all else is up to the nodes and beams.

use blastlab_geometry::Progress;
use glam::DVec3;

use super::{
    Rules, Settled, Terms,
    documented::{Air, reach_of, throw_loose_pieces},
};
use crate::{
    document::{Action, ForceId},
    sim::{
        Arithmetic, Cause, Reach, Stand, Tick,
        crumple::{breaking_crush, full_health},
        impacts::{Blow, Impact},
        setup::Model,
        world::World,
    },
};

pub(super) struct Crumpling;

impl Rules for Crumpling {
    fn terms(&self, model: &Model) -> Terms {
        Terms {
            full_health: model.by_bond(full_health),
            load_limit: model.by_bond(|it| it.min_damage_threshold),
            pinned: Vec::new(),
            bounces: false,
            feels_touches: false,
        }
    }

    fn before_motion(&mut self, world: &mut World, hits: &[ForceId]) {
        for &force in hits {
            let action = world.model.setup.forces[force.index()].action.clone();
            strike(world, force, &action);
            world.shed();
            if let Action::ShockWave(wave) = &action {
                world
                    .crumple
                    .iter_mut()
                    .for_each(|it| it.take_push(wave, Cause::of(force, &action)));
                throw_loose_pieces(world, force, wave);
            }
        }
        blow(world);
    }

    fn after_motion(&mut self, world: &mut World, direct: &[Blow], _: &mut [Impact]) -> Settled {
        let World { crumple, pieces, driven, .. } = world;
        for blow in direct.iter().filter(|it| Some(pieces.of(it.chunk)) == *driven) {
            crumple.iter_mut().for_each(|it| it.take_blow(blow.point, blow.impulse, blow.cause));
        }
        Settled::default()
    }

    fn stand(&self, model: &Model, _: &Progress) -> Stand {
        Stand::unanchored(&model.setup)
    }
}

/// Sheet metal is weakened and does not tear, so only glass and the mountings of bumpers break.
fn strike(world: &mut World, force: ForceId, action: &Action) {
    let (damage, cause) = (action.damage().unwrap_or(0.0), Cause::of(force, action));
    let (reached, blame, before) = (reach_of(world, action), cause.into(), world.bonds.damage);
    let World { model, bonds, crumple: Some(crumple), .. } = world else { return };
    for &(bond, falloff) in &reached {
        let amount = damage * falloff;
        let taken = f64::from(model.material_of(bond).vector_damage(amount as f32));
        let most =
            breaking_crush(model, bond).map_or(bonds.unbroken_limit(bond), |_| f64::INFINITY);
        bonds.wear(
            model,
            bond,
            taken.min(most),
            &blame,
            Arithmetic::Hit { damage, falloff, amount, taken },
        );
    }
    let of_zones = crumple.take_hit(model, action, cause);
    if let Some(taken) = of_zones.filter(|_| bonds.damage == before) {
        bonds.charge(&blame, taken);
    }
    if of_zones.is_some() || !reached.is_empty() {
        bonds.land(force, Reach::Bonds);
    }
}

/// The wind pushes on the vehicle's box as a whole.
fn blow(World { model, bonds, crumple, tick, .. }: &mut World) {
    /// Half the density of air, times the drag of a blunt body that fills most of its box.
    const DRAG: f64 = 0.5;
    let (air, Some(crumple)) = (Air::at(&model.setup, *tick), crumple) else { return };
    air.winds.iter().for_each(|&(force, _)| bonds.land(force, Reach::Bonds));
    if let Some((force, _)) = air.shares().max_by(|a, b| a.1.total_cmp(&b.1)) {
        let size = model.asset.bounds().size();
        let passing = air.velocity
            - crumple.totals().readings.map_or(DVec3::ZERO, |it| it.cabin[0].as_dvec3());
        let swept =
            crumple.shell.pose.turn_to_asset(passing).abs().dot(size.element_product() / size);
        crumple.shove(
            passing * (DRAG * swept * Tick::SECONDS),
            Cause::of(force, &model.setup.forces[force.index()].action),
        );
    }
}
