use std::sync::Arc;

use blastlab_core::{
    document::MaterialRef,
    material::{Library, Material, Property},
    study::{Case, Found, Map, Search, Span},
};
use egui::Context;

use crate::editor::Job;

/// What the next search is to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FindSettings {
    pub property: Property,
    /// With one, the search draws a map.
    pub second: Option<Property>,
    /// For each of the two, once the user has narrowed it.
    pub limits: [Option<[f32; 2]>; 2],
    pub seeds: u32,
}

impl Default for FindSettings {
    fn default() -> Self {
        Self { property: Property::Health, second: None, limits: [None; 2], seeds: 1 }
    }
}

impl FindSettings {
    pub fn spans(&self, material: &Material) -> Vec<Span> {
        let usual = if self.second.is_some() { Span::around } else { Span::usual };
        let span = |(property, limits): (Property, Option<[f32; 2]>)| {
            limits.map_or_else(
                || usual(property, material),
                |[low, high]| Span { property, low, high },
            )
        };
        std::iter::once(self.property).chain(self.second).zip(self.limits).map(span).collect()
    }
}

pub(crate) enum FindResult {
    Found(Found),
    Map(Map),
    Failed(String),
}

#[derive(Default)]
pub(crate) struct Finder {
    pub job: Option<Job<FindResult>>,
    /// What was searched: the case, the position of the material, and its properties.
    asked: Option<(Arc<Case>, usize, Vec<Property>)>,
    pub result: Option<FindResult>,
    /// Whether nothing but the searched values has changed since.
    pub is_current: bool,
    /// The case that `is_current` was worked out for.
    compared: Option<Arc<Case>>,
}

impl Finder {
    pub fn start(
        &mut self,
        context: &Context,
        case: Arc<Case>,
        material: usize,
        settings: FindSettings,
    ) {
        let spans = settings.spans(&case.library.materials[material]);
        let asked = Some((case.clone(), material, spans.iter().map(|it| it.property).collect()));
        let job = Job::spawn(context, move |progress| {
            let search = Search::new(&case, vec![material], settings.seeds, progress);
            let result = match *spans {
                [first, second] => search.across([first, second]).map(FindResult::Map),
                _ => search.along(spans[0], settings.limits[0].is_none()).map(FindResult::Found),
            };
            result.unwrap_or_else(|error| FindResult::Failed(error.to_string()))
        });
        *self = Self { job: Some(job), asked, ..Self::default() };
    }

    pub fn follow(&mut self, now: Option<&Arc<Case>>) {
        if let Some(result) = Job::finish(&mut self.job) {
            self.result =
                Some(result.unwrap_or_else(|crash| FindResult::Failed(crash.to_string())));
        }
        let (Some((then, material, properties)), Some(now)) = (&self.asked, now) else { return };
        if self.compared.replace(now.clone()).is_some_and(|known| Arc::ptr_eq(&known, now)) {
            return;
        }
        let is_alike = |&index: &usize| {
            let (Some(old), Some(new)) =
                (then.library.materials.get(index), now.library.materials.get(index))
            else {
                return false;
            };
            let is_varied =
                |property: &Property| index == *material && properties.contains(property);
            old.id == new.id
                && Property::ALL.iter().all(|it| is_varied(it) || old.get(*it) == new.get(*it))
        };
        self.is_current = (&then.scenario, &then.configuration)
            == (&now.scenario, &now.configuration)
            && then.scenario.materials_in(&then.library).iter().all(is_alike);
    }

    /// Where the material that was searched is in `library` now.
    pub fn material_in(&self, library: &Library) -> Option<usize> {
        let (case, material, _) = self.asked.as_ref()?;
        MaterialRef::to(&case.library.materials[*material]).position_in(library)
    }

    /// Where the expectations hold, if that is known for this value as things are now.
    pub fn ranges_for(&self, material: usize, property: Property) -> Vec<[f32; 2]> {
        match &self.result {
            Some(FindResult::Found(found))
                if self.is_current
                    && self.asked.as_ref().is_some_and(|it| it.1 == material)
                    && found.span.property == property =>
            {
                found.ranges()
            }
            _ => Vec::new(),
        }
    }
}
