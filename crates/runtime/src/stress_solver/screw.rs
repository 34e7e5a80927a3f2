//! The six numbers that the solver has for each node: a twist or a wrench.

use std::ops::{Add, Mul, Sub};

use super::lanes::{Cpu, Lanes, Packed};

/// A small rigid motion (a twist), or a force with its moment (a wrench), taken at the origin.
///
/// All nodes share one origin. Nodes that move together therefore have equal motions, and their
/// forces simply add up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Screw<V = Packed> {
    /// The translation or the force. Its components are in the order z, x, y, in which a cross
    /// product needs the fewest shuffles.
    pub linear: V,
    /// The rotation vector or the moment, in the usual order x, y, z.
    pub angular: V,
}

impl Screw {
    /// Loads the stored screw into registers.
    #[inline(always)]
    pub fn load<C: Cpu>(&self, cpu: C) -> Screw<C::Lanes> {
        Screw { linear: cpu.load(&self.linear), angular: cpu.load(&self.angular) }
    }
}

impl<V: Lanes> Screw<V> {
    #[inline(always)]
    pub fn pack(self) -> Screw {
        Screw { linear: self.linear.pack(), angular: self.angular.pack() }
    }

    /// The same force, with its moment taken about `point`.
    #[inline(always)]
    pub fn force_about(self, point: V) -> Self {
        let point_cross_force = point.yzx() * self.linear - (point * self.linear).zxy();
        Self { linear: self.linear, angular: self.angular - point_cross_force }
    }

    /// The same motion, with its translation taken at `point`.
    #[inline(always)]
    pub fn motion_at(self, point: V) -> Self {
        let rotation_cross_point = self.angular * point.yzx() - self.angular.yzx() * point;
        Self { linear: self.linear + rotation_cross_point, angular: self.angular }
    }

    /// The dot product, as three partial sums. A loop adds these up, and sums the lanes once at its end.
    #[inline(always)]
    pub fn dot_lanes(self, other: Self) -> V {
        self.linear * other.linear + self.angular * other.angular
    }
}

impl<V: Lanes> Add for Screw<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<V: Lanes> Sub for Screw<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl<V: Lanes> Mul<V> for Screw<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}
