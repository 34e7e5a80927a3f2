//! The state of the rule set that decides the health of a fracturing object's bonds.

use blastlab_runtime::{Destructible, Instance};

use super::{
    model::ObjectModel,
    o3de::{self, EngineFamily},
};
use crate::material::RuleSet;

#[derive(Clone)]
pub(super) enum Rules {
    Documented(Box<Destructible>),
    O3de(Box<EngineFamily>),
}

impl Rules {
    /// The undamaged object under the rule set of its setup.
    pub fn new(model: &ObjectModel) -> Self {
        match model.setup.rules {
            RuleSet::Documented => Self::Documented(Box::new(Destructible::new(
                model.runtime_asset.clone(),
                model.settings,
            ))),
            RuleSet::O3de => {
                Self::O3de(Box::new(EngineFamily::new(model, o3de::initial_state(model))))
            }
        }
    }

    pub fn instance(&self) -> &Instance {
        match self {
            Self::Documented(destructible) => destructible.instance(),
            Self::O3de(family) => &family.instance,
        }
    }

    pub fn instance_mut(&mut self) -> &mut Instance {
        match self {
            Self::Documented(destructible) => destructible.instance_mut(),
            Self::O3de(family) => &mut family.instance,
        }
    }
}
