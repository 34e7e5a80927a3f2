mod meshes;
pub(crate) mod models;
mod shapes;
pub(crate) mod validator;
