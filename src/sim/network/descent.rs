//! Flexible conjugate gradients: the kind that allows an estimate which is itself iterated.

use super::{
    lanes::{Cpu, Lanes},
    level::Level,
    screw::Screw,
    spring::Elastic,
};

/// A stride is near 1. One far beyond that only chases rounding errors along the ways in which a
/// free piece can drift.
const LONGEST_STRIDE: f64 = 1e6;

#[derive(Clone)]
pub(super) struct Descent {
    /// By node, the force that the motion so far does not answer.
    pub imbalance: Vec<Screw>,
    estimate: Heading,
    heading: Heading,
    /// Of `heading`: its motion times its reaction.
    energy: Option<f64>,
}

#[derive(Clone)]
struct Heading {
    motion: Vec<Screw>,
    reaction: Vec<Screw>,
}

impl Descent {
    pub fn new(nodes: usize) -> Self {
        // With the node that cut springs lead to.
        let zeros = vec![Screw::default(); nodes + 1];
        let heading = Heading { motion: zeros.clone(), reaction: zeros };
        Self {
            imbalance: vec![Screw::default(); nodes],
            estimate: heading.clone(),
            heading,
            energy: None,
        }
    }

    pub fn restart(&mut self) {
        self.energy = None;
    }

    /// Adds to `motion`. Returns whether there was anything to gain.
    pub fn step<C: Cpu, E: Elastic>(
        &mut self,
        cpu: C,
        level: &mut Level<E>,
        motion: &mut [Screw],
    ) -> bool {
        cpu.run(
            #[inline(always)]
            || {
                level.estimate(
                    cpu,
                    &self.imbalance,
                    &mut self.estimate.motion,
                    &mut self.estimate.reaction,
                );
                self.advance(cpu, motion)
            },
        )
    }

    #[inline(always)]
    fn advance<C: Cpu>(&mut self, cpu: C, motion: &mut [Screw]) -> bool {
        let Self { imbalance, estimate, heading, energy: former } = self;
        let [mut gain, mut energy, mut overlap] = [cpu.splat(0.0); 3];
        for (node, imbalance) in imbalance.iter().enumerate() {
            let estimated = estimate.motion[node].on(cpu);
            gain = gain + estimated.times(imbalance.on(cpu));
            energy = energy + estimated.times(estimate.reaction[node].on(cpu));
            if former.is_some() {
                overlap = overlap + estimated.times(heading.reaction[node].on(cpu));
            }
        }
        let turn = former.map_or(0.0, |former| overlap.sum() / former);
        let energy = energy.sum() - turn * overlap.sum();
        let stride = gain.sum() / energy;
        if !(energy > 0.0 && stride.abs() < LONGEST_STRIDE) {
            return false;
        }

        std::mem::swap(estimate, heading);
        let (is_turned, turn, stride) =
            (former.replace(energy).is_some(), cpu.splat(turn), cpu.splat(stride));
        for (node, (imbalance, motion)) in imbalance.iter_mut().zip(motion).enumerate() {
            let (mut way, mut reaction) =
                (heading.motion[node].on(cpu), heading.reaction[node].on(cpu));
            if is_turned {
                way = way - estimate.motion[node].on(cpu) * turn;
                reaction = reaction - estimate.reaction[node].on(cpu) * turn;
                (heading.motion[node], heading.reaction[node]) = (way.pack(), reaction.pack());
            }
            *motion = (motion.on(cpu) + way * stride).pack();
            *imbalance = (imbalance.on(cpu) - reaction * stride).pack();
        }
        true
    }
}
