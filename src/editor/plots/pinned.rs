use std::sync::Arc;

use blastlab_core::{
    document::{Force, Slot},
    material::Property,
    sim::{Effect, Source, Totals, first_break},
    study::{Case, figure},
};

use crate::editor::words;

/// A run that later ones are compared with.
pub(crate) struct Pinned {
    pub case: Arc<Case>,
    pub history: Vec<Totals>,
    /// By tick and by force.
    pub effects: Vec<Arc<Vec<Effect>>>,
}

/// What is compared, its pinned value, and its value now.
pub(crate) type Row = [String; 3];

impl Pinned {
    /// The settings that differ.
    pub fn changes(&self, now: &Case) -> Vec<Row> {
        let (before, after) = (settings_of(&self.case), settings_of(now));
        let value = |all: &[(String, String)], name: &String| {
            all.iter().find(|it| it.0 == *name).map_or("none".to_owned(), |it| it.1.clone())
        };
        let names =
            before.iter().chain(after.iter().filter(|new| before.iter().all(|old| old.0 != new.0)));
        let rows = names.map(|(name, _)| [name.clone(), value(&before, name), value(&after, name)]);
        // A force that only one of them has is told by its time alone.
        let is_detail = |[name, old, new]: &Row| {
            name.starts_with("Force ")
                && name.contains(':')
                && !name.ends_with("time")
                && (old == "none" || new == "none")
        };
        rows.filter(|row| row[1] != row[2] && !is_detail(row)).collect()
    }

    /// How each run ends.
    pub fn results(&self, now: &[Totals]) -> Vec<Row> {
        let row = |name: &str, value: &dyn Fn(&Totals) -> String| {
            let [old, new] =
                [&self.history[..], now].map(|it| it.last().map(value).unwrap_or_default());
            [name.to_owned(), old, new]
        };
        let [old, new] = [&self.history[..], now].map(|history| {
            first_break(history).map_or("never".to_owned(), |it| format!("{:.2} s", it.seconds()))
        });
        let mut rows = vec![
            ["First break".to_owned(), old, new],
            row("Bonds broken", &|it| {
                format!("{} ({:.0} %)", it.bonds_broken, it.percent_broken())
            }),
            row("Pieces", &|it| it.pieces.to_string()),
            row("Mean health", &|it| format!("{:.1} %", 100.0 * it.mean_health)),
        ];
        let damage = Source::ALL.map(|source| {
            row(&format!("{} damage", words::of_kind(source.label())), &|it| {
                figure(it.damage.by(source))
            })
        });
        rows.extend(damage.into_iter().filter(|[_, old, new]| old != "0" || new != "0"));
        rows
    }
}

/// Forces past this many are compared only by their number.
const MOST_FORCES: usize = 60;

fn settings_of(Case { scenario, library, configuration, .. }: &Case) -> Vec<(String, String)> {
    let asset = &scenario.family.asset;
    let mut settings: Vec<(String, String)> = [
        ("Rule set", configuration.rules.key().to_owned()),
        ("Solver iterations", configuration.stress_solver_iterations.to_string()),
        ("Asset", asset.summary()),
        ("Anchors", scenario.family.anchoring().map_or("its own".to_owned(), |it| it.to_string())),
        ("Seed", scenario.seed.to_string()),
        ("Duration", format!("{} s", scenario.duration)),
        ("Self-weight", if scenario.self_weight { "on" } else { "off" }.to_owned()),
        ("Debris budget", blastlab_core::document::debris_settings::describe(&scenario.debris)),
        ("Forces", scenario.live_forces().count().to_string()),
    ]
    .map(|(name, value)| (name.to_owned(), value))
    .into();
    let parts = scenario.family.parts_by_id();
    for (part, material) in parts.iter().filter_map(|it| Some((it, it.material.find(library)?))) {
        let name = |what: &str| {
            if parts.len() > 1 { format!("{}: {what}", part.name) } else { what.to_owned() }
        };
        settings.extend([
            (name("Material"), material.name.clone()),
            (name("Density"), part.density.to_string()),
        ]);
        settings.extend(
            Property::ALL.iter().map(|&it| (name(it.label()), material.get(it).to_string())),
        );
    }
    for (number, force) in (1..).zip(&scenario.forces).take(MOST_FORCES) {
        let Force { time, mut action, .. } = force.clone();
        settings.push((format!("Force {number}: time"), format!("{time} s")));
        for (about, slot) in action.parameters() {
            let value = match slot {
                Slot::Number(value) => value.to_string(),
                Slot::Count(value) => value.to_string(),
                Slot::Point(value) | Slot::Direction(value) => value.to_string(),
            };
            settings.push((format!("Force {number}: {}", about.label.to_lowercase()), value));
        }
    }
    settings
}
