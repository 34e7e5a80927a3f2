//! The command line.

mod assess;
mod balance;
mod check;
mod convert;
mod description;
mod edit;
mod export;
mod fit;
mod fracture;
mod info;
mod inputs;
mod library_output;
mod new;
mod output;
mod overrides;
mod pictures;
mod refit;
mod render;
mod run;
mod run_baseline;
mod run_outputs;
mod shard;
mod shot;
mod tune;
mod writing;

use std::{path::PathBuf, process::ExitCode};

use blastlab_core::diagnostic::Diagnostic;
use clap::{CommandFactory, Parser, Subcommand};

use self::output::{Failure, Status, tell};

/// Edit Blast destruction materials, and see what they do.
#[derive(Parser)]
#[command(name = "blastlab", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    /// A project, library, scenario, mesh, asset or snapshot to open in the editor [default: the last project, or the samples]
    path: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Task>,
}

const EXAMPLES: &str = "\
Examples:
  blastlab new demo
  blastlab demo
  blastlab convert demo/libraries/starter.ron Assets/starter.blastmaterial
  blastlab fracture statue.glb --chunks 200 --size 3 -o statue.ron
  blastlab run demo/scenarios/wall.ron --material Glass --set health=50 --json
  blastlab run demo --junit results.xml --html report.html --baseline baseline.json
  blastlab export demo/scenarios/wall.ron --animation -o wall.glb
  blastlab render demo/scenarios/wall.ron -o wall.gif
  blastlab tune demo/scenarios/cover.ron --vary health
  blastlab fit demo/scenarios/wall.ron --like demo/scenarios/wall.ron --rules o3de -o engine.ron
  blastlab balance demo/scenarios/wall.ron --targets targets.csv -o balanced.ron

Exit status: 0 fine; 1 a check or an expectation failed; 2 input that cannot be used.";

#[derive(Subcommand)]
enum Task {
    /// Write a working project with the samples
    New(new::Arguments),
    /// Describe any file that Blastlab reads
    Info(info::Arguments),
    /// Validate libraries, configurations, scenarios or whole projects
    Check(check::Arguments),
    /// Convert between RON, O3DE's files and CSV
    Convert(convert::Arguments),
    /// Cut a mesh into chunks and bonds
    Fracture(fracture::Arguments),
    /// Simulate scenarios and check their expectations
    Run(run::Arguments),
    /// Write the fractured asset, or the baked run, for an engine
    Export(export::Arguments),
    /// Draw a run as a picture or a clip
    Render(render::Arguments),
    /// Find the values of a property at which a scenario's expectations hold
    Tune(tune::Arguments),
    /// Make a scenario's materials behave on its asset as they do on a reference
    Fit(fit::Arguments),
    /// Fit again every variant of a project that is out of date
    Refit(refit::Arguments),
    /// Count the hits of each weapon that each material takes, and check or solve for targets
    Balance(balance::Arguments),
    /// Print the script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Score a snapshot of a vehicle's 27 sections
    Assess(assess::Arguments),
}

/// Runs the `blastlab` program with the arguments of this process.
pub fn main() -> ExitCode {
    let Arguments { path, command } = Arguments::parse();
    let result = match command {
        None => edit::execute(path.as_deref()),
        Some(Task::New(arguments)) => new::execute(&arguments),
        Some(Task::Info(arguments)) => info::execute(&arguments),
        Some(Task::Check(arguments)) => check::execute(&arguments),
        Some(Task::Convert(arguments)) => convert::execute(&arguments),
        Some(Task::Fracture(arguments)) => fracture::execute(&arguments),
        Some(Task::Run(arguments)) => run::execute(&arguments),
        Some(Task::Export(arguments)) => export::execute(&arguments),
        Some(Task::Render(arguments)) => render::execute(&arguments),
        Some(Task::Tune(arguments)) => tune::execute(&arguments),
        Some(Task::Fit(arguments)) => fit::execute(&arguments),
        Some(Task::Refit(arguments)) => refit::execute(&arguments),
        Some(Task::Balance(arguments)) => balance::execute(&arguments),
        Some(Task::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "blastlab", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Status::Fine)
        }
        Some(Task::Assess(arguments)) => assess::execute(&arguments),
    };
    let status = result.unwrap_or_else(|failure: Failure| {
        tell(Diagnostic::error(failure.to_string()));
        Status::Unusable
    });
    ExitCode::from(status as u8)
}
