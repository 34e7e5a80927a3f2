//! Puts into words what a fit could not match.

use super::{ALIKE, Fitted, laws::Proposal, survey::Survey};
use crate::{
    document::Action,
    material::{Material, RuleSet},
    sim::Fate,
    study::{Case, fall_text},
};

/// `own` is of the asset with the fitted values.
pub(super) fn of(
    fitted: &Fitted,
    proposals: &[Proposal],
    own: &Survey,
    reference: Option<&Survey>,
) -> Vec<String> {
    let (case, after) = (&own.case, fitted.after);
    let mut found = Vec::new();
    let falling = own.in_still_air().iter().find_map(|it| match it.fate {
        Fate::Falls { part } => Some(fall_text(&case.scenario.family.asset, part)),
        _ => None,
    });
    if let Some(cause) = falling {
        found.push(format!("No material can make it stand: {cause}"));
    } else if after.stood < after.seeds {
        found.push(format!("It stands on only {} of {} seeds", after.stood, after.seeds));
    }
    if let Some(wanted) =
        fitted.reference.filter(|it| (it.loose.median - after.loose.median).abs() > ALIKE)
    {
        let [own, wanted] = [after, wanted].map(|it| 100.0 * it.loose.median);
        found.push(format!(
            "{own:.0} % of the mass comes loose, against {wanted:.0} % on the reference, and no nearer values were found with which it stands"
        ));
    }
    found.extend(reference.and_then(|it| of_reference(it, case)));
    if reference.is_none() && own.in_wind() != own.in_still_air() {
        let remark = "It is fitted to withstand the wind too; if that is meant to fell it, choose a reference that it fells";
        found.push(remark.to_owned());
    }
    for (refit, Proposal { model, .. }) in fitted.materials.iter().zip(proposals) {
        let new = &refit.new;
        found.extend(changed_hits(case, model, new));
        if new.min_damage_threshold > new.health && model.min_damage_threshold <= model.health {
            found.push(format!(
                "The minimum threshold of {} is above its Health, so a hit either breaks a bond or does nothing; raise Health for gradual wear",
                new.name
            ));
        }
    }
    found
}

fn of_reference(reference: &Survey, case: &Case) -> Option<String> {
    let kinds = |case: &Case| Vec::from_iter(case.actions().map(|it| (it.label(), it.damage())));
    let has = |is_it: fn(&Action) -> bool| case.actions().any(|it| is_it(&it));
    let remark = if !reference.mostly_stands() {
        "The reference does not stand, so its outcome was not matched"
    } else if reference.case.rules() != case.rules() && has(|it| it.damage().is_none()) {
        match case.rules() {
            RuleSet::O3de => {
                "Only hits are compared: the engine has no wind, and a material that stands there shrugs off most impacts"
            }
            RuleSet::Documented => {
                "Only hits are compared: impacts and wind do not carry from the engine's rules"
            }
        }
    } else if kinds(case).is_empty() || kinds(&reference.case).is_empty() {
        "Only standing is fitted; give both scenarios a force to match what comes loose"
    } else if kinds(case) != kinds(&reference.case) {
        "The two scenarios have different forces, so the same loose mass may mean another strength"
    } else {
        return None;
    };
    Some(remark.to_owned())
}

/// The scenario's hits and the project's weapons that a bond takes another number of than before.
pub fn changed_hits(case: &Case, model: &Material, new: &Material) -> Option<String> {
    let weapons =
        case.configuration.weapons().iter().map(|it| (it.name.as_str(), it.force.anywhere()));
    let forces = case.scenario.live_forces().map(|it| it.title()).zip(case.actions());
    let mut changes: Vec<String> = Vec::new();
    for (name, action) in weapons.chain(forces) {
        let Some(damage) = action.damage() else { continue };
        let [was, now] = [model, new].map(|it| it.hits_to_break(damage as f32));
        let [was, now] =
            [was, now].map(|hits| hits.map_or("never".to_owned(), |it| it.to_string()));
        let change = format!("{name} {was} → {now}");
        if was != now && !changes.contains(&change) {
            changes.push(change);
        }
    }
    (!changes.is_empty())
        .then(|| format!("Hits that break a bond of {} change: {}", new.name, changes.join(", ")))
}
