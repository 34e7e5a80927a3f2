//! Decides which fragments make up each chunk. Most chunks have one, and small fragments are merged
//! into a neighbour.

use std::collections::BTreeMap;

use blastlab_runtime::{ChunkId, PartId};
use petgraph::unionfind::UnionFind;

use super::fragments::{FragmentId, Fragments};

/// A fragment with less than this share of a usual one's volume is merged with a neighbour of its part.
const CRUMB: f64 = 0.12;
/// A group with less than this share of a usual fragment's volume may be merged with another part.
const SPECK: f64 = 0.004;
/// What is left with less than this share of the mean volume is an error of rounding, and is dropped.
const DUST: f64 = 1e-6;

impl Fragments {
    /// How many chunks there are once crumbs and specks are merged.
    pub fn chunk_count(&self) -> usize {
        self.assign_chunks(usize::MAX)
            .into_iter()
            .flatten()
            .max()
            .map_or(0, |last| last.index() + 1)
    }

    /// The chunk of each fragment, or `None` for dust. Crumbs and specks are merged with a
    /// neighbour, and then the smallest chunks are, until no more than `max_chunks` are left.
    pub fn assign_chunks(&self, max_chunks: usize) -> Vec<Option<ChunkId>> {
        let mut part_volumes: BTreeMap<PartId, f64> = BTreeMap::new();
        for fragment in &self.all {
            *part_volumes.entry(fragment.part).or_default() += fragment.volume;
        }
        let mean =
            self.all.iter().map(|fragment| fragment.volume).sum::<f64>() / self.cells.len() as f64;
        let part_of = |fragment: FragmentId| self.all[fragment].part;
        let usual_volume =
            |fragment| self.cell_volumes.get(&part_of(fragment)).copied().unwrap_or(mean);
        let is_one_part = |pair: &MergeCandidate| part_of(pair.smaller) == part_of(pair.larger);

        let mut groups = FragmentGroups::new(self, DUST * mean);
        // A crumb is also measured against its neighbour, as chunks are meant to be small near a focus.
        groups.merge_where(|pair| {
            is_one_part(pair)
                && pair.smaller_volume
                    < CRUMB * self.all[pair.larger].volume.min(usual_volume(pair.smaller))
        });
        // A speck stays if it is a good share of its part.
        groups.merge_where(|pair| {
            pair.smaller_volume < SPECK * usual_volume(pair.smaller)
                && pair.smaller_volume < 0.1 * part_volumes[&part_of(pair.smaller)]
        });
        let mut limit = CRUMB * mean;
        while groups.count > max_chunks && limit < 4.0 * mean * self.cells.len() as f64 {
            groups.merge_where(|pair| {
                pair.group_count > max_chunks
                    && is_one_part(pair)
                    && pair.smaller_volume < limit * (usual_volume(pair.smaller) / mean)
            });
            limit *= 1.3;
        }
        groups.into_chunk_ids()
    }
}

/// Two fragments that touch, whose groups could be merged.
struct MergeCandidate {
    /// The fragment that is in the group with less volume.
    smaller: FragmentId,
    larger: FragmentId,
    /// The volume of the whole group that `smaller` is in.
    smaller_volume: f64,
    /// How many groups there are before this merge.
    group_count: usize,
}

/// The groups of fragments that will be chunks.
struct FragmentGroups {
    sets: UnionFind<FragmentId>,
    /// The volume of each group, at the index of its root.
    volumes: Vec<f64>,
    /// The fragments that touch. The widest contacts come first, so that a crumb is merged with its
    /// closest neighbour.
    contacts: Vec<[FragmentId; 2]>,
    /// A group with no more than this volume is dust.
    dust: f64,
    /// How many groups there are that are not dust.
    count: usize,
}

impl FragmentGroups {
    fn new(fragments: &Fragments, dust: f64) -> Self {
        let volumes: Vec<f64> = fragments.all.iter().map(|fragment| fragment.volume).collect();
        let mut contacts: Vec<_> = fragments.contacts.iter().collect();
        contacts.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        Self {
            sets: UnionFind::new(volumes.len()),
            count: volumes.iter().filter(|&&volume| volume > dust).count(),
            volumes,
            contacts: contacts.into_iter().map(|(&pair, _)| pair).collect(),
            dust,
        }
    }

    /// Goes through the contacts once, and merges the groups on both sides of those that `is_due` accepts.
    fn merge_where(&mut self, is_due: impl Fn(&MergeCandidate) -> bool) {
        for &[a, b] in &self.contacts {
            let volume_a = self.volumes[self.sets.find_mut(a)];
            let volume_b = self.volumes[self.sets.find_mut(b)];
            let group_count = self.count;
            let pair = if volume_a.total_cmp(&volume_b).is_le() {
                MergeCandidate { smaller: a, larger: b, smaller_volume: volume_a, group_count }
            } else {
                MergeCandidate { smaller: b, larger: a, smaller_volume: volume_b, group_count }
            };
            if is_due(&pair) && self.sets.union(a, b) {
                self.volumes[self.sets.find_mut(a)] = volume_a + volume_b;
                if pair.smaller_volume > self.dust {
                    self.count = self.count.saturating_sub(1);
                }
            }
        }
    }

    /// Numbers the groups in the order of their first fragments.
    fn into_chunk_ids(self) -> Vec<Option<ChunkId>> {
        let mut id_of_root: BTreeMap<FragmentId, ChunkId> = BTreeMap::new();
        let chunk_of = |root: FragmentId| {
            let next = ChunkId::at(id_of_root.len());
            if self.volumes[root] > self.dust {
                Some(*id_of_root.entry(root).or_insert(next))
            } else {
                None
            }
        };
        self.sets.into_labeling().into_iter().map(chunk_of).collect()
    }
}
