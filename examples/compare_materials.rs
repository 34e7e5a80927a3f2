//! Runs one scenario with each material of a library, and prints how much of the asset came loose.
//!
//! ```sh
//! cargo run --example compare_materials -- assets/scenarios/wall.ron libraries/starter.ron
//! ```

use std::error::Error;

use blastlab::{formats, project::Configuration, sim::Simulation};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [scenario_path, library_path] = arguments.as_slice() else {
        return Err("give a scenario and a library".into());
    };
    let mut scenario = formats::load_scenario(scenario_path)?;
    let library = formats::load_library(library_path)?;

    for material in &library.materials {
        scenario.assign(material);
        let mut simulation = Simulation::new(&scenario, &library, &Configuration::default())?;
        while !simulation.is_finished() {
            simulation.step();
        }
        println!("{:5.1} % loose  {}", 100.0 * simulation.totals().mass_loose, material.name);
    }
    Ok(())
}
