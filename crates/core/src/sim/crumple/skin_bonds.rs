//! Passes the crush of the zones on to the skin's bonds in them.
//!
//! The plots, the overlays and the explanations read those bonds, and glass and bumpers come off by them.

use blastlab_geometry::NodeSource;
use blastlab_runtime::{Arithmetic, Blame, BondId, BondMaterial, Bonds, PartId};

use super::{
    tuning::{BUMPER_LIMIT, GLASS_LIMIT, HALF_WORN, strength_of},
    zones::Zone,
};
use crate::{document::CarPart, sim::model::ObjectModel};

/// The health that a bond of the skin starts with. A body with no Health does not fall apart, so
/// its bonds get a trace.
pub(in crate::sim) fn full_health(material: &BondMaterial) -> f64 {
    material.health.max(1e-30).into()
}

/// The crush at which a bond breaks. Only bonds of glass, and those that hold a bumper on, ever do.
fn breaking_crush(model: &ObjectModel, bond: BondId) -> Option<f64> {
    let limit_at = |part: PartId, other_part: PartId| {
        let limit = match model.setup.car_part(part) {
            CarPart::Glass => GLASS_LIMIT,
            CarPart::Bumper if part != other_part => BUMPER_LIMIT,
            _ => return None,
        };
        Some(limit * strength_of(model.runtime_asset.part_material(part)))
    };

    let bond = model.asset.bond(bond);
    let near = model.asset.chunk(bond.chunk).part;
    let far = model.asset.chunk(bond.other?).part;
    match (limit_at(near, far), limit_at(far, near)) {
        (Some(first), Some(second)) => Some(first.min(second)),
        (first, second) => first.or(second),
    }
}

/// Takes health from a bond of the skin. Sheet metal is weakened and does not tear, so only glass and
/// the mountings of bumpers break.
pub(in crate::sim) fn damage_skin_bond(
    model: &ObjectModel,
    bonds: &mut Bonds,
    bond: BondId,
    damage: f64,
    blame: &Blame,
    arithmetic: Arithmetic,
) {
    let can_break = breaking_crush(model, bond).is_some();
    let applied = if can_break { damage } else { damage.min(bonds.damage_short_of_breaking(bond)) };
    bonds.apply_damage(bond, applied, blame, arithmetic);
}

#[derive(Clone)]
struct SkinBond {
    id: BondId,
    /// See [`breaking_crush`].
    breaks_at: Option<f64>,
}

/// The bonds in each zone.
pub(super) struct SkinBonds(Vec<Vec<SkinBond>>);

impl SkinBonds {
    pub fn new(model: &ObjectModel, zone_count: usize) -> Self {
        let mut by_zone = vec![Vec::new(); zone_count];
        for id in model.asset.bond_ids() {
            let zone = match &model.asset.skeleton().node_source {
                NodeSource::Lattice(lattice) => lattice.cell_at(model.asset.bond(id).centroid),
                NodeSource::Authored(_) => id.index(),
            };
            by_zone[zone].push(SkinBond { id, breaks_at: breaking_crush(model, id) });
        }
        Self(by_zone)
    }

    /// Wears the bonds of the zone at `index`, whose crush has grown from `zone.counted_crush` to `crush`.
    pub fn wear(
        &self,
        model: &ObjectModel,
        bonds: &mut Bonds,
        index: usize,
        zone: &Zone,
        crush: f64,
        blame: &Blame,
    ) {
        let growth = crush - zone.counted_crush;
        let damage_before = bonds.damage();
        for &SkinBond { id, breaks_at } in &self.0[index] {
            let material = model.runtime_asset.bond_material(id);
            let damage = match breaks_at {
                Some(limit) => full_health(material) * growth / limit,
                // Sheet metal's health falls as HALF_WORN / (HALF_WORN + crush), and never runs out.
                None => bonds
                    .damage_short_of_breaking(id)
                    .min(bonds.health(id) * growth / (HALF_WORN + crush)),
            };
            let arithmetic =
                Arithmetic::Crush { crush, breaks_at, strength: strength_of(material) };
            bonds.apply_damage(id, damage, blame, arithmetic);
        }

        // A zone may have no bonds, but what has dented the vehicle must not seem to have done no harm.
        if bonds.damage() == damage_before {
            let material = model.runtime_asset.part_material(zone.first_part());
            bonds.attribute_damage(blame, growth * full_health(material));
        }
    }
}
