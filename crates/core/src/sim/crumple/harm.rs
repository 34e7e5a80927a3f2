//! Passes what happens to the zones on to the bonds in them, which the plots, the overlays and the
//! explanations read, and by which glass and bumpers come off.

use blastlab_geometry::{BondId, Build};
use glam::DVec3;

use super::{
    tuning::{BUMPER_LIMIT, GLASS_LIMIT, HALF_WORN, strength_of},
    zones::Zone,
};
use crate::{
    document::CarPart,
    material::Material,
    sim::{
        Arithmetic, Cause, Source,
        blame::{Blame, Suspect},
        bonds::Bonds,
        setup::Model,
    },
};

/// A strike is blamed for what is crushed within this many ticks of it.
const BLAMED_FOR: u32 = 8;

/// Something that has struck the body of late.
struct Strike {
    cause: Cause,
    /// On the undamaged vehicle.
    place: DVec3,
    impulse: f64,
    ticks_ago: u32,
}

#[derive(Default)]
pub(super) struct Strikes(Vec<Strike>);

impl Strikes {
    pub fn add(&mut self, cause: Cause, place: DVec3, impulse: f64) {
        match self.0.iter_mut().find(|it| (it.cause, it.ticks_ago) == (cause, 0)) {
            Some(known) => {
                known.impulse += impulse;
                known.place =
                    known.place.lerp(place, impulse / known.impulse.max(f64::MIN_POSITIVE));
            }
            None => self.0.push(Strike { cause, place, impulse, ticks_ago: 0 }),
        }
    }

    pub fn are_recent(&self) -> bool {
        self.0.iter().any(|it| it.ticks_ago < BLAMED_FOR)
    }

    /// The latest stay, as a weakened body may go on sagging.
    pub fn grow_older(&mut self) {
        self.0.iter_mut().for_each(|it| it.ticks_ago += 1);
        let latest = self.0.iter().map(|it| it.ticks_ago).min().unwrap_or(0);
        self.0.retain(|it| it.ticks_ago <= BLAMED_FOR.max(latest));
    }

    /// Each counts by its impulse, over the square of its distance.
    pub fn blame_in(&self, zone: &Zone) -> Blame {
        let mut suspects: Vec<Suspect> = Vec::new();
        for &Strike { cause, place, impulse, .. } in &self.0 {
            let load = impulse
                / (place.distance_squared(zone.bounds.center())
                    + zone.bounds.size().length_squared());
            match suspects.iter_mut().find(|it| it.cause == cause) {
                Some(known) => known.load += load,
                None => suspects.push(Suspect { cause, load, suffices: false }),
            }
        }
        if suspects.is_empty() {
            Cause::from(Source::Gravity).into()
        } else {
            Blame::among(suspects)
        }
    }
}

/// A body with no Health does not fall apart, so its bonds begin with a trace of it.
pub(in crate::sim) fn full_health(material: &Material) -> f64 {
    material.health.max(1e-30).into()
}

/// The crush at which a bond breaks, if it is one of glass or holds a bumper on.
pub(in crate::sim) fn breaking_crush(model: &Model, bond: BondId) -> Option<f64> {
    let bond = model.asset.bond(bond);
    let [near, far] = [bond.chunk, bond.other?].map(|it| model.asset.chunk(it).part);
    let limit = |(part, other)| {
        let limit = match model.setup.car_part(part) {
            CarPart::Glass => GLASS_LIMIT,
            CarPart::Bumper if part != other => BUMPER_LIMIT,
            _ => return None,
        };
        Some(limit * strength_of(model.setup.material(part)))
    };
    [(near, far), (far, near)].into_iter().filter_map(limit).reduce(f64::min)
}

/// By zone: its bonds, each with its [`breaking_crush`].
pub(super) struct ZoneBonds(Vec<Vec<(BondId, Option<f64>)>>);

impl ZoneBonds {
    pub fn new(model: &Model, zones: usize) -> Self {
        let mut by_zone = vec![Vec::new(); zones];
        for id in model.asset.bond_ids() {
            let zone = match &model.asset.skeleton().build {
                Build::Lattice(lattice) => lattice.cell_at(model.asset.bond(id).centroid),
                Build::Authored(_) => id.index(),
            };
            by_zone[zone].push((id, breaking_crush(model, id)));
        }
        Self(by_zone)
    }

    /// `zone` has the crush that it had before, and `crush` is what it has now.
    pub fn wear(
        &self,
        model: &Model,
        bonds: &mut Bonds,
        (index, zone): (usize, &Zone),
        crush: f64,
        blame: &Blame,
    ) {
        let (more, before) = (crush - zone.crush, bonds.damage);
        for &(bond, breaks_at) in &self.0[index] {
            let material = model.material_of(bond);
            let damage = match breaks_at {
                Some(limit) => full_health(material) * more / limit,
                None => {
                    bonds.unbroken_limit(bond).min(bonds.health(bond) * more / (HALF_WORN + crush))
                }
            };
            let arithmetic =
                Arithmetic::Crush { crush, breaks_at, strength: strength_of(material) };
            bonds.wear(model, bond, damage, blame, arithmetic);
        }
        // What has dented the vehicle must never seem to have done no harm.
        if bonds.damage == before {
            bonds.charge(blame, more * full_health(model.setup.material(zone.parts[0].0)));
        }
    }
}
