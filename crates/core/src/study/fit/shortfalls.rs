//! Puts into words what a fit could not match.

use std::mem::discriminant;

use blastlab_runtime::Fate;

use super::{Fitted, LOOSE_MASS_TOLERANCE, laws::Proposal, survey::LoadSurvey};
use crate::{
    diagnostic::Diagnostic,
    document::Action,
    material::{Material, RuleSet},
    study::{Case, fall_text},
};

/// A warning for each shortfall. `own` surveys the asset with the fitted values.
pub(super) fn of(
    fitted: &Fitted,
    proposals: &[Proposal],
    own: &LoadSurvey,
    reference: Option<&LoadSurvey>,
) -> Vec<Diagnostic> {
    let mut shortfalls = Vec::new();
    shortfalls.extend(why_it_falls(fitted, own));
    shortfalls.extend(loose_mass_mismatch(fitted));

    if let Some(reference) = reference {
        shortfalls.extend(limit_of_comparison(reference, &own.case).map(str::to_owned));
    } else if own.in_wind() != own.in_still_air() {
        shortfalls.push(
            "It is fitted to withstand the wind too; if that is meant to fell it, choose a reference that it fells"
                .to_owned(),
        );
    }

    for (refit, proposal) in fitted.materials.iter().zip(proposals) {
        let old = &proposal.reference;
        let new = &refit.new;
        shortfalls.extend(changed_hits(&own.case, old, new));
        if new.min_damage_threshold > new.health && old.min_damage_threshold <= old.health {
            shortfalls.push(format!(
                "The minimum threshold of {} is above its Health, so a hit either breaks a bond or does \
                 nothing; raise Health for gradual wear",
                new.name
            ));
        }
    }
    shortfalls.into_iter().map(Diagnostic::warning).collect()
}

fn why_it_falls(fitted: &Fitted, own: &LoadSurvey) -> Option<String> {
    for stand in own.in_still_air() {
        if let Fate::Falls { part } = stand.fate {
            let cause = fall_text(&own.case.scenario.family().asset, part);
            return Some(format!("No material can make it stand: {cause}"));
        }
    }
    if fitted.stands() {
        return None;
    }
    Some(format!("It stands on only {} of {} seeds", fitted.after.stood, fitted.after.seeds))
}

fn loose_mass_mismatch(fitted: &Fitted) -> Option<String> {
    let wanted = fitted.reference?.loose.median;
    let reached = fitted.after.loose.median;
    if (wanted - reached).abs() > LOOSE_MASS_TOLERANCE {
        return Some(format!(
            "{:.0} % of the mass comes loose, against {:.0} % on the reference, and no nearer values were found \
             with which it stands",
            100.0 * reached,
            100.0 * wanted
        ));
    }
    None
}

/// Why the reference's outcome says less about `case` than the user may think.
fn limit_of_comparison(reference: &LoadSurvey, case: &Case) -> Option<&'static str> {
    if !reference.mostly_stands() {
        return Some("The reference does not stand, so its outcome was not matched");
    }

    let has_more_than_hits = case.actions().any(|action| action.damage().is_none());
    if reference.case.rules() != case.rules() && has_more_than_hits {
        return Some(match case.rules() {
            RuleSet::O3de => {
                "Only hits are compared: the engine has no wind, and a material that stands there shrugs off \
                 most impacts"
            }
            RuleSet::Documented => {
                "Only hits are compared: impacts and wind do not carry from the engine's rules"
            }
        });
    }

    let own: Vec<Action> = case.actions().collect();
    let theirs: Vec<Action> = reference.case.actions().collect();
    if own.is_empty() || theirs.is_empty() {
        return Some(
            "Only standing is fitted; give both scenarios a force to match what comes loose",
        );
    }
    if own.len() != theirs.len() || !own.iter().zip(&theirs).all(|(a, b)| is_same_kind(a, b)) {
        return Some(
            "The two scenarios have different forces, so the same loose mass may mean another strength",
        );
    }
    None
}

/// True if two actions are of one kind and deal the same vector damage, wherever they land.
fn is_same_kind(a: &Action, b: &Action) -> bool {
    match (a, b) {
        (Action::Crash(a), Action::Crash(b)) => a.kind == b.kind,
        _ => discriminant(a) == discriminant(b) && a.damage() == b.damage(),
    }
}

/// A sentence on the weapons and the scenario's hits that need another number of hits to break a
/// bond of `new` than one of `old`. `None` if no count changes.
fn changed_hits(case: &Case, old: &Material, new: &Material) -> Option<String> {
    let weapons = case.configuration.weapons().iter();
    let weapons = weapons.map(|weapon| (weapon.name.as_str(), weapon.force.anywhere()));
    let forces = case.scenario.unmuted_forces().map(|force| force.title()).zip(case.actions());
    let hits_text = |material: &Material, damage: f64| match material.hits_to_break(damage as f32) {
        Some(hits) => hits.to_string(),
        None => "never".to_owned(),
    };

    let mut changes: Vec<String> = Vec::new();
    for (name, action) in weapons.chain(forces) {
        let Some(damage) = action.damage() else { continue };
        let before = hits_text(old, damage);
        let after = hits_text(new, damage);
        let change = format!("{name} {before} → {after}");
        if before != after && !changes.contains(&change) {
            changes.push(change);
        }
    }
    if changes.is_empty() {
        return None;
    }
    Some(format!("Hits that break a bond of {} change: {}", new.name, changes.join(", ")))
}
