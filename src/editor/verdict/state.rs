use std::sync::Arc;

use egui::Context;

use crate::{
    asset::Asset,
    editor::{Job, Preview},
    material::Property,
    sim::{Remedy, Setup, Stand, stand_of},
};

/// Whether the previewed asset stands, kept up to date in the background.
#[derive(Default)]
pub(crate) struct Verdict {
    /// The run that was last looked at, and what of it decides the verdict.
    asked: Option<(u64, Arc<Asset>, Setup)>,
    job: Option<Job<Stand>>,
    /// While a newer one is worked out for the same asset, this is the one before.
    pub stand: Option<Stand>,
}

impl Verdict {
    pub fn follow(&mut self, context: &Context, preview: &Preview) {
        if let Some(result) = Job::finish(&mut self.job) {
            self.stand = result.ok();
        }
        let Some(run) = &preview.shown else { return *self = Self::default() };
        if self.asked.as_ref().is_some_and(|(number, ..)| *number == run.number) {
            return;
        }
        let (asset, setup) = (run.asset.clone(), run.setup.at_rest());
        let before = self.asked.replace((run.number, asset.clone(), setup.clone()));
        let before = before.filter(|(_, known, _)| Arc::ptr_eq(known, &asset));
        self.stand.take_if(|_| before.is_none());
        if before.is_none_or(|(.., known)| known != setup) {
            self.job = Some(Job::spawn(context, move |progress| stand_of(asset, setup, progress)));
        }
    }

    pub fn is_current(&self) -> bool {
        self.job.is_none()
    }

    /// What would make the asset stand. There is nothing while the verdict is of another run.
    pub fn changes(&self, preview: &Preview) -> Vec<Raise> {
        let stand =
            self.stand.as_ref().filter(|_| self.is_current() && preview.current().is_some());
        let Some((stand, case)) =
            stand.filter(|it| !it.remedies.is_empty()).zip(preview.case.as_ref())
        else {
            return Vec::new();
        };
        let (parts, mut raises) = (case.scenario.family.parts_by_id(), Vec::<Raise>::new());
        for &Remedy { part, property, value } in &stand.remedies {
            let Some(material) =
                parts.get(part.index()).and_then(|it| it.material.position_in(&case.library))
            else {
                continue;
            };
            // Several parts may be of one material.
            match raises.iter_mut().find(|it| (it.material, it.property) == (material, property)) {
                Some(known) => known.value = known.value.max(value),
                None => {
                    let now = &case.library.materials[material];
                    let (name, value) = (now.name.clone(), value.max(now.get(property)));
                    raises.push(Raise { material, name, property, value });
                }
            }
        }
        raises
    }
}

/// A higher value for a material, which is given by its position and its name.
pub(crate) struct Raise {
    pub material: usize,
    name: String,
    pub property: Property,
    pub value: f32,
}

impl std::fmt::Display for Raise {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} of {} to {}", self.property.label(), self.name, self.value)
    }
}
