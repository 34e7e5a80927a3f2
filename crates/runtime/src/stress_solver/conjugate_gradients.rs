//! Flexible conjugate gradients, which allow a preconditioner that is itself an iteration.
//!
//! Each search direction is made K-orthogonal to the previous one explicitly. The preconditioner
//! returns `K z` along with `z`, so a step needs no matrix product of its own.

use super::{
    lanes::{Cpu, Lanes},
    screw::Screw,
};

/// The step length is normally near 1. A longer step than this would only chase rounding errors along
/// the null space of a free piece.
const MAX_STEP_LENGTH: f64 = 1e6;

pub(super) trait Preconditioner {
    /// Sets `motion` to roughly `K⁻¹ forces`, and `reaction` to exactly `K motion`.
    fn apply<C: Cpu>(
        &mut self,
        cpu: C,
        forces: &[Screw],
        motion: &mut [Screw],
        reaction: &mut [Screw],
    );
}

/// The state and the work vectors of the iteration. The solution itself belongs to the caller.
#[derive(Clone)]
pub(super) struct ConjugateGradients {
    /// `r = f - K u` for each node. The caller sets it before the first step.
    pub residual: Vec<Screw>,
    /// `z`, the preconditioned residual.
    preconditioned: SearchVector,
    /// `p`, the direction of the latest step.
    direction: SearchVector,
    /// `pᵀK p`. `None` until the first step after a restart.
    direction_energy: Option<f64>,
}

/// A motion of all nodes, and K times that motion. Each has a zero at the end, for cut springs to read.
#[derive(Clone)]
struct SearchVector {
    motion: Vec<Screw>,
    reaction: Vec<Screw>,
}

/// The scalars of one step: `p = z - beta p`, then `u += alpha p`.
struct StepCoefficients {
    alpha: f64,
    beta: f64,
    /// `pᵀK p` of the new direction.
    energy: f64,
}

impl ConjugateGradients {
    pub fn new(node_count: usize) -> Self {
        let zeros = vec![Screw::default(); node_count + 1];
        let direction = SearchVector { motion: zeros.clone(), reaction: zeros };
        Self {
            residual: vec![Screw::default(); node_count],
            preconditioned: direction.clone(),
            direction,
            direction_energy: None,
        }
    }

    /// Forgets the previous direction. Call it whenever the residual or the matrix has changed.
    pub fn restart(&mut self) {
        self.direction_energy = None;
    }

    /// Takes one step, and adds it to `motion`. Returns false, and leaves `motion` and the residual as
    /// they are, if no step can improve on them.
    pub fn step<C: Cpu>(
        &mut self,
        cpu: C,
        preconditioner: &mut impl Preconditioner,
        motion: &mut [Screw],
    ) -> bool {
        // The recursion through the levels stops inlining here, so each step enables SIMD anew.
        cpu.run(
            #[inline(always)]
            || {
                preconditioner.apply(
                    cpu,
                    &self.residual,
                    &mut self.preconditioned.motion,
                    &mut self.preconditioned.reaction,
                );
                let coefficients = self.coefficients(cpu);
                let is_useful =
                    coefficients.energy > 0.0 && coefficients.alpha.abs() < MAX_STEP_LENGTH;
                if is_useful {
                    self.advance(cpu, &coefficients, motion);
                }
                is_useful
            },
        )
    }

    /// Gets all three dot products in one pass. The new direction's energy follows from them, as
    /// `pᵀK p = zᵀK z - beta zᵀK p_old`.
    #[inline(always)]
    fn coefficients<C: Cpu>(&self, cpu: C) -> StepCoefficients {
        let mut z_dot_r = cpu.splat(0.0);
        let mut z_dot_kz = cpu.splat(0.0);
        let mut z_dot_kp = cpu.splat(0.0);
        for (node, residual) in self.residual.iter().enumerate() {
            let z = self.preconditioned.motion[node].load(cpu);
            z_dot_r = z_dot_r + z.dot_lanes(residual.load(cpu));
            z_dot_kz = z_dot_kz + z.dot_lanes(self.preconditioned.reaction[node].load(cpu));
            if self.direction_energy.is_some() {
                z_dot_kp = z_dot_kp + z.dot_lanes(self.direction.reaction[node].load(cpu));
            }
        }

        let beta = self.direction_energy.map_or(0.0, |energy| z_dot_kp.sum() / energy);
        let energy = z_dot_kz.sum() - beta * z_dot_kp.sum();
        StepCoefficients { alpha: z_dot_r.sum() / energy, beta, energy }
    }

    /// Updates the direction, the solution and the residual in one pass.
    #[inline(always)]
    fn advance<C: Cpu>(&mut self, cpu: C, coefficients: &StepCoefficients, motion: &mut [Screw]) {
        let alpha = cpu.splat(coefficients.alpha);
        let beta = cpu.splat(coefficients.beta);
        let has_previous = self.direction_energy.replace(coefficients.energy).is_some();

        // After the swap `direction` holds z, which is all that the first step needs.
        std::mem::swap(&mut self.preconditioned, &mut self.direction);
        let Self { residual, preconditioned: previous, direction, .. } = self;
        for (node, (residual, motion)) in residual.iter_mut().zip(motion).enumerate() {
            let mut step = direction.motion[node].load(cpu);
            let mut reaction = direction.reaction[node].load(cpu);
            if has_previous {
                step = step - previous.motion[node].load(cpu) * beta;
                reaction = reaction - previous.reaction[node].load(cpu) * beta;
                direction.motion[node] = step.pack();
                direction.reaction[node] = reaction.pack();
            }
            *motion = (motion.load(cpu) + step * alpha).pack();
            *residual = (residual.load(cpu) - reaction * alpha).pack();
        }
    }
}
