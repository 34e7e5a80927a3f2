//! What a run is made from, besides the library: the configuration and the scenario.

mod configuration;
mod crash_figure;
pub mod debris_settings;
mod expectation;
mod family;
mod flaw;
mod force;
mod hits;
mod parameter;
mod renamed_parts;
mod rule_set;
mod scenario;
mod scene;
mod scene_object;
mod source;
mod target;
mod vehicle;
mod weapon;

pub use configuration::Configuration;
pub use crash_figure::CrashFigure;
pub use expectation::Expectation;
pub use family::{Family, MaterialRef, Part};
pub use flaw::{Flaw, PathStep};
pub use force::{Action, Force, Impulse, Projectile, Shot, Wind};
pub use hits::{HitGoal, HitRange, Hits};
pub use parameter::{LONGEST_RUN, Parameter, ParameterValue};
pub use renamed_parts::RenamedParts;
pub use scenario::Scenario;
pub use scene_object::{Placement, SceneObject};
pub use source::{
    AssetFile, AssetRecipe, AssetSource, Link, LinkedContent, MeshAsset, fracture_settings,
};
pub use target::{Target, Targets};
pub use vehicle::{BodyKind, CarPart, Crash, CrashKind, Front};
pub use weapon::{Weapon, WeaponForce, WeaponIcon};

pub(crate) use rule_set::engine_sweeps;
pub(crate) use scene_object::ActiveObject;
pub(crate) use source::{Loaded, LocatedTextures};
