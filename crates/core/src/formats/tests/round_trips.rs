//! Seeded random documents come back from every format.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::*;
use crate::{
    document::ParameterValue,
    material::{MaterialId, RuleSet},
};

const LETTERS: [&str; 20] = [
    "a", "Z", "7", " ", ",", ";", "\t", "\"", "'", "=", "-", "<", "&", "\\", "é", "石", "🧱", "\n",
    ".", "e",
];

fn text(random: &mut Pcg64) -> String {
    (0..random.random_range(1..9)).map(|_| *LETTERS.choose(random).unwrap()).collect()
}

fn library(random: &mut Pcg64, value: impl Fn(&mut Pcg64) -> f32) -> Library {
    let material = |_| {
        let mut material = Material::new(text(random));
        material.id = MaterialId::from_name(&random.random::<u64>().to_string());
        for &property in Property::ALL {
            material.set(property, value(random));
        }
        material
    };
    Library::new((0..6).map(material).collect())
}

#[test]
fn any_library_comes_back_from_each_format() {
    let folder = Scratch::new();
    let random = &mut Pcg64::seed_from_u64(1);
    let any = |random: &mut Pcg64| {
        if random.random() {
            f32::from_bits(random.random_range(0..f32::INFINITY.to_bits()))
        } else {
            random.random_range(0..1_000_000) as f32 / 1000.0
        }
    };
    // O3DE's seven decimals hold every value from 1 up.
    let from_one = |random: &mut Pcg64| random.random_range(1.0..1e6_f32);
    for _ in 0..60 {
        for name in ["a.ron", "a.csv", "a.tsv", "a.blastmaterial"] {
            let saved = if name.ends_with("material") {
                library(random, from_one)
            } else {
                library(random, any)
            };
            let path = folder.path(name);
            let (_, bytes) = &saved.encode(&path).unwrap().files[0];
            fs::write(&path, bytes).unwrap();
            assert_eq!(load_library(&path).unwrap().materials, saved.materials, "{name}");
        }
    }
}

#[test]
fn any_scenario_and_configuration_come_back() {
    let path = Path::new("x.ron");
    let random = &mut Pcg64::seed_from_u64(2);
    let every_force = include_str!("../../../../../tests/frozen/v1/scenarios/every-force.ron");
    let mut scenarios: Vec<Scenario> =
        Samples::scenario_names().map(|name| Samples::scenario(name).unwrap().content).collect();
    scenarios.push(parse(every_force).unwrap().narrow().unwrap().content);
    for mut scenario in scenarios.into_iter().cycle().take(40) {
        scenario.description = text(random);
        scenario.seed = random.random();
        scenario.duration = random.random();
        for force in &mut scenario.forces {
            force.name = text(random);
            force.time = random.random();
            for (_, slot) in force.action.parameters() {
                match slot {
                    ParameterValue::Number(number) => {
                        *number = random.random::<f64>() * 10_f64.powi(random.random_range(-30..30))
                    }
                    ParameterValue::Count(count) => *count = random.random(),
                    ParameterValue::Point(point) | ParameterValue::Direction(point) => {
                        *point =
                            std::array::from_fn::<f64, 3, _>(|_| random.random_range(-9.0..9.0))
                                .into()
                    }
                }
            }
        }
        assert_eq!(
            parse(&scenario.to_ron(path).unwrap()).unwrap().narrow::<Scenario>().unwrap().content,
            scenario
        );

        let rules = *RuleSet::ALL.choose(random).unwrap();
        let configuration = Configuration {
            library: text(random),
            stress_solver_iterations: random.random(),
            rules,
            ..Configuration::default()
        };
        assert_eq!(
            parse(&configuration.to_ron(path).unwrap())
                .unwrap()
                .narrow::<Configuration>()
                .unwrap()
                .content,
            configuration
        );
    }
}
