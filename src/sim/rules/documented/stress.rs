//! Stress damage: what the impacts of one tick do to one piece.

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use crate::{
    asset::{BondId, ChunkId, MassProperties},
    sim::{
        Cause, Source, Stress,
        bonds::Bonds,
        impacts::Blow,
        pieces::Piece,
        setup::Model,
        solver::{Effort, Load},
    },
};

/// The force residual at which the solver stops, as a share of the load.
const TOLERANCE: f64 = 1e-3;

pub(super) struct Verdict {
    /// Of each unbroken bond.
    pub stresses: Vec<(BondId, Stress)>,
    /// The bond whose stress is the largest share of its remaining health.
    pub most_strained: BondId,
    /// Of the strongest blow, which gets the blame for all that breaks.
    pub cause: Cause,
    /// For each chunk of the piece, the share of the blows that it held before it came away from
    /// the rest; 1 if it stays.
    pub held: Vec<f64>,
    pub iterations: u32,
    pub residual: f64,
}

impl Verdict {
    pub fn was_cut_short(&self) -> bool {
        self.residual >= TOLERANCE
    }
}

/// Judges `blows`, which must all be on `piece`. `None` if there is nothing to break.
pub(super) fn judge(
    model: &Model,
    bonds: &Bonds,
    piece: &Piece,
    blows: &[Blow],
) -> Option<Verdict> {
    piece.bonds(model, bonds).next()?;
    let strongest =
        blows.iter().max_by(|a, b| a.impulse.length().total_cmp(&b.impulse.length()))?;

    let mut direct = vec![Load::default(); piece.chunks.len()];
    for blow in blows {
        let load = &mut direct[piece.position_of(blow.chunk)];
        load.linear += blow.impulse;
        load.angular += (blow.point - model.asset.chunk(blow.chunk).centroid()).cross(blow.impulse);
    }
    let loads =
        if piece.anchored { direct.clone() } else { less_own_motion(model, piece, &direct) };
    let structure = piece.structure(model, bonds);
    let effort = Effort { tolerance: TOLERANCE, iteration_cap: model.setup.iteration_cap };
    let solution = structure.solve(&loads, effort);

    let stress_of = |(&id, carried): (&BondId, &Load)| {
        let material = model.material_of(id);
        let terms = |load: &Load, is_direct: bool, chunk: ChunkId| {
            let (linear, angular, connected) =
                (load.linear.length(), load.angular.length(), bonds.connected(chunk));
            let stress = material.stress_damage(linear, angular, connected);
            Stress { linear, angular, is_direct, connected, delivered: 1.0, stress }
        };
        let bond = model.asset.bond(id);
        let loneliest = bond.chunks().min_by_key(|&it| bonds.connected(it)).unwrap_or(bond.chunk);
        let struck = bond
            .chunks()
            .map(|it| (&direct[piece.position_of(it)], it))
            .filter(|(load, _)| **load != Load::default());
        let larger = |a: Stress, b: Stress| if b.stress > a.stress { b } else { a };
        (
            id,
            struck
                .map(|(load, chunk)| terms(load, true, chunk))
                .fold(terms(carried, false, loneliest), larger),
        )
    };
    let mut stresses: Vec<_> =
        structure.bonds.iter().zip(&solution.carried).map(stress_of).collect();
    let shares: Vec<_> =
        stresses.iter().map(|&(id, it)| (id, it.stress / bonds.health(id))).collect();

    let mut held = shares_held(model, piece, &shares);
    let delivered = share_delivered(piece, blows, &held);
    held.iter_mut().filter(|held| **held >= delivered).for_each(|held| *held = 1.0);
    for (_, stress) in &mut stresses {
        (stress.delivered, stress.stress) = (delivered, stress.stress * delivered);
    }
    Some(Verdict {
        stresses,
        most_strained: shares.iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0,
        held,
        cause: strongest.cause,
        iterations: solution.iterations,
        residual: solution.residual,
    })
}

/// In the precision that Health is given in, so that a stress equal to it is not above it.
fn rounded(share: f64) -> f32 {
    (share as f32).min(f32::MAX)
}

/// A contact's impulse is what it takes to stop the striker, but a chunk that gives way cannot pass
/// all of that on. With the whole of it, any shot that pierces a wall would also fell it; with only
/// what the chunk held, glass would get the same neat hole as steel. So the piece gets what the
/// chunk held, times the cube root of the overload.
fn share_delivered(piece: &Piece, blows: &[Blow], held: &[f64]) -> f64 {
    let size = |blow: &Blow| blow.impulse.length();
    let whole: f64 = blows.iter().map(size).sum();
    if whole == 0.0 || blows.iter().any(|blow| blow.cause.source == Source::Impulse) {
        return 1.0;
    }
    let resisted: f64 = blows.iter().map(|it| size(it) * held[piece.position_of(it.chunk)]).sum();
    (resisted / whole).cbrt().powi(2)
}

/// What is left for the bonds of a free piece to carry, once each chunk has taken the impulse
/// that it needs to follow the whole piece.
fn less_own_motion(model: &Model, piece: &Piece, direct: &[Load]) -> Vec<Load> {
    let chunks = || piece.chunks.iter().map(|&chunk| model.mass_of(chunk)).zip(direct);
    let arm = |center: DVec3| center - piece.mass.center;
    let impulse: DVec3 = direct.iter().map(|load| load.linear).sum();
    let moment: DVec3 =
        chunks().map(|(chunk, load)| load.angular + arm(chunk.center).cross(load.linear)).sum();
    let (velocity, spin) = (impulse / piece.mass.mass, piece.mass.inertia.inverse() * moment);

    let remainder = |(chunk, load): (MassProperties, &Load)| Load {
        linear: load.linear - (velocity + spin.cross(arm(chunk.center))) * chunk.mass,
        angular: load.angular - chunk.inertia * spin,
    };
    chunks().map(remainder).collect()
}

/// Lets the blows shrink from their full size, mending each bond when it would have held, and
/// notes for each chunk the size at which it is joined to the main body again. The main body is
/// the world for an anchored piece, and else whatever has more than half of the mass.
fn shares_held(model: &Model, piece: &Piece, shares: &[(BondId, f64)]) -> Vec<f64> {
    let world = piece.chunks.len();
    if shares.iter().all(|&(_, share)| rounded(share) <= 1.0) {
        return vec![1.0; world];
    }
    let mut by_share = shares.to_vec();
    by_share.sort_by(|a, b| a.1.total_cmp(&b.1));

    let mut groups = UnionFind::<usize>::new(world + 1);
    let mut members: Vec<Vec<usize>> = (0..=world).map(|node| vec![node]).collect();
    let mut masses: Vec<f64> =
        piece.chunks.iter().map(|&chunk| model.mass_of(chunk).mass).collect();
    masses.push(f64::INFINITY);
    let main_mass = if piece.anchored { f64::MAX } else { piece.mass.mass * (0.5 + 1e-9) };

    let mut held = vec![1.0; world + 1];
    for (id, share) in by_share {
        let bond = model.asset.bond(id);
        let far = bond.other.map_or(world, |other| piece.position_of(other));
        let roots = [piece.position_of(bond.chunk), far].map(|node| groups.find_mut(node));
        if !groups.union(roots[0], roots[1]) {
            continue;
        }
        let mass = masses[roots[0]] + masses[roots[1]];
        for root in roots.into_iter().filter(|&root| mass > main_mass && masses[root] <= main_mass)
        {
            for node in members[root].drain(..) {
                held[node] = if rounded(share) > 1.0 { share.recip() } else { 1.0 };
            }
        }
        let [mut few, mut many] = roots.map(|root| std::mem::take(&mut members[root]));
        if few.len() > many.len() {
            std::mem::swap(&mut few, &mut many);
        }
        many.append(&mut few);
        let root = groups.find_mut(far);
        (members[root], masses[root]) = (many, mass);
    }
    held.truncate(world);
    held
}
