//! What the rule sets mean for a project's settings.

mod help;

/// How many times in a tick the engine's solver goes over an asset with this many `bonds`.
pub(crate) fn engine_sweeps(iterations: u32, bonds: usize) -> u32 {
    (iterations as usize / (bonds + 1)).max(1) as u32
}
