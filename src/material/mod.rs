//! Materials, the table that describes their properties, and libraries of them.

mod color;
mod definition;
mod density;
mod id;
mod interior;
mod library;
mod merge;
mod origin;
mod property;
mod rule_set;
mod validation;
mod variant;

pub(crate) use color::Color;
pub use definition::Material;
pub(crate) use density::Density;
pub use id::MaterialId;
pub(crate) use interior::{Grain, ImagePath, Interior, Tile};
pub use library::Library;
pub(crate) use library::plain_name;
pub(crate) use merge::MergeRow;
#[cfg(any(feature = "gui", test))]
pub(crate) use merge::{Change, Merge};
pub(crate) use origin::{Form, Origin};
pub use property::Property;
pub(crate) use rule_set::RuleSet;
pub(crate) use validation::{Field, Problem};
pub(crate) use variant::{Reference, Variant};
