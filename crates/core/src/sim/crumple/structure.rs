//! Gives a skeleton its masses and its beams, from what its parts are made of.

use std::collections::BTreeMap;

use blastlab_geometry::{Lattice, NodeSource};
use blastlab_runtime::{BondMaterial, PartId};
use glam::DVec3;

use super::{
    beams::{Beam, Beams},
    chassis::Unibody,
    corners::{CellCorners, Corners},
    nodes::MassNodes,
    tuning::{
        BULK, BUMPER_STROKE, DAMPING, MODULUS, NARROWEST_CELL, STROKE_ACROSS, TENSION_RATIO,
        WEAKEST, bracing_of, density_at_height, strength_along, strength_of, yield_stress,
    },
    zones::{Zone, ZoneBeam, shares_of_vehicle},
};
use crate::{sections::Grid, sim::model::ObjectModel};

/// A cell's twelve edges get a fifth of its volume, and its twelve face diagonals the rest. That
/// makes the cell about as stiff in every direction.
const EDGE_WEIGHT: f64 = 1.0 / 60.0;
const DIAGONAL_WEIGHT: f64 = 1.0 / 15.0;

pub(super) struct BeamStructure {
    pub nodes: MassNodes,
    pub beams: Beams,
    /// A lattice's cells, in the order of the zones. A JBeam vehicle has none.
    pub corners: Corners,
    pub zones: Vec<Zone>,
}

impl BeamStructure {
    pub fn new(model: &ObjectModel, grid: &Grid) -> Self {
        let mut structure = match &model.asset.skeleton().node_source {
            NodeSource::Lattice(lattice) => Self::of_lattice(lattice, model, grid),
            NodeSource::Authored(authored) => Self::of_jbeam(authored, model, grid),
        };
        structure.update_yield_forces();
        structure
    }

    fn of_lattice(lattice: &Lattice, model: &ObjectModel, grid: &Grid) -> Self {
        let positions = &model.asset.skeleton().nodes;
        let cell_width = lattice.grid.step.element_product().cbrt();
        let softening = (cell_width / NARROWEST_CELL).min(1.0).powi(2);
        let total_fill: f64 = lattice.cells.iter().map(|cell| cell.fill).sum();

        let unibody = Unibody::of(lattice, model, grid);

        let mut node_masses = vec![0.0; positions.len()];
        let mut beams = LatticeBeams {
            positions,
            grid,
            cell_width,
            beams: Vec::new(),
            index_of: BTreeMap::new(),
        };
        let mut corners = Vec::new();
        let mut zones = Vec::new();
        for (cell, mass) in lattice.cells.iter().zip(cell_masses(lattice, model, grid)) {
            for node in cell.nodes {
                node_masses[node as usize] += mass / 8.0;
            }

            let place = shares_of_vehicle(cell.bounds, grid);
            let mean_of = |value: &dyn Fn(&BondMaterial) -> f64| -> f64 {
                let term = |&(part, share): &(PartId, f64)| {
                    let material = model.runtime_asset.part_material(part);
                    share * unibody.strength_share(part, place) * value(material)
                };
                cell.parts.iter().map(term).sum()
            };
            let from_end = place.center().y.min(1.0 - place.center().y);
            let is_at_an_end = from_end < place.size().y;
            let cell_length = place.size().y * grid.size()[1];
            let material = CellMaterial {
                elastic_energy: MODULUS * mass * softening,
                yield_energy: yield_stress(from_end) * mass * softening,
                stroke: if is_at_an_end { BUMPER_STROKE * cell_length } else { 0.0 },
                edge_strength: mean_of(&strength_of),
                diagonal_strength: mean_of(&|material| {
                    strength_of(material) * bracing_of(material)
                }),
            };

            let corner_stiffness = BULK * material.elastic_energy / 8.0;
            corners.push(CellCorners::new(
                cell.nodes,
                corner_stiffness,
                material.edge_strength * material.yield_energy,
            ));
            let mut zone = Zone::new(cell.bounds, cell.fill / total_fill, cell.parts.clone(), grid);
            zone.beams = beams.add_cell(cell.nodes, &material);
            zones.push(zone);
        }

        Self {
            nodes: MassNodes::at_rest(positions, &node_masses),
            beams: Beams::new(beams.beams),
            corners: Corners::new(corners, lattice.grid.step.as_vec3a()),
            zones,
        }
    }

    /// Sets each beam's yield force from the health of the zones that it is in.
    pub fn update_yield_forces(&mut self) {
        let mut forces = vec![0.0; self.beams.all.len()];
        for zone in &self.zones {
            for member in &zone.beams {
                forces[member.beam] += member.yield_force * zone.health.max(WEAKEST);
            }
        }
        self.beams.set_yield_forces(&forces);
    }

    /// Roughly the share by which a zone is crushed.
    pub fn crush_of(&self, zone: usize) -> f64 {
        let members = self.zones[zone].beams.iter();
        let of_beams: f64 =
            members.map(|member| member.weight * f64::from(self.beams.crush[member.beam])).sum();
        let of_corners = self.corners.cells.get(zone).map_or(0.0, |cell| f64::from(cell.crush));
        of_beams + of_corners
    }
}

/// Shares the vehicle's mass among the lattice's cells, by how full each is and how high it lies.
fn cell_masses(lattice: &Lattice, model: &ObjectModel, grid: &Grid) -> Vec<f64> {
    let weights: Vec<f64> = lattice
        .cells
        .iter()
        .map(|cell| cell.fill * density_at_height(shares_of_vehicle(cell.bounds, grid).center().z))
        .collect();
    let total_mass: f64 =
        model.asset.support_ids().map(|chunk| model.runtime_asset.mass_of(chunk).mass).sum();
    let mass_per_weight = total_mass / weights.iter().sum::<f64>();
    weights.into_iter().map(|weight| weight * mass_per_weight).collect()
}

/// What one cell of a lattice is made of.
struct CellMaterial {
    /// Young's modulus times the cell's solid volume, in joules.
    elastic_energy: f64,
    /// The yield stress times that volume, at a strength of 1.
    yield_energy: f64,
    edge_strength: f64,
    diagonal_strength: f64,
    /// The stroke of a bumper, in metres. It is 0 except at the vehicle's ends.
    stroke: f64,
}

/// Gathers a lattice's beams. Cells that share two nodes share the beam between them.
struct LatticeBeams<'a> {
    positions: &'a [DVec3],
    grid: &'a Grid,
    cell_width: f64,
    beams: Vec<Beam>,
    /// The index of the beam between two nodes.
    index_of: BTreeMap<[u32; 2], usize>,
}

impl LatticeBeams<'_> {
    /// Adds a cell's stiffness to its edges and face diagonals, and returns the cell's part in each.
    fn add_cell(&mut self, nodes: [u32; 8], material: &CellMaterial) -> Vec<ZoneBeam> {
        let mut members = Vec::new();
        for to in 0..8_usize {
            for from in 0..to {
                // A corner's three bits say at which end of each axis it lies.
                let (weight, strength) = match (from ^ to).count_ones() {
                    1 => (EDGE_WEIGHT, material.edge_strength),
                    2 => (DIAGONAL_WEIGHT, material.diagonal_strength),
                    _ => continue,
                };
                let ends = [nodes[from], nodes[to]];
                let span = self.positions[ends[1] as usize] - self.positions[ends[0] as usize];
                let (direction, length) = span.normalize_and_length();

                let index = *self.index_of.entry(ends).or_insert_with(|| {
                    self.beams
                        .push(Beam { tension_ratio: TENSION_RATIO, ..bare_beam(ends, length) });
                    self.beams.len() - 1
                });
                let stiffness = weight * material.elastic_energy / (length * length);
                self.beams[index].stiffness += stiffness as f32;
                self.beams[index].damping +=
                    (stiffness * DAMPING * self.cell_width.max(NARROWEST_CELL)) as f32;

                let in_vehicle = self.grid.axes().transpose() * direction;
                let give = material.stroke * in_vehicle.y.abs().max(STROKE_ACROSS);
                self.beams[index].give = self.beams[index].give.max(give as f32);

                let by_direction = strength_along(in_vehicle);
                let yield_force = weight * strength * material.yield_energy * by_direction / length;
                members.push(ZoneBeam { beam: index, weight, yield_force });
            }
        }
        members
    }
}

/// An unbreakable beam that has no stiffness yet.
pub(super) fn bare_beam(ends: [u32; 2], length: f64) -> Beam {
    Beam {
        ends,
        stiffness: 0.0,
        damping: 0.0,
        yield_force: 0.0,
        tension_ratio: 1.0,
        give: 0.0,
        breaking_force: f32::INFINITY,
        first_yield: f32::INFINITY,
        stiffening: 0.0,
        slack_until: None,
        length: length as f32,
    }
}
