//! Journeys through the whole window, with clicks and keys. They need no display.

mod access;
mod artwork;
mod balance;
mod configuration;
mod days;
mod export;
mod files;
mod fitting;
mod library;
mod logs;
mod o3de;
mod objects;
mod preview;
mod safety;
mod scenarios;
mod scene;
mod studies;
mod table;
mod truth;
mod vehicles;
mod weapons;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use blastlab_core::{
    disk::ProjectFolder,
    document::Scenario,
    formats,
    material::{Library, Material, RuleSet},
    project::{self, Permission, ProjectTemplate, Samples},
    sim::Totals,
};
use blastlab_runtime::Tick;
use egui::{Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;

use super::{
    Editor, Workspace,
    check::compare::BatchEntry,
    preview::{run::PreviewRun, timeline::TimelineCommand},
    shell::Command,
};

/// An editor in a window of 1280 by 720 points, with a folder of its own.
struct Session {
    harness: Harness<'static, Editor>,
    folder: TempDir,
}

impl Session {
    /// Starts on the built-in samples, with an empty folder to save in.
    fn on_samples() -> Self {
        Self::start(tempfile::tempdir().unwrap(), None)
    }

    fn on_new_project() -> Self {
        Self::on_project(|_| ())
    }

    /// Starts on a new project, after `prepare` has changed its files.
    fn on_project(prepare: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write_samples(folder.path());
        // A small, short wall keeps the reruns quick.
        let wall = folder.path().join("scenarios/wall.ron");
        let text = std::fs::read_to_string(&wall).unwrap();
        std::fs::write(
            wall,
            text.replace("chunks: 400", "chunks: 80").replace("duration: 6.0", "duration: 3.0"),
        )
        .unwrap();
        prepare(folder.path());
        Self::start_in(folder)
    }

    fn start_in(folder: TempDir) -> Self {
        let workspace = Workspace::open(folder.path()).unwrap();
        Self::start(folder, Some(workspace))
    }

    fn start(folder: TempDir, workspace: Option<Workspace>) -> Self {
        // Drafts are kept only in the tests that have made a folder for them.
        let drafts = Some(folder.path().join(".drafts")).filter(|drafts| drafts.exists());
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_step_dt(0.1);
        let harness = builder.build_eframe(|creation| {
            let mut editor = Editor::new(creation, workspace, drafts.as_deref()).unwrap();
            editor.preferences.type_paths = true;
            editor.preferences.two_sides = Some(true);
            editor.execute(&creation.egui_ctx, TimelineCommand::Seek(Tick(0)).into(), None);
            editor
        });
        let mut session = Self { harness, folder };
        session.settle();
        session
    }

    /// Closes the window without saving, and opens the project again.
    fn restart(self) -> Self {
        Self::start_in(self.folder)
    }

    fn editor(&self) -> &Editor {
        self.harness.state()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Draws enough frames for a command to be carried out and shown.
    fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    /// The control of this name that was drawn last, so that a dialog's button is found before a panel's.
    #[track_caller]
    fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        let mut found = self
            .harness
            .query_all_by_label(label)
            .filter(|node| node.accesskit_node().role() != Role::Label);
        found.next_back().unwrap_or_else(|| panic!("no control is called {label:?}"))
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.node(label).click();
        self.settle();
    }

    #[track_caller]
    fn menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Presses Ctrl and `key`.
    fn control(&mut self, key: Key) {
        self.press(Modifiers::COMMAND, key);
    }

    /// Types a letter at a time into whatever has the keyboard, and presses Enter.
    fn enter(&mut self, text: &str) {
        for letter in text.chars() {
            self.harness.event(egui::Event::Text(letter.into()));
        }
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Replaces the text of a field, and presses Enter.
    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        self.node(label).focus();
        self.settle();
        self.control(Key::A);
        if text.is_empty() {
            self.press(Modifiers::NONE, Key::Backspace);
        }
        self.enter(text);
    }

    /// Answers a path dialog with a file in the session's folder.
    fn give_path(&mut self, name: &str) {
        self.harness.event(egui::Event::Paste(self.path(name).display().to_string()));
        self.enter("");
    }

    /// Presses the button at `from` and moves to `to`, without letting go.
    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        for step in 1..=4_u8 {
            self.harness.hover_at(from.lerp(to, f32::from(step) / 4.0));
        }
        self.settle();
    }

    fn drag_and_drop(&mut self, from: Pos2, to: Pos2) {
        self.drag(from, to);
        self.harness.drop_at(to);
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The names of the library's materials.
    fn names(&self) -> Vec<&str> {
        self.library().materials.iter().map(|material| material.name.as_str()).collect()
    }

    fn selected(&self) -> &Material {
        self.editor().workspace.material(self.editor().features.library.selected()).unwrap()
    }

    /// Lets background work go on until `is_done`. Work that never ends fails the test after minutes.
    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..15_000 {
            self.harness.step();
            if is_done(self) {
                self.settle();
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("it never happened");
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        self.wait_until(|session| session.shows(text));
    }

    /// Runs a command by way of the palette.
    fn command(&mut self, words: &str) {
        self.control(Key::P);
        self.enter(words);
    }

    fn add_scenario(&mut self, name: &str) {
        self.menu("Add, rename or delete scenarios", "New scenario…");
        self.enter(name);
    }

    fn scenario(&self) -> &Scenario {
        &self.editor().workspace.scenario.content
    }

    fn library(&self) -> &Arc<Library> {
        &self.editor().workspace.library.content
    }

    /// The run of the documents as they are, which must be on show.
    #[track_caller]
    fn run(&self) -> &PreviewRun {
        self.editor().preview.current().unwrap()
    }

    /// Carries out a command at once, with no frame before or after it.
    fn send(&mut self, command: impl Into<Command>) {
        let window = self.harness.ctx.clone();
        self.harness.state_mut().execute(&window, command.into(), None);
    }

    fn finish_batch(&mut self) -> &[BatchEntry] {
        self.wait_until(|session| session.editor().features.compare.is_idle());
        self.editor().features.compare.entries()
    }

    /// Waits for the run of the documents as they are, and returns its totals at the end.
    fn outcome(&mut self) -> Totals {
        self.settle();
        self.wait_until(|session| {
            let preview = &session.editor().preview;
            assert!(preview.obstacle().is_none(), "{:?}", preview.obstacle());
            assert!(preview.failure().is_none(), "{:?}", preview.failure());
            preview.finished().is_some()
        });
        self.run().latest().totals
    }

    /// Waits for the run of the documents as they are, and returns its hash.
    fn hash(&mut self) -> u64 {
        self.outcome();
        self.run().latest().hash
    }
}

fn write_samples(root: &Path) {
    let folder = ProjectFolder::at(root);
    let files =
        Samples::project_files(&folder, ProjectTemplate::WithSamples, Default::default()).unwrap();
    folder.create(files, Permission::Unasked).unwrap().commit().unwrap();
}
