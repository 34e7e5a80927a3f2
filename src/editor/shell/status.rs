//! What the status bar says of the latest thing that was done without a prompt.

use std::time::Duration;

use egui::Context;

/// Seconds.
const SHOWN_FOR: f64 = 10.0;

#[derive(Default)]
pub(crate) struct Status {
    /// With the time at which it was first shown.
    message: Option<(String, Option<f64>)>,
    /// It stays until it is clicked or taken back, as the user's work is at risk.
    pub alert: Option<String>,
}

impl Status {
    pub fn tell(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), None));
    }

    /// The message, until it has been shown for long enough.
    pub(super) fn current(&mut self, context: &Context) -> Option<&str> {
        let now = context.input(|input| input.time);
        self.message.take_if(|(_, since)| now >= *since.get_or_insert(now) + SHOWN_FOR);
        let (text, since) = self.message.as_ref()?;
        context
            .request_repaint_after(Duration::from_secs_f64(since.unwrap_or(now) + SHOWN_FOR - now));
        Some(text)
    }
}
