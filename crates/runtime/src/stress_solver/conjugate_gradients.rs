//! Flexible conjugate gradients: the kind that allows a preconditioner which is itself iterated.

use super::{
    lanes::{Cpu, Lanes},
    screw::Screw,
};

/// The step length alpha is near 1. One far beyond that only chases rounding errors along the ways
/// in which a free piece can drift.
const LARGEST_ALPHA: f64 = 1e6;

pub(super) trait Preconditioner {
    /// Finds roughly how the nodes move under `forces`, and exactly what `reaction` holds them there.
    fn cycle<C: Cpu>(
        &mut self,
        cpu: C,
        forces: &[Screw],
        motion: &mut [Screw],
        reaction: &mut [Screw],
    );
}

#[derive(Clone)]
pub(super) struct ConjugateGradients {
    /// By node, the force that the motion so far does not answer.
    pub residual: Vec<Screw>,
    preconditioned: Direction,
    direction: Direction,
    /// The motion of `direction` times its reaction.
    energy: Option<f64>,
}

#[derive(Clone)]
struct Direction {
    motion: Vec<Screw>,
    reaction: Vec<Screw>,
}

impl ConjugateGradients {
    pub fn new(nodes: usize) -> Self {
        // With the node that cut springs lead to.
        let zeros = vec![Screw::default(); nodes + 1];
        let direction = Direction { motion: zeros.clone(), reaction: zeros };
        Self {
            residual: vec![Screw::default(); nodes],
            preconditioned: direction.clone(),
            direction,
            energy: None,
        }
    }

    pub fn restart(&mut self) {
        self.energy = None;
    }

    /// Adds to `motion`. Returns whether there was anything to gain.
    pub fn step<C: Cpu>(
        &mut self,
        cpu: C,
        preconditioner: &mut impl Preconditioner,
        motion: &mut [Screw],
    ) -> bool {
        cpu.run(
            #[inline(always)]
            || {
                preconditioner.cycle(
                    cpu,
                    &self.residual,
                    &mut self.preconditioned.motion,
                    &mut self.preconditioned.reaction,
                );
                self.advance(cpu, motion)
            },
        )
    }

    #[inline(always)]
    fn advance<C: Cpu>(&mut self, cpu: C, motion: &mut [Screw]) -> bool {
        let Self { residual, preconditioned, direction, energy: former } = self;
        let [mut gain, mut energy, mut overlap] = [cpu.splat(0.0); 3];
        for (node, residual) in residual.iter().enumerate() {
            let estimated = preconditioned.motion[node].on(cpu);
            gain = gain + estimated.times(residual.on(cpu));
            energy = energy + estimated.times(preconditioned.reaction[node].on(cpu));
            if former.is_some() {
                overlap = overlap + estimated.times(direction.reaction[node].on(cpu));
            }
        }
        let beta = former.map_or(0.0, |former| overlap.sum() / former);
        let energy = energy.sum() - beta * overlap.sum();
        let alpha = gain.sum() / energy;
        if !(energy > 0.0 && alpha.abs() < LARGEST_ALPHA) {
            return false;
        }

        std::mem::swap(preconditioned, direction);
        let (is_conjugated, beta, alpha) =
            (former.replace(energy).is_some(), cpu.splat(beta), cpu.splat(alpha));
        for (node, (residual, motion)) in residual.iter_mut().zip(motion).enumerate() {
            let (mut way, mut reaction) =
                (direction.motion[node].on(cpu), direction.reaction[node].on(cpu));
            if is_conjugated {
                way = way - preconditioned.motion[node].on(cpu) * beta;
                reaction = reaction - preconditioned.reaction[node].on(cpu) * beta;
                (direction.motion[node], direction.reaction[node]) = (way.pack(), reaction.pack());
            }
            *motion = (motion.on(cpu) + way * alpha).pack();
            *residual = (residual.on(cpu) - reaction * alpha).pack();
        }
        true
    }
}
