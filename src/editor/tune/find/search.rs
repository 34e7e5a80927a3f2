//! One search: what it was asked, its job, and whether its result still holds.

use std::sync::Arc;

use blastlab_core::{
    document::MaterialRef,
    material::{Library, Material, Property},
    study::{Case, PassMap, PropertySearch, SearchResult, SearchSpan},
};
use egui::Context;

use crate::editor::job::{Job, JobError};

/// What the next search is to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SearchSettings {
    pub property: Property,
    /// With a second property, the search draws a map.
    pub second: Option<Property>,
    /// The lowest and the highest value of each of the two properties, once the user has set them.
    pub limits: [Option<[f32; 2]>; 2],
    pub seeds: u32,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self { property: Property::Health, second: None, limits: [None; 2], seeds: 1 }
    }
}

impl SearchSettings {
    /// The values to try of each property.
    pub fn spans(&self, material: &Material) -> Vec<SearchSpan> {
        let span_of = |property: Property, limits: Option<[f32; 2]>| match limits {
            Some([low, high]) => SearchSpan { property, low, high },
            None if self.second.is_some() => SearchSpan::around(property, material),
            None => SearchSpan::usual(property, material),
        };
        let [first_limits, second_limits] = self.limits;
        let mut spans = vec![span_of(self.property, first_limits)];
        if let Some(second) = self.second {
            spans.push(span_of(second, second_limits));
        }
        spans
    }
}

pub(super) enum FinishedSearch {
    Ranges(SearchResult),
    Map(PassMap),
}

pub(super) struct ValueSearch {
    case: Arc<Case>,
    /// The searched material's position in the case's library.
    material: usize,
    properties: Vec<Property>,
    job: Option<Job<Result<FinishedSearch, JobError>>>,
    pub result: Option<Result<FinishedSearch, JobError>>,
    /// True if nothing but the searched values has changed since the search began.
    pub is_current: bool,
    /// The case that `is_current` was worked out for.
    compared_with: Option<Arc<Case>>,
}

impl ValueSearch {
    pub fn start(
        window: &Context,
        case: Arc<Case>,
        material: usize,
        settings: SearchSettings,
    ) -> Self {
        let spans = settings.spans(&case.library.materials[material]);
        let properties = spans.iter().map(|span| span.property).collect();
        let searched_case = case.clone();
        let job = Job::spawn(window, move |progress| {
            let search =
                PropertySearch::new(&searched_case, vec![material], settings.seeds, progress);
            let tries_zero = settings.limits[0].is_none();
            Ok(match *spans {
                [first, second] => FinishedSearch::Map(search.map_two([first, second])?),
                _ => FinishedSearch::Ranges(search.search_one(spans[0], tries_zero)?),
            })
        });
        Self {
            case,
            material,
            properties,
            job: Some(job),
            result: None,
            is_current: false,
            compared_with: None,
        }
    }

    pub fn cancel(&mut self) {
        self.job = None;
    }

    /// From 0 to 1 while the search runs.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::progress)
    }

    pub fn update(&mut self, now: Option<&Arc<Case>>) {
        if let Some(result) = Job::finish_fallible(&mut self.job) {
            self.result = Some(result);
        }
        if let Some(now) = now
            && !self.compared_with.as_ref().is_some_and(|compared| Arc::ptr_eq(compared, now))
        {
            self.is_current = self.holds_for(now);
            self.compared_with = Some(now.clone());
        }
    }

    fn holds_for(&self, now: &Case) -> bool {
        let then = &self.case;
        let is_unchanged = |&position: &usize| {
            let old = &then.library.materials[position];
            let Some(new) = now.library.materials.get(position) else { return false };
            let is_searched = |property: &Property| {
                position == self.material && self.properties.contains(property)
            };
            old.id == new.id
                && Property::ALL.iter().all(|property| {
                    is_searched(property) || old.get(*property) == new.get(*property)
                })
        };
        then.scenario == now.scenario
            && then.configuration == now.configuration
            && then.scenario.materials_in(&then.library).iter().all(is_unchanged)
    }

    /// Where the searched material is in `library` now.
    pub fn material_in(&self, library: &Library) -> Option<usize> {
        MaterialRef::to(&self.case.library.materials[self.material]).position_in(library)
    }

    pub fn ranges_for(&self, material: usize, property: Property) -> Vec<[f32; 2]> {
        match &self.result {
            Some(Ok(FinishedSearch::Ranges(found)))
                if self.is_current
                    && self.material == material
                    && found.span.property == property =>
            {
                found.ranges()
            }
            _ => Vec::new(),
        }
    }
}
