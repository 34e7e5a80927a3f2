mod cuts;
mod hollow;
mod meshes;
mod open;
mod pieces;
mod shapes;

use crate::test_support::{models, validator};
