//! The codecs: each turns the bytes of a file format into values, and back. No reader panics on bad
//! input.

pub(crate) mod baseline;
pub(crate) mod break_events;
mod collada;
pub(crate) mod comments;
mod content;
pub(crate) mod damage_log;
mod encode_error;
pub(crate) mod fbx;
pub(crate) mod gltf;
pub(crate) mod godot;
pub(crate) mod jbeam;
mod line_fault;
mod link_paths;
pub(crate) mod locate;
pub(crate) mod mesh;
pub(crate) mod native;
pub(crate) mod o3de;
mod obj;
pub(crate) mod pose_textures;
pub(crate) mod scene;
mod series;
pub(crate) mod snapshot;
mod stl;
pub(crate) mod table;
#[cfg(test)]
pub(crate) mod tests;
mod texture;
mod xml;

pub use baseline::save_baseline;
pub use content::{Content, FileKind};
pub use damage_log::OpenedLog;
pub use jbeam::JBEAM_EXTENSIONS;
pub use mesh::{MESH_EXTENSIONS, is_mesh};
pub use o3de::blast::fixture::two_cubes;
pub use table::{
    MaterialTable, TABLE_EXTENSIONS, import_targets, parse_material_table, read_material_table,
    table_text, targets_csv,
};
pub use texture::{IMAGE_EXTENSIONS, load_texture};
pub use xml::replace_invalid_xml_chars;

pub(crate) use content::{MOST_MATERIALS, too_many_materials, with_article};
pub(crate) use encode_error::EncodeError;
pub(crate) use line_fault::LineFault;
pub(crate) use mesh::is_in_folders_of_mesh;
pub(crate) use native::Native;
pub(crate) use o3de::{
    blast::BlastFile,
    configuration::{guid_of, has_single_materials},
    materials::new_single_bytes,
};
pub(crate) use table::escape_cell;
pub(crate) use texture::{ImageBudget, load_texture_within};
