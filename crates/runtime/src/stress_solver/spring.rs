//! What resists the relative motion of two rigid bodies.

use glam::DVec3;

use super::{
    lanes::{Cpu, Lanes, Packed},
    screw::Screw,
};

/// A sum of the forces of springs.
#[derive(Clone, Copy)]
pub(super) struct Pull<V> {
    sum: Screw<V>,
    /// Still to be shuffled and taken off the moment, which is done once for all the springs.
    reverse: V,
}

impl<V: Lanes> Pull<V> {
    #[inline(always)]
    pub fn none(cpu: impl Cpu<Lanes = V>) -> Self {
        let zero = cpu.splat(0.0);
        Self { sum: Screw { linear: zero, angular: zero }, reverse: zero }
    }

    #[inline(always)]
    pub fn total(self) -> Screw<V> {
        Screw { linear: self.sum.linear, angular: self.sum.angular - self.reverse.zxy() }
    }
}

pub(super) trait Elastic: Copy + Default {
    /// Adds the force that it takes to stretch it so.
    fn add_force<C: Cpu>(&self, cpu: C, stretch: Screw<C::Lanes>, pull: &mut Pull<C::Lanes>);
    fn spring(&self) -> Spring;
    /// Tells apart the springs between the same two nodes.
    fn may_hold(&self, bond: UnitSpring) -> bool;
    /// Takes out one of the bonds that it stands for. Returns whether any is left.
    fn lose(&mut self, bond: UnitSpring) -> bool;
}

/// One bond, at its point.
#[derive(Clone, Copy, Default)]
pub(super) struct UnitSpring(pub Packed);

impl Elastic for UnitSpring {
    #[inline(always)]
    fn add_force<C: Cpu>(&self, cpu: C, stretch: Screw<C::Lanes>, pull: &mut Pull<C::Lanes>) {
        let point = cpu.load(&self.0);
        let Screw { linear, angular } = stretch.motion_at(point);
        pull.sum = pull.sum + Screw { linear, angular: angular + point.yzx() * linear };
        pull.reverse = pull.reverse + point * linear;
    }

    #[inline(always)]
    fn spring(&self) -> Spring {
        Spring { point: self.0, stiffness: 1.0, diagonal: DVec3::ONE.into(), ..Spring::default() }
    }

    fn may_hold(&self, bond: UnitSpring) -> bool {
        self.0 == bond.0
    }

    fn lose(&mut self, _: UnitSpring) -> bool {
        false
    }
}

/// Any number of bonds side by side act exactly like one of these.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spring {
    point: Packed,
    /// With `off_diagonal` (xy, yz, zx), the symmetric matrix that resists turning about `point`.
    diagonal: Packed,
    off_diagonal: Packed,
    /// Against movement at `point`, the same in every direction. It is the number of bonds.
    stiffness: f64,
}

impl Elastic for Spring {
    #[inline(always)]
    fn add_force<C: Cpu>(&self, cpu: C, stretch: Screw<C::Lanes>, pull: &mut Pull<C::Lanes>) {
        let (point, off_diagonal) = (cpu.load(&self.point), cpu.load(&self.off_diagonal));
        let (linear, turn) =
            (stretch.motion_at(point).linear * cpu.splat(self.stiffness), stretch.angular);
        let moment = cpu.load(&self.diagonal) * turn + off_diagonal * turn.yzx();
        pull.sum = pull.sum + Screw { linear, angular: moment + point.yzx() * linear };
        pull.reverse = pull.reverse + (point * linear - off_diagonal * turn);
    }

    #[inline(always)]
    fn spring(&self) -> Spring {
        *self
    }

    fn may_hold(&self, _: UnitSpring) -> bool {
        true
    }

    fn lose(&mut self, bond: UnitSpring) -> bool {
        self.add(&bond.spring(), -1.0);
        self.stiffness > 0.0
    }
}

impl Spring {
    /// Puts `other` beside it, or with a `sign` of -1 takes it away. Springs combine as masses and
    /// inertias do.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, sign: f64) {
        let stiffness = self.stiffness + sign * other.stiffness;
        if stiffness == 0.0 {
            return *self = Self::default();
        }
        let (share, apart) =
            (sign * other.stiffness / stiffness, other.point.vector() - self.point.vector());
        let (weight, squares) = (self.stiffness * share, apart * apart);
        let sum = |own: Packed, added: Packed| own.vector() + added.vector() * sign;
        *self = Self {
            point: (self.point.vector() + apart * share).into(),
            diagonal: (sum(self.diagonal, other.diagonal)
                + (squares.yzx() + squares.zxy()) * weight)
                .into(),
            off_diagonal: (sum(self.off_diagonal, other.off_diagonal)
                - apart * apart.yzx() * weight)
                .into(),
            stiffness,
        };
    }

    pub fn compliance(&self) -> Compliance {
        if self.stiffness == 0.0 {
            return Compliance::default();
        }
        let (diagonal, off) = (self.diagonal.vector(), self.off_diagonal.vector());
        let minors = diagonal.yzx() * diagonal.zxy() - off.yzx() * off.yzx();
        let off_minors = off.yzx() * off.zxy() - off * diagonal.zxy();
        let scale = (diagonal.x * minors.x + off.x * off_minors.x + off.z * off_minors.z).recip();
        Compliance(Self {
            point: self.point,
            diagonal: (minors * scale).into(),
            off_diagonal: (off_minors * scale).into(),
            stiffness: self.stiffness.recip(),
        })
    }
}

/// The inverse of a [`Spring`].
#[derive(Clone, Copy, Default)]
pub(super) struct Compliance(Spring);

impl Compliance {
    #[inline(always)]
    pub fn stretch_for<C: Cpu>(&self, cpu: C, force: Screw<C::Lanes>) -> Screw<C::Lanes> {
        let Spring { point, diagonal, off_diagonal, stiffness } = &self.0;
        let (point, off_diagonal) = (cpu.load(point), cpu.load(off_diagonal));
        let moment = force.force_about(point).angular;
        let angular = cpu.load(diagonal) * moment
            + off_diagonal * moment.yzx()
            + (off_diagonal * moment).zxy();
        Screw { linear: force.linear * cpu.splat(*stiffness), angular }
            .motion_at(cpu.splat(0.0) - point)
    }
}
