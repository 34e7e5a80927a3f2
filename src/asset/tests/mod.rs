mod cuts;
mod hollow;
mod meshes;
pub(crate) mod models;
mod open;
mod pieces;
mod shapes;
pub(crate) mod validator;
