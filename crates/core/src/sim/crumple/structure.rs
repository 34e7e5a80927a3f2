//! Gives a skeleton its masses and its beams, from what its parts are made of.

use std::collections::BTreeMap;

use blastlab_geometry::{Authored, AuthoredBeam, Bounds, Build, Lattice, PartId};
use glam::{DVec3, Vec3A};

use super::{
    beams::{Beam, Beams},
    corners::{CellCorners, Corners},
    nodes::Nodes,
    tuning::{
        BULK, DAMPING, MODULUS, NARROWEST_CELL, TAUTNESS, WEAKEST, bracing_of, grain, solidity,
        strength_of, yield_stress,
    },
    zones::{Member, Zone},
};
use crate::{material::Material, sections::Grid, sim::setup::Model};

pub(super) struct Structure {
    pub nodes: Nodes,
    pub beams: Beams,
    /// Its cells are the zones, if it has any.
    pub corners: Corners,
    pub zones: Vec<Zone>,
}

impl Structure {
    pub fn new(model: &Model, grid: &Grid) -> Self {
        let mut structure = match &model.asset.skeleton().build {
            Build::Lattice(lattice) => Self::of_lattice(lattice, model, grid),
            Build::Authored(authored) => Self::of_authored(authored, model, grid),
        };
        structure.follow_health();
        structure
    }

    /// Each cell gives its twelve edges a fifth of its volume, and its twelve face diagonals the
    /// rest, which makes it about as stiff in every direction.
    fn of_lattice(lattice: &Lattice, model: &Model, grid: &Grid) -> Self {
        let (places, size) = (&model.asset.skeleton().nodes, DVec3::from(grid.size()));
        let width = lattice.grid.step.element_product().cbrt();
        let softness = (width / NARROWEST_CELL).min(1.0).powi(2);
        let shares_of = |bounds: Bounds| grid.to_local(bounds.center()) / size + 0.5;
        let bulks = Vec::from_iter(
            lattice.cells.iter().map(|it| it.fill * solidity(shares_of(it.bounds).z)),
        );
        let mass: f64 = model.asset.support_ids().map(|it| model.mass_of(it).mass).sum();
        let mass_per_bulk = mass / bulks.iter().sum::<f64>();
        let all_fill: f64 = lattice.cells.iter().map(|it| it.fill).sum();

        let (mut masses, mut beams, mut beam_between) =
            (vec![0.0; places.len()], Vec::new(), BTreeMap::new());
        let (mut zones, mut corners) = (Vec::new(), Vec::new());
        for (cell, bulk) in lattice.cells.iter().zip(bulks) {
            let mass = bulk * mass_per_bulk;
            cell.nodes.iter().for_each(|&node| masses[node as usize] += mass / 8.0);
            let mean = |value: &dyn Fn(&Material) -> f64| -> f64 {
                cell.parts
                    .iter()
                    .map(|&(part, share)| share * value(model.setup.material(part)))
                    .sum()
            };
            let (straight, braced) =
                (mean(&strength_of), mean(&|it| strength_of(it) * bracing_of(it)));
            let along = shares_of(cell.bounds).y;
            // Each in joules: a stress times the cell's solid volume.
            let [firmness, toughness] =
                [MODULUS, yield_stress(along.min(1.0 - along))].map(|it| it * mass * softness);
            corners.push(CellCorners::new(cell.nodes, BULK * firmness / 8.0, straight * toughness));

            let mut zone = Zone::new(cell.bounds, cell.fill / all_fill, cell.parts.clone(), grid);
            for (from, to) in (0..8_usize).flat_map(|to| (0..to).map(move |from| (from, to))) {
                let (weight, strength) = match (from ^ to).count_ones() {
                    1 => (1.0 / 60.0, straight),
                    2 => (1.0 / 15.0, braced),
                    _ => continue,
                };
                let ends = [cell.nodes[from], cell.nodes[to]];
                let (direction, length) =
                    (places[ends[1] as usize] - places[ends[0] as usize]).normalize_and_length();
                let beam = *beam_between.entry(ends).or_insert_with(|| {
                    beams.push(Beam { tautness: TAUTNESS, ..unbreakable(ends, length) });
                    beams.len() - 1
                });
                let stiffness = weight * firmness / (length * length);
                beams[beam].stiffness += stiffness as f32;
                beams[beam].damping += (stiffness * DAMPING * width.max(NARROWEST_CELL)) as f32;
                let yields_at =
                    weight * strength * toughness * grain(grid.axes().transpose() * direction)
                        / length;
                zone.members.push(Member { beam, weight, yields_at });
            }
            zones.push(zone);
        }
        Self {
            nodes: Nodes::at_rest(places, &masses),
            beams: Beams::new(beams),
            corners: Corners::new(corners, lattice.grid.step.as_vec3a()),
            zones,
        }
    }

    /// The material scales the forces at which the file's beams yield and break.
    fn of_authored(authored: &Authored, model: &Model, grid: &Grid) -> Self {
        /// In metres: how far round a beam its damage is spread, and the least length that it counts with.
        const GIRTH: f64 = 0.02;
        let (part, places) = (PartId::at(0), &authored.places);
        let strength = strength_of(model.setup.material(part));
        let ends_of = |beam: &AuthoredBeam| beam.ends.map(|it| places[it as usize]);
        let length_of = |beam: &AuthoredBeam| ends_of(beam)[0].distance(ends_of(beam)[1]).max(1e-4);
        let all_length: f64 = authored.beams.iter().map(length_of).sum();
        let beam = |it: &AuthoredBeam| Beam {
            stiffness: it.spring as f32,
            damping: it.damping as f32,
            breaks_at: (strength * it.strength) as f32,
            slack_until: it.slack.map(|share| ((1.0 + share) * length_of(it)) as f32),
            ..unbreakable(it.ends, length_of(it))
        };
        let zone = |(beam, it): (usize, &AuthoredBeam)| {
            let bounds = Bounds::around(ends_of(it)).grown(GIRTH);
            let mut zone = Zone::new(bounds, length_of(it) / all_length, vec![(part, 1.0)], grid);
            zone.members.push(Member {
                beam,
                weight: 1.0,
                yields_at: (strength * it.deform).min(1e30),
            });
            zone
        };
        Self {
            nodes: Nodes {
                fixed: authored.fixed_nodes.iter().copied().collect(),
                ..Nodes::at_rest(places, &authored.weights)
            },
            beams: Beams::new(authored.beams.iter().map(beam).collect()),
            corners: Corners::new(Vec::new(), Vec3A::ONE),
            zones: authored.beams.iter().enumerate().map(zone).collect(),
        }
    }

    /// Sets each beam's yield force from the health of the zones that it is in.
    pub fn follow_health(&mut self) {
        let mut forces = vec![0.0; self.beams.all.len()];
        for Zone { members, health, .. } in &self.zones {
            members.iter().for_each(|it| forces[it.beam] += it.yields_at * health.max(WEAKEST));
        }
        self.beams.set_yield_forces(&forces);
    }

    pub fn crush_of(&self, zone: usize) -> f64 {
        let of_beams = self.zones[zone]
            .members
            .iter()
            .map(|it| it.weight * f64::from(self.beams.crush[it.beam]));
        of_beams.sum::<f64>() + self.corners.cells.get(zone).map_or(0.0, |it| it.crush.into())
    }
}

/// It has no stiffness yet.
fn unbreakable(ends: [u32; 2], length: f64) -> Beam {
    Beam {
        ends,
        stiffness: 0.0,
        damping: 0.0,
        yields_at: 0.0,
        tautness: 1.0,
        breaks_at: f32::INFINITY,
        slack_until: None,
        length: length as f32,
    }
}
