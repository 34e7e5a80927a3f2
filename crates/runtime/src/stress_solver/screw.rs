use std::ops::{Add, Mul, Sub};

use super::lanes::{Cpu, Lanes, Packed};

/// A small rigid motion, or a force with its moment, taken at the origin. With one origin for all
/// nodes, those that move together have equal motions and their forces simply add up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Screw<V = Packed> {
    /// In the order z, x, y, which is how a cross product comes out with the fewest shuffles.
    pub linear: V,
    pub angular: V,
}

impl Screw {
    #[inline(always)]
    pub fn on<C: Cpu>(&self, cpu: C) -> Screw<C::Lanes> {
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
        let moment = point.yzx() * self.linear - (point * self.linear).zxy();
        Self { linear: self.linear, angular: self.angular - moment }
    }

    /// The same motion, with its velocity taken at `point`.
    #[inline(always)]
    pub fn motion_at(self, point: V) -> Self {
        let swing = self.angular * point.yzx() - self.angular.yzx() * point;
        Self { linear: self.linear + swing, angular: self.angular }
    }

    /// Its numbers add up to the dot product.
    #[inline(always)]
    pub fn times(self, other: Self) -> V {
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
