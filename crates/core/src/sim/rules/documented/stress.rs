//! Stress damage: what the impacts of one tick do to one piece.

use std::collections::BTreeMap;

use blastlab_geometry::{BondId, ChunkId};
use glam::DVec3;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::structure::{Member, Structure};
use crate::{
    document::ForceId,
    sim::{
        Cause, Source, Stress,
        blame::{Blame, Suspect},
        bonds::{Bonds, as_compared},
        impacts::Blow,
        pieces::Piece,
        rules::stress_damage,
        setup::Model,
        stress_solver::{Deflection, Effort, Load},
        tuning::share_past_broken_chunks,
    },
};

/// The force residual at which the solver stops, as a share of the load.
const TOLERANCE: f64 = 1e-3;

pub(super) struct Judgement {
    /// The stress in each unbroken bond.
    pub stresses: Vec<(BondId, Stress)>,
    /// If a force struck the piece itself, the bond that came nearest to breaking, so that the
    /// ledger can say why it held.
    pub to_enter: Option<BondId>,
    /// What is behind the strongest blow.
    cause: Cause,
    /// Where several forces are behind the blows, the verdict on those of each alone.
    alone: Vec<Self>,
    pub held: HeldShares,
    pub iterations: u32,
    pub residual: f64,
}

/// For each chunk that comes away from the rest, the share of the blows that it held until then.
#[derive(Default)]
pub(super) struct HeldShares(BTreeMap<ChunkId, f64>);

impl HeldShares {
    /// 1 for a chunk that stays.
    pub fn by(&self, chunk: ChunkId) -> f64 {
        self.0.get(&chunk).copied().unwrap_or(1.0)
    }
}

impl Judgement {
    pub fn was_cut_short(&self) -> bool {
        self.residual >= TOLERANCE
    }

    /// For the bond at `index` in `stresses`, which has `health` left.
    pub fn blame(&self, index: usize, health: f64) -> Blame {
        let suspect = |alone: &Self| {
            let load = alone.stresses[index].1.stress;
            Suspect { cause: alone.cause, load, suffices: as_compared(load / health) > 1.0 }
        };
        if self.alone.is_empty() {
            self.cause.into()
        } else {
            Blame::among(self.alone.iter().map(suspect))
        }
    }
}

/// Judges `blows`, which must all be on `piece`. `None` if there is nothing to break.
pub(super) fn judge(
    model: &Model,
    bonds: &Bonds,
    piece: &Piece,
    structure: &mut Structure,
    blows: &[Blow],
) -> Option<Judgement> {
    let strongest =
        blows.iter().max_by(|a, b| a.impulse.length().total_cmp(&b.impulse.length()))?;
    let mut direct = vec![Load::default(); structure.chunks.len()];
    for blow in blows {
        let load = &mut direct[structure.node_of(blow.chunk)];
        load.linear += blow.impulse;
        load.angular += (blow.point - model.asset.chunk(blow.chunk).centroid()).cross(blow.impulse);
    }
    let balanced = (!piece.anchored).then(|| less_own_motion(model, piece, structure, &direct));
    let effort = Effort { tolerance: TOLERANCE, iteration_cap: model.setup.iteration_cap };
    let deflection =
        structure.solve(balanced.as_ref().unwrap_or(&direct), Deflection::default(), effort);

    let connected: Vec<u32> =
        structure.chunks.iter().map(|&chunk| bonds.connected(chunk)).collect();
    let is_struck: Vec<bool> = direct.iter().map(|load| *load != Load::default()).collect();
    let stress_of = |&member: &Member| {
        let material = model.material_of(member.bond);
        let terms = |load: Load, is_direct: bool, connected: u32| {
            let (linear, angular) = (load.linear.length(), load.angular.length());
            let stress = stress_damage(material, linear, angular, connected);
            Stress { linear, angular, is_direct, connected, delivered: 1.0, stress }
        };
        let fewest = member.nodes().map(|node| connected[node]).min().unwrap_or(1);
        let carried = terms(structure.carried(member, &deflection), false, fewest);
        let struck = member
            .nodes()
            .filter(|&node| is_struck[node])
            .map(|node| terms(direct[node], true, connected[node]));
        (member.bond, struck.fold(carried, |a, b| if b.stress > a.stress { b } else { a }))
    };
    let mut stresses: Vec<_> =
        structure.members.par_iter().with_min_len(4096).map(stress_of).collect();
    let shares: Vec<f64> = stresses.iter().map(|&(id, it)| it.stress / bonds.health(id)).collect();

    let mut held = shares_held(model, piece, structure, &shares);
    let delivered = share_delivered(blows, &held);
    held.0.retain(|_, held| *held < delivered);
    for (_, stress) in &mut stresses {
        (stress.delivered, stress.stress) = (delivered, stress.stress * delivered);
    }
    let (&highest, &(most_strained, _)) =
        shares.iter().zip(&stresses).max_by(|a, b| a.0.total_cmp(b.0))?;
    let is_first_hand = blows.iter().any(|blow| blow.cause.is_first_hand());

    let mut by_force: BTreeMap<Option<ForceId>, Vec<Blow>> = BTreeMap::new();
    let is_shared = blows.iter().any(|blow| blow.cause.force != strongest.cause.force);
    if is_shared && (is_first_hand || as_compared(highest * delivered) > 1.0) {
        blows.iter().for_each(|&blow| by_force.entry(blow.cause.force).or_default().push(blow));
    }
    let alone = by_force.values().filter_map(|blows| judge(model, bonds, piece, structure, blows));
    Some(Judgement {
        alone: alone.collect(),
        to_enter: is_first_hand.then_some(most_strained),
        stresses,
        held,
        cause: strongest.cause,
        iterations: deflection.iterations,
        residual: deflection.residual,
    })
}

/// The share of the blows that reaches the piece. A blow of an exact size reaches it whole.
fn share_delivered(blows: &[Blow], held: &HeldShares) -> f64 {
    let size = |blow: &Blow| blow.impulse.length();
    let whole: f64 = blows.iter().map(size).sum();
    if whole == 0.0 || blows.iter().any(|blow| blow.cause.source == Source::Impulse) {
        return 1.0;
    }
    let resisted: f64 = blows.iter().map(|it| size(it) * held.by(it.chunk)).sum();
    share_past_broken_chunks(resisted / whole)
}

/// What is left for the bonds of a free piece to carry, once each chunk has taken the impulse
/// that it needs to follow the whole piece.
fn less_own_motion(
    model: &Model,
    piece: &Piece,
    structure: &Structure,
    direct: &[Load],
) -> Vec<Load> {
    let chunks =
        || piece.chunks.iter().map(|&chunk| (model.mass_of(chunk), structure.node_of(chunk)));
    let arm = |center: DVec3| center - piece.mass.center;
    let impulse: DVec3 = direct.iter().map(|load| load.linear).sum();
    let moment: DVec3 = chunks()
        .map(|(chunk, node)| direct[node].angular + arm(chunk.center).cross(direct[node].linear))
        .sum();
    let (velocity, spin) = (impulse / piece.mass.mass, piece.mass.inertia.inverse() * moment);

    let mut left = direct.to_vec();
    for (chunk, node) in chunks() {
        left[node].linear -= (velocity + spin.cross(arm(chunk.center))) * chunk.mass;
        left[node].angular -= chunk.inertia * spin;
    }
    left
}

/// Lets the blows shrink from their full size, mending each bond when it would have held, and
/// notes for each chunk the size at which it is joined to the main body again. The main body is
/// the world for an anchored piece, and else whatever has more than half of the mass.
fn shares_held(model: &Model, piece: &Piece, structure: &Structure, shares: &[f64]) -> HeldShares {
    let members = || structure.members.iter().zip(shares.iter().copied());
    let mut breaking: Vec<_> = members().filter(|&(_, share)| as_compared(share) > 1.0).collect();
    let mut held = HeldShares::default();
    if breaking.is_empty() {
        return held;
    }
    breaking.sort_by(|a, b| a.1.total_cmp(&b.1));

    let world = structure.chunks.len();
    let ends = |member: &Member| {
        let mut nodes = member.nodes();
        [(); 2].map(|()| nodes.next().unwrap_or(world))
    };
    let mut groups = UnionFind::<usize>::new(world + 1);
    for [near, far] in
        members().filter(|&(_, share)| as_compared(share) <= 1.0).map(|it| ends(it.0))
    {
        groups.union(near, far);
    }
    // By the node that names a group.
    let (mut chunks, mut masses) = (vec![Vec::new(); world + 1], vec![0.0; world + 1]);
    masses[groups.find_mut(world)] = f64::INFINITY;
    for (node, &chunk) in structure.chunks.iter().enumerate() {
        let root = groups.find_mut(node);
        chunks[root].push(chunk);
        masses[root] += model.mass_of(chunk).mass;
    }

    let main_mass = if piece.anchored { f64::MAX } else { piece.mass.mass * (0.5 + 1e-9) };
    for (member, share) in breaking {
        let roots = ends(member).map(|node| groups.find_mut(node));
        if !groups.union(roots[0], roots[1]) {
            continue;
        }
        let mass = masses[roots[0]] + masses[roots[1]];
        for root in roots.into_iter().filter(|&root| mass > main_mass && masses[root] <= main_mass)
        {
            held.0.extend(chunks[root].drain(..).map(|chunk| (chunk, share.recip())));
        }
        let [mut few, mut many] = roots.map(|root| std::mem::take(&mut chunks[root]));
        if few.len() > many.len() {
            std::mem::swap(&mut few, &mut many);
        }
        many.append(&mut few);
        let root = groups.find_mut(roots[0]);
        (chunks[root], masses[root]) = (many, mass);
    }
    held
}
