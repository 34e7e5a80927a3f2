//! Names what a vehicle has that the game would act on, and that a crash here does not.

use super::{
    table::{SectionRow, SectionTables},
    value::Value,
};

/// Each group of sections, and what to call it.
const SECTIONS: [(&[&str], &str); 4] = [
    (&["torsionbars", "torsionHydros"], "torsion bars"),
    (&["ropes"], "ropes"),
    (&["energyStorage"], "the weight of fuel"),
    (&["props"], "props, such as needles and pedals"),
];

/// Each group of options, and what to call it.
const OPTIONS: [(&[&str], &str); 5] = [
    (&["breakGroup"], "break groups"),
    (&["couplerTag"], "couplers"),
    (&["deformLimit", "deformLimitExpansion", "deformLimitStress"], "limits of deformation"),
    (&["pressureGroup"], "air pressure"),
    (&["selfCollision"], "collision with itself"),
];

/// The kinds of beam that act as normal ones here, and what they lose by that.
const BEAM_TYPES: [(&str, &str); 3] = [
    ("|ANISOTROPIC", "the stretched stiffness of anisotropic beams"),
    ("|LBEAM", "the third node of L-beams"),
    ("|PRESSURED", "the gas in pressured beams"),
];

/// The names of the features that the vehicle has and that are ignored, each once.
pub(super) struct LeftOut {
    names: Vec<&'static str>,
}

impl LeftOut {
    pub fn of_sections(tables: &SectionTables<'_>) -> Self {
        let mut left_out = Self { names: Vec::new() };
        for (sections, name) in SECTIONS {
            if sections.iter().any(|section| tables.has(section)) {
                left_out.add(name);
            }
        }
        if tables.includes_rows() {
            left_out.add("rows that `include` takes from a CSV file");
        }
        left_out
    }

    pub fn add(&mut self, name: &'static str) {
        if !self.names.contains(&name) {
            self.names.push(name);
        }
    }

    /// Adds the ignored options that `row` uses.
    pub fn add_options_of(&mut self, row: &SectionRow<'_>) {
        // An infinite limit is no limit.
        let is_set = |value: &Value| value.is_true() && value.number() != Some(f64::INFINITY);
        for (keys, name) in OPTIONS {
            if keys.iter().any(|key| is_set(row.get(key))) {
                self.add(name);
            }
        }
        for (beam_type, name) in BEAM_TYPES {
            if row.get("beamType").text() == Some(beam_type) {
                self.add(name);
            }
        }
    }

    pub fn into_warning(mut self) -> String {
        self.add("the game's own friction and law of yielding");
        format!("Left out: {}", self.names.join("; "))
    }
}
