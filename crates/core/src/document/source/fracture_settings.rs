//! The ranges of the settings of a fracture.

use blastlab_geometry::{BuiltIn, Fracture, PartCut};

use crate::document::{Flaw, Parameter, Slot};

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
    let percents = fracture.parts.values().filter_map(|it| match *it {
        PartCut::Cut { percent, .. } => percent,
        PartCut::Whole | PartCut::Unbreakable => None,
    });
    let (most, asked) = (Fracture::MOST_LARGE_CHUNKS, percents.clone().sum::<f64>());
    let flaws = [
        CHUNKS.check_number(fracture.chunks.into()),
        FOCUS.check(&Slot::Point(&mut { fracture.focus })),
        LEVELS.check_number(fracture.levels.into()),
        (fracture.levels > 1 && fracture.chunks > most).then(|| {
            Flaw::at("chunks", format!("With two levels there can be up to {most} large chunks"))
        }),
        percents.filter_map(|it| PERCENT.check_number(it)).next(),
        (asked > 100.001).then(|| {
            Flaw::at("parts", format!("The parts' shares add up to {asked} %; the most is 100"))
        }),
    ];
    flaws.into_iter().flatten().collect()
}
