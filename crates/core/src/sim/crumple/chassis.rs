//! Finds the chassis in a mesh that has none.
//!
//! A car is a strong chassis under weak sheet metal, and the built-in ones have a material for each. A
//! mesh is mostly one solid block of the frame's material. Taken at its word, it would be twice as
//! strong as the sedan, and take half the damage in any crash.

use blastlab_geometry::{Bounds, Lattice, Solid};
use blastlab_runtime::{BondMaterial, PartId};
use glam::DVec3;

use super::{
    tuning::{CHASSIS, SHEET_METAL},
    zones::shares_of_vehicle,
};
use crate::{document::CarPart, sections::Grid, sim::model::ObjectModel};

/// The parts whose material stands for both the chassis and the sheet metal round it.
pub(super) struct Unibody(Vec<PartId>);

impl Unibody {
    /// They are the panels of the material of which there is most in the lowest third of the vehicle,
    /// if any of those reaches into the highest third. A vehicle whose upper body has a material of
    /// its own has none.
    pub fn of(lattice: &Lattice, model: &ObjectModel, grid: &Grid) -> Self {
        if model.setup.vehicle.is_some_and(|vehicle| vehicle.is_built_in) {
            return Self(Vec::new());
        }
        let Some(material) = lowest_material(lattice, model, grid) else { return Self(Vec::new()) };

        let mut parts = Vec::new();
        let mut top = 0.0_f64;
        for chunk in model.asset.support_ids().map(|chunk| model.asset.chunk(chunk)) {
            if panel_material(model, chunk.part) == Some(material) {
                parts.push(chunk.part);
                let bounds = Bounds::around(chunk.solids.iter().flat_map(Solid::corners));
                top = top.max(shares_of_vehicle(bounds, grid).max.z);
            }
        }
        parts.sort();
        parts.dedup();
        if top > 2.0 / 3.0 { Self(parts) } else { Self(Vec::new()) }
    }

    /// The share of its material's strength that a part has in the box `place`, which is given in
    /// shares of the vehicle's size.
    pub fn strength_share(&self, part: PartId, place: Bounds) -> f64 {
        if !self.0.contains(&part) {
            return 1.0;
        }
        let overlap = (place.max.min(CHASSIS.max) - place.min.max(CHASSIS.min)).max(DVec3::ZERO);
        let in_chassis = (overlap / place.size()).element_product();
        SHEET_METAL + (1.0 - SHEET_METAL) * in_chassis
    }
}

/// `None` for a wheel, glass or a bumper.
fn panel_material(model: &ObjectModel, part: PartId) -> Option<&BondMaterial> {
    let is_panel = model.setup.car_part(part) == CarPart::Panel;
    if is_panel { Some(model.runtime_asset.part_material(part)) } else { None }
}

/// The material of which the panels have most in the lowest third of the vehicle.
fn lowest_material<'a>(
    lattice: &Lattice,
    model: &'a ObjectModel,
    grid: &Grid,
) -> Option<&'a BondMaterial> {
    let mut volumes: Vec<(&BondMaterial, f64)> = Vec::new();
    for cell in &lattice.cells {
        if shares_of_vehicle(cell.bounds, grid).center().z > 1.0 / 3.0 {
            continue;
        }
        for &(part, share) in &cell.parts {
            let Some(material) = panel_material(model, part) else { continue };
            match volumes.iter_mut().find(|(listed, _)| *listed == material) {
                Some((_, volume)) => *volume += share * cell.fill,
                None => volumes.push((material, share * cell.fill)),
            }
        }
    }
    let (material, _) = volumes.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(material)
}
