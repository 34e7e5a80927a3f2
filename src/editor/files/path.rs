//! Asks for a path: with the system's dialog, or in a text field where there is none.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, TryRecvError, channel},
    time::{Duration, Instant},
};

use blastlab_core::{
    disk::{Listing, MATERIAL_EXTENSION, has_extension},
    export::Request,
    formats::{
        IMAGE_EXTENSIONS, JBEAM_EXTENSIONS, LOG_EXTENSIONS, MESH_EXTENSIONS, TABLE_EXTENSIONS,
    },
    project::Start,
};
use egui::{Context, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::command::{FileCommand, PathPurpose};
use crate::editor::{
    Answer, BalanceCommand, Command, CompareCommand, ExportCommand, HeatmapCommand, LibraryCommand,
    LogCommand, Opening, SaveTarget, ScenarioCommand, Workspace, shell::answer::buttons,
    theme::palette, widgets,
};

/// rfd reports a missing dialog service as a cancel. No person cancels this fast.
const TOO_FAST_FOR_A_PERSON: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    ExistingFile,
    /// With this extension, or one of the others.
    NewFile(&'static str, &'static [&'static str]),
    Folder,
    /// It is made if it is not there.
    MadeFolder,
}

impl PathPurpose {
    /// The title, the label of the button, and the kind of path.
    fn description(&self) -> (&'static str, &'static str, Wanted) {
        match self {
            Self::OpenFile => (
                "Open a library, scenario, project, mesh or snapshot",
                "Open",
                Wanted::ExistingFile,
            ),
            Self::ImportMesh => {
                ("Import a glTF, GLB, FBX, OBJ or STL mesh", "Import", Wanted::ExistingFile)
            }
            Self::ReplaceAsset => {
                ("Choose the scenario's mesh or asset", "Choose", Wanted::ExistingFile)
            }
            Self::InteriorImage => {
                ("Choose an image for the cut faces", "Choose", Wanted::ExistingFile)
            }
            Self::LocateTexture(_) => ("Locate the texture", "Choose", Wanted::ExistingFile),
            Self::ImportTable => {
                ("Import a CSV table into the library", "Import", Wanted::ExistingFile)
            }
            Self::ImportTargets => {
                ("Import a CSV table of hits as the targets", "Import", Wanted::ExistingFile)
            }
            Self::ExportTargets | Self::ExportCounts => {
                ("Export to", "Export", Wanted::NewFile("csv", &[]))
            }
            Self::LoadBaseline => ("Compare with a baseline", "Open", Wanted::ExistingFile),
            Self::Output(output) => (
                "Export to",
                "Export",
                output.description().2.map_or(Wanted::Folder, |it| Wanted::NewFile(it, &[])),
            ),
            Self::CompareWith => ("Compare with a snapshot", "Open", Wanted::ExistingFile),
            Self::Export(export) => {
                ("Export to", "Export", Wanted::NewFile(export.description().2, &[]))
            }
            Self::ExportAsset(request) => match request.format.extension() {
                Some(extension) => {
                    ("Export the asset to", "Export", Wanted::NewFile(extension, &[]))
                }
                None => ("Choose the O3DE project's folder", "Choose", Wanted::Folder),
            },
            Self::Film(medium) => (
                "Export to",
                "Export",
                medium.extension().map_or(Wanted::Folder, |it| Wanted::NewFile(it, &[])),
            ),
            Self::ExportLibrary(Some(extension)) => {
                ("Export the library to", "Export", Wanted::NewFile(extension, &[]))
            }
            Self::ExportLibrary(None) => {
                ("Export each material to a file in", "Export", Wanted::MadeFolder)
            }
            Self::OpenLog => ("Open a game's log of damage", "Open", Wanted::ExistingFile),
            Self::OpenLogs => ("Open a folder of logs", "Open", Wanted::Folder),
            Self::CompareLogs => ("Compare with a folder of logs", "Open", Wanted::Folder),
            Self::OpenProject => ("Open a project's folder", "Open", Wanted::Folder),
            Self::NewProject(Start::WithSamples) => {
                ("Make a project of the samples in a folder", "Create", Wanted::Folder)
            }
            Self::NewProject(Start::Empty) => {
                ("Make an empty project in a folder", "Create", Wanted::Folder)
            }
            Self::ChooseLibrary => ("Choose the project's library", "Choose", Wanted::ExistingFile),
            Self::SaveAs { target: SaveTarget::Library, .. } => {
                ("Save the library as", "Save", Wanted::NewFile("ron", &[MATERIAL_EXTENSION]))
            }
            Self::SaveAs { target: SaveTarget::Scenario, .. } => {
                ("Save the scenario as", "Save", Wanted::NewFile("ron", &[]))
            }
            Self::SaveAs { target: SaveTarget::Project, .. } => {
                ("Save as a project in a folder", "Save", Wanted::Folder)
            }
        }
    }

    fn command_for(&self, path: PathBuf) -> Command {
        match self.clone() {
            Self::ImportTargets => BalanceCommand::ImportTargets(path).into(),
            Self::ExportTargets => BalanceCommand::ExportTargets(path).into(),
            Self::ExportCounts => BalanceCommand::ExportCounts(path).into(),
            Self::LoadBaseline => CompareCommand::LoadBaseline(path).into(),
            Self::Output(output) => CompareCommand::Write(output, path).into(),
            Self::OpenFile | Self::ImportTable | Self::ImportMesh | Self::OpenProject => {
                Opening::Path(path).into()
            }
            Self::OpenLog | Self::OpenLogs => LogCommand::Open(path).into(),
            Self::CompareLogs => LogCommand::CompareWith(path).into(),
            Self::ReplaceAsset => FileCommand::ReplaceAsset(path).into(),
            Self::InteriorImage => LibraryCommand::SetInteriorImage(path).into(),
            Self::LocateTexture(name) => ScenarioCommand::LocateTexture(name, path).into(),
            Self::NewProject(start) => FileCommand::NewProject(path, start).into(),
            Self::CompareWith => HeatmapCommand::CompareWith(path).into(),
            Self::Export(export) => HeatmapCommand::Export(export, path).into(),
            Self::ExportAsset(request) => {
                ExportCommand::Prepare(Request { path, ..request }).into()
            }
            Self::Film(medium) => ExportCommand::Film(medium, path).into(),
            Self::ExportLibrary(_) => FileCommand::ExportLibrary(path).into(),
            Self::ChooseLibrary => Opening::ProjectLibrary(path).into(),
            Self::SaveAs { target, then } => FileCommand::SaveAs { target, path, then }.into(),
        }
    }
}

enum DialogResult {
    Picked(PathBuf),
    Cancelled,
    Unavailable,
}

pub(crate) struct PathPrompt {
    purpose: PathPurpose,
    /// While the system's dialog is open.
    dialog: Option<Receiver<DialogResult>>,
    text: String,
    /// The existing file that the user has been warned of.
    about_to_replace: Option<PathBuf>,
    /// What is wrong with the path that was last entered.
    complaint: Option<String>,
    has_had_focus: bool,
}

impl PathPrompt {
    pub fn new(
        context: &Context,
        purpose: PathPurpose,
        workspace: &Workspace,
        typed: bool,
    ) -> Self {
        let library = workspace.suggested_path(SaveTarget::Library);
        let project = workspace.folder().absolute();
        let start = match &purpose {
            PathPurpose::SaveAs { target, .. } => workspace.suggested_path(*target),
            PathPurpose::Export(export) => {
                let (_, what, extension) = export.description();
                project.root().join(format!("{}-{what}.{extension}", workspace.scenario.name))
            }
            PathPurpose::ExportAsset(request) => request.path.clone(),
            PathPurpose::Film(medium) => {
                let ending = medium.extension().map_or("-frames".to_owned(), |it| format!(".{it}"));
                project.root().join(workspace.scenario.name.clone() + &ending)
            }
            PathPurpose::ExportLibrary(extension) => {
                library.with_extension(extension.unwrap_or_default())
            }
            PathPurpose::Output(output) => {
                let (_, name, extension) = output.description();
                project.root().join(name).with_extension(extension.unwrap_or_default())
            }
            PathPurpose::ImportTargets | PathPurpose::ExportTargets => {
                project.root().join("targets.csv")
            }
            PathPurpose::ExportCounts => project.root().join("balance.csv"),
            PathPurpose::LoadBaseline => project.root().join("baseline.json"),
            PathPurpose::NewProject(_) => workspace.suggested_path(SaveTarget::Project),
            PathPurpose::ImportMesh | PathPurpose::ReplaceAsset | PathPurpose::LocateTexture(_) => {
                let beside =
                    workspace.scenario.content.family.asset.link().and_then(|it| it.path.parent());
                beside.unwrap_or(project.root()).join("")
            }
            _ => library.parent().unwrap_or(&library).join(""),
        };
        let dialog = (!typed).then(|| open_dialog(context.clone(), &purpose, &start));
        Self {
            purpose,
            dialog,
            text: start.display().to_string(),
            about_to_replace: None,
            complaint: None,
            has_had_focus: false,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.heading(self.purpose.description().0);
        match self.dialog.as_ref().map(Receiver::try_recv) {
            None => return self.typed(ui),
            Some(Ok(DialogResult::Cancelled)) => return Some(Answer::Dismiss),
            Some(Ok(DialogResult::Picked(picked))) => {
                // The dialog has asked about replacing the file that it named, but about no other.
                (self.dialog, self.text) = (None, picked.display().to_string());
                self.about_to_replace = Some(picked.clone()).filter(|it| it.is_file());
                return self.choose(picked);
            }
            Some(Ok(DialogResult::Unavailable) | Err(TryRecvError::Disconnected)) => {
                self.dialog = None
            }
            Some(Err(TryRecvError::Empty)) => {
                ui.label("Waiting for the system's file dialog.");
                if !buttons(ui, [("Type the path instead", true), ("Cancel", false)])? {
                    return Some(Answer::Dismiss);
                }
                self.dialog = None;
            }
        }
        ui.ctx().request_repaint();
        None
    }

    fn typed(&mut self, ui: &mut Ui) -> Option<Answer> {
        let field = TextEdit::singleline(&mut self.text)
            .margin(vec2(6.0, 5.0))
            .desired_width(f32::INFINITY);
        let field = ui.add(field.return_key(None)).accessible_name("Path");
        if !self.has_had_focus {
            self.has_had_focus = field.has_focus();
            widgets::focus_and_select(&field, &self.text);
        }
        if field.changed() {
            (self.about_to_replace, self.complaint, self.has_had_focus) = (None, None, true);
        }
        self.complaint.iter().for_each(|complaint| widgets::problem(ui, complaint));

        let mut confirm = self.purpose.description().1;
        if let Some(path) = &self.about_to_replace {
            let warning = match self.purpose.description().2 {
                Wanted::MadeFolder => {
                    "The folder has materials already. Earlier exports of these will be replaced."
                        .to_owned()
                }
                _ => format!("{} exists already.", path.display()),
            };
            widgets::note(ui, Icon::TriangleAlert, palette(ui).warning, &warning);
            confirm = "Replace";
        }
        if !buttons(ui, [(confirm, true), ("Cancel", false)])? {
            return Some(Answer::Dismiss);
        }
        // File managers copy paths in quotes.
        let text = self.text.trim().trim_matches('"');
        let path = match (text.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(text),
        };
        (!text.is_empty()).then_some(path).and_then(|path| self.choose(path))
    }

    /// The answer, unless the path must be corrected or the user must agree to replace a file.
    fn choose(&mut self, mut path: PathBuf) -> Option<Answer> {
        let warned_of = self.about_to_replace.take();
        self.complaint = None;
        match self.purpose.description().2 {
            Wanted::ExistingFile if !path.exists() => {
                self.complaint = Some("There is no such file.".to_owned())
            }
            Wanted::NewFile(..) if path.is_dir() => {
                self.complaint = Some("That is a folder; add a file name.".to_owned())
            }
            Wanted::MadeFolder => {
                self.complaint = std::fs::create_dir_all(&path)
                    .err()
                    .map(|it| format!("The folder cannot be made: {it}."));
                let materials = Listing::of(&path).with_extension(MATERIAL_EXTENSION);
                let has_materials = !materials.files.is_empty();
                self.about_to_replace = Some(path.clone())
                    .filter(|path| has_materials && warned_of.as_ref() != Some(path));
            }
            Wanted::NewFile(extension, others) => {
                if !others.iter().chain([&extension]).any(|it| has_extension(&path, it)) {
                    path.as_mut_os_string().push(format!(".{extension}"));
                }
                self.about_to_replace = Some(path.clone())
                    .filter(|path| path.is_file() && warned_of.as_ref() != Some(path));
            }
            Wanted::ExistingFile | Wanted::Folder => {}
        }
        let is_settled = self.complaint.is_none() && self.about_to_replace.is_none();
        is_settled.then(|| Answer::Do(self.purpose.command_for(path)))
    }
}

/// The dialog runs on a thread of its own, so that the window goes on drawing.
fn open_dialog(context: Context, purpose: &PathPurpose, start: &Path) -> Receiver<DialogResult> {
    let (title, _, wanted) = purpose.description();
    let folder = start.ancestors().find(|folder| folder.is_dir()).unwrap_or(start);
    let dialog = rfd::FileDialog::new().set_title(title).set_directory(folder);
    let name = start.file_name().unwrap_or_default().to_string_lossy().into_owned();

    let extensions = match purpose {
        PathPurpose::InteriorImage | PathPurpose::LocateTexture(_) => IMAGE_EXTENSIONS.to_vec(),
        PathPurpose::OpenLog => LOG_EXTENSIONS.to_vec(),
        PathPurpose::ImportMesh => MESH_EXTENSIONS.to_vec(),
        PathPurpose::ImportTable | PathPurpose::ImportTargets => TABLE_EXTENSIONS.to_vec(),
        _ => [
            &["ron", MATERIAL_EXTENSION, "blastconfiguration", "blast", "csv", "json", "jsonl"][..],
            &MESH_EXTENSIONS,
            &JBEAM_EXTENSIONS,
        ]
        .concat(),
    };
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let opened = Instant::now();
        let picked = match wanted {
            Wanted::ExistingFile => {
                // Some systems match extensions in their own letter case only.
                let upper = extensions.iter().map(|it| it.to_uppercase());
                let extensions: Vec<String> =
                    extensions.iter().map(|&it| it.to_owned()).chain(upper).collect();
                dialog.add_filter("Files that Blastlab reads", &extensions).pick_file()
            }
            Wanted::NewFile(extension, others) => {
                let extensions = std::iter::once(&extension).chain(others);
                extensions
                    .fold(dialog, |dialog, &it| dialog.add_filter(it, &[it]))
                    .set_file_name(name)
                    .save_file()
            }
            Wanted::MadeFolder | Wanted::Folder => dialog.pick_folder(),
        };
        let result = match picked {
            Some(path) => DialogResult::Picked(path),
            None if opened.elapsed() < TOO_FAST_FOR_A_PERSON => DialogResult::Unavailable,
            None => DialogResult::Cancelled,
        };
        if sender.send(result).is_ok() {
            context.request_repaint();
        }
    });
    receiver
}
