use crate::{
    figures::rounded,
    material::{Material, Property},
};

/// The values of a property that are tried. Both ends are above 0, as the steps are factors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub property: Property,
    pub low: f32,
    pub high: f32,
}

impl Span {
    /// What its slider covers, and well beyond the value that it has now, but not past the other
    /// threshold.
    pub fn usual(property: Property, material: &Material) -> Self {
        let (now, high) = (material.get(property), *property.usual_range().end());
        let (low, now) = (
            if high > 1e3 { 0.01 } else { 0.001 },
            if now.is_normal() && now > 0.0 { now } else { 1.0 },
        );
        let wide = Self {
            property,
            low: tidy(f64::from(now / 30.0).min(low)).max(f32::MIN_POSITIVE),
            high: tidy(f64::from(now) * 30.0).max(high),
        };
        let valid = match property {
            Property::MinDamageThreshold => Self { high: material.max_damage_threshold, ..wide },
            Property::MaxDamageThreshold => Self { low: material.min_damage_threshold, ..wide },
            _ => wide,
        };
        if valid.is_sound() { valid } else { wide }
    }

    /// A decade each way, which suits the coarse steps of a map.
    pub fn around(property: Property, material: &Material) -> Self {
        let now = f64::from(material.get(property));
        let near = Self { property, low: tidy(now / 10.0), high: tidy(now * 10.0) };
        if near.is_sound() { near } else { Self::usual(property, material) }
    }

    pub fn is_sound(&self) -> bool {
        0.0 < self.low && self.low < self.high && self.high.is_finite()
    }

    pub(super) fn grid(&self, points: usize) -> Vec<f32> {
        let (low, high) = (f64::from(self.low), f64::from(self.high));
        let inner = (1..points - 1)
            .map(|step| tidy(low * (high / low).powf(step as f64 / (points - 1) as f64)));
        std::iter::once(self.low).chain(inner).chain([self.high]).collect()
    }
}

/// To four figures, so that the value which is shown is the one that was tried.
pub(super) fn tidy(value: f64) -> f32 {
    (rounded(value, 4) as f32).min(f32::MAX)
}
