//! What a run is made from, besides the library: the configuration and the scenario.

mod configuration;
mod crash_figure;
mod debris;
mod expectation;
mod family;
mod flaw;
mod force;
mod parameter;
mod renamed_parts;
mod rule_set;
mod scenario;
mod source;
mod vehicle;
mod weapon;

pub use configuration::Configuration;
pub(crate) use crash_figure::CrashFigure;
pub(crate) use debris::DebrisBudget;
pub(crate) use expectation::Expectation;
pub(crate) use family::{Family, MaterialRef, Part};
pub(crate) use flaw::{Flaw, Step};
pub(crate) use force::{
    Action, Capsule, Force, ForceId, ImpactSpread, Projectile, Shear, ShockWave, Shot, Triangle,
};
#[cfg(any(feature = "gui", test))]
pub(crate) use force::{Impulse, Wind};
pub(crate) use parameter::{LONGEST_RUN, Parameter, Slot};
#[cfg(feature = "gui")]
pub(crate) use renamed_parts::RenamedParts;
pub(crate) use rule_set::{RuleSet, engine_sweeps};
pub use scenario::Scenario;
pub(crate) use source::{
    AssetFile, AssetSource, Link, Loaded, LocatedTextures, MeshAsset, Recipe, Stamp, Target,
};
pub(crate) use vehicle::{BodyKind, CarPart, Crash, CrashKind, Front};
pub(crate) use weapon::Weapon;
#[cfg(any(feature = "gui", test))]
pub(crate) use weapon::{WeaponForce, WeaponIcon};
