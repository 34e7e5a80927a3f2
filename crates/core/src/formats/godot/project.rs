//! Reads `project.godot`.

/// The file that marks the folder of a Godot project.
pub(crate) const PROJECT_FILE: &str = "project.godot";

/// True if these settings choose Jolt for 3D physics.
pub(crate) fn selects_jolt(settings: &str) -> bool {
    let mut section = "";
    let mut engine = None;
    for line in settings.lines().map(str::trim) {
        if line.starts_with('[') {
            section = line;
        } else if let Some((key, value)) = line.split_once('=')
            && section == "[physics]"
            && key.trim() == "3d/physics_engine"
        {
            engine = Some(value.trim());
        }
    }
    engine.is_some_and(|value| value.starts_with(r#""Jolt Physics""#))
}
