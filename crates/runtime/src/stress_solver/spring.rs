//! The 6 × 6 blocks of the stiffness matrix, each stored as a spring between two rigid bodies.

use glam::DVec3;

use super::{
    lanes::{Cpu, Lanes, Packed},
    screw::Screw,
};

/// A running sum of spring forces, with their moments about the origin.
#[derive(Clone, Copy)]
pub(super) struct ForceSum<V> {
    partial: Screw<V>,
    /// The negative terms of the moments. They need a shuffle, which is done once for the whole sum.
    unshuffled: V,
}

impl<V: Lanes> ForceSum<V> {
    #[inline(always)]
    pub fn zero(cpu: impl Cpu<Lanes = V>) -> Self {
        let zero = cpu.splat(0.0);
        Self { partial: Screw { linear: zero, angular: zero }, unshuffled: zero }
    }

    #[inline(always)]
    pub fn total(self) -> Screw<V> {
        Screw { linear: self.partial.linear, angular: self.partial.angular - self.unshuffled.zxy() }
    }
}

/// A spring on an edge: a [`UnitSpring`] on the finest level, and a [`Spring`] on the coarse ones.
pub(super) trait Elastic: Copy + Default {
    /// Adds to `sum` the force that holds the spring at `stretch`, the relative motion of its ends.
    fn add_force<C: Cpu>(&self, cpu: C, stretch: Screw<C::Lanes>, sum: &mut ForceSum<C::Lanes>);

    fn to_spring(&self) -> Spring;

    /// Whether `bond` can be part of this spring. It tells apart bonds between the same two nodes.
    fn may_hold(&self, bond: UnitSpring) -> bool;

    /// Subtracts one of the bonds that the spring stands for. Returns whether any bond is left.
    fn remove_bond(&mut self, bond: UnitSpring) -> bool;
}

/// One bond: a stiffness of 1 against both translation and rotation at its point.
#[derive(Clone, Copy, Default)]
pub(super) struct UnitSpring {
    pub point: Packed,
}

impl Elastic for UnitSpring {
    #[inline(always)]
    fn add_force<C: Cpu>(&self, cpu: C, stretch: Screw<C::Lanes>, sum: &mut ForceSum<C::Lanes>) {
        let point = cpu.load(&self.point);
        let Screw { linear, angular } = stretch.motion_at(point);
        sum.partial = sum.partial + Screw { linear, angular: angular + point.yzx() * linear };
        sum.unshuffled = sum.unshuffled + point * linear;
    }

    #[inline(always)]
    fn to_spring(&self) -> Spring {
        Spring {
            point: self.point,
            stiffness: 1.0,
            diagonal: DVec3::ONE.into(),
            ..Spring::default()
        }
    }

    fn may_hold(&self, bond: UnitSpring) -> bool {
        self.point == bond.point
    }

    fn remove_bond(&mut self, _: UnitSpring) -> bool {
        false
    }
}

/// The exact equivalent of any number of bonds in parallel.
///
/// Springs combine as rigid bodies do: `stiffness` like the mass, `point` like the centre of mass,
/// and the rotational stiffness like the inertia tensor.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spring {
    /// The mean of the bonds' points. About this point, translation and rotation are uncoupled.
    point: Packed,
    /// The xx, yy and zz entries of the symmetric matrix that resists rotation about `point`.
    diagonal: Packed,
    /// The xy, yz and zx entries of that matrix.
    off_diagonal: Packed,
    /// The stiffness against translation at `point`, in every direction. It equals the number of bonds.
    stiffness: f64,
}

impl Elastic for Spring {
    #[inline(always)]
    fn add_force<C: Cpu>(&self, cpu: C, stretch: Screw<C::Lanes>, sum: &mut ForceSum<C::Lanes>) {
        let point = cpu.load(&self.point);
        let off_diagonal = cpu.load(&self.off_diagonal);
        let rotation = stretch.angular;

        let force = stretch.motion_at(point).linear * cpu.splat(self.stiffness);
        let moment = cpu.load(&self.diagonal) * rotation + off_diagonal * rotation.yzx();
        sum.partial = sum.partial + Screw { linear: force, angular: moment + point.yzx() * force };
        sum.unshuffled = sum.unshuffled + (point * force - off_diagonal * rotation);
    }

    #[inline(always)]
    fn to_spring(&self) -> Spring {
        *self
    }

    fn may_hold(&self, _: UnitSpring) -> bool {
        true
    }

    fn remove_bond(&mut self, bond: UnitSpring) -> bool {
        self.combine(&bond.to_spring(), -1.0);
        self.stiffness > 0.0
    }
}

impl Spring {
    /// Puts `other` in parallel with this spring.
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.combine(other, 1.0);
    }

    /// Adds `other` by the parallel axis theorem, or subtracts it if `sign` is -1.
    #[inline(always)]
    fn combine(&mut self, other: &Self, sign: f64) {
        let stiffness = self.stiffness + sign * other.stiffness;
        if stiffness == 0.0 {
            *self = Self::default();
            return;
        }

        let share = sign * other.stiffness / stiffness;
        let offset = other.point.vector() - self.point.vector();
        // The counterpart of the reduced mass of two bodies.
        let reduced = self.stiffness * share;
        let squares = offset * offset;
        let sum = |own: Packed, added: Packed| own.vector() + added.vector() * sign;
        let diagonal =
            sum(self.diagonal, other.diagonal) + (squares.yzx() + squares.zxy()) * reduced;
        let off_diagonal =
            sum(self.off_diagonal, other.off_diagonal) - offset * offset.yzx() * reduced;
        *self = Self {
            point: (self.point.vector() + offset * share).into(),
            diagonal: diagonal.into(),
            off_diagonal: off_diagonal.into(),
            stiffness,
        };
    }

    /// The inverse block. A spring without bonds gets zero, so that a node without bonds stays still.
    pub fn compliance(&self) -> Compliance {
        if self.stiffness == 0.0 {
            return Compliance::default();
        }

        // The inverse of a symmetric matrix is its cofactors over its determinant.
        let diagonal = self.diagonal.vector();
        let off = self.off_diagonal.vector();
        let cofactors = diagonal.yzx() * diagonal.zxy() - off.yzx() * off.yzx();
        let off_cofactors = off.yzx() * off.zxy() - off * diagonal.zxy();
        let determinant =
            diagonal.x * cofactors.x + off.x * off_cofactors.x + off.z * off_cofactors.z;
        let scale = determinant.recip();
        Compliance {
            point: self.point,
            diagonal: (cofactors * scale).into(),
            off_diagonal: (off_cofactors * scale).into(),
            inverse_stiffness: self.stiffness.recip(),
        }
    }
}

/// The inverse of a [`Spring`], laid out in the same way.
#[derive(Clone, Copy, Default)]
pub(super) struct Compliance {
    point: Packed,
    diagonal: Packed,
    off_diagonal: Packed,
    inverse_stiffness: f64,
}

impl Compliance {
    /// The motion at which the spring balances `force`.
    #[inline(always)]
    pub fn stretch_for<C: Cpu>(&self, cpu: C, force: Screw<C::Lanes>) -> Screw<C::Lanes> {
        let point = cpu.load(&self.point);
        let off_diagonal = cpu.load(&self.off_diagonal);
        let moment = force.force_about(point).angular;
        let at_point = Screw {
            linear: force.linear * cpu.splat(self.inverse_stiffness),
            angular: cpu.load(&self.diagonal) * moment
                + off_diagonal * moment.yzx()
                + (off_diagonal * moment).zxy(),
        };
        at_point.motion_at(cpu.splat(0.0) - point)
    }
}
