//! Beams: springs with dampers, which yield under too much force.
//!
//! The first of a beam's yielding is its *give*, which it takes back once the load is off, as a
//! bumper's foam does. Only what goes beyond that is for good, and counts as crush.

use std::ops::Range;

use glam::Vec3A;

use super::{fittings::Fittings, linkages::BeamState, nodes::MassNodes, tuning::RECOVERY};

/// A beam cannot be crushed to less than this share of its length.
const SHORTEST: f32 = 0.15;
/// Beams are searched for ones that yield in runs of this many, most of which have none.
const RUN: usize = 32;

/// All values are in SI units.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    /// The indices of the two nodes.
    pub ends: [u32; 2],
    pub stiffness: f32,
    pub damping: f32,
    /// The push at which the beam yields, while it has the length that it began with.
    pub yield_force: f32,
    /// How many times the yield force it takes to stretch the beam.
    pub tension_ratio: f32,
    /// How far the beam can yield either way and still recover.
    pub give: f32,
    pub breaking_force: f32,
    /// A beam yields from this force on, if that is less than its yield force. It then takes
    /// `stiffening` newtons more for each metre that it has yielded, up to the yield force.
    pub first_yield: f32,
    pub stiffening: f32,
    /// Set for a beam that only pushes. Such a beam is slack when it is longer than at rest, and
    /// breaks beyond this length.
    pub slack_until: Option<f32>,
    /// The length before any damage.
    pub length: f32,
}

/// The tensions between which a beam is only a spring. A push is a negative tension.
#[derive(Clone, Copy)]
struct ElasticRange {
    lowest: f32,
    highest: f32,
}

impl ElasticRange {
    /// This has no branch, so that the loop over all beams can be vectorised.
    fn is_exceeded_by(self, tension: f32) -> bool {
        (tension < self.lowest) | (tension > self.highest)
    }
}

/// All that a step needs for beams that neither yield nor break, as few do. With one list for each
/// quantity the processor works on several beams at once, in half the time.
struct Springs {
    ends: Vec<[u32; 2]>,
    stiffnesses: Vec<f32>,
    dampings: Vec<f32>,
    rest_lengths: Vec<f32>,
    elastic_ranges: Vec<ElasticRange>,
    /// The vector from each beam's first node to its second, and its length, in the latest step.
    spans: Vec<Vec3A>,
    lengths: Vec<f32>,
    /// Scratch space. It holds the tensions only from [`Self::find_tensions`] to [`Self::add_forces`].
    tensions: Vec<f32>,
}

pub(super) struct Beams {
    pub all: Vec<Beam>,
    springs: Springs,
    /// The rest length that each beam recovers to.
    lasting_lengths: Vec<f32>,
    /// Each beam's plastic work beyond its give, over its yield force times its length. That is about
    /// the share by which it is crushed. In joules it would be the crash's energy, whatever the car is made of.
    pub crush: Vec<f32>,
    /// The indices of the beams that have broken since this list was last emptied.
    pub newly_broken: Vec<usize>,
    /// Empty unless the body is a JBeam vehicle.
    pub fittings: Fittings,
}

impl Beam {
    /// How many times its yield force the beam bears in a push, once it has yielded to `rest_length`.
    fn hardening_in_push(&self, rest_length: f32) -> f32 {
        (self.length / rest_length).max(1.0).powi(2)
    }

    /// The same for a pull.
    fn hardening_in_pull(&self, rest_length: f32) -> f32 {
        self.tension_ratio * (rest_length / self.length).max(1.0)
    }

    /// A beam that has given way begins to recover while it still bears some of the load.
    fn elastic_range(&self, rest_length: f32, lasting_length: f32) -> ElasticRange {
        let early = self.first_yield + self.stiffening * (rest_length - self.length).abs();
        let limit =
            |hardening: f32| (hardening * self.yield_force).min(early).min(self.breaking_force);
        let push = -limit(self.hardening_in_push(rest_length));
        let pull = if self.slack_until.is_some() {
            0.0
        } else {
            limit(self.hardening_in_pull(rest_length))
        };

        if rest_length < lasting_length {
            ElasticRange { lowest: push, highest: RECOVERY * push }
        } else if rest_length > lasting_length {
            ElasticRange { lowest: RECOVERY * pull, highest: pull }
        } else {
            ElasticRange { lowest: push, highest: pull }
        }
    }
}

impl Springs {
    fn of(beams: &[Beam]) -> Self {
        let list_of = |quantity: fn(&Beam) -> f32| beams.iter().map(quantity).collect();
        Self {
            ends: beams.iter().map(|beam| beam.ends).collect(),
            stiffnesses: list_of(|beam| beam.stiffness),
            dampings: list_of(|beam| beam.damping),
            rest_lengths: list_of(|beam| beam.length),
            elastic_ranges: beams
                .iter()
                .map(|beam| beam.elastic_range(beam.length, beam.length))
                .collect(),
            spans: vec![Vec3A::ZERO; beams.len()],
            lengths: list_of(|beam| beam.length),
            tensions: vec![0.0; beams.len()],
        }
    }

    /// Finds the tensions as if nothing yielded. `step_rate` is the number of steps in a second.
    fn find_tensions(&mut self, positions: &[Vec3A], step_rate: f32) {
        // This loop gathers from the nodes and cannot be vectorised, so it does no more than it
        // must. It leaves the squared lengths in the list of tensions.
        for ((span, squared_length), &[from, to]) in
            self.spans.iter_mut().zip(&mut self.tensions).zip(&self.ends)
        {
            *span = positions[to as usize] - positions[from as usize];
            *squared_length = span.length_squared();
        }

        let constants = self.stiffnesses.iter().zip(&self.dampings).zip(&self.rest_lengths);
        for ((tension, former_length), ((stiffness, damping), rest_length)) in
            self.tensions.iter_mut().zip(&mut self.lengths).zip(constants)
        {
            let length = (*tension + 1e-20).sqrt();
            // The damper is inside the yield limit. Outside, it would swallow a third of the energy.
            *tension = stiffness * (length - rest_length)
                + damping * step_rate * (length - *former_length);
            *former_length = length;
        }
    }

    /// True if any of the `beams` has a tension outside its elastic range.
    fn is_any_yielding(&self, beams: Range<usize>) -> bool {
        // Unlike `any`, a fold has no early exit, and so can be vectorised.
        let tensions = self.tensions[beams.clone()].iter().zip(&self.elastic_ranges[beams]);
        tensions.fold(false, |is_any_exceeded, (&tension, range)| {
            is_any_exceeded | range.is_exceeded_by(tension)
        })
    }

    fn add_forces(&mut self, forces: &mut [Vec3A]) {
        for (tension, length) in self.tensions.iter_mut().zip(&self.lengths) {
            *tension /= length;
        }
        for ((span, tension_per_metre), &[from, to]) in
            self.spans.iter().zip(&self.tensions).zip(&self.ends)
        {
            let pull = span * tension_per_metre;
            forces[from as usize] += pull;
            forces[to as usize] -= pull;
        }
    }
}

impl Beams {
    pub fn new(all: Vec<Beam>) -> Self {
        Self {
            springs: Springs::of(&all),
            lasting_lengths: all.iter().map(|beam| beam.length).collect(),
            crush: vec![0.0; all.len()],
            all,
            newly_broken: Vec::new(),
            fittings: Fittings::default(),
        }
    }

    pub fn set_yield_forces(&mut self, forces: &[f64]) {
        for (index, (beam, &force)) in self.all.iter_mut().zip(forces).enumerate() {
            beam.yield_force = force as f32;
            self.springs.elastic_ranges[index] =
                beam.elastic_range(self.springs.rest_lengths[index], self.lasting_lengths[index]);
        }
    }

    /// The beams that have given way and not yet recovered, each with the length that it will regain.
    /// That fades with its lasting change, because a wreck's beams hold each other where they are.
    pub fn given_way(&self) -> impl Iterator<Item = (&Beam, f32)> {
        let lengths = self.lasting_lengths.iter().zip(&self.springs.rest_lengths);
        let given_way = self.all.iter().zip(lengths).filter(|(_, (lasting, rest))| lasting != rest);
        given_way.map(|(beam, (lasting, rest))| {
            let soundness = (1.0 - (lasting - beam.length).abs() / beam.give).max(0.0);
            (beam, soundness * (lasting - rest))
        })
    }

    /// Adds the beams' forces to the nodes, for a step of `seconds`.
    pub fn add_forces(&mut self, nodes: &mut MassNodes, seconds: f32) {
        let step_rate = seconds.recip();
        self.springs.find_tensions(&nodes.positions, step_rate);
        for first in (0..self.all.len()).step_by(RUN) {
            let run = first..self.all.len().min(first + RUN);
            if !self.springs.is_any_yielding(run.clone()) {
                continue;
            }
            for index in run {
                if !self.springs.elastic_ranges[index].is_exceeded_by(self.springs.tensions[index])
                {
                    continue;
                }
                match self.tension_after_yielding(index, step_rate) {
                    Some(tension) => self.springs.tensions[index] = tension,
                    None => self.break_beam(index),
                }
            }
        }
        self.springs.add_forces(&mut nodes.forces);

        let state_of = |index: usize| {
            let Beam { ends, yield_force, first_yield, breaking_force, length, .. } =
                self.all[index];
            BeamState { ends, yield_force: yield_force.min(first_yield), breaking_force, length }
        };
        for index in self.fittings.add_forces(state_of, &mut self.crush, nodes, step_rate) {
            self.break_beam(index);
        }
    }

    /// Changes a beam's rest length until its tension is back at the limit, and returns that tension.
    /// Returns `None` if the beam breaks instead.
    #[cold]
    fn tension_after_yielding(&mut self, index: usize, step_rate: f32) -> Option<f32> {
        let beam = &self.all[index];
        let springs = &mut self.springs;
        let elastic_tension = springs.tensions[index];
        let range = springs.elastic_ranges[index];
        let is_lengthening = elastic_tension > range.highest;
        if is_lengthening && let Some(longest) = beam.slack_until {
            return if springs.lengths[index] <= longest { Some(0.0) } else { None };
        }

        let former_rest_length = springs.rest_lengths[index];
        let lasting_length = &mut self.lasting_lengths[index];
        let limit = if is_lengthening { range.highest } else { range.lowest };
        // Within one step the damper resists a change of length as a spring does.
        let stiffness = springs.stiffnesses[index] + springs.dampings[index] * step_rate;
        let mut rest_length = (former_rest_length + (elastic_tension - limit) / stiffness)
            .max(SHORTEST * beam.length);

        // A beam that recovers goes no further than its lasting length. One that yields drags that
        // length along, once its give is used up.
        if is_lengthening && former_rest_length < *lasting_length {
            rest_length = rest_length.min(*lasting_length);
        } else if !is_lengthening && former_rest_length > *lasting_length {
            rest_length = rest_length.max(*lasting_length);
        } else {
            let hardening = if is_lengthening {
                beam.hardening_in_pull(former_rest_length)
            } else {
                beam.hardening_in_push(former_rest_length)
            };
            if limit.abs() >= beam.breaking_force {
                return None;
            }
            let dragged = lasting_length.max(rest_length - beam.give).min(rest_length + beam.give);
            self.crush[index] += (dragged - *lasting_length).abs() * hardening / beam.length;
            *lasting_length = dragged;
        }

        springs.rest_lengths[index] = rest_length;
        springs.elastic_ranges[index] = beam.elastic_range(rest_length, *lasting_length);
        Some(elastic_tension - stiffness * (rest_length - former_rest_length))
    }

    fn break_beam(&mut self, index: usize) {
        self.springs.stiffnesses[index] = 0.0;
        self.springs.dampings[index] = 0.0;
        self.springs.tensions[index] = 0.0;
        self.newly_broken.push(index);
        self.fittings.forget_beam(index);
    }

    /// The longest step, in seconds, at which the undamaged body would not shake itself apart.
    pub fn stability_limit(&self, nodes: &MassNodes) -> f64 {
        let spring = self.largest_eigenvalue(nodes, |beam| beam.stiffness).max(1.0);
        let damper = self.largest_eigenvalue(nodes, |beam| beam.damping);
        // This is the step at which spring × step² + 2 × damper × step reaches 4.
        ((damper * damper + 4.0 * spring).sqrt() - damper) / spring
    }

    /// The largest eigenvalue of a coefficient's matrix over the masses, by power iteration.
    fn largest_eigenvalue(&self, nodes: &MassNodes, coefficient: impl Fn(&Beam) -> f32) -> f64 {
        const ITERATIONS: usize = 24;
        // Any start will do that is irregular enough to have some of every mode in it.
        let scattered =
            |node: usize| (Vec3A::new(0.819, 0.671, 0.55) * node as f32 * 7.0).fract() - 0.5;
        let mut mode: Vec<Vec3A> = (0..nodes.positions.len()).map(scattered).collect();

        let mut eigenvalue = 0.0;
        for _ in 0..ITERATIONS {
            let mut next = vec![Vec3A::ZERO; mode.len()];
            for beam in &self.all {
                let [from, to] = beam.ends.map(|node| node as usize);
                let along = (nodes.positions[to] - nodes.positions[from]) / beam.length;
                let force = along * (coefficient(beam) * along.dot(mode[to] - mode[from]));
                next[from] -= force / nodes.masses[from];
                next[to] += force / nodes.masses[to];
            }
            eigenvalue =
                next.iter().map(|motion| motion.as_dvec3().length_squared()).sum::<f64>().sqrt();
            mode = next.into_iter().map(|motion| motion / (eigenvalue as f32).max(1e-20)).collect();
        }
        eigenvalue
    }
}
