//! The ranges of the settings of a fracture.

use blastlab_geometry::{BuiltIn, Fracture, PartCut};

use crate::document::{Flaw, Parameter, ParameterValue};

pub const CHUNKS: Parameter = Parameter {
    key: "chunks",
    label: "Chunks",
    unit: "",
    range: *BuiltIn::CHUNKS.start() as f64..=*BuiltIn::CHUNKS.end() as f64,
    step: 2.0,
    help: "How many chunks to aim for. More chunks share the load over more bonds, and take \
               longer to simulate.",
};
pub const FOCUS: Parameter = Parameter {
    key: "focus",
    label: "Focus",
    unit: "",
    range: 0.0..=1.0,
    step: 0.005,
    help: "Where the chunks are smallest, as shares of the length, depth and height.",
};

pub const LEVELS: Parameter = Parameter {
    key: "levels",
    label: "Levels",
    unit: "",
    range: 1.0..=2.0,
    step: 0.02,
    help: "With two, a chunk that has come loose can fall into about five smaller ones.",
};
pub const PERCENT: Parameter = Parameter {
    key: "parts",
    label: "A part's share",
    unit: "%",
    range: 0.01..=100.0,
    step: 0.3,
    help: "Its share of all the chunks.",
};

pub(super) fn flaws(fracture: &Fracture) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    flaws.extend(CHUNKS.check_number(fracture.chunks.into()));
    let mut focus = fracture.focus;
    flaws.extend(FOCUS.check(&ParameterValue::Point(&mut focus)));
    flaws.extend(LEVELS.check_number(fracture.levels.into()));
    let most = Fracture::MAX_LARGE_CHUNKS;
    if fracture.levels > 1 && fracture.chunks > most {
        flaws.push(Flaw::at(
            "chunks",
            format!("With two levels there can be up to {most} large chunks"),
        ));
    }

    let percents = fracture.parts.values().filter_map(|cut| match *cut {
        PartCut::Cut { percent, .. } => percent,
        PartCut::Whole | PartCut::Unbreakable => None,
    });
    flaws.extend(percents.clone().find_map(|percent| PERCENT.check_number(percent)));
    let total: f64 = percents.sum();
    if total > 100.001 {
        flaws.push(Flaw::at(
            "parts",
            format!("The parts' shares add up to {total} %; the most is 100"),
        ));
    }
    flaws
}
