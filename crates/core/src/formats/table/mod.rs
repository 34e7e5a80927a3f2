//! Tables, as CSV files and as rows on the clipboard: of a library, of balance targets and of damage.

mod cells;
mod columns;
mod materials;
mod numbers;
mod records;
mod samples;
mod targets;

pub use materials::{MaterialTable, parse_material_table, read_material_table, table_text};
pub use targets::{import_targets, targets_csv};

pub(crate) use cells::escape_cell;
pub(crate) use materials::{encode, has_materials};
pub(crate) use samples::{has_samples, read_samples};

pub const TABLE_EXTENSIONS: [&str; 3] = ["csv", "tsv", "txt"];
