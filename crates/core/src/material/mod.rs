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

pub use color::Color;
pub use definition::Material;
pub use id::MaterialId;
pub use interior::{Grain, ImagePath, Tile};
pub use library::Library;
pub use merge::{Merge, MergeChange};
pub use origin::{Form, Origin};
pub use property::Property;
pub use rule_set::RuleSet;
pub use validation::{Fault, LibraryProblem, MaterialField};
pub use variant::{FitBasis, Reference, Variant};

pub(crate) use density::Density;
pub(crate) use interior::Interior;
pub(crate) use library::normalized_name;
pub(crate) use merge::MergeRow;
