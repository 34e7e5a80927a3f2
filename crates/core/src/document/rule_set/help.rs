//! What the window says of each rule set.

use crate::{
    document::{Action, engine_sweeps},
    material::{Property, RuleSet},
};

impl RuleSet {
    pub fn summary(self) -> &'static str {
        match self {
            Self::Documented => "The model that O3DE's user guide describes.",
            Self::O3de => {
                "What the engine's Blast gem really computes. It differs from its guide in many ways."
            }
        }
    }

    /// The help for the solver's iterations. `documented` is the setting's own help, which is for
    /// the documented rules.
    pub fn iterations_help(self, documented: &'static str) -> &'static str {
        match self {
            Self::Documented => documented,
            Self::O3de => {
                "A budget of bond visits for each tick, so the sweeps are this divided by the bonds. \
                 One sweep always runs, even at 0.\n\
                 More: stress reaches its full value sooner.\n\
                 Less: it creeps up over many ticks, so things break late. \
                 Set both stress factors to 0 to turn stress off."
            }
        }
    }

    /// What a number of iterations comes to on an asset with this many bonds in the solver.
    pub fn iterations_hint(self, iterations: u32, bonds: usize) -> String {
        match (self, engine_sweeps(iterations, bonds)) {
            (Self::Documented, _) => "0 to 50000. 0 turns stress damage off.".to_owned(),
            (Self::O3de, 1) => format!(
                "{iterations} iterations mean a single sweep a tick on this asset's {bonds} bonds. \
                 A second takes {}.",
                2 * (bonds + 1)
            ),
            (Self::O3de, sweeps) => format!(
                "{iterations} iterations mean {sweeps} sweeps a tick on this asset's {bonds} bonds."
            ),
        }
    }

    pub fn help_for(self, property: Property) -> &'static str {
        match (self, property) {
            (Self::Documented, _) => property.help(),
            (Self::O3de, Property::Health) => {
                "What each bond starts with. Damage calls wear it down; \
                 stress from gravity, spin and impacts must exceed what is left of it.\n\
                 More: survives more and harder hits, and carries more weight.\n\
                 At 0 nothing ever splits."
            }
            (Self::O3de, Property::ForceDivider) => {
                "Divides all stress, that of the asset's own weight too. \
                 It has no effect on damage calls, except that at 0 each one's amount is 1.\n\
                 More: stands, and shrugs off impacts.\n\
                 Less: falls under its own weight."
            }
            (Self::O3de, Property::MinDamageThreshold) => {
                "A damage call at or below this is ignored. \
                 It is compared before the falloff, and gives no protection from gravity.\n\
                 More: ignores weak hits.\n\
                 Less: small hits chip away."
            }
            (Self::O3de, Property::MaxDamageThreshold) => {
                "Caps a damage call before the falloff, so the rim of a capped blast gets less too. \
                 At 0 no call does anything.\n\
                 More: one strong blast can break it.\n\
                 Less: it takes several hits, however strong they are."
            }
            (Self::O3de, Property::StressLinearFactor) => {
                "The weight of a bond's solved linear impulse in its stress. \
                 Weight, spin and impacts all cause it.\n\
                 More: crushes under load.\n\
                 Less: carries more. With both factors at 0 there is no stress."
            }
            (Self::O3de, Property::StressAngularFactor) => {
                "The weight of a bond's solved angular impulse in its stress. Any overhang causes it.\n\
                 More: thin and overhanging parts snap.\n\
                 Less: they hold."
            }
        }
    }

    /// A warning, if the action does something else under these rules than its name suggests.
    pub fn caveat(self, action: &Action) -> Option<&'static str> {
        let caveat = match action {
            Action::ShockWave(_) => {
                "In O3DE damage pushes nothing, so what it frees only falls. A weapon throws it."
            }
            Action::Bullet(_) => {
                "O3DE has no bullet. This is one call round the chunks struck, which reaches some \
                 of their neighbours' bonds too. Your game must throw what it frees."
            }
            Action::Shell(_) => {
                "O3DE has no shell. This is two calls, whose damage adds up. Your game must \
                 throw what they free."
            }
            Action::Shear(_) => {
                "In O3DE it also cuts the nearest chunk loose, whatever its Health."
            }
            Action::ImpactSpread(_) => {
                "In O3DE it cuts the nearest chunk loose, and takes at most 1 from other bonds."
            }
            Action::Projectile(_) | Action::Crash(_) => {
                "In O3DE what breaks still stops what hit it."
            }
            Action::Wind(_) => "O3DE has no wind, so this does nothing.",
            Action::Capsule(_) | Action::Triangle(_) | Action::Impulse(_) | Action::Weapon(_) => {
                return None;
            }
        };
        match self {
            Self::Documented => None,
            Self::O3de => Some(caveat),
        }
    }

    /// The title of the load overlay's scale, and the label of its top.
    pub fn load_legend(self) -> [&'static str; 2] {
        match self {
            Self::Documented => ["Gravity and wind, of the minimum threshold", "100%: wears"],
            Self::O3de => ["Stress now, of full health", "100%: breaks"],
        }
    }
}
