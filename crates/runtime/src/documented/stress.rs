//! Stress damage: what the blows of one physics step do to one piece.

use std::collections::BTreeMap;

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::network::{Network, NetworkLink};
use crate::{
    Blame, Blow, BondId, Bonds, Cause, ChunkId, DestructibleAsset, ForceId, Instance, Piece,
    PieceId, Source, Stress, Suspect, exceeds_health, parallel,
    stress_solver::{Deflection, Load, StoppingCriteria},
};

/// The force residual at which the solver stops, as a share of the load.
pub(super) const TOLERANCE: f64 = 1e-3;

/// For each chunk that comes away from its piece, the share of the blows that it held until then.
type HeldShares = BTreeMap<ChunkId, f64>;

/// The stress that some blows put on one piece. No bond has been touched yet.
pub(super) struct Judgement {
    /// The stress in each unbroken bond of the piece.
    stresses: Vec<(BondId, Stress)>,
    /// If a force struck the piece itself, the bond that came nearest to breaking. It always goes
    /// into the ledger, so that an explanation can say why the piece held.
    bond_to_log: Option<BondId>,
    /// The cause of the strongest blow.
    cause: Cause,
    /// If several forces are behind the blows, the judgement on each force's blows alone.
    by_force: Vec<Self>,
    pub held_shares: HeldShares,
    pub iterations: u32,
    pub residual: f64,
}

impl Judgement {
    /// Breaks the overstressed bonds.
    pub fn apply_to(&self, bonds: &mut Bonds) {
        for (index, &(bond, stress)) in self.stresses.iter().enumerate() {
            let always_log = self.bond_to_log == Some(bond);
            bonds.apply_stress(bond, stress, always_log, |health| self.blame(index, health));
        }
    }

    /// The blame for the bond at `index` in `stresses`, which has `health` left.
    fn blame(&self, index: usize, health: f64) -> Blame {
        if self.by_force.is_empty() {
            return self.cause.into();
        }
        Blame::among(self.by_force.iter().map(|alone| {
            let (_, Stress { stress, .. }) = alone.stresses[index];
            Suspect { cause: alone.cause, load: stress, suffices: exceeds_health(stress / health) }
        }))
    }
}

/// Judges `blows`, which must all be on the piece `id`. `None` if the piece has no bonds.
pub(super) fn judge(
    instance: &Instance,
    id: PieceId,
    network: &mut Network,
    blows: &[Blow],
    iteration_cap: u32,
) -> Option<Judgement> {
    let piece = instance.pieces.get(id);
    let strongest = blows
        .iter()
        .max_by(|first, second| first.impulse.length().total_cmp(&second.impulse.length()))?;

    let direct_loads = loads_on_nodes(instance, network, blows);
    let effort = StoppingCriteria { tolerance: TOLERANCE, iteration_cap };
    let solution = if piece.is_anchored {
        network.solve(&direct_loads, Deflection::default(), effort)
    } else {
        let balanced = without_rigid_motion(&instance.asset, piece, network, &direct_loads);
        network.solve(&balanced, Deflection::default(), effort)
    };

    let mut stresses = bond_stresses(instance, network, &direct_loads, &solution);
    let health_shares: Vec<f64> = stresses
        .iter()
        .map(|&(bond, stress)| stress.stress / instance.bonds.health(bond))
        .collect();

    // Chunks that give way early pass on only a part of the blows, which spares the other bonds.
    let mut held_shares = held_shares(&instance.asset, piece, network, &health_shares);
    let delivered = delivered_share(blows, &held_shares);
    held_shares.retain(|_, held| *held < delivered);
    for (_, stress) in &mut stresses {
        stress.delivered = delivered;
        stress.stress *= delivered;
    }

    let (&highest_share, &(most_stressed, _)) = health_shares
        .iter()
        .zip(&stresses)
        .max_by(|(first, _), (second, _)| first.total_cmp(second))?;
    let is_first_hand = blows.iter().any(|blow| blow.cause.is_first_hand());

    // Sharing the blame takes a solve for each force, so it is done only if the blame will be read.
    let has_several_forces = blows.iter().any(|blow| blow.cause.force != strongest.cause.force);
    let mut by_force = Vec::new();
    if has_several_forces && (is_first_hand || exceeds_health(highest_share * delivered)) {
        for blows in group_by_force(blows).values() {
            by_force.extend(judge(instance, id, network, blows, iteration_cap));
        }
    }

    Some(Judgement {
        bond_to_log: if is_first_hand { Some(most_stressed) } else { None },
        cause: strongest.cause,
        iterations: solution.iterations,
        residual: solution.residual,
        stresses,
        by_force,
        held_shares,
    })
}

fn group_by_force(blows: &[Blow]) -> BTreeMap<Option<ForceId>, Vec<Blow>> {
    let mut groups: BTreeMap<_, Vec<Blow>> = BTreeMap::new();
    for &blow in blows {
        groups.entry(blow.cause.force).or_default().push(blow);
    }
    groups
}

/// The sum of the blows on each node, with their moments about the node's centre of mass.
fn loads_on_nodes(instance: &Instance, network: &Network, blows: &[Blow]) -> Vec<Load> {
    let mut loads = vec![Load::default(); network.chunks.len()];
    for blow in blows {
        let arm = blow.point - instance.graph().node(blow.chunk).centroid();
        let load = &mut loads[network.node_of(blow.chunk)];
        load.linear += blow.impulse;
        load.angular += arm.cross(blow.impulse);
    }
    loads
}

/// The stress in each link. It is the highest of the stress from what the link carries, and from
/// the blows on either of its own chunks.
fn bond_stresses(
    instance: &Instance,
    network: &Network,
    direct_loads: &[Load],
    solution: &Deflection,
) -> Vec<(BondId, Stress)> {
    let bond_counts: Vec<u32> =
        network.chunks.iter().map(|&chunk| instance.bonds.intact_count(chunk)).collect();
    let is_struck: Vec<bool> = direct_loads.iter().map(|load| *load != Load::default()).collect();

    parallel::map_items(&network.links, |&link: &NetworkLink| {
        let material = instance.asset.bond_material(link.bond);
        let stress_from = |load: Load, is_direct: bool, connected: u32| {
            let linear = load.linear.length();
            let angular = load.angular.length();
            let stress = material.stress(linear, angular, connected);
            Stress { linear, angular, is_direct, bond_count: connected, delivered: 1.0, stress }
        };

        let fewest_bonds = link.nodes().map(|node| bond_counts[node]).min().unwrap_or(1);
        let mut highest = stress_from(network.load_in(link, solution), false, fewest_bonds);
        for node in link.nodes().filter(|&node| is_struck[node]) {
            let direct = stress_from(direct_loads[node], true, bond_counts[node]);
            if direct.stress > highest.stress {
                highest = direct;
            }
        }
        (link.bond, highest)
    })
}

/// The share of the blows that reaches the piece, given that struck chunks gave way.
///
/// If all of a blow arrived, a pebble would shatter a wall. If only what the chunks held arrived,
/// glass would get the same neat hole as steel. The power of ⅔ lies between the two. It was chosen by
/// how runs look, and changing it changes every run's hash.
fn delivered_share(blows: &[Blow], held_shares: &HeldShares) -> f64 {
    let total: f64 = blows.iter().map(|blow| blow.impulse.length()).sum();
    let has_exact_size = blows.iter().any(|blow| blow.cause.source == Source::Impulse);
    if total == 0.0 || has_exact_size {
        return 1.0;
    }

    let resisted_of =
        |blow: &Blow| blow.impulse.length() * held_shares.get(&blow.chunk).copied().unwrap_or(1.0);
    let resisted: f64 = blows.iter().map(resisted_of).sum();
    (resisted / total).cbrt().powi(2)
}

/// The loads that are left for the bonds of a loose piece, once each chunk has taken the impulse
/// that it needs to move with the whole piece. They add up to nothing, as the solver requires.
fn without_rigid_motion(
    asset: &DestructibleAsset,
    piece: &Piece,
    network: &Network,
    loads: &[Load],
) -> Vec<Load> {
    let chunks =
        || piece.chunks.iter().map(|&chunk| (asset.mass_of(chunk), network.node_of(chunk)));
    let arm_to = |center: DVec3| center - piece.mass.center;

    let impulse: DVec3 = loads.iter().map(|load| load.linear).sum();
    let moment: DVec3 = chunks()
        .map(|(chunk, node)| loads[node].angular + arm_to(chunk.center).cross(loads[node].linear))
        .sum();
    let velocity = impulse / piece.mass.mass;
    let spin = piece.mass.inertia.inverse() * moment;

    let mut left = loads.to_vec();
    for (chunk, node) in chunks() {
        left[node].linear -= (velocity + spin.cross(arm_to(chunk.center))) * chunk.mass;
        left[node].angular -= chunk.inertia * spin;
    }
    left
}

/// Finds the share of the blows at which each chunk comes away. `health_shares` is each link's
/// stress over its health.
///
/// Stress grows in proportion to the blows, so this plays the break backwards. It starts with every
/// overstressed link cut, and mends them from the least stressed on. A chunk's share is that of the
/// link which joins it to the main body again. The main body is the world for an anchored piece,
/// and otherwise whatever has more than half of the mass.
fn held_shares(
    asset: &DestructibleAsset,
    piece: &Piece,
    network: &Network,
    health_shares: &[f64],
) -> HeldShares {
    let links = || network.links.iter().zip(health_shares.iter().copied());
    let mut held = HeldShares::new();
    let mut breaking: Vec<_> = links().filter(|&(_, share)| exceeds_health(share)).collect();
    if breaking.is_empty() {
        return held;
    }
    breaking.sort_by(|(_, first), (_, second)| first.total_cmp(second));

    let world = network.chunks.len();
    let mut groups = UnionFind::<usize>::new(world + 1);
    for (link, _) in links().filter(|&(_, share)| !exceeds_health(share)) {
        let [near, far] = link.ends(world);
        groups.union(near, far);
    }

    // The chunks and the mass of each group, indexed by the group's root node.
    let mut chunks = vec![Vec::new(); world + 1];
    let mut masses = vec![0.0; world + 1];
    masses[groups.find_mut(world)] = f64::INFINITY;
    for (node, &chunk) in network.chunks.iter().enumerate() {
        let root = groups.find_mut(node);
        chunks[root].push(chunk);
        masses[root] += asset.mass_of(chunk).mass;
    }

    let main_body_mass = if piece.is_anchored { f64::MAX } else { piece.mass.mass * (0.5 + 1e-9) };
    for (link, share) in breaking {
        let roots = link.ends(world).map(|node| groups.find_mut(node));
        if !groups.union(roots[0], roots[1]) {
            continue;
        }

        let joined_mass = masses[roots[0]] + masses[roots[1]];
        for root in roots {
            if joined_mass > main_body_mass && masses[root] <= main_body_mass {
                held.extend(chunks[root].drain(..).map(|chunk| (chunk, share.recip())));
            }
        }

        // Appending the shorter list to the longer keeps the whole pass at n log n.
        let [mut shorter, mut longer] = roots.map(|root| std::mem::take(&mut chunks[root]));
        if shorter.len() > longer.len() {
            std::mem::swap(&mut shorter, &mut longer);
        }
        longer.append(&mut shorter);
        let root = groups.find_mut(roots[0]);
        chunks[root] = longer;
        masses[root] = joined_mass;
    }
    held
}
