//! The table of hits: the time to count it and to solve it, and whether it tells the truth.
//!
//! The project has the six stock weapons and five materials, on a fence, a wall and an imported pillar.
//! The solved values are judged by real runs at random spots, on seeds that the solver has not tried.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{fs, path::Path, process::Command, sync::Arc, time::Instant};

use blastlab_core::{
    document::{Configuration, HitRange, Hits, ParameterValue, Scenario, Shot, Weapon},
    material::{Library, Material},
    project::{Savable, load_configuration, load_library, load_scenario, save_library},
    sim::{Setup, Simulation, stand_of},
};
use blastlab_geometry::{Asset, Progress, Ray};
use glam::{DVec3, dvec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use self::common::BenchResult;

const MATERIALS: [&str; 5] = ["Plaster", "Wood", "Brick", "Concrete", "Steel"];
const ASSETS: [&str; 3] = ["fence", "wall", "pillar"];
const TARGETS: &str = include_str!("cover/targets.csv");
const LIBRARY: &str = "libraries/starter.ron";
/// Each of the unseen seeds gets as many of the 50 spots.
const UNSEEN_SEEDS: std::ops::Range<u64> = 101..106;
const SPOTS_PER_SEED: usize = 10;
/// A weapon that is meant to do nothing is fired this often.
const SHOTS_FOR_NEVER: u32 = 2;
const SECONDS_BETWEEN_SHOTS: f64 = 0.1;

/// Writes the project, with `chunk_factor` times the usual chunks and `copies` of each weapon.
fn write_project(root: &Path, pillar: &Path, chunk_factor: u32, copies: usize) -> BenchResult {
    Command::new(env!("CARGO_BIN_EXE_blastlab")).arg("new").arg(root).output()?;
    fs::remove_dir_all(root.join("scenarios"))?;
    fs::create_dir(root.join("scenarios"))?;

    let [fence_chunks, wall_chunks, pillar_chunks] =
        [80, 400, 150].map(|usual| usual * chunk_factor);
    let built_in = |size: &str, pattern: &str, chunks: u32| {
        format!("BuiltIn(shape: Wall, size: ({size}), pattern: {pattern}, chunks: {chunks})")
    };
    let assets = [
        (built_in("3, 0.04, 1.8", "Splinters", fence_chunks), "Wood", 600),
        (built_in("6, 0.25, 3", "Voronoi", wall_chunks), "Concrete", 2400),
        (format!("Mesh(file: {pillar:?}, fracture: (chunks: {pillar_chunks}))"), "Concrete", 2400),
    ];
    for (name, (asset, material, density)) in ASSETS.into_iter().zip(assets) {
        let text = format!(
            r#"(kind: "scenario", version: 3, duration: 1, seed: 1, family: (asset: {asset},
            parts: [(name: "Wall", material: (name: {material:?}), density: {density})]))"#
        );
        fs::write(root.join(format!("scenarios/{name}.ron")), text)?;
    }

    let mut library = load_library(root.join(LIBRARY))?;
    library.materials.retain(|material| MATERIALS.contains(&material.name.as_str()));
    save_library(root.join(LIBRARY), &library)?;

    // Each copy is a little stronger than the one before, so that no count can stand in for another.
    let mut configuration = load_configuration(root.join("blastlab.ron"))?;
    let mut weapons = Vec::new();
    for copy in 0..copies {
        for mut weapon in Weapon::standard().iter().cloned() {
            if let (_, ParameterValue::Number(damage)) = weapon.force.parameters().remove(0) {
                *damage *= 1.0 + 0.001 * copy as f64;
            }
            if copy > 0 {
                weapon.name += &format!(" {copy}");
            }
            weapons.push(weapon);
        }
    }
    let names = Vec::from_iter(weapons.iter().map(|weapon| weapon.name.as_str()));
    let mut table = format!("material,{}\n", names.join(","));
    for (material, hits) in TARGETS.lines().skip(1).filter_map(|row| row.split_once(',')) {
        table += &format!("{material},{}\n", vec![hits; copies].join(","));
    }
    fs::write(root.join("targets.csv"), table)?;
    configuration.weapons = Some(weapons);
    Ok(configuration.save(&root.join("blastlab.ron"))?)
}

/// The seconds that `balance` takes on the three assets with these further flags, and its score.
fn time_balance(root: &Path, flags: &[&str]) -> BenchResult<(f64, String)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_blastlab"));
    command.arg("balance").args(ASSETS.map(|name| format!("scenarios/{name}.ron")));
    command.args(["--targets", "targets.csv"]).args(flags).current_dir(root);
    let clock = Instant::now();
    let output = command.output()?;
    let seconds = clock.elapsed().as_secs_f64();

    let text = String::from_utf8(output.stdout)?;
    let score = text.lines().find_map(|line| line.strip_prefix("Targets met: "));
    Ok((seconds, score.ok_or(String::from_utf8(output.stderr)?)?.to_owned()))
}

/// Shots at random places of the asset's front.
fn random_shots(asset: &Asset, seed: u64) -> Vec<Shot> {
    let bounds = asset.bounds();
    let mut random = Pcg64::seed_from_u64(seed);
    let random_shot = |_| {
        let offset = dvec3(random.random(), -1.0, random.random()) * bounds.size();
        let ray = Ray { origin: bounds.min + offset, direction: DVec3::Y };
        let hits = asset.support_chunks().iter().filter_map(|chunk| chunk.surface.cast(ray));
        let distance = hits.map(|(distance, _)| distance).reduce(f64::min)?;
        Some(Shot { point: ray.at(distance), direction: ray.direction })
    };
    (0..).filter_map(random_shot).take(SPOTS_PER_SEED).collect()
}

/// One asset in one material, cut with one seed.
struct Trial<'a> {
    scenario: Scenario,
    asset: Arc<Asset>,
    library: &'a Library,
    configuration: &'a Configuration,
}

impl Trial<'_> {
    /// Whether the first piece comes loose within the wanted hits, in a run with physics.
    fn meets(&self, weapon: &Weapon, shot: Shot, wanted: HitRange) -> BenchResult<bool> {
        let shots = if let Hits::Count(most) = wanted.most { most } else { SHOTS_FOR_NEVER };
        let mut scenario = self.scenario.clone();
        let time_of = |number: u32| f64::from(number) * SECONDS_BETWEEN_SHOTS;
        scenario.forces = (1..=shots).map(|number| weapon.fired(time_of(number), shot)).collect();
        scenario.duration = time_of(shots + 1);

        let setup = Setup::new(&scenario, self.library, self.configuration)?;
        let mut run = Simulation::start(self.asset.clone(), setup);
        let loose_at_first = run.totals().mass_loose;
        while !run.is_finished() && run.totals().mass_loose <= loose_at_first + 1e-12 {
            run.step();
        }
        let end = run.totals();
        Ok(if end.mass_loose > loose_at_first + 1e-12 {
            let landed = (1..=shots).filter(|&number| time_of(number) <= end.time + 1e-9).count();
            wanted.includes(HitRange::exactly(Hits::Count(landed as u32)))
        } else {
            wanted.most == Hits::Never && end.damage.total() == 0.0
        })
    }
}

/// Fires every weapon at the random spots. Returns the runs that miss their targets, all runs, and
/// the seeds on which the asset had to be left weightless.
fn judge(
    mut scenario: Scenario,
    material: &Material,
    library: &Library,
    configuration: &Configuration,
) -> BenchResult<[usize; 3]> {
    let [mut missed, mut runs, mut weightless] = [0; 3];
    scenario.family_mut().remake_of(material, library);
    for seed in UNSEEN_SEEDS {
        let mut scenario = scenario.clone();
        scenario.seed = seed;
        let asset = Arc::new(scenario.build_asset(&Progress::default())?);
        let at_rest = Setup::new(&scenario, library, configuration)?;
        scenario.self_weight = stand_of(asset.clone(), at_rest, &Progress::default()).holds();
        weightless += usize::from(!scenario.self_weight);

        let shots = random_shots(&asset, seed);
        let trial = Trial { scenario, asset, library, configuration };
        for target in configuration.targets.of(material, library) {
            let weapon = configuration.weapons().iter().find(|own| own.is_called(&target.weapon));
            let weapon = weapon.ok_or("a target has no weapon")?;
            let misses = |&&shot: &&Shot| !trial.meets(weapon, shot, target.hits).unwrap_or(false);
            missed += shots.par_iter().filter(misses).count();
            runs += shots.len();
        }
    }
    Ok([missed, runs, weightless])
}

fn main() -> BenchResult {
    let pillar =
        common::spot_mesh().ok_or("set BLASTLAB_TEST_DATA")?.with_file_name("kaykit_pillar.obj");
    let folder = tempfile::tempdir()?;

    println!("| Project | Counting, s | Solving, s | Targets met |");
    let mut usual = None;
    for (name, chunk_factor, copies) in
        [("usual", 1, 1), ("10 × the chunks", 10, 1), ("10 × the weapons", 1, 10)]
    {
        let root = folder.path().join(name);
        write_project(&root, &pillar, chunk_factor, copies)?;
        let (counting, _) = time_balance(&root, &[])?;
        let (solving, score) = time_balance(&root, &["--apply"])?;
        let (usual_counting, usual_solving) = *usual.get_or_insert((counting, solving));
        let ratios = [counting / usual_counting, solving / usual_solving];
        println!(
            "| {name} | {counting:.1} ({:.1}×) | {solving:.1} ({:.1}×) | {score} |",
            ratios[0], ratios[1]
        );
    }

    let root = folder.path().join("usual");
    let library = load_library(root.join(LIBRARY))?;
    let configuration = load_configuration(root.join("blastlab.ron"))?;
    println!("\n| Asset | Material | Runs that miss their target | Seeds without weight |");
    for name in ASSETS {
        let scenario = load_scenario(root.join(format!("scenarios/{name}.ron")))?;
        for material in &library.materials {
            let [missed, runs, weightless] =
                judge(scenario.clone(), material, &library, &configuration)?;
            println!("| {name} | {} | {missed} of {runs} | {weightless} |", material.name);
        }
    }
    Ok(())
}
