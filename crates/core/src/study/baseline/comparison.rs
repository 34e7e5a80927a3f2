//! One run against its record.

use std::{cmp::Ordering, fmt};

use super::{Figure, Figures, RunRecord, Scatter};
use crate::sections::{Cell, Channel};

/// A figure whose old and new ranges lie apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub what: String,
    pub old: Scatter,
    pub new: Scatter,
    /// Between the medians, in percent of the larger or of the figure's least scale. For a cell
    /// that is the largest cell, so that a scratch which doubles is no alarm. A name that changes
    /// counts as 100.
    pub change: f64,
    is_of_a_cell: bool,
    /// See [`super::figures::Measure::leads`].
    leads: bool,
}

impl Difference {
    fn between(what: String, old: Scatter, new: Scatter, least_scale: f64) -> Option<Self> {
        if old.overlaps(&new) {
            return None;
        }
        let change = old.median().zip(new.median()).map_or(100.0, |(old, new)| {
            100.0 * (new - old).abs() / old.abs().max(new.abs()).max(least_scale)
        });
        Some(Self { what, old, new, change, is_of_a_cell: false, leads: false })
    }

    /// As in "−8.2 %", of the old median or of the worst cell. A name has none, nor has a rise from 0.
    pub fn signed_change(&self) -> Option<String> {
        let (old, new) = self.old.median().zip(self.new.median())?;
        let sign = if new < old { '−' } else { '+' };
        match self.is_of_a_cell {
            true => Some(format!("{sign}{:.1} % of the worst cell", self.change)),
            false => {
                (old != 0.0).then(|| format!("{sign}{:.1} %", 100.0 * (new / old - 1.0).abs()))
            }
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {} → {}", self.what, self.old, self.new)?;
        self.signed_change().map_or(Ok(()), |it| write!(formatter, " ({it})"))
    }
}

/// A vehicle's median damage on one channel, by cell.
#[derive(Clone, Debug, PartialEq)]
pub struct SectionChange {
    pub channel: Channel,
    pub old: Vec<f64>,
    pub new: Vec<f64>,
}

impl SectionChange {
    pub fn rises(&self) -> Vec<f64> {
        self.new.iter().zip(&self.old).map(|(new, old)| new - old).collect()
    }

    /// The worst cell of both.
    pub fn largest(&self) -> f64 {
        self.old.iter().chain(&self.new).copied().fold(0.0, f64::max)
    }
}

/// The default is that of a run which the baseline lacks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// `None` if the baseline has no run of that name.
    pub is_identical: Option<bool>,
    /// The inputs that have changed, each from what to what.
    pub causes: Vec<String>,
    /// A vehicle's leading figures first, and among those and the others the largest change.
    pub differences: Vec<Difference>,
    pub sections: Vec<SectionChange>,
}

impl Comparison {
    pub(super) fn of(old: &RunRecord, new: &RunRecord) -> Self {
        let both = |read: &dyn Fn(&Figures) -> Option<Figure>| {
            let [old, new] = [old, new].map(|it| Scatter::of(it.runs().filter_map(read)));
            old.zip(new)
        };
        let (mut differences, mut sections) = (Vec::new(), Vec::new());
        for measure in Figures::OVERALL {
            let Some((old, new)) = both(&measure.read) else { continue };
            let found = Difference::between(measure.name.to_owned(), old, new, measure.least_scale);
            differences.extend(found.map(|found| Difference { leads: measure.leads, ..found }));
        }
        for channel in Channel::ALL {
            let cells = Cell::all().map(|cell| both(&|it| it.section(channel, cell)));
            let Some(cells) = cells.collect::<Option<Vec<_>>>() else { continue };
            let medians = cells.iter().filter_map(|(old, new)| old.median().zip(new.median()));
            let (old, new) = medians.unzip();
            let change = SectionChange { channel, old, new };
            for (cell, (old, new)) in Cell::all().zip(cells) {
                let what = format!("{cell}, {} damage", channel.name());
                let found = Difference::between(what, old, new, change.largest());
                differences.extend(found.map(|found| Difference { is_of_a_cell: true, ..found }));
            }
            sections.push(change);
        }
        differences.sort_by(|a, b| b.leads.cmp(&a.leads).then(b.change.total_cmp(&a.change)));
        let inputs = old.inputs.as_ref().zip(new.inputs.as_ref());
        let mut causes = inputs.map(|(old, new)| new.changes_since(old)).unwrap_or_default();
        if !differences.is_empty() {
            causes.extend(old.changes_since_its_release());
        }
        Self { is_identical: Some(old.hash == new.hash), causes, differences, sections }
    }

    /// In percent.
    pub fn largest(&self) -> f64 {
        self.differences.iter().map(|difference| difference.change).fold(0.0, f64::max)
    }

    /// By the largest change; where those are alike, by the next largest.
    pub fn largest_first(a: &Option<Self>, b: &Option<Self>) -> Ordering {
        let changes = |comparison: &Option<Self>| {
            let differences = comparison.iter().flat_map(|comparison| &comparison.differences);
            let mut changes = Vec::from_iter(differences.map(|difference| difference.change));
            changes.sort_by(|a, b| b.total_cmp(a));
            changes
        };
        changes(b).partial_cmp(&changes(a)).unwrap_or(Ordering::Equal)
    }

    /// A run that the baseline lacks is not, as nothing says that it is right.
    pub fn is_within(&self, tolerance: f64) -> bool {
        self.is_identical.is_some() && self.largest() <= tolerance
    }

    /// The differences that fail it.
    pub fn beyond(&self, tolerance: f64) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(move |it| it.change > tolerance)
    }

    pub fn summary(&self, tolerance: f64) -> String {
        match (self.is_identical, self.beyond(tolerance).next()) {
            (None, _) => "Not in the baseline".to_owned(),
            (_, Some(first)) => first.to_string(),
            (Some(true), _) if self.differences.is_empty() => {
                "Identical to the baseline".to_owned()
            }
            _ if self.differences.is_empty() => "No figure has left its range".to_owned(),
            _ => format!("Within {tolerance} % of the baseline"),
        }
    }
}
