//! Compares one run with its record in a baseline.

use std::{cmp::Ordering, fmt};

use super::{
    RunRecord,
    figures::{Figures, MEASURES},
    scatter::{Figure, Scatter},
};
use crate::sections::{Cell, Channel};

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
        Some(Self { what, old, new, change, kind })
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
}

/// How a run differs from its baseline. The default stands for a run that the baseline lacks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Whether the hashes are equal. `None` if the baseline has no run of that name.
    pub is_identical: Option<bool>,
    /// A line for each input that has changed, with its old and its new value.
    pub causes: Vec<String>,
    /// A vehicle's headline figures come first. Within each group, the largest change comes first.
    pub differences: Vec<Difference>,
    /// One for each channel, if both runs are of a vehicle.
    pub sections: Vec<SectionChange>,
}

impl Comparison {
    pub(super) fn of(old: &RunRecord, new: &RunRecord) -> Self {
        let mut comparison =
            Self::of_figures(&old.figures_with_repeats(), &new.figures_with_repeats());
        comparison.is_identical = Some(old.run.hash == new.run.hash);
        if let (Some(old_inputs), Some(new_inputs)) = (&old.inputs, &new.inputs) {
            comparison.causes = new_inputs.changes_since(old_inputs);
        }
        if !comparison.differences.is_empty() {
            comparison.causes.extend(old.changes_since_its_release());
        }
        comparison
    }

    /// Fills only `differences` and `sections`. Each side is a run and its repeats.
    pub(super) fn of_figures(old: &[Figures], new: &[Figures]) -> Self {
        let mut comparison = Self::default();
        for measure in MEASURES {
            if let Some((old, new)) = scatters(old, new, measure.read) {
                let kind =
                    if measure.is_headline { FigureKind::Headline } else { FigureKind::WholeAsset };
                let name = measure.name.to_owned();
                let difference = Difference::between(name, old, new, measure.least_scale, kind);
                comparison.differences.extend(difference);
            }
        }
        for channel in Channel::ALL {
            comparison.compare_cells(old, new, channel);
        }

        let is_headline = |difference: &Difference| difference.kind == FigureKind::Headline;
        comparison.differences.sort_by(|a, b| {
            is_headline(b).cmp(&is_headline(a)).then(b.change.total_cmp(&a.change))
        });
        comparison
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
            ));
        }
        self.sections.push(change);
    }

    /// The largest change, in percent.
    pub fn largest(&self) -> f64 {
        self.differences.iter().map(|difference| difference.change).fold(0.0, f64::max)
    }

    /// Orders comparisons by their largest change, descending. A tie goes by the next largest.
    pub fn largest_first(a: &Option<Self>, b: &Option<Self>) -> Ordering {
        let changes = |comparison: &Option<Self>| {
            let differences = comparison.iter().flat_map(|comparison| &comparison.differences);
            let mut changes = Vec::from_iter(differences.map(|difference| difference.change));
            changes.sort_by(|a, b| b.total_cmp(a));
            changes
        };
        changes(b).partial_cmp(&changes(a)).unwrap_or(Ordering::Equal)
    }

    /// True if no figure has changed by more than `tolerance` percent. It is false for a run that
    /// the baseline lacks, because nothing says that such a run is right.
    pub fn is_within(&self, tolerance: f64) -> bool {
        self.is_identical.is_some() && self.largest() <= tolerance
    }

    /// The differences of more than `tolerance` percent, which fail the run.
    pub fn beyond(&self, tolerance: f64) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(move |difference| difference.change > tolerance)
    }

    /// The first difference that fails the run, or else how well the run matches.
    pub fn summary(&self, tolerance: f64) -> String {
        let Some(is_identical) = self.is_identical else {
            return "Not in the baseline".to_owned();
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
