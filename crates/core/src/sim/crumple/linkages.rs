//! The forces of a JBeam vehicle's stops, preloads and slide nodes.
//!
//! Their springs are made no stiffer than suits the step that the beams allow, so they never shorten it.

use blastlab_geometry::{AuthoredVehicle, BeamPreload, SlideNode};
use glam::Vec3A;

use super::nodes::MassNodes;

/// The share of an overshoot that a stop or a rail may undo in one step. Several can act on one node.
const FIRMNESS: f32 = 0.15;
/// A stop cannot be crushed to less than this share of the length at which it began to act.
const SHORTEST: f32 = 0.15;

/// What acts beside a beam needs to know of it.
#[derive(Clone, Copy)]
pub(super) struct BeamState {
    pub ends: [u32; 2],
    pub yield_force: f32,
    pub breaking_force: f32,
    pub length: f32,
}

struct Stop {
    beam: usize,
    /// The lengths between which the stop does nothing. Yielding moves them apart.
    shortest: f32,
    longest: f32,
    /// The least that `shortest` can become.
    flattened: f32,
    spring: f32,
    damping: f32,
}

struct Slider {
    slide: SlideNode,
    /// How far from its rail the node was built. It is held only beyond that.
    play: f32,
}

#[derive(Default)]
pub(super) struct MovingLinkages {
    stops: Vec<Stop>,
    preloads: Vec<BeamPreload>,
    sliders: Vec<Slider>,
}

impl MovingLinkages {
    pub fn new(vehicle: &AuthoredVehicle, nodes: &MassNodes) -> Self {
        let linkages = &vehicle.linkages;
        let stops = linkages.stops.iter().map(|stop| Stop {
            beam: stop.beam,
            shortest: stop.shortest as f32,
            longest: stop.longest as f32,
            flattened: SHORTEST * stop.shortest as f32,
            spring: stop.spring as f32,
            damping: stop.damping as f32,
        });
        let sliders = linkages.slide_nodes.iter().map(|slide| Slider {
            play: RailPoint::nearest(slide, &nodes.positions).gap.length(),
            slide: slide.clone(),
        });
        Self {
            stops: stops.collect(),
            preloads: linkages.preloads.clone(),
            sliders: sliders.collect(),
        }
    }

    /// Removes what acted beside a beam that has broken.
    pub fn forget_beam(&mut self, beam: usize) {
        self.stops.retain(|stop| stop.beam != beam);
        self.preloads.retain(|preload| preload.beam != beam);
    }

    /// Adds the forces for a step at `step_rate` steps a second. A stop that yields adds to its
    /// beam's `crush`. Returns the indices of the beams that their stops have broken.
    pub fn add_forces(
        &mut self,
        beam_at: impl Fn(usize) -> BeamState,
        crush: &mut [f32],
        nodes: &mut MassNodes,
        step_rate: f32,
    ) -> Vec<usize> {
        for preload in &self.preloads {
            let [from, to] = beam_at(preload.beam).ends.map(|node| node as usize);
            let along = (nodes.positions[to] - nodes.positions[from]).normalize_or_zero();
            nodes.forces[from] -= along * preload.push as f32;
            nodes.forces[to] += along * preload.push as f32;
        }
        self.sliders.retain(|slider| slider.hold(nodes, step_rate));

        let mut broken = Vec::new();
        for stop in &mut self.stops {
            match stop.act(beam_at(stop.beam), nodes, step_rate) {
                Some(crushed) => crush[stop.beam] += crushed,
                None => broken.push(stop.beam),
            }
        }
        broken
    }
}

impl Stop {
    /// Returns the share of its length by which the beam has yielded, or `None` if it has broken.
    fn act(&mut self, beam: BeamState, nodes: &mut MassNodes, step_rate: f32) -> Option<f32> {
        let [from, to] = beam.ends.map(|node| node as usize);
        let span = nodes.positions[to] - nodes.positions[from];
        let length = span.length();
        let excess = (length - self.longest).max(0.0) + (length - self.shortest).min(0.0);
        if excess == 0.0 || length == 0.0 {
            return Some(0.0);
        }

        // `outward` is the way in which the far end moves as the beam goes further past its limit.
        let outward = span * (excess.signum() / length);
        let mass = (nodes.masses[from].recip() + nodes.masses[to].recip()).recip();
        let most_damping = FIRMNESS * mass * step_rate;
        let spring = self.spring.min(most_damping * step_rate);
        let speed = (nodes.velocities[to] - nodes.velocities[from]).dot(outward);
        let elastic = spring * excess.abs();
        let force = (elastic + self.damping.min(most_damping) * speed).clamp(0.0, beam.yield_force);
        if force >= beam.breaking_force {
            return None;
        }
        nodes.forces[from] += outward * force;
        nodes.forces[to] -= outward * force;

        if elastic <= beam.yield_force {
            return Some(0.0);
        }
        let mut yielded = (elastic - beam.yield_force) / spring;
        if excess > 0.0 {
            self.longest += yielded;
        } else {
            yielded = yielded.min(self.shortest - self.flattened);
            self.shortest -= yielded;
        }
        Some(yielded / beam.length)
    }
}

/// The point of a rail that is nearest to its slide node.
struct RailPoint {
    /// The two nodes that the point lies between, each with its weight.
    between: [(usize, f32); 2],
    /// From the slide node to the point.
    gap: Vec3A,
}

impl RailPoint {
    fn nearest(slide: &SlideNode, positions: &[Vec3A]) -> Self {
        let node = positions[slide.node as usize];
        let on_link = |&[from, to]: &[u32; 2]| {
            let [start, end] = [from, to].map(|end| positions[end as usize]);
            let link = end - start;
            let share =
                ((node - start).dot(link) / (link.length_squared() + 1e-12)).clamp(0.0, 1.0);
            let between = [(from as usize, 1.0 - share), (to as usize, share)];
            Self { between, gap: start + link * share - node }
        };
        let points = slide.rail.array_windows().map(on_link);
        let nearest =
            points.min_by(|a, b| a.gap.length_squared().total_cmp(&b.gap.length_squared()));
        nearest.unwrap_or(Self { between: [(0, 0.0); 2], gap: Vec3A::ZERO })
    }
}

impl Slider {
    /// Pulls the node and its rail together. Returns false if the node comes off instead.
    fn hold(&self, nodes: &mut MassNodes, step_rate: f32) -> bool {
        let node = self.slide.node as usize;
        let RailPoint { between, gap } = RailPoint::nearest(&self.slide, &nodes.positions);
        let distance = gap.length();
        if distance <= self.play {
            return true;
        }

        let of_rail = between.iter().map(|&(end, weight)| weight * weight / nodes.masses[end]);
        let mass = (nodes.masses[node].recip() + of_rail.sum::<f32>()).recip();
        let spring = (self.slide.spring as f32).min(FIRMNESS * mass * step_rate * step_rate);
        let force = spring * (distance - self.play);
        if force > self.slide.strength as f32 {
            return false;
        }
        let pull = gap * (force / distance);
        nodes.forces[node] += pull;
        for (end, weight) in between {
            nodes.forces[end] -= pull * weight;
        }
        true
    }
}
