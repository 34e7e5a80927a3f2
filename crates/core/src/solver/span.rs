//! The interval of values that a search tries.

use crate::{
    figures::rounded,
    material::{Material, Property},
};

/// The values of a property that are tried. Both ends are above 0, because the steps are factors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchSpan {
    pub property: Property,
    pub low: f32,
    pub high: f32,
}

impl SearchSpan {
    /// Covers the property's slider, and a factor of 30 to either side of the material's value. The
    /// span of a threshold ends at the other threshold.
    pub fn usual(property: Property, material: &Material) -> Self {
        let slider_end = *property.usual_range().end();
        let slider_start = if slider_end > 1e3 { 0.01 } else { 0.001 };
        let value = material.get(property);
        let center = if value.is_normal() && value > 0.0 { value } else { 1.0 };

        let wide = Self {
            property,
            low: to_four_figures(f64::from(center / 30.0).min(slider_start)).max(f32::MIN_POSITIVE),
            high: to_four_figures(f64::from(center) * 30.0).max(slider_end),
        };
        let limited = match property {
            Property::MinDamageThreshold => Self { high: material.max_damage_threshold, ..wide },
            Property::MaxDamageThreshold => Self { low: material.min_damage_threshold, ..wide },
            _ => wide,
        };
        if limited.is_valid() { limited } else { wide }
    }

    /// A decade to either side of the material's value, which suits the coarse steps of a map.
    pub fn around(property: Property, material: &Material) -> Self {
        let value = f64::from(material.get(property));
        let near = Self {
            property,
            low: to_four_figures(value / 10.0),
            high: to_four_figures(value * 10.0),
        };
        if near.is_valid() { near } else { Self::usual(property, material) }
    }

    pub fn is_valid(&self) -> bool {
        0.0 < self.low && self.low < self.high && self.high.is_finite()
    }

    /// This many values from `low` to `high`, evenly spaced on a logarithmic scale.
    pub(super) fn grid(&self, points: usize) -> Vec<f32> {
        let low = f64::from(self.low);
        let ratio = f64::from(self.high) / low;
        let mut values = vec![self.low];
        for step in 1..points - 1 {
            values.push(to_four_figures(low * ratio.powf(step as f64 / (points - 1) as f64)));
        }
        values.push(self.high);
        values
    }
}

/// Rounds a value before it is tried, so that the value which is shown is exactly the one that was tried.
pub(super) fn to_four_figures(value: f64) -> f32 {
    (rounded(value, 4) as f32).min(f32::MAX)
}
