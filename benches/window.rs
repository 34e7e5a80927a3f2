//! What the window's own thread does in a frame, short of calling the GL driver, with a building of
//! 10,000 chunks and a library of 10,000 materials open at once.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{fs, path::Path, time::Duration};

use blastlab::{Probe, ProbeStep, formats, material::Material};

use self::common::Outcome;

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn write_project(root: &Path) -> Outcome {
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

fn report(name: &str, frames: impl Iterator<Item = Duration>) {
    let mut times: Vec<f64> = frames.map(|it| 1e3 * it.as_secs_f64()).collect();
    times.sort_by(f64::total_cmp);
    let [median, most, worst] =
        [50, 95, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{name:<36} {median:>8.2} {most:>8.2} {worst:>8.2}");
}

fn main() -> Outcome {
    let project = tempfile::tempdir()?;
    write_project(project.path())?;
    let mut probe = Probe::open(project.path())?;
    probe.frame(ProbeStep::Wait);

    println!("{:<36} {:>8} {:>8} {:>8}", "ms in a frame", "median", "95 %", "worst");
    let while_busy = |probe: &mut Probe| {
        Vec::from_iter(std::iter::from_fn(|| probe.is_busy().then(|| probe.frame(ProbeStep::Wait))))
    };
    report("while it fractures and simulates", while_busy(&mut probe).into_iter());
    for overlay in Probe::overlays() {
        probe.frame(ProbeStep::ShowOverlay(overlay));
        report(
            &format!("playing, {overlay}"),
            (60..240).map(|tick| probe.frame(ProbeStep::Seek(tick))),
        );
    }
    for (name, first) in [
        ("dragging a value", ProbeStep::Wait),
        ("dragging a value in the table", ProbeStep::ShowTable),
    ] {
        probe.frame(first);
        report(
            name,
            (0..60_u8).map(|it| probe.frame(ProbeStep::SetHealth(4000.0 + f32::from(it)))),
        );
    }
    probe.frame(ProbeStep::ShowPreview);
    while_busy(&mut probe);
    let reseeding = probe.frame(ProbeStep::Reseed);
    report("a new seed, until it has run", while_busy(&mut probe).into_iter().chain([reseeding]));
    let edits = [ProbeStep::Duplicate, ProbeStep::Undo];
    report(
        "duplicating a material, and undo",
        edits.into_iter().cycle().take(20).map(|it| probe.frame(it)),
    );
    Ok(())
}
