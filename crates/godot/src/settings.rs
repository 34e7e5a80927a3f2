//! The project settings that the add-on offers, and those of Godot's that it depends on.

use blastlab_runtime::LevelBudget;
use godot::{classes::ProjectSettings, prelude::*, register::info::PropertyHint};

const MOST_MOVING: &str = "blastlab/debris/most_moving";
const MOST_PIECES: &str = "blastlab/debris/most_pieces";

pub fn register() {
    let mut settings = ProjectSettings::singleton();
    let LevelBudget { most_moving, most_pieces } = LevelBudget::default();
    for (name, default) in [(MOST_MOVING, most_moving), (MOST_PIECES, most_pieces)] {
        if !settings.has_setting(name) {
            settings.set_setting(name, &default.to_variant());
        }
        settings.set_initial_value(name, &default.to_variant());
        settings.set_as_basic(name, true);

        let mut info = VarDictionary::new();
        info.set("name", name);
        info.set("type", VariantType::INT.ord());
        info.set("hint", PropertyHint::RANGE.ord());
        info.set("hint_string", "0,10000,1,or_greater");
        settings.add_property_info(&info);
    }
}

pub fn budget() -> LevelBudget {
    let count_of = |name: &str| setting(name).try_to::<u32>().ok();
    let default = LevelBudget::default();
    LevelBudget {
        most_moving: count_of(MOST_MOVING).unwrap_or(default.most_moving),
        most_pieces: count_of(MOST_PIECES).unwrap_or(default.most_pieces),
    }
}

/// What the project's physics settings lack, each as advice to the user.
pub fn physics_warnings() -> Vec<&'static str> {
    let mut warnings = Vec::new();
    if setting("physics/3d/physics_engine").to_string() != "Jolt Physics" {
        warnings.push(
            "Destructibles need Jolt. In the project settings, set Physics > 3D > Physics Engine to \
             Jolt Physics.",
        );
    }
    if setting("physics/3d/run_on_separate_thread").booleanize() {
        warnings.push(
            "Destructibles need physics on the main thread. In the project settings, turn off \
             Physics > 3D > Run on Separate Thread.",
        );
    }
    warnings
}

fn setting(name: &str) -> Variant {
    ProjectSettings::singleton().get_setting_with_override(name)
}
