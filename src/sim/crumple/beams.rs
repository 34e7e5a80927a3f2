//! Springs with dampers, which change their length for good under too much force.

use glam::Vec3A;

use super::nodes::Nodes;

/// A beam cannot be crushed to less than this share of its length.
const SHORTEST: f32 = 0.15;

/// In SI units.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    pub ends: [u32; 2],
    pub stiffness: f32,
    pub damping: f32,
    /// The force at which it yields, while it has the length that it began with.
    pub yields_at: f32,
    /// How many times as much it takes to stretch it.
    pub tautness: f32,
    pub breaks_at: f32,
    /// For one that only pushes, the length at which it breaks.
    pub slack_until: Option<f32>,
    pub length: f32,
}

/// All that a step needs of a beam that neither yields nor breaks, which few do.
struct Spring {
    ends: [u32; 2],
    stiffness: f32,
    damping: f32,
    rest: f32,
    /// Its length in the step before.
    former: f32,
    /// The forces between which it is only a spring. A push is negative.
    limits: [f32; 2],
}

/// Every list is by beam.
pub(super) struct Beams {
    pub all: Vec<Beam>,
    springs: Vec<Spring>,
    /// The plastic work that it has taken, over its yield force times its length: about the share
    /// by which it is crushed. In joules it would be the crash's energy whatever the car is made of.
    pub crush: Vec<f32>,
    /// Since it was last emptied.
    pub newly_broken: Vec<usize>,
}

impl Beam {
    /// How many times its yield force it takes in a push and in a pull, at this rest length.
    fn hardening(&self, rest: f32) -> [f32; 2] {
        [(self.length / rest).max(1.0).powi(2), self.tautness * (rest / self.length).max(1.0)]
    }

    fn limits(&self, rest: f32) -> [f32; 2] {
        let [push, pull] = self.hardening(rest).map(|it| (it * self.yields_at).min(self.breaks_at));
        [-push, if self.slack_until.is_some() { 0.0 } else { pull }]
    }
}

impl Beams {
    pub fn new(all: Vec<Beam>) -> Self {
        let spring = |beam @ &Beam { ends, stiffness, damping, length, .. }: &Beam| Spring {
            ends,
            stiffness,
            damping,
            rest: length,
            former: length,
            limits: beam.limits(length),
        };
        let springs = all.iter().map(spring).collect();
        Self { springs, crush: vec![0.0; all.len()], all, newly_broken: Vec::new() }
    }

    pub fn set_yield_forces(&mut self, forces: &[f64]) {
        for ((beam, spring), &force) in self.all.iter_mut().zip(&mut self.springs).zip(forces) {
            beam.yields_at = force as f32;
            spring.limits = beam.limits(spring.rest);
        }
    }

    /// Adds their forces for a step of `seconds`.
    pub fn pull(&mut self, nodes: &mut Nodes, seconds: f32) {
        let (places, forces, rate) = (&nodes.places[..], &mut nodes.forces[..], seconds.recip());
        for (index, spring) in self.springs.iter_mut().enumerate() {
            let (from, to) = (spring.ends[0] as usize, spring.ends[1] as usize);
            let span = places[to] - places[from];
            let length = (span.length_squared() + 1e-20).sqrt();
            // The damper is inside the yield limit. Outside, it would swallow a third of the energy.
            let mut force = spring.stiffness * (length - spring.rest)
                + spring.damping * rate * (length - spring.former);
            spring.former = length;
            if force < spring.limits[0] || force > spring.limits[1] {
                let held = give_way(&self.all[index], spring, &mut self.crush[index], force, rate);
                if held.is_none() {
                    (spring.stiffness, spring.damping) = (0.0, 0.0);
                    self.newly_broken.push(index);
                }
                force = held.unwrap_or(0.0);
            }
            let pull = span * (force / length);
            forces[from] += pull;
            forces[to] -= pull;
        }
    }

    /// The longest step, in seconds, at which the undamaged body would not shake itself apart.
    pub fn stability_limit(&self, nodes: &Nodes) -> f64 {
        let spring = self.top_rate(nodes, |it| it.stiffness).max(1.0);
        let damper = self.top_rate(nodes, |it| it.damping);
        // Where spring × step² + 2 × damper × step is 4.
        ((damper * damper + 4.0 * spring).sqrt() - damper) / spring
    }

    /// The largest eigenvalue of a coefficient's matrix over the masses, by power iteration.
    fn top_rate(&self, nodes: &Nodes, coefficient: impl Fn(&Beam) -> f32) -> f64 {
        const ROUNDS: usize = 24;
        let scattered =
            |node: usize| (Vec3A::new(0.819, 0.671, 0.55) * node as f32 * 7.0).fract() - 0.5;
        let (mut shape, mut rate) = (Vec::from_iter((0..nodes.places.len()).map(scattered)), 0.0);
        for _ in 0..ROUNDS {
            let mut next = vec![Vec3A::ZERO; shape.len()];
            for beam in &self.all {
                let [from, to] = beam.ends.map(|it| it as usize);
                let along = (nodes.places[to] - nodes.places[from]) / beam.length;
                let force = along * (coefficient(beam) * along.dot(shape[to] - shape[from]));
                next[from] -= force / nodes.masses[from];
                next[to] += force / nodes.masses[to];
            }
            rate = next.iter().map(|it| it.as_dvec3().length_squared()).sum::<f64>().sqrt();
            shape = next.into_iter().map(|it| it / (rate as f32).max(1e-20)).collect();
        }
        rate
    }
}

/// The force that is left of `trial` once the beam has yielded, or `None` if it breaks.
#[cold]
fn give_way(
    beam: &Beam,
    spring: &mut Spring,
    crush: &mut f32,
    trial: f32,
    rate: f32,
) -> Option<f32> {
    let side = usize::from(trial > 0.0);
    if let Some(longest) = beam.slack_until.filter(|_| trial > 0.0) {
        return (spring.former <= longest).then_some(0.0);
    }
    let firmness = spring.stiffness + spring.damping * rate;
    let rest = (spring.rest + (trial - spring.limits[side]) / firmness).max(SHORTEST * beam.length);
    let (shift, hardening) = (rest - spring.rest, beam.hardening(spring.rest)[side]);
    if hardening * beam.yields_at >= beam.breaks_at {
        return None;
    }
    *crush += shift.abs() * hardening / beam.length;
    (spring.rest, spring.limits) = (rest, beam.limits(rest));
    Some(trial - firmness * shift)
}
