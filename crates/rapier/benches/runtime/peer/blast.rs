//! An asset in NVIDIA's Blast, as the `blast-stress-solver` crate builds it.

use blast_stress_solver::{
    BondDesc, BondFracture, ExtStressSolver, ForceMode, FractureCommand, NodeDesc, SolverSettings,
    SplitEvent, Vec3,
};
use blastlab_runtime::{
    Blow, BondId, BondMaterial, DestructibleAsset, ShockWave,
    glam::{self, DVec3},
};

use crate::common::BenchResult;

/// Blast's bonds all start with this health here, so damage is given as a share of full health.
const FULL_HEALTH: f32 = 1.0;

/// One family, which starts as a single actor.
pub struct Family {
    solver: ExtStressSolver,
    actor: u32,
    chunk_count: u32,
    /// Both are indexed by `BondId`.
    bonds: Vec<BondDesc>,
    materials: Vec<BondMaterial>,
}

impl Family {
    /// The solver has made one update, so that its set-up is behind it.
    pub fn new(asset: &DestructibleAsset, iteration_cap: u32) -> BenchResult<Self> {
        let graph = asset.graph();
        let mut nodes = Vec::new();
        for chunk in graph.support_ids() {
            let node = graph.node(chunk);
            nodes.push(NodeDesc {
                centroid: to_peer(node.centroid()),
                mass: asset.mass_of(chunk).mass as f32,
                volume: node.volume() as f32,
            });
        }
        let chunk_count = nodes.len() as u32;

        let mut bonds = Vec::new();
        for bond in graph.bonds() {
            let centroid = to_peer(bond.centroid);
            // Each anchor gets a fixed node of its own, or Blast would misjudge its length scale.
            let far = bond.other.map(|chunk| chunk.index()).unwrap_or_else(|| {
                nodes.push(NodeDesc { centroid, mass: 0.0, volume: 0.0 });
                nodes.len() - 1
            });
            bonds.push(BondDesc {
                centroid,
                normal: to_peer(bond.normal),
                area: bond.area as f32,
                node0: bond.chunk.index() as u32,
                node1: far as u32,
            });
        }

        // With these limits Blast finds nothing overstressed, and so spends no time on commands.
        let settings = SolverSettings {
            max_solver_iterations_per_frame: iteration_cap,
            compression_elastic_limit: 1e20,
            compression_fatal_limit: 2e20,
            ..SolverSettings::default()
        };
        let mut solver =
            ExtStressSolver::new(&nodes, &bonds, &settings).ok_or("Blast refuses the graph")?;
        solver.update();
        let actor = solver.actors()[0].actor_index;
        let materials = asset.map_bond_materials(|&material| material);
        Ok(Self { solver, actor, chunk_count, bonds, materials })
    }

    /// The crate leaves out Blast's damage shaders, so a flat loop stands in for the radial one.
    pub fn explode(&mut self, wave: &ShockWave) -> Vec<SplitEvent> {
        let center = wave.center.as_vec3();
        let [damage, inner, outer] =
            [wave.damage, wave.inner_radius, wave.outer_radius].map(|value| value as f32);

        let mut fractures = Vec::new();
        for (bond, material) in self.bonds.iter().zip(&self.materials) {
            let Vec3 { x, y, z } = bond.centroid;
            let distance = glam::vec3(x, y, z).distance(center);
            if distance < outer {
                let amount = damage * ((outer - distance) / (outer - inner)).min(1.0);
                let lost = material.vector_damage(amount) / material.health;
                if lost > 0.0 {
                    fractures.push(fracture(bond, lost * FULL_HEALTH));
                }
            }
        }
        self.apply(fractures)
    }

    /// Solves for a blow. Blast judges stress by other formulas, so it is then told what breaks.
    pub fn strike(&mut self, blow: &Blow, broken: &[BondId]) -> Vec<SplitEvent> {
        let node = blow.chunk.index() as u32;
        self.solver.add_force(node, to_peer(blow.point), to_peer(blow.impulse), ForceMode::Force);
        self.solver.update();
        let breaks = broken.iter().map(|bond| fracture(&self.bonds[bond.index()], FULL_HEALTH));
        self.apply(breaks.collect())
    }

    /// True if the latest solve reached Blast's own tolerance before its cap.
    pub fn has_converged(&self) -> bool {
        self.solver.converged()
    }

    /// The chunks of each actor. All lists are sorted.
    pub fn pieces(&self) -> Vec<Vec<usize>> {
        let mut pieces = Vec::new();
        for mut actor in self.solver.actors() {
            actor.nodes.retain(|&node| node < self.chunk_count);
            actor.nodes.sort_unstable();
            if !actor.nodes.is_empty() {
                pieces.push(actor.nodes.into_iter().map(|node| node as usize).collect());
            }
        }
        pieces.sort();
        pieces
    }

    fn apply(&mut self, bond_fractures: Vec<BondFracture>) -> Vec<SplitEvent> {
        let command = FractureCommand { actor_index: self.actor, bond_fractures };
        self.solver.apply_fracture_commands(&[command])
    }
}

fn fracture(bond: &BondDesc, health: f32) -> BondFracture {
    BondFracture { userdata: 0, node_index0: bond.node0, node_index1: bond.node1, health }
}

fn to_peer(vector: DVec3) -> Vec3 {
    Vec3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}
