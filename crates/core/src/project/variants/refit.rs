//! Fits again every variant of a project that is out of date.

use std::collections::BTreeMap;

use blastlab_geometry::Progress;

use super::{HandSet, Plan, outdated_in};
use crate::{
    disk::ProjectFolder,
    material::{Library, Material, Reference},
    study::{Case, Refit},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Renewal {
    pub library: Library,
    /// The variants that have been fitted again, with their old and their new values.
    pub renewed: Vec<Refit>,
    /// Whether each of those fits has matched its reference.
    pub is_matched: bool,
    /// What those fits could not match.
    pub shortfalls: Vec<String>,
    /// Why some are still out of date.
    pub left: Vec<String>,
}

/// `cases` are the project's scenarios, all with `library`. No scenario is changed, so a variant
/// that several assets share is fitted to the one that it was made for.
pub fn refit_all(
    library: &Library,
    cases: &[Case],
    project: &ProjectFolder,
    hand_set: HandSet,
    progress: &Progress,
) -> Renewal {
    let homes = homes_in(library, cases);
    // A reference that is another scenario may be made of variants itself, so those go first.
    let mut order: Vec<(&Case, Reference)> = Vec::new();
    for (&position, &home) in &homes {
        let like =
            library.materials[position].variant.iter().map(|it| (&cases[home], it.like.clone()));
        order.extend(Vec::from_iter(like.filter(|it| !order.contains(it))));
    }
    order.sort_by_key(|(_, like)| matches!(like, Reference::Scenario { .. }));

    let (renewed, shortfalls, left) = Default::default();
    let mut renewal =
        Renewal { library: library.clone(), renewed, is_matched: true, shortfalls, left };
    let steps = progress.steps(order.len(), 1.0);
    for (home, like) in order {
        let case = Case { library: renewal.library.clone().into(), ..home.clone() };
        let is_due = |&position: &usize| {
            std::ptr::eq(&cases[homes[&position]], home)
                && library.materials[position].variant.as_ref().is_some_and(|it| it.like == like)
        };
        let due =
            Vec::from_iter(outdated_in(&case, project).into_iter().map(|it| it.0).filter(is_due));
        for Material { name, variant, .. } in due.iter().map(|&it| &library.materials[it]) {
            if let Some(former) =
                variant.as_ref().map(|it| it.rules).filter(|&it| it != case.rules())
            {
                let (former, now) = (former.key(), case.rules().key());
                renewal.shortfalls.push(format!(
                    "{name} was for the {former} rules, and is now for the project's {now} rules"
                ));
            }
        }
        if !due.is_empty() {
            let planned = Plan::new(case, like, project)
                .map_err(|error| error.to_string())
                .and_then(|plan| {
                    plan.treating(hand_set)
                        .run(&progress.silent())
                        .map_err(|error| error.to_string())
                });
            match planned {
                Ok(planned) if !planned.fitted.stands() => {
                    let cause = planned.fitted.shortfalls.first().cloned().unwrap_or_default();
                    let keeps = planned.fitted.materials.iter().any(|refit| !refit.kept.is_empty());
                    let proviso = if keeps { " and those that were set by hand" } else { "" };
                    renewal.left.push(format!(
                        "{} would fall with the new values{proviso}, so its variants stay as they are. {cause}",
                        home.name
                    ));
                }
                Ok(planned) => {
                    planned.overwrite(&mut renewal.library, |position| due.contains(&position));
                    renewal.is_matched &= planned.fitted.is_matched();
                    let refits = planned.fitted.materials.into_iter();
                    renewal.renewed.extend(refits.filter(|refit| due.contains(&refit.position)));
                    let shortfalls = planned.fitted.shortfalls.iter();
                    renewal
                        .shortfalls
                        .extend(shortfalls.map(|text| format!("{}: {text}", home.name)));
                }
                Err(cause) => renewal.left.push(format!("{} cannot be fitted: {cause}", home.name)),
            }
        }
        steps.take_one();
    }

    for (index, case) in cases.iter().enumerate() {
        let case = Case { library: renewal.library.clone().into(), ..case.clone() };
        for (position, _) in
            outdated_in(&case, project).into_iter().filter(|it| homes[&it.0] != index)
        {
            let (name, home) = (&library.materials[position].name, &cases[homes[&position]].name);
            renewal.left.push(format!(
                "{} shares {name:?} with {home}, whose asset it is for; fit it to give it a variant of its own",
                case.name
            ));
        }
    }
    renewal
}

/// For each variant in use, by its position, the case that it belongs to.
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
