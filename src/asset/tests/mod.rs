mod cuts;
mod hollow;
mod meshes;
pub(crate) mod models;
mod pieces;
mod shapes;
pub(crate) mod validator;
