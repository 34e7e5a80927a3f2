//! The state of the rule set that decides the health of a fracturing object's bonds.

use blastlab_runtime::{Cohesion, Destructible, InitialState, Instance};

use super::{
    model::ObjectModel,
    o3de::{self, EngineFamily},
};
use crate::material::RuleSet;

#[derive(Clone)]
pub(super) enum Rules {
    Documented(Box<Destructible>),
    O3de(Box<EngineFamily>),
    /// Fixed scenery, which no rules apply to.
    Scenery(Box<Instance>),
}

impl Rules {
    /// The undamaged object under the rule set of its setup.
    pub fn new(model: &ObjectModel) -> Self {
        let mut rules = match model.setup.rules {
            _ if model.setup.is_scenery => Self::Scenery(Box::new(scenery(model))),
            RuleSet::Documented => Self::Documented(Box::new(Destructible::new(
                model.runtime_asset.clone(),
                model.settings,
            ))),
            RuleSet::O3de => {
                Self::O3de(Box::new(EngineFamily::new(model, o3de::initial_state(model))))
            }
        };
        rules.instance_mut().place_at(model.setup.start.pose);
        rules
    }

    pub fn instance(&self) -> &Instance {
        match self {
            Self::Documented(destructible) => destructible.instance(),
            Self::O3de(family) => &family.instance,
            Self::Scenery(instance) => instance,
        }
    }

    pub fn instance_mut(&mut self) -> &mut Instance {
        match self {
            Self::Documented(destructible) => destructible.instance_mut(),
            Self::O3de(family) => &mut family.instance,
            Self::Scenery(instance) => instance,
        }
    }
}

/// An instance of which every chunk is pinned to its place, anchored or not.
fn scenery(model: &ObjectModel) -> Instance {
    let pinned_groups = model.asset.support_ids().map(|chunk| vec![chunk]).collect();
    let initial = InitialState {
        full_health: vec![1.0; model.runtime_asset.graph().bonds().len()],
        cohesion: Cohesion { pinned_groups, ..Cohesion::default() },
        debris: model.setup.debris,
    };
    Instance::new(model.runtime_asset.clone(), initial)
}
