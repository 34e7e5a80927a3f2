//! Fits again every variant of a project that is out of date.

use std::collections::BTreeMap;

use blastlab_geometry::Progress;

use super::Conflict;
use crate::{
    diagnostic::FileError,
    disk::ProjectFolder,
    material::{Library, Reference, RuleSet},
    project::variants::{Doubt, FinishedFit, FitPlan, HandSet, outdated_in},
    sim::SetupError,
    study::{Case, Refit},
};

/// The outcome of [`refit_all`].
pub(super) struct RefitReport {
    /// The library with the new values.
    pub library: Library,
    /// The variants that have been fitted again, with their old and their new values.
    pub renewed: Vec<Refit>,
    /// Whether each of those fits has matched its reference.
    pub is_matched: bool,
    /// Warnings about what those fits could not match.
    pub shortfalls: Vec<String>,
    /// Why some variants are still out of date.
    pub errors: Vec<Conflict>,
    /// True if some of those variants were left because they may have values that were set by hand.
    pub needs_consent: bool,
}

#[derive(Debug, thiserror::Error)]
enum CannotFit {
    #[error(transparent)]
    Reference(#[from] FileError),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

/// Fits the variants that are out of date. `cases` are the project's scenarios, all with `library`.
///
/// No scenario is changed, so a variant that several assets share is fitted to the one that it was made for.
pub(super) fn refit_all(
    library: &Library,
    cases: &[Case],
    project: &ProjectFolder,
    hand_set: HandSet,
    progress: &Progress,
) -> RefitReport {
    let homes = homes_in(library, cases);
    let fits = fits_in_order(library, cases, &homes);
    let mut renewal = RefitReport {
        library: library.clone(),
        renewed: Vec::new(),
        is_matched: true,
        shortfalls: Vec::new(),
        errors: Vec::new(),
        needs_consent: false,
    };

    let steps = progress.steps(fits.len(), 0.7);
    for (home, like) in fits {
        let case = renewal.case_for(home);
        let mut due = Vec::new();
        for (position, _) in outdated_in(&case, project) {
            let variant = library.materials[position].variant.as_ref();
            if std::ptr::eq(&cases[homes[&position]], home)
                && variant.is_some_and(|variant| variant.like == like)
            {
                due.push(position);
            }
        }
        if !due.is_empty() {
            renewal.warn_of_other_rules(&due, case.rules());
            match fit(case, like, project, hand_set, progress) {
                Ok(planned) => renewal.accept(planned, &due, &home.name),
                Err(cause) => renewal.leave(&home.name, format!("It cannot be fitted: {cause}")),
            }
        }
        steps.take_one();
    }

    for (index, case) in cases.iter().enumerate() {
        for (position, _) in outdated_in(&renewal.case_for(case), project) {
            if homes[&position] != index {
                let name = &library.materials[position].name;
                let home = &cases[homes[&position]].name;
                let cause = format!(
                    "It shares {name:?} with {home}, whose asset that is for; fit it to give it a variant of its own"
                );
                renewal.leave(&case.name, cause);
            }
        }
    }
    renewal
}

fn fit(
    case: Case,
    like: Reference,
    project: &ProjectFolder,
    hand_set: HandSet,
    progress: &Progress,
) -> Result<FinishedFit, CannotFit> {
    Ok(FitPlan::new(case, like, project)?.with_hand_set(hand_set).run(&progress.silent())?)
}

impl RefitReport {
    /// Records why the variants of the scenario called `home` stay out of date.
    fn leave(&mut self, home: &str, cause: String) {
        self.errors.push(Conflict { subject: home.to_owned(), cause });
    }

    /// `case` with the library as it has been renewed so far.
    fn case_for(&self, case: &Case) -> Case {
        Case { library: self.library.clone().into(), ..case.clone() }
    }

    /// Warns of each variant at the positions `due` that was fitted for other rules than these.
    fn warn_of_other_rules(&mut self, due: &[usize], rules: RuleSet) {
        for &position in due {
            let material = &self.library.materials[position];
            if let Some(variant) = &material.variant
                && variant.rules != rules
            {
                self.shortfalls.push(format!(
                    "{} was for the {} rules, and is now for the project's {} rules",
                    material.name,
                    variant.rules.key(),
                    rules.key()
                ));
            }
        }
    }

    /// Gives the variants at the positions `due` their new values. They stay as they are if one has
    /// a value that may have been set by hand, or if the asset of the scenario called `home` would
    /// fall.
    fn accept(&mut self, planned: FinishedFit, due: &[usize], home: &str) {
        // Keeping such a value would mark its variant as up to date, and `--replace` would then pass it over.
        let doubts: Vec<&Doubt> =
            planned.doubts.iter().filter(|doubt| due.contains(&doubt.position)).collect();
        if !doubts.is_empty() {
            self.leave(home, doubts_text(&doubts, &self.library));
            self.needs_consent = true;
            return;
        }

        let fitted = &planned.fitted;
        if !fitted.stands() {
            let cause = fitted.shortfalls.first().map_or("", |shortfall| shortfall.finding.cause());
            let keeps = fitted.materials.iter().any(|refit| !refit.kept.is_empty());
            let proviso = if keeps { " and those that were set by hand" } else { "" };
            self.leave(home, format!(
                "It would fall with the new values{proviso}, so its variants stay as they are. {cause}"
            ));
            return;
        }

        planned.overwrite(&mut self.library, |position| due.contains(&position));
        self.is_matched &= fitted.is_matched();
        self.renewed
            .extend(fitted.materials.iter().filter(|refit| due.contains(&refit.position)).cloned());
        for shortfall in &fitted.shortfalls {
            self.shortfalls.push(format!("{home}: {}", shortfall.finding.cause()));
        }
    }
}

fn doubts_text(doubts: &[&Doubt], library: &Library) -> String {
    let mut values = Vec::new();
    for doubt in doubts {
        let material = &library.materials[doubt.position];
        values.push(format!(
            "{} of {:?} is {} (the fit has {})",
            doubt.property.label(),
            material.name,
            material.get(doubt.property),
            doubt.proposed
        ));
    }
    format!(
        "Its variants stay as they are, as the library does not record whether these were \
         set by hand: {}. `blastlab refit --replace` fits them, and `blastlab fit --apply` keeps them",
        values.join("; ")
    )
}

/// For each variant in use, by its position in `library`, the index of its home: the case that it was
/// fitted to, or else the first case that uses it.
fn homes_in(library: &Library, cases: &[Case]) -> BTreeMap<usize, usize> {
    let mut homes = BTreeMap::new();
    for (index, case) in cases.iter().enumerate() {
        for position in case.scenario.materials_in(library) {
            let Some(variant) = &library.materials[position].variant else { continue };
            let home = homes.entry(position).or_insert(index);
            if variant.scenario == case.name {
                *home = index;
            }
        }
    }
    homes
}

/// Each pair of a home and a reference, once. A reference that is another scenario may be made of
/// variants itself, so the fits to such references come last.
fn fits_in_order<'a>(
    library: &Library,
    cases: &'a [Case],
    homes: &BTreeMap<usize, usize>,
) -> Vec<(&'a Case, Reference)> {
    let mut fits = Vec::new();
    for (&position, &home) in homes {
        let Some(variant) = &library.materials[position].variant else { continue };
        let fit = (&cases[home], variant.like.clone());
        if !fits.contains(&fit) {
            fits.push(fit);
        }
    }
    fits.sort_by_key(|(_, like)| matches!(like, Reference::Scenario { .. }));
    fits
}
