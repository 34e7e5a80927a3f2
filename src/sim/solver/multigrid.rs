//! A network of springs, with ever coarser copies of itself in which neighbouring nodes move as
//! one rigid body. The copies carry a load across a long structure in one iteration.

use super::spring::{Compliance, Screw, Spring};

/// A coarse copy is stiffer than what it stands for, so its motion is scaled up by this.
const COARSE_GAIN: f64 = 1.6;

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub near: usize,
    /// `None` is the world, which does not move.
    pub far: Option<usize>,
    pub spring: Spring,
}

impl Link {
    #[inline]
    pub fn stretch(&self, motion: &[Screw]) -> Screw {
        self.far.map_or(motion[self.near], |far| motion[self.near] - motion[far])
    }
}

pub(super) struct Multigrid {
    links: Vec<Link>,
    /// By node: the neighbours, each with the position of its link.
    neighbours: Vec<Vec<(usize, usize)>>,
    /// By node: how it gives when its neighbours are held still.
    compliance: Vec<Compliance>,
    /// The coarser copy, and for each node the node that stands for it there.
    coarser: Option<(Box<Multigrid>, Vec<usize>)>,
}

impl Multigrid {
    /// The nodes must be connected to each other.
    pub fn new(nodes: usize, links: Vec<Link>) -> Self {
        let mut neighbours = vec![Vec::new(); nodes];
        let mut support = vec![Spring::NONE; nodes];
        for (index, link) in links.iter().enumerate() {
            support[link.near] = support[link.near].beside(&link.spring);
            if let Some(far) = link.far {
                support[far] = support[far].beside(&link.spring);
                neighbours[link.near].push((far, index));
                neighbours[far].push((link.near, index));
            }
        }
        let (groups, group_of) = gather(&neighbours);
        let coarser = (groups < nodes)
            .then(|| (Box::new(Self::new(groups, links_between(&links, &group_of))), group_of));
        let compliance = support.iter().map(Spring::compliance).collect();
        Self { links, neighbours, compliance, coarser }
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The forces that hold the nodes in these positions.
    pub fn reaction_to(&self, motion: &[Screw]) -> Vec<Screw> {
        let mut forces = vec![Screw::default(); motion.len()];
        for link in &self.links {
            let force = link.spring.force_for(link.stretch(motion));
            forces[link.near] += force;
            if let Some(far) = link.far {
                forces[far] = forces[far] - force;
            }
        }
        forces
    }

    /// Roughly how the nodes move under `forces`. The two sweeps mirror each other, because
    /// conjugate gradients need a symmetric estimate.
    pub fn estimate_motion(&self, forces: &[Screw]) -> Vec<Screw> {
        let mut motion = vec![Screw::default(); forces.len()];
        for node in 0..forces.len() {
            let pull = self.pull_on(node, &motion, |other| other < node);
            motion[node] = self.compliance[node].stretch_for(forces[node] + pull);
        }
        let Some((coarser, group_of)) = &self.coarser else { return motion };

        // Each node was balanced before the later ones moved, so their pull is all that is left.
        let mut left = vec![Screw::default(); coarser.compliance.len()];
        for (node, &group) in group_of.iter().enumerate() {
            left[group] += self.pull_on(node, &motion, |other| other > node);
        }
        let correction = coarser.estimate_motion(&left);
        for (motion, &group) in motion.iter_mut().zip(group_of) {
            *motion += correction[group] * COARSE_GAIN;
        }

        for node in (0..forces.len()).rev() {
            let pull = self.pull_on(node, &motion, |_| true);
            motion[node] = self.compliance[node].stretch_for(forces[node] + pull);
        }
        motion
    }

    /// The force on a node that is held still, from those of its neighbours that count.
    #[inline]
    fn pull_on(&self, node: usize, motion: &[Screw], counts: impl Fn(usize) -> bool) -> Screw {
        let mut pull = Screw::default();
        for &(other, link) in &self.neighbours[node] {
            if counts(other) {
                pull += self.links[link].spring.force_for(motion[other]);
            }
        }
        pull
    }
}

/// Groups each node with its free neighbours. Returns the number of groups and each node's group.
fn gather(neighbours: &[Vec<(usize, usize)>]) -> (usize, Vec<usize>) {
    const FREE: usize = usize::MAX;
    let mut group_of = vec![FREE; neighbours.len()];
    let mut groups = 0;
    for (node, around) in neighbours.iter().enumerate() {
        if group_of[node] != FREE {
            continue;
        }
        match around.first() {
            Some(&(first, _)) if around.iter().all(|&(other, _)| group_of[other] != FREE) => {
                group_of[node] = group_of[first];
            }
            _ => {
                for member in around.iter().map(|&(other, _)| other).chain([node]) {
                    if group_of[member] == FREE {
                        group_of[member] = groups;
                    }
                }
                groups += 1;
            }
        }
    }
    (groups, group_of)
}

/// One link for each pair of groups that links join.
fn links_between(links: &[Link], group_of: &[usize]) -> Vec<Link> {
    let mut between: Vec<Link> = (links.iter())
        .map(|link| match (group_of[link.near], link.far.map(|far| group_of[far])) {
            (near, Some(far)) if far < near => Link { near: far, far: Some(near), ..*link },
            (near, far) => Link { near, far, ..*link },
        })
        .filter(|link| link.far != Some(link.near))
        .collect();
    between.sort_by_key(|link| (link.near, link.far));
    between.dedup_by(|next, kept| {
        let parallel = (next.near, next.far) == (kept.near, kept.far);
        if parallel {
            kept.spring = kept.spring.beside(&next.spring);
        }
        parallel
    });
    between
}
