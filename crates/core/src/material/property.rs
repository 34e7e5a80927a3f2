//! The six properties of a material, each with its names, default, range and help.

use std::ops::RangeInclusive;

/// One of the six numbers that make up a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Property {
    /// The health that each bond starts with.
    Health,
    /// Divides the stress that impacts cause.
    ForceDivider,
    /// Vector damage at or below this is ignored.
    MinDamageThreshold,
    /// The most that one amount of vector damage takes from a bond.
    MaxDamageThreshold,
    /// The weight of linear impulse in stress.
    StressLinearFactor,
    /// The weight of angular impulse in stress.
    StressAngularFactor,
}

/// Everything that the form, the checks and the command line say about a property.
struct Description {
    key: &'static str,
    label: &'static str,
    default: f32,
    usual_range: RangeInclusive<f32>,
    help: &'static str,
}

impl Property {
    /// Every property, in the order of the files and of the form.
    pub const ALL: &[Self] = &[
        Self::Health,
        Self::ForceDivider,
        Self::MinDamageThreshold,
        Self::MaxDamageThreshold,
        Self::StressLinearFactor,
        Self::StressAngularFactor,
    ];

    /// The table of properties. The defaults are O3DE's, so that a field left out of a file means
    /// the same in both programs.
    fn description(self) -> Description {
        match self {
            Self::Health => Description {
                key: "health",
                label: "Health",
                default: 1.0,
                usual_range: 0.0..=1e6,
                help: "What each bond starts with. Blasts, wind and gravity wear it down; an \
                       impact must exceed what is left of it in one tick.\n\
                       More: survives more and harder hits.\n\
                       Less: breaks sooner. Whether it stands for ever is up to the minimum threshold.",
            },
            Self::ForceDivider => Description {
                key: "force_divider",
                label: "Force divider",
                default: 1.0,
                usual_range: 1e-4..=1e4,
                help: "Hardness against impacts: their stress is divided by it. It has no effect \
                       on blasts, wind or gravity.\n\
                       More: shrugs off projectiles and lands in one piece.\n\
                       Less: shatters when struck or dropped.",
            },
            Self::MinDamageThreshold => Description {
                key: "min_damage_threshold",
                label: "Minimum damage threshold",
                default: 0.0,
                usual_range: 0.0..=1e6,
                help: "Vector damage at or below this is ignored. It has no effect on impacts.\n\
                       More: ignores weak hits and carries its own weight for ever.\n\
                       Less: small hits chip away, and gravity and wind wear it down.",
            },
            Self::MaxDamageThreshold => Description {
                key: "max_damage_threshold",
                label: "Maximum damage threshold",
                default: 1.0,
                usual_range: 0.0..=1e6,
                help: "The most health that one hit of vector damage takes from a bond. It has no \
                       effect on impacts.\n\
                       More: one strong blast can break it.\n\
                       Less: it takes several hits, however strong they are.",
            },
            Self::StressLinearFactor => Description {
                key: "stress_linear_factor",
                label: "Stress linear factor",
                default: 1.0,
                usual_range: 0.0..=100.0,
                help: "How much the push and pull of an impact count towards stress.\n\
                       More: crushes and punches through where it is struck.\n\
                       Less: resists direct blows. At 0 only bending and twisting break it.",
            },
            Self::StressAngularFactor => Description {
                key: "stress_angular_factor",
                label: "Stress angular factor",
                default: 1.0,
                usual_range: 0.0..=100.0,
                help: "How much the bending and twisting of an impact count towards stress.\n\
                       More: cracks run far and thin parts snap.\n\
                       Less: damage stays close to the impact.",
            },
        }
    }

    /// The property's name in RON, in JSON and after `--set`.
    pub fn key(self) -> &'static str {
        self.description().key
    }

    /// The property's name in the editor.
    pub fn label(self) -> &'static str {
        self.description().label
    }

    /// The value of a new material, and of one whose file leaves the property out.
    pub fn default_value(self) -> f32 {
        self.description().default
    }

    /// What the property is, and what more or less of it does.
    pub fn help(self) -> &'static str {
        self.description().help
    }

    /// The range that a slider covers. Any finite value that is not negative can be typed.
    pub fn usual_range(self) -> RangeInclusive<f32> {
        self.description().usual_range
    }

    /// A shorter label, for the head of a column.
    pub fn short_label(self) -> &'static str {
        match self {
            Self::Health => "Health",
            Self::ForceDivider => "Force divider",
            Self::MinDamageThreshold => "Min. threshold",
            Self::MaxDamageThreshold => "Max. threshold",
            Self::StressLinearFactor => "Linear factor",
            Self::StressAngularFactor => "Angular factor",
        }
    }
}
