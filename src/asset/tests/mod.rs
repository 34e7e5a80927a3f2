mod meshes;
pub(crate) mod models;
mod shapes;
