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
mod preview;
mod safety;
mod scenarios;
mod scene;
mod studies;
mod table;
mod truth;
mod vehicles;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use blastlab_core::{
    disk::{Permission, ProjectFolder},
    formats,
    material::{Material, RuleSet},
    project::{self, Samples, Start},
    sim::{Tick, Totals},
};
use egui::{Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;

use super::{Editor, Workspace};

struct Session {
    harness: Harness<'static, Editor>,
    folder: TempDir,
}

impl Session {
    /// On the built-in samples, with an empty folder to save in.
    fn on_samples() -> Self {
        Self::start(tempfile::tempdir().unwrap(), None)
    }

    fn on_new_project() -> Self {
        Self::on_project(|_| ())
    }

    /// On a new project, after `prepare` has changed its files.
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
        // Only for the tests that have made the folder.
        let drafts = Some(folder.path().join(".drafts")).filter(|it| it.exists());
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_step_dt(0.1);
        let harness = builder.build_eframe(|creation| {
            let mut editor = Editor::new(creation, workspace, drafts.as_deref()).unwrap();
            editor.preferences.type_paths = true;
            editor.preferences.two_sides = Some(true);
            editor.view.playback.playing = false;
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

    fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    /// The last one drawn, so that a prompt's button is found before a panel's of the same name.
    #[track_caller]
    fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        let mut found = self
            .harness
            .query_all_by_label(label)
            .filter(|it| it.accesskit_node().role() != Role::Label);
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

    /// Answers a path prompt with a file in the session's folder.
    fn give_path(&mut self, name: &str) {
        self.harness.event(egui::Event::Paste(self.path(name).display().to_string()));
        self.enter("");
    }

    /// Presses the button at `from` and moves to `to`, without letting go.
    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        (1..=4_u8).for_each(|step| self.harness.hover_at(from.lerp(to, f32::from(step) / 4.0)));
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

    fn names(&self) -> Vec<&str> {
        self.editor()
            .workspace
            .library
            .content
            .materials
            .iter()
            .map(|it| it.name.as_str())
            .collect()
    }

    fn selected(&self) -> &Material {
        self.editor().workspace.material(self.editor().view.library.material).unwrap()
    }

    /// Lets background work go on until `is_done`. Work that never ends fails the test after minutes.
    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..15_000 {
            self.harness.step();
            if is_done(self) {
                return self.settle();
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("it never happened");
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        self.wait_until(|it| it.shows(text));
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

    fn scenario(&self) -> &blastlab_core::document::Scenario {
        &self.editor().workspace.scenario.content
    }

    fn finish_batch(&mut self) -> &[super::compare::batch::Entry] {
        self.wait_until(|it| it.editor().studies.batch.job.is_none());
        &self.editor().studies.batch.entries
    }

    /// Waits for the run of the documents as they are, and returns its end and its hash.
    fn outcome(&mut self) -> (Totals, u64) {
        self.settle();
        let end = |session: &Self| {
            let preview = &session.editor().preview;
            assert_eq!((&preview.obstacle, &preview.failure), (&None, &None));
            let run = preview.current()?;
            run.is_finished().then(|| (run.latest().totals, run.latest().hash))
        };
        self.wait_until(|it| end(it).is_some());
        end(self).unwrap()
    }
}

fn write_samples(root: &Path) {
    let folder = ProjectFolder::at(root);
    let files = Samples::project_files(&folder, Start::WithSamples, Default::default()).unwrap();
    folder.create(files, Permission::Unasked).unwrap().commit().unwrap();
}
