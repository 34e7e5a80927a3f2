//! The islands of all cells, and the faces with which they meet each other.

use std::{collections::BTreeMap, mem::take};

use blastlab_runtime::PartId;
use glam::DVec3;
use rayon::prelude::*;

use super::{
    FractureError,
    bsp::EXACT,
    carve::{CarvedCell, InnerFace, NO_AREA, WallFace},
    hulls::HullBudget,
};
use crate::{Face, Progress, Solid, box_tree::BoxTree, mesh::SolidMesh};

/// Parts with cells of their own touch across this gap, which only allows for rounding.
const SEAM: f64 = 1e-8;

/// An index into [`Fragments::all`].
pub(super) type FragmentId = usize;

/// One cell of a zone's pattern, before it is carved.
pub(super) struct ZoneCell {
    pub solid: Solid,
    /// The zone's part, or `None` if the zone is the whole mesh.
    pub part: Option<PartId>,
}

/// An island of one cell, with an id that is unique among all cells.
pub(super) struct Fragment {
    pub part: PartId,
    pub volume: f64,
    /// An index into [`Fragments::cells`].
    pub cell: usize,
    /// The fragment's closed surface.
    pub faces: Vec<FragmentFace>,
    pub hulls: Vec<Solid>,
}

impl Fragment {
    /// The faces that border on air.
    pub fn outside(&self) -> impl Iterator<Item = &Face> {
        self.faces.iter().filter(|side| side.neighbour.is_none()).map(|side| &side.face)
    }
}

pub(super) struct FragmentFace {
    /// The fragment that lies against the face, or `None` for air.
    pub neighbour: Option<FragmentId>,
    pub face: Face,
}

/// A cell that holds something.
pub(super) struct FilledCell {
    /// The fragment of the cell's first island. Those of its other islands follow.
    first_fragment: FragmentId,
    pub carved: CarvedCell,
}

/// A mesh that has been cut along the cells of its patterns. It is in unit space.
pub(super) struct Fragments {
    pub all: Vec<Fragment>,
    pub cells: Vec<FilledCell>,
    /// The bounds of `cells`.
    cell_tree: BoxTree,
    /// The shortest side of the mesh's bounds.
    thinnest: f64,
    /// The area that each pair of fragments shares. The lower id comes first.
    pub contacts: BTreeMap<[FragmentId; 2], f64>,
    /// The mean solid volume in each part's cells. It is empty unless the parts are meant to have
    /// chunks of different sizes.
    pub cell_volumes: BTreeMap<PartId, f64>,
}

impl Fragments {
    pub fn cut(
        mesh: &SolidMesh,
        cells: Vec<ZoneCell>,
        budget: HullBudget,
        progress: &Progress,
    ) -> Result<Self, FractureError> {
        // The rest of the progress is left for the attempts that may follow.
        let steps = progress.steps(cells.len(), 0.7);
        let carve = |ZoneCell { solid, part }| {
            steps.take_one();
            match CarvedCell::new(solid, part, mesh, budget, progress) {
                Ok(carved) if carved.islands.is_empty() => None,
                result => Some(result),
            }
        };
        let mut carved: Vec<CarvedCell> =
            cells.into_par_iter().filter_map(carve).collect::<Result<_, _>>()?;

        let wall_faces = carved.iter_mut().map(|cell| take(&mut cell.wall_faces)).collect();
        let mut fragments = Self::from_islands(carved, mesh);
        fragments.connect_cells(wall_faces);
        let has_several_zones =
            fragments.cells.array_windows().any(|[a, b]| a.carved.part != b.carved.part);
        if has_several_zones {
            fragments.connect_parts();
        }
        fragments.measure_contacts();
        Ok(fragments)
    }

    /// Makes a fragment of each island, with the faces that it has within its cell.
    fn from_islands(carved_cells: Vec<CarvedCell>, mesh: &SolidMesh) -> Self {
        let mut all = Vec::new();
        let mut cells = Vec::new();
        for mut carved in carved_cells {
            let first_fragment = all.len();
            all.extend(carved.islands.iter_mut().map(|island| Fragment {
                part: island.part,
                volume: island.volume,
                cell: cells.len(),
                faces: Vec::new(),
                hulls: take(&mut island.hulls),
            }));
            for InnerFace { island, beyond, face } in take(&mut carved.inner_faces) {
                let neighbour = beyond.map(|beyond| first_fragment + beyond);
                all[first_fragment + island].faces.push(FragmentFace { neighbour, face });
            }
            cells.push(FilledCell { first_fragment, carved });
        }
        Self {
            all,
            cell_tree: BoxTree::new(cells.iter().map(|cell| cell.carved.solid.bounds()), 1.0),
            cells,
            thinnest: mesh.bounds.size().min_element(),
            contacts: BTreeMap::new(),
            cell_volumes: BTreeMap::new(),
        }
    }

    /// Gives the fragments their faces on the walls of cells. `wall_faces` is indexed by cell.
    fn connect_cells(&mut self, wall_faces: Vec<Vec<WallFace>>) {
        let by_cell: Vec<_> = wall_faces
            .into_par_iter()
            .enumerate()
            .map(|(cell, faces)| self.look_across_walls(cell, faces))
            .collect();
        for (fragment, face) in by_cell.into_iter().flatten() {
            self.all[fragment].faces.push(face);
        }
    }

    /// Finds the neighbours between parts that have cells of their own.
    fn connect_parts(&mut self) {
        let faces: Vec<_> = self.all.iter_mut().map(|fragment| take(&mut fragment.faces)).collect();
        let by_fragment: Vec<_> = faces
            .into_par_iter()
            .zip(&self.all)
            .map(|(faces, fragment)| self.look_across_parts(fragment.part, faces))
            .collect();
        for (fragment, faces) in self.all.iter_mut().zip(by_fragment) {
            fragment.faces = faces;
        }
    }

    fn measure_contacts(&mut self) {
        for (id, fragment) in self.all.iter().enumerate() {
            for FragmentFace { neighbour, face } in &fragment.faces {
                if let Some(neighbour) = *neighbour
                    && neighbour > id
                {
                    *self.contacts.entry([id, neighbour]).or_default() += face.area();
                }
            }
        }
        self.contacts.retain(|_, area| *area > NO_AREA);
    }

    /// Fills [`Self::cell_volumes`].
    pub fn measure_cells_by_part(&mut self) {
        let mut totals: BTreeMap<PartId, (f64, f64)> = BTreeMap::new();
        for FilledCell { carved, .. } in &self.cells {
            let Some(part) = carved.part else { continue };
            let (volume, cell_count) = totals.entry(part).or_default();
            *volume += carved.islands.iter().map(|island| island.volume).sum::<f64>();
            *cell_count += 1.0;
        }
        self.cell_volumes = totals
            .into_iter()
            .map(|(part, (volume, cell_count))| (part, volume / cell_count))
            .collect();
    }

    /// For each wall of a cell, the other cells of its zone that have a wall against it, each with that wall.
    fn cells_behind_walls(&self, carved: &CarvedCell) -> Vec<Vec<(&FilledCell, &Face)>> {
        let mut nearby = self.cell_tree.touching(carved.solid.bounds());
        nearby.retain(|&other| self.cells[other].carved.part == carved.part);
        let behind = |wall: &Face| {
            let with_facing_wall = |&other: &usize| {
                let other = &self.cells[other];
                let mut walls = other.carved.solid.faces.iter();
                Some((other, walls.find(|facing| facing.is_back_to_back_with(wall, 1e-9))?))
            };
            nearby.iter().filter_map(with_facing_wall).collect()
        };
        carved.solid.faces.iter().map(behind).collect()
    }

    /// Finds what lies beyond the faces that a cell's islands have on its walls. Returns the pieces
    /// of the faces, each after the fragment that it belongs to.
    fn look_across_walls(
        &self,
        cell: usize,
        faces: Vec<WallFace>,
    ) -> Vec<(FragmentId, FragmentFace)> {
        let FilledCell { first_fragment, carved } = &self.cells[cell];
        let behind_walls = self.cells_behind_walls(carved);

        let mut found = Vec::new();
        for WallFace { island, wall, face } in faces {
            let mut add = |neighbour, face| {
                found.push((first_fragment + island, FragmentFace { neighbour, face }))
            };

            // Most walls are shared whole with one cell that is solid throughout.
            let own_wall = &carved.solid.faces[wall];
            if let [(other, facing)] = *behind_walls[wall]
                && other.carved.is_uncut()
                && facing.middle().abs_diff_eq(own_wall.middle(), EXACT)
                && (facing.area() - own_wall.area()).abs() < NO_AREA
            {
                add(Some(other.first_fragment), face);
                continue;
            }

            let mut uncovered = vec![face];
            for &(other, facing) in &behind_walls[wall] {
                for face in take(&mut uncovered) {
                    let (covered, beside) = face.split_by_outline(facing);
                    uncovered.extend(beside);
                    let Some(covered) = covered else { continue };
                    for (island, piece) in other.carved.islands_on(covered, -facing.plane.normal) {
                        add(island.map(|island| other.first_fragment + island), piece);
                    }
                }
            }
            // What no filled cell lies against borders on air.
            for face in uncovered {
                add(None, face);
            }
        }
        found
    }

    /// Finds the other parts that lie against a fragment's faces. The cells of its own `part` know
    /// nothing of them, and have taken those faces to border on air.
    fn look_across_parts(&self, part: PartId, faces: Vec<FragmentFace>) -> Vec<FragmentFace> {
        let (mut found, outside): (Vec<_>, Vec<_>) =
            faces.into_iter().partition(|side| side.neighbour.is_some());
        for FragmentFace { face, .. } in outside {
            let covers = self.in_front_of(&face, SEAM, Some(part));
            let mut uncovered = vec![face];
            for (neighbour, cover) in covers.iter().filter(|(_, cover)| cover.area() > SEAM) {
                for face in take(&mut uncovered) {
                    let (covered, beside) = face.split_by_outline(cover);
                    if let Some(face) = covered {
                        found.push(FragmentFace { neighbour: Some(*neighbour), face });
                    }
                    uncovered.extend(beside.into_iter().filter(|piece| piece.area() > NO_AREA));
                }
            }
            found.extend(uncovered.into_iter().map(|face| FragmentFace { neighbour: None, face }));
        }
        found
    }

    /// Moves a copy of `face` forwards by `gap`, and returns its pieces that are then in a fragment,
    /// each after that fragment. The cells of `skipped_part` are passed over.
    pub fn in_front_of(
        &self,
        face: &Face,
        gap: f64,
        skipped_part: Option<PartId>,
    ) -> Vec<(FragmentId, Face)> {
        let mut face = face.clone();
        face.move_by(face.plane.normal * gap, DVec3::ONE);

        let mut found = Vec::new();
        for cell in self.cell_tree.touching(face.bounds()) {
            let FilledCell { first_fragment, carved } = &self.cells[cell];
            if skipped_part.is_some() && carved.part == skipped_part {
                continue;
            }
            let Some(in_cell) = face.clone().clipped(carved.solid.planes(), EXACT) else {
                continue;
            };
            for (island, piece) in carved.islands_on(in_cell, face.plane.normal) {
                if let Some(island) = island {
                    found.push((first_fragment + island, piece));
                }
            }
        }
        // Slivers are dropped. But a needle's whole cross-section can be narrower than the gap.
        let sliver = gap.min(self.thinnest / 100.0);
        found.retain(|(_, piece)| piece.area() > sliver * sliver);
        found
    }
}
