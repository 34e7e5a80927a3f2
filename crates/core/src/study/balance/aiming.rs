//! Where a player starts to shoot, how the aim moves on, and when the goal has been reached.

use blastlab_runtime::ChunkId;
use glam::{DVec2, dvec2};

use super::Specimen;
use crate::document::{HitGoal, Shot};

/// Steps of the golden ratio leave no two spots close together, however many are taken.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;
/// A hole needs material on all sides, so it starts at the one of this many spots that has the most.
const SPOTS_TO_CHOOSE_FROM: u32 = 8;

impl Specimen {
    /// The lines of sight of `count` spots. Each seed has other spots.
    pub(crate) fn spots(&self, count: u32, goal: HitGoal) -> Vec<usize> {
        let nth_spot = |number: u32| {
            let share = (0.5 + f64::from(number) * GOLDEN_STEP).fract();
            self.lines[(share * self.lines.len() as f64) as usize]
        };
        let numbers = self.offset * count..(self.offset + 1) * count;
        let HitGoal::Hole(diameter) = goal else { return numbers.map(nth_spot).collect() };

        let material_around = |&spot: &usize| self.lines_within(spot, diameter / 2.0).count();
        let best_of_some = |number: u32| {
            let first = number * SPOTS_TO_CHOOSE_FROM;
            (first..first + SPOTS_TO_CHOOSE_FROM).map(nth_spot).max_by_key(material_around)
        };
        numbers.filter_map(best_of_some).collect()
    }

    /// A shot along a line of sight, at the first chunk of the material on it.
    pub(crate) fn shot_at_spot(&self, line: usize) -> Shot {
        let first = self.first_on(line, |chunk| self.is_own[chunk.index()]);
        let ray = self.outline.ray(line);
        first.map_or(Shot { point: ray.origin, direction: ray.direction }, |(_, shot)| shot)
    }

    /// The first chunk on a line that `picks`, and the shot at it.
    fn first_on(&self, line: usize, picks: impl Fn(ChunkId) -> bool) -> Option<(ChunkId, Shot)> {
        let crossing =
            self.outline.crossings(line).iter().find(|crossing| picks(crossing.chunk))?;
        let ray = self.outline.ray(line);
        Some((crossing.chunk, Shot { point: ray.at(crossing.distance), direction: ray.direction }))
    }

    /// A line's place as the player sees it, in metres.
    fn place_of(&self, line: usize) -> DVec2 {
        let columns = self.outline.columns();
        dvec2((line % columns) as f64, (line / columns) as f64) * self.outline.cell_size()
    }

    fn lines_within(&self, spot: usize, radius: f64) -> impl Iterator<Item = usize> {
        let center = self.place_of(spot);
        self.lines
            .iter()
            .copied()
            .filter(move |&line| self.place_of(line).distance(center) <= radius)
    }
}

/// A player who works outwards from one spot, always at the nearest material that is left.
pub(super) struct Player<'a> {
    specimen: &'a Specimen,
    goal: HitGoal,
    /// The lines that matter to the goal, the nearest to the spot first.
    lines: Vec<usize>,
    /// No line before this position of `lines` has anything left to shoot at.
    next_line: usize,
    /// For each support chunk, whether it is of the material and was held before the first shot.
    stood: Vec<bool>,
    /// The same for now.
    stands: Vec<bool>,
    /// One for each support chunk.
    aims: Vec<ChunkAim>,
}

/// How a player goes for one chunk.
#[derive(Clone, Copy)]
enum ChunkAim {
    /// Wherever it shows nearest to the spot, which is usually at its edge.
    Nearest,
    /// Along this line through its middle, because a hit at its edge did not harm it.
    Middle(usize),
    GivenUp,
}

impl<'a> Player<'a> {
    pub fn new(specimen: &'a Specimen, goal: HitGoal, spot: usize) -> Self {
        let mut lines = match goal {
            HitGoal::FirstPiece => vec![spot],
            HitGoal::Hole(diameter) => specimen.lines_within(spot, diameter / 2.0).collect(),
            HitGoal::CoverGone(_) | HitGoal::MassLoose(_) => specimen.lines.clone(),
        };
        let center = specimen.place_of(spot);
        // Distances are not negative, so their bits sort as they do.
        lines
            .sort_by_cached_key(|&line| specimen.place_of(line).distance_squared(center).to_bits());

        let aims = vec![ChunkAim::Nearest; specimen.is_own.len()];
        let stands = specimen.is_own.clone();
        let mut player =
            Self { specimen, goal, lines, next_line: 0, stood: Vec::new(), stands, aims };
        player.look(&specimen.range.instance().pieces().held_chunks());
        player.stood.clone_from(&player.stands);
        player
    }

    /// Takes in which chunks are still held.
    pub fn look(&mut self, is_held: &[bool]) {
        for (stands, &is_held) in self.stands.iter_mut().zip(is_held) {
            *stands &= is_held;
        }
    }

    /// After a hit that has not harmed `chunk`, the next goes to its middle, and after that to another
    /// chunk. The first piece is counted on one spot, and so gets no second try.
    pub fn note_wasted_hit(&mut self, chunk: ChunkId) {
        let may_try_again =
            !self.goal.is_first_piece() && matches!(self.aims[chunk.index()], ChunkAim::Nearest);
        let middle = if may_try_again { self.line_through_middle_of(chunk) } else { None };
        self.aims[chunk.index()] = middle.map_or(ChunkAim::GivenUp, ChunkAim::Middle);
    }

    pub fn has_adjusted_aim_at(&self, chunk: ChunkId) -> bool {
        matches!(self.aims[chunk.index()], ChunkAim::Middle(_))
    }

    fn line_through_middle_of(&self, chunk: ChunkId) -> Option<usize> {
        let specimen = self.specimen;
        let shows_chunk =
            |&line: &usize| self.first_standing_on(line).is_some_and(|(first, _)| first == chunk);
        let lines = Vec::from_iter(specimen.lines.iter().copied().filter(shows_chunk));
        let middle =
            lines.iter().map(|&line| specimen.place_of(line)).sum::<DVec2>() / lines.len() as f64;
        let distance = |line: usize| specimen.place_of(line).distance(middle);
        lines.into_iter().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    fn first_standing_on(&self, line: usize) -> Option<(ChunkId, Shot)> {
        self.specimen.first_on(line, |chunk| self.stands[chunk.index()])
    }

    /// The next shot, and the chunk that it is meant for. `None` if nothing is left to shoot at.
    pub fn aim(&mut self) -> Option<(ChunkId, Shot)> {
        loop {
            if let Some((chunk, shot)) = self.first_standing_on(*self.lines.get(self.next_line)?) {
                match self.aims[chunk.index()] {
                    ChunkAim::Nearest => return Some((chunk, shot)),
                    ChunkAim::Middle(line) => return self.first_standing_on(line),
                    ChunkAim::GivenUp => {}
                }
            }
            self.next_line += 1;
        }
    }

    pub fn has_reached_goal(&self) -> bool {
        const ROUNDING: f64 = 1e-9;
        let is_clear = |line: &&usize| {
            let crossings = self.specimen.outline.crossings(**line);
            crossings.iter().all(|crossing| !self.stands[crossing.chunk.index()])
        };
        match self.goal {
            HitGoal::FirstPiece => self.stands != self.stood,
            HitGoal::Hole(_) => self.lines.iter().all(|line| is_clear(&line)),
            HitGoal::CoverGone(percent) => {
                let clear = self.lines.iter().filter(is_clear).count();
                100.0 * clear as f64 / self.lines.len() as f64 >= percent - ROUNDING
            }
            HitGoal::MassLoose(percent) => {
                let left = self.mass_of(&self.stands) / self.mass_of(&self.stood);
                100.0 * (1.0 - left) >= percent - ROUNDING
            }
        }
    }

    fn mass_of(&self, chunks: &[bool]) -> f64 {
        let asset = self.specimen.range.instance().asset();
        let picked = asset.graph().support_ids().filter(|chunk| chunks[chunk.index()]);
        picked.map(|chunk| asset.mass_of(chunk).mass).sum()
    }
}
