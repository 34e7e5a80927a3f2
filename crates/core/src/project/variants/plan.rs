//! One scenario's fit, from its reference to the variants that come of it.

use std::sync::Arc;

use blastlab_geometry::{Fracture, Progress};

use super::{
    digest,
    hand_set::{former_parent, hand_set_properties, is_in_doubt},
    parent_of,
};
use crate::{
    diagnostic::FileError,
    disk::{ProjectFolder, is_same_file},
    document::{MaterialRef, Scenario},
    figures::rounded,
    material::{FitBasis, Library, Material, MaterialId, Property, Reference, RuleSet, Variant},
    project::{GeometryStore, Project, open_as},
    sim::SetupError,
    study::{Case, Fit, Fitted, Refit},
};

/// A fit that is ready to run.
pub struct FitPlan {
    /// The scenario to fit, with the rules to fit for.
    pub case: Case,
    like: Reference,
    /// The case that `like` stands for. `None` for a specimen.
    reference: Option<Case>,
    /// The digest that the variants are to remember of the reference, if that is a file.
    reference_digest: Option<String>,
    hand_set: HandSet,
}

/// What a fit does with the values of a variant that the user has set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandSet {
    Keep,
    Replace,
}

/// A fit, and what its variants are to remember.
#[derive(Clone, Debug, PartialEq)]
pub struct FinishedFit {
    pub fitted: Fitted,
    /// The record for each of the materials of `fitted`, in their order.
    variants: Vec<Variant>,
    /// The values that the fit would have changed, but has kept because they may have been set by hand.
    pub(crate) doubts: Vec<Doubt>,
}

/// A value of a variant that may be the user's, or an earlier fit's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Doubt {
    /// The variant's position in the library.
    pub position: usize,
    pub property: Property,
    /// The value that the new fit has found.
    pub proposed: f32,
}

impl FitPlan {
    /// Plans a fit of `case` to the reference `like`, which is read if it is a file.
    pub fn new(case: Case, like: Reference, project: &ProjectFolder) -> Result<Self, FileError> {
        let reference = match &like {
            Reference::Specimen => None,
            Reference::Itself { fracture, rules } => {
                Some(former_case(&case, fracture.as_ref(), *rules))
            }
            Reference::Scenario { file, rules } => {
                let mut other = scenario_at(file, &case, project)?;
                GeometryStore::default().load_assets_of(&mut other.scenario);
                let unusable =
                    |error: SetupError| FileError::new(&project.resolve(file), error.to_string());
                other.setup().map_err(unusable)?;
                other.configuration.rules = *rules;
                Some(other)
            }
        };
        Ok(Self::with_reference(case, like, reference, project))
    }

    /// As [`Self::new`], for a caller that has already made the case which `like` stands for.
    pub fn with_reference(
        case: Case,
        like: Reference,
        reference: Option<Case>,
        project: &ProjectFolder,
    ) -> Self {
        let reference_digest = reference_digest(&like, &case, project);
        Self { case, like, reference, reference_digest, hand_set: HandSet::Keep }
    }

    pub fn with_hand_set(self, hand_set: HandSet) -> Self {
        Self { hand_set, ..self }
    }

    /// `recorded` is the case's library, with what is known of each variant's fitted values.
    fn fit<'a>(&'a self, recorded: &Library, progress: &'a Progress) -> Fit<'a> {
        let library = &self.case.library;
        let start_of = |position: usize| {
            let material = &library.materials[position];
            let kept = match self.hand_set {
                HandSet::Keep => hand_set_properties(&recorded.materials[position], recorded),
                HandSet::Replace => Vec::new(),
            };
            Refit::new(position, material.clone(), origin_of(material, library), kept)
        };
        Fit::new(&self.case, self.reference.as_ref(), start_of, progress)
    }

    pub fn run(&self, progress: &Progress) -> Result<FinishedFit, SetupError> {
        let recorded = self.with_former_fits(progress)?;
        let fitted = self.fit(&recorded, progress).run()?;
        let variants = fitted.materials.iter().map(|refit| self.variant_of(refit)).collect();

        let mut doubts = Vec::new();
        for refit in &fitted.materials {
            for &property in &refit.kept {
                let proposed = refit.proposed.get(property);
                if proposed != refit.old.get(property)
                    && is_in_doubt(&recorded.materials[refit.position], property, &recorded)
                {
                    doubts.push(Doubt { position: refit.position, property, proposed });
                }
            }
        }
        Ok(FinishedFit { fitted, variants, doubts })
    }

    /// The case's library, with the fitted values filled in for variants that do not record them.
    /// Where only the parent has changed, fitting the former parent again gives those values.
    fn with_former_fits(&self, progress: &Progress) -> Result<Library, SetupError> {
        /// Another seed moves a fitted value by a few per cent.
        const SAME_FIT: f32 = 0.05;
        let mut library = Library::clone(&self.case.library);
        // A reference that is a file may have changed unnoticed.
        if self.hand_set == HandSet::Replace || matches!(self.like, Reference::Scenario { .. }) {
            return Ok(library);
        }
        let mut former_library = library.clone();
        let mut unrecorded = Vec::new();
        for position in self.case.scenario.materials_in(&library) {
            let material = &library.materials[position];
            if let Some(variant) = material.variant.as_deref()
                && variant.fitted.is_none()
                && (&variant.like, variant.rules) == (&self.like, self.case.rules())
                && digest::of_asset(&self.case).as_ref() == Some(&variant.asset_digest)
                && let Some(parent) = parent_of(material, &library)
                && let Some(former) = former_parent(parent, material, variant)
            {
                for own in former_library.materials.iter_mut().filter(|own| own.id == former.id) {
                    *own = former.clone();
                }
                unrecorded.push(position);
            }
        }
        if unrecorded.is_empty() {
            return Ok(library);
        }
        let case = Case { library: former_library.into(), ..self.case.clone() };
        let Ok(plan) = Self::new(case, self.like.clone(), &ProjectFolder::at("".as_ref())) else {
            return Ok(library);
        };
        let fitted = plan.with_hand_set(HandSet::Replace).run(&progress.silent())?.fitted;
        for refit in fitted.materials.iter().filter(|refit| unrecorded.contains(&refit.position)) {
            let mut values = refit.new.values();
            let own = refit.old.values();
            for ((value, own), inherited) in values.iter_mut().zip(own).zip(refit.origin.values()) {
                if *value != inherited && (*value - own).abs() <= SAME_FIT * own {
                    *value = own;
                }
            }
            if let Some(variant) = &mut library.materials[refit.position].variant {
                Arc::make_mut(variant).fitted = Some(values);
            }
        }
        Ok(library)
    }

    fn variant_of(&self, refit: &Refit) -> Variant {
        let Refit { origin: parent, proposed: fitted, .. } = refit;
        let least_bearing = refit.least_bearing.min(fitted.load_capacity(self.case.rules()));
        Variant {
            parent: parent.id,
            scenario: self.case.name.clone(),
            rules: self.case.rules(),
            like: self.like.clone(),
            parent_digest: digest::of_values(parent),
            asset_digest: digest::of_asset(&self.case).unwrap_or_default(),
            reference_digest: self.reference_digest.clone(),
            fitted: Some(fitted.values()),
            basis: Some(FitBasis {
                parent: parent.values(),
                values: fitted.values(),
                least_bearing: rounded(least_bearing, 3) as f32,
            }),
        }
    }
}

/// `case` as it was before its fit: with that cut and those rules, and made of its variants' parents.
fn former_case(case: &Case, fracture: Option<&Fracture>, rules: RuleSet) -> Case {
    let mut former = Case { scenario: case.scenario.with_own_fracture(), ..case.clone() };
    former.configuration.rules = rules;
    if let Some(fracture) = fracture {
        former.scenario.family_mut().asset.set_fracture(fracture.clone());
    }
    for position in case.scenario.materials_in(&case.library) {
        let origin = origin_of(&case.library.materials[position], &case.library);
        let material = &mut Arc::make_mut(&mut former.library).materials[position];
        *material = material.with_values_of(&origin);
    }
    former
}

/// The material that a fit starts from. A variant whose parent is gone starts from its own values.
fn origin_of(material: &Material, library: &Library) -> Material {
    parent_of(material, library).unwrap_or(material).clone()
}

fn variant_name(parent: &Material, scenario: &str, library: &Library) -> String {
    library.unused_name(&format!("{} ({scenario})", parent.name))
}

/// The digest that the reference has now. `None` if the reference is no file, or cannot be read.
pub(super) fn reference_digest(
    like: &Reference,
    own: &Case,
    project: &ProjectFolder,
) -> Option<String> {
    let Reference::Scenario { file, .. } = like else { return None };
    let reference = scenario_at(file, own, project).ok()?;
    Some(digest::of_reference(&reference.scenario, &reference.library, like))
}

/// Reads a reference scenario, but not its mesh. If it is in the same project as `own`, it gets
/// that case's library, with any edits that are not saved yet.
fn scenario_at(file: &str, own: &Case, project: &ProjectFolder) -> Result<Case, FileError> {
    let path = project.resolve(file);
    let is_in_the_same_project = ProjectFolder::containing(&path).is_some_and(|other| {
        is_same_file(&other.configuration_path(), &project.configuration_path())
    });
    let (library, configuration) = if is_in_the_same_project {
        (own.library.clone(), own.configuration.clone())
    } else {
        let other = Project::around(&path)?;
        (other.library()?.content.clone().into(), other.configuration.content)
    };
    Ok(Case { name: file.to_owned(), scenario: open_as(&path)?.content, library, configuration })
}

impl FinishedFit {
    fn refits(&self) -> impl DoubleEndedIterator<Item = (&Refit, &Variant)> {
        self.fitted.materials.iter().zip(&self.variants)
    }

    /// Gives the new values to the materials that `is_wanted` picks by position. They keep their
    /// ids and names.
    pub fn overwrite(&self, library: &mut Library, is_wanted: impl Fn(usize) -> bool) {
        for (refit, variant) in self.refits() {
            if is_wanted(refit.position) {
                library.materials[refit.position] = renewed(refit, variant);
            }
        }
    }

    /// Makes `scenario` of variants with the new values, and returns each after its refit.
    ///
    /// No other scenario changes. An existing variant is renewed in place, unless `is_shared` holds for
    /// its position. Every other material gets a new variant beside it.
    pub fn apply(
        &self,
        library: &mut Library,
        scenario: &mut Scenario,
        is_shared: impl Fn(usize) -> bool,
    ) -> Vec<(&Refit, Material)> {
        let former = library.clone();
        let mut variants = Vec::new();
        // From the end, so that an insertion moves no material that is still to come.
        for (refit, variant) in self.refits().rev() {
            if !is_changed(refit, variant) {
                continue;
            }
            let material = if has_parent(refit) && !is_shared(refit.position) {
                library.materials[refit.position] = renewed(refit, variant);
                &library.materials[refit.position]
            } else {
                let made = Material {
                    id: MaterialId::random(),
                    name: variant_name(&refit.origin, &variant.scenario, library),
                    color: Some(refit.old.preview_color()),
                    variant: Some(variant.clone().into()),
                    o3de: None,
                    file: None,
                    ..refit.new.clone()
                };
                library.materials.insert_mut(refit.position + 1, made)
            };
            for part in &mut scenario.family_mut().parts {
                if part.material.position_in(&former) == Some(refit.position) {
                    part.material = MaterialRef::to(material);
                }
            }
            variants.insert(0, (refit, material.clone()));
        }
        variants
    }
}

/// Whether the material is a variant whose parent still exists.
fn has_parent(refit: &Refit) -> bool {
    refit.origin.id != refit.old.id
}

/// A variant that keeps its values may still have to be marked as up to date.
fn is_changed(refit: &Refit, variant: &Variant) -> bool {
    let has_another_record = refit.old.variant.as_deref().is_some_and(|old| old != variant);
    !refit.new.behaves_like(&refit.old) || has_another_record && has_parent(refit)
}

/// The material with its new values. A plain material stays plain, and a variant with no parent
/// becomes plain.
fn renewed(refit: &Refit, variant: &Variant) -> Material {
    let variant = if has_parent(refit) { Some(variant.clone().into()) } else { None };
    Material { variant, ..refit.new.clone() }
}
