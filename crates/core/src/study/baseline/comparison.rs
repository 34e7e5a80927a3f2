//! Compares one run with its record in a baseline.

use std::{cmp::Ordering, collections::BTreeSet, fmt};

use strum::VariantArray;

use super::{
    RunRecord,
    figures::{Figures, MEASURES},
    inputs::InputChange,
    scatter::{Figure, Scatter},
};
use crate::{
    figures::capitalised,
    sections::{Cell, Channel},
    sim::Component,
};

/// How much these changes matter, as `Measure::vehicle_weight` has it for the other figures. A name
/// that changes counts as 100 %, so a lost window weighs as much as 6 % more damage.
const FITTING_WEIGHT: f64 = 0.06;
const CABIN_WEIGHT: f64 = 0.2;
const CELL_WEIGHT: f64 = 0.2;
/// The colour scale of a change reaches at least this share of the worst cell, so that a change of a
/// hundredth does not get the strongest colour.
const LEAST_TOP_OF_CHANGE: f64 = 0.2;

/// A figure whose old and new ranges do not overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The figure's name, as users read it.
    pub what: String,
    pub old: Scatter,
    pub new: Scatter,
    /// The distance between the medians, in percent of the larger one or of the figure's least scale.
    /// For a cell that scale is the worst cell, so that a scratch which doubles raises no alarm. A
    /// name that changes counts as 100.
    pub change: f64,
    kind: FigureKind,
    /// `change`, weighted by how much the figure matters to a player.
    importance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FigureKind {
    /// A figure that says how bad a vehicle's crash was. It is listed before all others.
    Headline,
    WholeAsset,
    Cell,
}

impl Difference {
    /// `None` if the ranges overlap.
    fn between(
        what: String,
        old: Scatter,
        new: Scatter,
        least_scale: f64,
        kind: FigureKind,
        weight: f64,
    ) -> Option<Self> {
        if old.overlaps(&new) {
            return None;
        }
        let change = match (old.median(), new.median()) {
            (Some(old), Some(new)) => {
                100.0 * (new - old).abs() / old.abs().max(new.abs()).max(least_scale)
            }
            _ => 100.0,
        };
        Some(Self { what, old, new, change, kind, importance: weight * change })
    }

    /// Without the ranges, as in "Overall damage +17.0 %".
    pub fn brief(&self) -> String {
        match self.signed_change() {
            Some(change) => format!("{} {change}", self.what),
            None => format!("{}: {} → {}", self.what, self.old.typical, self.new.typical),
        }
    }

    /// The new median over the old. It is infinite for a rise from 0, and `None` for a name.
    pub(super) fn ratio(&self) -> Option<f64> {
        Some(self.new.median()? / self.old.median()?)
    }

    /// To follow "differs in": "windscreen (kept → lost)".
    pub(super) fn in_words(&self) -> String {
        let what = self.what.to_lowercase();
        let (name, unit) = match what.rsplit_once(", ") {
            _ if self.kind == FigureKind::Cell => return "where the damage is".to_owned(),
            Some((name, unit)) => (name, format!(" {unit}")),
            None => (what.as_str(), String::new()),
        };
        format!("{name} ({} → {}{unit})", self.old.typical, self.new.typical)
    }

    /// As in "−8.2 %", of the old median or of the worst cell. `None` for a name, and for a rise from 0.
    pub fn signed_change(&self) -> Option<String> {
        let old = self.old.median()?;
        let new = self.new.median()?;
        let sign = if new < old { '−' } else { '+' };
        if self.kind == FigureKind::Cell {
            Some(format!("{sign}{:.1} % of the worst cell", self.change))
        } else if old == 0.0 {
            None
        } else {
            Some(format!("{sign}{:.1} %", 100.0 * (new / old - 1.0).abs()))
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {} → {}", self.what, self.old, self.new)?;
        if let Some(change) = self.signed_change() {
            write!(formatter, " ({change})")?;
        }
        Ok(())
    }
}

/// A vehicle's median damage on one channel, in the baseline and now. Both lists are indexed by cell.
#[derive(Clone, Debug, PartialEq)]
pub struct SectionChange {
    pub channel: Channel,
    pub old: Vec<f64>,
    pub new: Vec<f64>,
}

impl SectionChange {
    /// How much each cell's damage has risen. A fall is negative.
    pub fn rises(&self) -> Vec<f64> {
        self.new.iter().zip(&self.old).map(|(new, old)| new - old).collect()
    }

    /// The damage of the worst cell, old or new.
    pub fn largest(&self) -> f64 {
        self.old.iter().chain(&self.new).copied().fold(0.0, f64::max)
    }

    /// The change at either end of a colour scale.
    pub fn top_of_scale(&self) -> f64 {
        self.rises().into_iter().map(f64::abs).fold(LEAST_TOP_OF_CHANGE * self.largest(), f64::max)
    }

    /// The changes of all cells, as a share of their damage.
    fn share_changed(&self) -> f64 {
        let total: f64 = self.old.iter().zip(&self.new).map(|(old, new)| old.max(*new)).sum();
        self.rises().into_iter().map(f64::abs).sum::<f64>() / total.max(f64::MIN_POSITIVE)
    }
}

/// How a run differs from its baseline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Whether the hashes are equal. `None` if the baseline has no run of that name.
    pub is_identical: Option<bool>,
    /// True if the baseline lacks the run only because it is older than this kind of test.
    pub(crate) is_later_test: bool,
    /// A line for each input that has changed, with its old and its new value.
    pub causes: Vec<String>,
    pub(super) changed_inputs: Vec<InputChange>,
    /// A vehicle's headline figures come first. Within each group, the change that matters most comes first.
    pub differences: Vec<Difference>,
    /// One for each channel, if both runs are of a vehicle.
    pub sections: Vec<SectionChange>,
}

impl Comparison {
    pub(super) fn of_missing_run(is_later_test: bool) -> Self {
        Self { is_later_test, ..Self::default() }
    }

    pub(super) fn of(old: &RunRecord, new: &RunRecord) -> Self {
        let mut comparison =
            Self::of_figures(&old.figures_with_repeats(), &new.figures_with_repeats());
        comparison.is_identical = Some(old.run.hash == new.run.hash);
        if let (Some(old_inputs), Some(new_inputs)) = (&old.inputs, &new.inputs) {
            comparison.changed_inputs = new_inputs.changes_since(old_inputs);
            comparison.causes = comparison.changed_inputs.iter().map(ToString::to_string).collect();
        }
        if !comparison.differences.is_empty() {
            comparison.causes.extend(old.changes_since_its_release());
        }
        comparison
    }

    /// Fills only `differences` and `sections`. Each side is a run and its repeats.
    pub(super) fn of_figures(old: &[Figures], new: &[Figures]) -> Self {
        let is_scene = |side: &[Figures]| side.iter().any(|figures| !figures.objects.is_empty());
        let mut comparison = if is_scene(old) && is_scene(new) {
            Self::of_scenes(old, new)
        } else {
            Self::of_one_object(old, new)
        };
        let is_headline = |difference: &Difference| difference.kind == FigureKind::Headline;
        comparison.differences.sort_by(|a, b| {
            is_headline(b).cmp(&is_headline(a)).then(b.importance.total_cmp(&a.importance))
        });
        comparison
    }

    /// Compares the objects of the same name. One that is on only one side is a difference too.
    fn of_scenes(old: &[Figures], new: &[Figures]) -> Self {
        let names = old.iter().chain(new).flat_map(|figures| figures.objects.keys());
        let mut comparison = Self::default();
        for name in BTreeSet::from_iter(names) {
            let presence = |figures: &Figures| {
                let state = if figures.objects.contains_key(name) { "there" } else { "absent" };
                Some(Figure::Text(state.to_owned()))
            };
            if let Some((old, new)) = scatters(old, new, presence) {
                let kind = FigureKind::WholeAsset;
                comparison.differences.extend(Difference::between(
                    name.clone(),
                    old,
                    new,
                    0.0,
                    kind,
                    1.0,
                ));
            }

            let [old, new] = [old, new].map(|side| {
                Vec::from_iter(side.iter().filter_map(|figures| figures.objects.get(name)).cloned())
            });
            for difference in Self::of_one_object(&old, &new).differences {
                let what = format!("{name}: {}", difference.what);
                comparison.differences.push(Difference { what, ..difference });
            }
        }
        comparison
    }

    fn of_one_object(old: &[Figures], new: &[Figures]) -> Self {
        let mut comparison = Self::default();
        let is_vehicle = new.iter().any(Figures::is_of_a_vehicle);
        for measure in MEASURES {
            if let Some((old, new)) = scatters(old, new, measure.read) {
                let kind =
                    if measure.is_headline { FigureKind::Headline } else { FigureKind::WholeAsset };
                let name = measure.name.to_owned();
                let weight = if is_vehicle { measure.vehicle_weight } else { 1.0 };
                let difference =
                    Difference::between(name, old, new, measure.least_scale, kind, weight);
                comparison.differences.extend(difference);
            }
        }
        comparison.compare_components(old, new);
        for channel in Channel::ALL {
            comparison.compare_cells(old, new, channel);
        }
        comparison
    }

    /// Each component is a figure of its own. In a chaotic run, two whole lists of losses would often
    /// differ by chance.
    fn compare_components(&mut self, old: &[Figures], new: &[Figures]) {
        for &component in Component::VARIANTS {
            if let Some((old, new)) = scatters(old, new, |figures| figures.state_of(component)) {
                let weight =
                    if component == Component::Cabin { CABIN_WEIGHT } else { FITTING_WEIGHT };
                let name = capitalised(component.name());
                self.differences.extend(Difference::between(
                    name,
                    old,
                    new,
                    0.0,
                    FigureKind::Headline,
                    weight,
                ));
            }
        }
    }

    fn compare_cells(&mut self, old: &[Figures], new: &[Figures], channel: Channel) {
        let cells = Cell::all()
            .map(|cell| scatters(old, new, |figures| figures.cell_damage(channel, cell)));
        let Some(cells) = cells.collect::<Option<Vec<_>>>() else { return };

        let medians = cells.iter().filter_map(|(old, new)| old.median().zip(new.median()));
        let (old_medians, new_medians) = medians.unzip();
        let change = SectionChange { channel, old: old_medians, new: new_medians };
        for (cell, (old, new)) in Cell::all().zip(cells) {
            let what = format!("{cell}, {} damage", channel.name());
            self.differences.extend(Difference::between(
                what,
                old,
                new,
                change.largest(),
                FigureKind::Cell,
                CELL_WEIGHT,
            ));
        }
        self.sections.push(change);
    }

    /// The largest change, in percent.
    pub fn largest(&self) -> f64 {
        self.differences.iter().map(|difference| difference.change).fold(0.0, f64::max)
    }

    /// Puts the comparison first whose failing changes matter more. Among those that pass, the changes
    /// within the tolerance decide.
    pub fn rank_against(&self, other: &Self, tolerance: f64) -> Ordering {
        let importance = |comparison: &Self, tolerance: f64| {
            comparison.beyond(tolerance).map(|difference| difference.importance).fold(0.0, f64::max)
        };
        let rank = |tolerance| importance(other, tolerance).total_cmp(&importance(self, tolerance));
        rank(tolerance).then_with(|| rank(0.0))
    }

    /// A vehicle's change by section on each channel, with the one that has changed more first.
    pub fn sections_by_change(&self) -> Vec<&SectionChange> {
        let mut changes = Vec::from_iter(&self.sections);
        changes.sort_by(|a, b| b.share_changed().total_cmp(&a.share_changed()));
        changes
    }

    /// True if no figure has changed by more than `tolerance` percent. It is false for a run that
    /// the baseline lacks, because nothing says that such a run is right, unless the test is
    /// newer than the baseline.
    pub fn is_within(&self, tolerance: f64) -> bool {
        self.is_later_test || (self.is_identical.is_some() && self.largest() <= tolerance)
    }

    /// The differences of more than `tolerance` percent, which fail the run.
    pub fn beyond(&self, tolerance: f64) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(move |difference| difference.change > tolerance)
    }

    /// The first difference that fails the run, or else how well the run matches.
    pub fn summary(&self, tolerance: f64) -> String {
        let Some(is_identical) = self.is_identical else {
            let text = if self.is_later_test {
                "Not compared, as the baseline has only crashes"
            } else {
                "Not in the baseline"
            };
            return text.to_owned();
        };
        if let Some(first) = self.beyond(tolerance).next() {
            first.to_string()
        } else if !self.differences.is_empty() {
            format!("Within {tolerance} % of the baseline")
        } else if is_identical {
            "Identical to the baseline".to_owned()
        } else {
            "No figure has left its range".to_owned()
        }
    }
}

/// One figure's scatter on the old and on the new side. `None` if either side lacks the figure.
fn scatters(
    old: &[Figures],
    new: &[Figures],
    read: impl Fn(&Figures) -> Option<Figure>,
) -> Option<(Scatter, Scatter)> {
    Scatter::of(old.iter().filter_map(&read)).zip(Scatter::of(new.iter().filter_map(&read)))
}
