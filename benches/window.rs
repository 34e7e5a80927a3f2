//! Times what the window's own thread does in a frame, short of calling the GL driver. A building of
//! 10,000 chunks and a library of 10,000 materials are open at once.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{fs, path::Path, time::Duration};

use blastlab::{Probe, ProbeStep, formats, material::Material};

use self::common::BenchResult;

/// The allocator that the program uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn write_project(root: &Path) -> BenchResult {
    let mut library = common::library()?;
    library.materials.extend((1..10_000).map(|number| Material::new(format!("Material {number}"))));
    formats::save_library(root.join("materials.ron"), &library)?;
    fs::write(
        root.join("blastlab.ron"),
        r#"(kind: "configuration", version: 1, library: "materials.ron")"#,
    )?;
    fs::create_dir(root.join("scenarios"))?;
    Ok(fs::write(root.join("scenarios/collapse.ron"), common::building_text(10_000))?)
}

/// Prints the median, the 95th percentile and the worst of the frame times.
fn report(name: &str, frames: impl IntoIterator<Item = Duration>) {
    let mut milliseconds: Vec<f64> =
        frames.into_iter().map(|frame| 1e3 * frame.as_secs_f64()).collect();
    milliseconds.sort_by(f64::total_cmp);
    let percentile = |percent: usize| milliseconds[(milliseconds.len() - 1) * percent / 100];
    println!("{name:<36} {:>8.2} {:>8.2} {:>8.2}", percentile(50), percentile(95), percentile(100));
}

/// Draws frames until the editor's background work is done, and returns their times.
fn frames_while_busy(probe: &mut Probe) -> Vec<Duration> {
    let mut frames = Vec::new();
    while probe.is_busy() {
        frames.push(probe.frame(ProbeStep::Wait));
    }
    frames
}

fn frames_of_dragging_health(probe: &mut Probe) -> Vec<Duration> {
    (0..60_u8).map(|step| probe.frame(ProbeStep::SetHealth(4000.0 + f32::from(step)))).collect()
}

fn main() -> BenchResult {
    let project = tempfile::tempdir()?;
    write_project(project.path())?;
    let mut probe = Probe::open(project.path())?;
    probe.frame(ProbeStep::Wait);

    println!("{:<36} {:>8} {:>8} {:>8}", "ms in a frame", "median", "95 %", "worst");
    report("while it fractures and simulates", frames_while_busy(&mut probe));
    for overlay in Probe::overlays() {
        probe.frame(ProbeStep::ShowOverlay(overlay));
        report(
            &format!("playing, {overlay}"),
            (60..240).map(|tick| probe.frame(ProbeStep::Seek(tick))),
        );
    }

    probe.frame(ProbeStep::Wait);
    report("dragging a value", frames_of_dragging_health(&mut probe));
    probe.frame(ProbeStep::ShowTable);
    report("dragging a value in the table", frames_of_dragging_health(&mut probe));

    probe.frame(ProbeStep::ShowPreview);
    frames_while_busy(&mut probe);
    let mut reseeding = vec![probe.frame(ProbeStep::Reseed)];
    reseeding.extend(frames_while_busy(&mut probe));
    report("a new seed, until it has run", reseeding);

    let edits = [ProbeStep::Duplicate, ProbeStep::Undo].into_iter().cycle().take(20);
    report("duplicating a material, and undo", edits.map(|edit| probe.frame(edit)));
    Ok(())
}
