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

/// All that a step needs of beams that neither yield nor break, which few do. With a list for each
/// quantity, by beam, the processor works on several beams at once, in half the time.
struct Springs {
    ends: Vec<[u32; 2]>,
    stiffnesses: Vec<f32>,
    dampings: Vec<f32>,
    rests: Vec<f32>,
    /// The forces between which it is only a spring. A push is negative.
    limits: Vec<[f32; 2]>,
    /// These two are as the latest step found them.
    spans: Vec<Vec3A>,
    lengths: Vec<f32>,
    /// They hold only from [`Self::stretch`] to [`Self::add_forces`], which divides them by the lengths.
    tensions: Vec<f32>,
}

/// Every list is by beam.
pub(super) struct Beams {
    pub all: Vec<Beam>,
    springs: Springs,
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

impl Springs {
    fn of(beams: &[Beam]) -> Self {
        let each = |quantity: fn(&Beam) -> f32| beams.iter().map(quantity).collect();
        Self {
            ends: beams.iter().map(|it| it.ends).collect(),
            stiffnesses: each(|it| it.stiffness),
            dampings: each(|it| it.damping),
            rests: each(|it| it.length),
            limits: beams.iter().map(|it| it.limits(it.length)).collect(),
            spans: vec![Vec3A::ZERO; beams.len()],
            lengths: each(|it| it.length),
            tensions: vec![0.0; beams.len()],
        }
    }

    /// Finds the tensions as if nothing yielded. Returns whether any is past its limits.
    fn stretch(&mut self, places: &[Vec3A], rate: f32) -> bool {
        // The list of tensions holds the squared lengths at first.
        for ((span, square), &[from, to]) in
            self.spans.iter_mut().zip(&mut self.tensions).zip(&self.ends)
        {
            *span = places[to as usize] - places[from as usize];
            *square = span.length_squared();
        }
        let constants = self.stiffnesses.iter().zip(&self.dampings).zip(&self.rests);
        for ((tension, former), ((stiffness, damping), rest)) in
            self.tensions.iter_mut().zip(&mut self.lengths).zip(constants)
        {
            let length = (*tension + 1e-20).sqrt();
            // The damper is inside the yield limit. Outside, it would swallow a third of the energy.
            *tension = stiffness * (length - rest) + damping * rate * (length - *former);
            *former = length;
        }
        let tensions = self.tensions.iter().zip(&self.limits);
        tensions.fold(false, |any, (&tension, &limits)| any | is_past(tension, limits))
    }

    fn add_forces(&mut self, forces: &mut [Vec3A]) {
        self.tensions.iter_mut().zip(&self.lengths).for_each(|(it, length)| *it /= length);
        for ((span, per_metre), &[from, to]) in
            self.spans.iter().zip(&self.tensions).zip(&self.ends)
        {
            let pull = span * per_metre;
            forces[from as usize] += pull;
            forces[to as usize] -= pull;
        }
    }
}

fn is_past(tension: f32, [push, pull]: [f32; 2]) -> bool {
    (tension < push) | (tension > pull)
}

impl Beams {
    pub fn new(all: Vec<Beam>) -> Self {
        let springs = Springs::of(&all);
        Self { springs, crush: vec![0.0; all.len()], all, newly_broken: Vec::new() }
    }

    pub fn set_yield_forces(&mut self, forces: &[f64]) {
        for (index, (beam, &force)) in self.all.iter_mut().zip(forces).enumerate() {
            beam.yields_at = force as f32;
            self.springs.limits[index] = beam.limits(self.springs.rests[index]);
        }
    }

    /// Adds their forces for a step of `seconds`.
    pub fn pull(&mut self, nodes: &mut Nodes, seconds: f32) {
        let rate = seconds.recip();
        if self.springs.stretch(&nodes.places, rate) {
            for index in 0..self.all.len() {
                if is_past(self.springs.tensions[index], self.springs.limits[index]) {
                    self.springs.tensions[index] =
                        self.give_way(index, rate).unwrap_or_else(|| self.snap(index));
                }
            }
        }
        self.springs.add_forces(&mut nodes.forces);
    }

    /// The tension that is left once the beam has yielded, or `None` if it breaks.
    #[cold]
    fn give_way(&mut self, index: usize, rate: f32) -> Option<f32> {
        let (beam, springs) = (&self.all[index], &mut self.springs);
        let (trial, former_rest) = (springs.tensions[index], springs.rests[index]);
        let side = usize::from(trial > 0.0);
        if let Some(longest) = beam.slack_until.filter(|_| trial > 0.0) {
            return (springs.lengths[index] <= longest).then_some(0.0);
        }
        let firmness = springs.stiffnesses[index] + springs.dampings[index] * rate;
        let excess = trial - springs.limits[index][side];
        let rest = (former_rest + excess / firmness).max(SHORTEST * beam.length);
        let (shift, hardening) = (rest - former_rest, beam.hardening(former_rest)[side]);
        if hardening * beam.yields_at >= beam.breaks_at {
            return None;
        }
        self.crush[index] += shift.abs() * hardening / beam.length;
        (springs.rests[index], springs.limits[index]) = (rest, beam.limits(rest));
        Some(trial - firmness * shift)
    }

    /// Breaks a beam, and returns the tension that it has from now on.
    fn snap(&mut self, index: usize) -> f32 {
        (self.springs.stiffnesses[index], self.springs.dampings[index]) = (0.0, 0.0);
        self.newly_broken.push(index);
        0.0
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
