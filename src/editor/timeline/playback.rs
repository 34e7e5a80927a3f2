use blastlab_core::sim::Tick;

/// The time cursor, and how it moves through the recorded frames.
#[derive(Clone, Debug)]
pub(crate) struct Playback {
    /// Seconds. Slow motion needs finer steps than ticks.
    time: f64,
    pub playing: bool,
    /// 1 is real time.
    pub speed: f64,
    /// Where it pauses before the end, this once.
    pause: Option<Tick>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { time: 0.0, playing: true, speed: 1.0, pause: None }
    }
}

impl Playback {
    pub const SPEEDS: [f64; 5] = [1.0, 0.5, 0.25, 0.1, 0.05];

    pub fn tick(&self) -> Tick {
        Tick::nearest(self.time)
    }

    pub fn seek(&mut self, tick: Tick) {
        (self.time, self.pause) = (tick.seconds(), None);
    }

    pub fn play(&mut self, from: Tick, until: Option<Tick>) {
        self.seek(from);
        (self.playing, self.pause) = (true, until);
    }

    /// Moves on by `elapsed` real seconds. It waits for frames past `recorded`, and stops at `end`.
    pub fn advance(&mut self, elapsed: f64, recorded: Tick, end: Tick) {
        if self.playing {
            self.time = (self.time + elapsed * self.speed).min(recorded.seconds().max(self.time));
        }
        let end = self.pause.map_or(end, |it| it.min(end));
        if self.tick() >= end {
            self.seek(end);
            self.playing = false;
        }
    }
}
