//! A subject as one seed cuts it, ready to be fired at.

use std::sync::Arc;

use blastlab_geometry::Asset;
use blastlab_runtime::ChunkId;

use super::Subject;
use crate::{
    document::Flaw,
    sim::{FiringRange, Outline, SetupError, stand_of_bonds},
    study::{Case, Runner},
};

/// Seconds for which the asset must stand by itself for its hits to be counted under its weight.
const STANDING_TIME: f64 = 10.0;

pub(crate) struct Specimen {
    /// Its `self_weight` is off if the asset would fall by itself.
    pub case: Case,
    /// How many seeds after the scenario's own this one is.
    pub offset: u32,
    pub asset: Arc<Asset>,
    pub outline: Arc<Outline>,
    pub range: FiringRange,
    /// For each support chunk, whether it is made of the subject's material.
    pub is_own: Vec<bool>,
    /// See [`Subject::own_bonds`].
    pub(super) is_own_bond: Vec<bool>,
    /// The lines of sight that the material blocks at the start, in rising order.
    pub lines: Vec<usize>,
    /// True if the asset would fall by itself, and so is counted without its weight.
    pub is_weightless: bool,
}

impl Specimen {
    pub fn new(subject: &Subject, offset: u32, runner: &Runner<'_>) -> Result<Self, SetupError> {
        let mut case = subject.case.on_seed(offset);
        let at_rest = case.setup()?.in_still_air(STANDING_TIME);
        let asset = runner.asset(&case.scenario)?;
        let outline = runner.outline(&case.scenario)?;

        // With a Health of 0 nothing is bonded at all, which no lack of weight would mend.
        let is_weightless = case.scenario.self_weight
            && subject.material.health > 0.0
            && !stand_of_bonds(asset.clone(), at_rest, runner.progress).holds();
        case.scenario.self_weight &= !is_weightless;
        let setup = case.setup()?;

        let is_own = Vec::from_iter(
            asset
                .support_chunks()
                .iter()
                .map(|chunk| setup.material(chunk.part).id == subject.material.id),
        );
        let range = FiringRange::new(asset.clone(), setup);
        let is_held = range.instance().pieces().held_chunks();
        let lines = lines_to_aim_along(&outline, &is_own, &is_held);
        if lines.is_empty() {
            let cause =
                format!("No part of the asset that can be aimed at is {}", subject.material.name);
            return Err(Flaw::at("parts", cause).into());
        }
        let is_own_bond = subject.own_bonds(&asset)?;
        Ok(Self { case, offset, asset, outline, range, is_own, is_own_bond, lines, is_weightless })
    }
}

/// A player shoots at what is in plain view. Failing that, the shots go through other parts, or at
/// last at what has never been held.
fn lines_to_aim_along(outline: &Outline, is_own: &[bool], is_held: &[bool]) -> Vec<usize> {
    let stands = |chunk: ChunkId| is_own[chunk.index()] && is_held[chunk.index()];
    let chunks_on = |line: usize| outline.crossings(line).iter().map(|crossing| crossing.chunk);
    let in_plain_view = |line: usize| chunks_on(line).next().is_some_and(stands);
    let behind_others = |line: usize| chunks_on(line).any(stands);
    let never_held = |line: usize| chunks_on(line).any(|chunk| is_own[chunk.index()]);

    let choices: [&dyn Fn(usize) -> bool; 3] = [&in_plain_view, &behind_others, &never_held];
    let lines_where = |is_fit: &dyn Fn(usize) -> bool| {
        Vec::from_iter(outline.blocked_lines().filter(|&line| is_fit(line)))
    };
    choices.into_iter().map(lines_where).find(|lines| !lines.is_empty()).unwrap_or_default()
}
