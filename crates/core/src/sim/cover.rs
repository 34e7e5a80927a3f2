//! Measures how much of an asset's outline still blocks a line of sight. It changes nothing in a run.

use std::sync::Arc;

use blastlab_geometry::Asset;
use blastlab_runtime::{ChunkId, Pose};

use super::{Frame, Outline, PlacedAsset};

/// Measures the frames of one run.
pub(super) struct CoverGauge {
    asset: Arc<Asset>,
    outline: Arc<Outline>,
    /// Where the object started. Its outline is measured there.
    home: Pose,
    /// The latest frame that was measured, and its result.
    latest: Option<(Frame, f64)>,
}

impl CoverGauge {
    pub fn new(asset: Arc<Asset>, home: Pose) -> Self {
        Self { outline: Outline::of(&asset).into(), asset, home, latest: None }
    }

    /// A gauge for each object. Copies share their outline.
    pub fn of_each(objects: &[PlacedAsset]) -> Vec<Self> {
        let mut gauges: Vec<Self> = Vec::new();
        for PlacedAsset { asset, setup } in objects {
            let (asset, home) = (asset.clone(), setup.start.pose);
            gauges.push(match gauges.iter().find(|known| Arc::ptr_eq(&known.asset, &asset)) {
                Some(known) => Self { outline: known.outline.clone(), asset, home, latest: None },
                None => Self::new(asset, home),
            });
        }
        gauges
    }

    /// See [`super::Totals::cover_left`]. A frame in which nothing has moved costs nothing.
    pub fn measure(&mut self, frame: &Frame) -> f64 {
        if let Some((former, share)) = &self.latest
            && frame.is_posed_like(former)
        {
            return *share;
        }
        let share = self.blocked_share(frame);
        self.latest = Some((frame.clone(), share));
        share
    }

    /// A chunk that has not moved gets exactly the identity.
    fn in_home_frame(&self, pose: Pose) -> Pose {
        if pose == self.home {
            return Pose::default();
        }
        let rotation = self.home.rotation.inverse();
        Pose { translation: rotation * -self.home.translation, rotation } * pose
    }

    fn blocked_share(&self, frame: &Frame) -> f64 {
        let Self { asset, outline, .. } = self;
        // Debris that is over the budget gives no cover while it fades.
        let pose_of = |chunk: ChunkId| {
            let is_solid = frame.shows(chunk) && frame.size_of(chunk) == 1.0;
            if is_solid { Some(self.in_home_frame(frame.pose_of(chunk))) } else { None }
        };
        let poses: Vec<Option<Pose>> = asset.chunk_ids().map(pose_of).collect();
        let is_in_place = |chunk: ChunkId| {
            asset.chunk(chunk).is_support && poses[chunk.index()] == Some(Pose::default())
        };

        // The outline knows which lines the chunks that are in place block.
        let mut line_count = 0;
        let mut is_open = vec![false; outline.columns() * outline.rows()];
        for line in outline.blocked_lines() {
            line_count += 1;
            is_open[line] =
                !outline.crossings(line).iter().any(|crossing| is_in_place(crossing.chunk));
        }

        for id in asset.chunk_ids().filter(|&id| !is_in_place(id)) {
            let Some(pose) = poses[id.index()] else { continue };
            let chunk = asset.chunk(id);
            let center = pose.to_world(chunk.bounds.center());
            let radius = chunk.bounds.size().length() / 2.0;
            if outline.lines_near(center, radius).any(|line| is_open[line]) {
                outline.visit_lines_through(chunk, pose, |line| is_open[line] = false);
            }
        }

        let open_count = is_open.iter().filter(|&&is_open| is_open).count();
        (line_count - open_count) as f64 / line_count.max(1) as f64
    }
}
