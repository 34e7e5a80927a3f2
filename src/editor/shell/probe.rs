//! The editor without a window, for the benchmarks to time.

use std::{
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use blastlab_core::{diagnostic::FileError, material::Property, sim::Tick};
use eframe::App;
use egui::{Context, Event, Pos2, RawInput, Rect, vec2};

use super::{command::Command, editor::Editor, view::Page};
use crate::{
    editor::{LibraryCommand, ScenarioCommand, SceneCommand, TimelineCommand, Workspace},
    render::Overlay,
};

const FRAME: Duration = Duration::from_millis(16);

/// What the user does in a frame.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it")]
pub enum ProbeStep {
    Wait,
    Seek(u32),
    ShowOverlay(&'static str),
    ShowPreview,
    ShowTable,
    SetHealth(f32),
    Duplicate,
    Reseed,
    Undo,
}

/// An editor of 1920 by 1080 points, with the pointer over its 3D view.
pub struct Probe {
    context: Context,
    editor: Editor,
}

impl Probe {
    /// As `blastlab PATH` does.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let context = Context::default();
        let creation = eframe::CreationContext::_new_kittest(context.clone());
        Ok(Self { editor: Editor::new(&creation, Some(Workspace::open(path)?), None)?, context })
    }

    /// Their labels.
    pub fn overlays() -> impl Iterator<Item = &'static str> {
        Overlay::PLAIN.iter().map(|it| it.label())
    }

    /// Whether the run is still to end.
    pub fn is_busy(&self) -> bool {
        self.editor.preview.progress().is_some()
    }

    /// Takes as long as a frame on screen does, and returns how much of that was work.
    pub fn frame(&mut self, step: ProbeStep) -> Duration {
        let clock = Instant::now();
        if let Some(command) = self.command_for(step) {
            self.editor.execute(&self.context, command, None);
        }
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0));
        let input = RawInput {
            screen_rect: Some(screen),
            events: vec![Event::PointerMoved(screen.center() - vec2(0.0, 150.0))],
            ..RawInput::default()
        };
        let mut output =
            self.context.run_ui(input, |ui| self.editor.ui(ui, &mut eframe::Frame::_new_kittest()));
        output.textures_delta.clear();
        black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        black_box(
            self.editor.view.scene.picture.take().map(|it| (it.chunk_table(), it.bond_table())),
        );
        let work = clock.elapsed();
        std::thread::sleep(FRAME.saturating_sub(work));
        work
    }

    fn command_for(&self, step: ProbeStep) -> Option<Command> {
        Some(match step {
            ProbeStep::Wait => return None,
            ProbeStep::Seek(tick) => TimelineCommand::Seek(Tick(tick)).into(),
            ProbeStep::ShowOverlay(label) => {
                SceneCommand::SetOverlay(*Overlay::PLAIN.iter().find(|it| it.label() == label)?)
                    .into()
            }
            ProbeStep::ShowPreview => Command::SetPage(Page::Preview),
            ProbeStep::ShowTable => Command::SetPage(Page::Table),
            ProbeStep::SetHealth(health) => {
                LibraryCommand::SetValues(vec![0], vec![(Property::Health, health)]).into()
            }
            ProbeStep::Duplicate => LibraryCommand::Duplicate.into(),
            ProbeStep::Reseed => {
                ScenarioCommand::SetSeed(self.editor.workspace.scenario.content.seed + 1).into()
            }
            ProbeStep::Undo => Command::Undo,
        })
    }
}
