//! The command line. Each command has a module with its `Arguments` and its `execute`.

mod assess;
mod balance;
mod check;
mod convert;
mod description;
mod export;
mod fit;
mod fracture;
mod goals;
#[cfg(feature = "gui")]
mod gui;
#[cfg(not(feature = "gui"))]
#[path = "without_gui.rs"]
mod gui;
mod info;
mod library_output;
mod loader;
mod new;
mod output;
mod overrides;
mod refit;
mod render;
mod render_flags;
mod run;
mod schema;
mod tune;
mod writing;

use std::{path::PathBuf, process::ExitCode};

use blastlab_core::diagnostic::Diagnostic;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::output::{CommandError, ExitStatus, print, tell};

/// Edit Blast destruction materials, and see what they do.
#[derive(Parser)]
#[command(name = "blastlab", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    /// A project, library, scenario, mesh, asset or snapshot to open in the editor [default: the last
    /// project, or the samples]
    path: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<CliCommand>,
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
enum CliCommand {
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
    Completions { shell: Shell },
    /// Score a snapshot of a vehicle's 27 sections
    Assess(assess::Arguments),
    /// Print the JSON Schema of a command's JSON output
    Schema(schema::Arguments),
}

/// Runs the `blastlab` program with the arguments of this process.
pub fn main() -> ExitCode {
    let Arguments { path, command } = Arguments::parse();
    let result = match command {
        Some(command) => command.execute(),
        None => gui::open_editor(path.as_deref()),
    };
    let status = result.unwrap_or_else(|error| {
        tell(Diagnostic::error(error.to_string()));
        ExitStatus::Unusable
    });
    ExitCode::from(status as u8)
}

impl CliCommand {
    fn execute(&self) -> Result<ExitStatus, CommandError> {
        match self {
            Self::New(arguments) => new::execute(arguments),
            Self::Info(arguments) => info::execute(arguments),
            Self::Check(arguments) => check::execute(arguments),
            Self::Convert(arguments) => convert::execute(arguments),
            Self::Fracture(arguments) => fracture::execute(arguments),
            Self::Run(arguments) => run::execute(arguments),
            Self::Export(arguments) => export::execute(arguments),
            Self::Render(arguments) => render::execute(arguments),
            Self::Tune(arguments) => tune::execute(arguments),
            Self::Fit(arguments) => fit::execute(arguments),
            Self::Refit(arguments) => refit::execute(arguments),
            Self::Balance(arguments) => balance::execute(arguments),
            Self::Completions { shell } => print_completions(*shell),
            Self::Assess(arguments) => assess::execute(arguments),
            Self::Schema(arguments) => schema::execute(arguments),
        }
    }
}

fn print_completions(shell: Shell) -> Result<ExitStatus, CommandError> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "blastlab", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(ExitStatus::Fine)
}
