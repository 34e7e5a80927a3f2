//! A run that later ones are compared with, in their settings and in their results.

use std::sync::Arc;

use blastlab_core::{
    document::{ParameterValue, debris_settings},
    material::Property,
    sim::{Totals, first_break},
    study::{Case, number_text},
};
use blastlab_runtime::Source;

use crate::editor::{
    preview::run::{EffectHistory, PreviewRun},
    words,
};

/// Forces past this many are compared only by their number.
const MOST_FORCES: usize = 60;

pub(super) struct PinnedRun {
    pub case: Arc<Case>,
    pub history: Vec<Totals>,
    pub effects: EffectHistory,
}

/// One thing that is compared.
pub(super) struct ComparedRow {
    pub name: String,
    pub pinned: String,
    pub now: String,
}

impl PinnedRun {
    pub fn new(case: Arc<Case>, run: &PreviewRun) -> Self {
        Self { case, history: run.history.clone(), effects: run.effects() }
    }

    /// The settings that differ.
    pub fn changes(&self, now: &Case) -> Vec<ComparedRow> {
        let old = settings_of(&self.case);
        let new = settings_of(now);
        let value_in = |settings: &[Setting], name: &str| {
            settings
                .iter()
                .find(|setting| setting.name == name)
                .map(|setting| setting.value.clone())
        };
        let added = new.iter().filter(|setting| value_in(&old, &setting.name).is_none());

        let mut rows = Vec::new();
        for setting in old.iter().chain(added) {
            let pinned = value_in(&old, &setting.name);
            let now = value_in(&new, &setting.name);
            // A force that only one of the runs has is told by its time alone.
            if setting.is_force_detail && (pinned.is_none() || now.is_none()) {
                continue;
            }
            let [pinned, now] =
                [pinned, now].map(|value| value.unwrap_or_else(|| "none".to_owned()));
            if pinned != now {
                rows.push(ComparedRow { name: setting.name.clone(), pinned, now });
            }
        }
        rows
    }

    /// How each run ends. `history` is that of the run on show.
    pub fn results(&self, history: &[Totals]) -> Vec<ComparedRow> {
        let at_the_end = |name: &str, text_of: &dyn Fn(&Totals) -> String| ComparedRow {
            name: name.to_owned(),
            pinned: self.history.last().map(text_of).unwrap_or_default(),
            now: history.last().map(text_of).unwrap_or_default(),
        };
        let mut rows = vec![
            ComparedRow {
                name: "First break".to_owned(),
                pinned: first_break_text(&self.history),
                now: first_break_text(history),
            },
            at_the_end("Bonds broken", &|totals| {
                format!("{} ({:.0} %)", totals.bonds_broken, totals.percent_broken())
            }),
            at_the_end("Pieces", &|totals| totals.pieces.to_string()),
            at_the_end("Cover left", &|totals| format!("{:.0} %", totals.percent_cover_left())),
            at_the_end("Mean health", &|totals| format!("{:.1} %", 100.0 * totals.mean_health)),
        ];
        for source in Source::ALL {
            let name = format!("{} damage", words::of_source(source));
            let row = at_the_end(&name, &|totals| number_text(totals.damage.by(source)));
            if row.pinned != "0" || row.now != "0" {
                rows.push(row);
            }
        }
        rows
    }
}

fn first_break_text(history: &[Totals]) -> String {
    match first_break(history) {
        Some(tick) => format!("{:.2} s", tick.seconds()),
        None => "never".to_owned(),
    }
}

struct Setting {
    name: String,
    value: String,
    /// True for all of a force's settings but its time.
    is_force_detail: bool,
}

impl Setting {
    fn new(name: impl Into<String>, value: impl ToString) -> Self {
        Self { name: name.into(), value: value.to_string(), is_force_detail: false }
    }
}

fn settings_of(Case { scenario, library, configuration, .. }: &Case) -> Vec<Setting> {
    let anchors = scenario
        .family()
        .anchor_override()
        .map_or("its own".to_owned(), |anchors| anchors.to_string());
    let mut settings = vec![
        Setting::new("Rule set", configuration.rules.key()),
        Setting::new("Solver iterations", configuration.stress_solver_iterations),
        Setting::new("Asset", scenario.family().asset.summary()),
        Setting::new("Anchors", anchors),
        Setting::new("Seed", scenario.seed),
        Setting::new("Duration", format!("{} s", scenario.duration)),
        Setting::new("Self-weight", if scenario.self_weight { "on" } else { "off" }),
        Setting::new("Debris budget", debris_settings::describe(&scenario.debris)),
        Setting::new("Forces", scenario.unmuted_forces().count()),
    ];

    let parts = scenario.family().parts_by_id();
    for part in &parts {
        let Some(material) = part.material.find(library) else { continue };
        let name = |what: &str| {
            if parts.len() > 1 { format!("{}: {what}", part.name) } else { what.to_owned() }
        };
        settings.push(Setting::new(name("Material"), &material.name));
        settings.push(Setting::new(name("Density"), part.density));
        for &property in Property::ALL {
            settings.push(Setting::new(name(property.label()), material.get(property)));
        }
    }

    for (number, force) in (1..).zip(&scenario.forces).take(MOST_FORCES) {
        settings.push(Setting::new(format!("Force {number}: time"), format!("{} s", force.time)));
        for (parameter, slot) in force.action.clone().parameters() {
            let value = match slot {
                ParameterValue::Number(number) => number.to_string(),
                ParameterValue::Count(count) => count.to_string(),
                ParameterValue::Point(vector) | ParameterValue::Direction(vector) => {
                    vector.to_string()
                }
            };
            let name = format!("Force {number}: {}", parameter.label.to_lowercase());
            settings.push(Setting { name, value, is_force_detail: true });
        }
    }
    settings
}
