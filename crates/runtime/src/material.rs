//! The six numbers of a Blast material, and the formulas that use them.

/// How bonds take damage. The numbers are `f32`, as they are in the engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BondMaterial {
    /// The health that each bond starts with.
    pub health: f32,
    /// Impulses are divided by this to give stress. A higher value resists impacts better.
    pub force_divider: f32,
    /// An amount of vector damage that is not above this does nothing.
    pub min_damage_threshold: f32,
    /// The most health that one amount of vector damage takes.
    pub max_damage_threshold: f32,
    /// The weight of the linear impulse in a bond's stress.
    pub stress_linear_factor: f32,
    /// The weight of the angular impulse in a bond's stress.
    pub stress_angular_factor: f32,
}

impl Default for BondMaterial {
    /// The values of a new material in O3DE.
    fn default() -> Self {
        Self {
            health: 1.0,
            force_divider: 1.0,
            min_damage_threshold: 0.0,
            max_damage_threshold: 1.0,
            stress_linear_factor: 1.0,
            stress_angular_factor: 1.0,
        }
    }
}

impl BondMaterial {
    /// The health that a bond loses when `amount` of vector damage reaches it.
    #[inline]
    pub fn vector_damage(&self, amount: f32) -> f32 {
        if amount > self.min_damage_threshold { amount.min(self.max_damage_threshold) } else { 0.0 }
    }

    /// Health so small that it is only a rounding remainder, and counts as none. Without this, nine
    /// hits of 0.7 could leave something of a Health of 6.3.
    pub fn negligible_health(&self) -> f64 {
        f64::from(self.health) * f64::from(f32::EPSILON)
    }

    /// The sizes of a linear and an angular impulse, weighted by the two stress factors.
    #[inline]
    pub fn weighted_impulse(&self, linear: f64, angular: f64) -> f64 {
        f64::from(self.stress_linear_factor) * linear
            + f64::from(self.stress_angular_factor) * angular
    }

    /// The stress that an impulse puts on each of the `bond_count` bonds that share it. A bond breaks
    /// when its stress is above its health.
    #[inline]
    pub fn stress(&self, linear: f64, angular: f64, bond_count: u32) -> f64 {
        self.weighted_impulse(linear, angular)
            / (f64::from(self.force_divider) * f64::from(bond_count))
    }
}
