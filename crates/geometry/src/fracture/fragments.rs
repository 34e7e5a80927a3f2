//! The islands of all cells, and the faces with which they meet each other.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{
    FractureError,
    bsp::EXACT,
    carve::{Carved, NO_AREA},
    hulls::HullBudget,
};
use crate::{Bounds, Face, PartId, Progress, Solid, box_tree::BoxTree, mesh::SolidMesh};

/// Parts with cells of their own touch across this gap, which is only for rounding.
const SEAM: f64 = 1e-8;

/// A position in [`Fragments::all`].
pub(super) type FragmentId = usize;

/// An island of one cell.
pub(super) struct Fragment {
    pub part: PartId,
    pub volume: f64,
    /// A position in [`Fragments::cells`].
    pub cell: usize,
    /// Its closed surface. Each face has the fragment that lies against it, if any.
    pub faces: Vec<(Option<FragmentId>, Face)>,
    pub hulls: Vec<Solid>,
}

pub(super) struct Fragments {
    pub all: Vec<Fragment>,
    /// The cells that hold anything, each with its first fragment.
    pub cells: Vec<(FragmentId, Carved)>,
    tree: BoxTree,
    /// The shortest side of the mesh's bounds.
    thinnest: f64,
    /// The area that each pair shares; the lower id comes first.
    pub contacts: BTreeMap<[FragmentId; 2], f64>,
    /// The mean volume of a part's cells, where the parts are meant to differ in that.
    pub part_sizes: BTreeMap<PartId, f64>,
}

impl Fragments {
    /// Each cell takes one part, or all.
    pub fn cut(
        mesh: &SolidMesh,
        cells: Vec<(Solid, Option<PartId>)>,
        budget: HullBudget,
        progress: &Progress,
    ) -> Result<Self, FractureError> {
        // The rest is for the attempts that may follow.
        let steps = progress.steps(cells.len(), 0.7);
        let carve = |(cell, only): (Solid, Option<PartId>)| {
            steps.take_one();
            let carved = Carved::new(cell, only, mesh, budget, progress);
            carved.map(|it| (!it.islands.is_empty()).then_some(it)).transpose()
        };
        let carved: Vec<Carved> =
            cells.into_par_iter().filter_map(carve).collect::<Result<_, _>>()?;

        let (mut all, mut cells, mut walls) = (Vec::new(), Vec::new(), Vec::new());
        for mut cell in carved {
            let first = all.len();
            all.extend(cell.islands.iter_mut().map(|it| Fragment {
                part: it.part,
                volume: it.volume,
                cell: cells.len(),
                faces: Vec::new(),
                hulls: std::mem::take(&mut it.hulls),
            }));
            for (near, far, face) in std::mem::take(&mut cell.inner_faces) {
                all[first + near].faces.push((far.map(|far| first + far), face));
            }
            walls.push(std::mem::take(&mut cell.wall_faces));
            cells.push((first, cell));
        }
        let tree = BoxTree::new(cells.iter().map(|(_, it)| it.cell.bounds()), 1.0);
        let thinnest = mesh.bounds.size().min_element();
        let mut fragments = Self {
            all,
            cells,
            tree,
            thinnest,
            contacts: BTreeMap::new(),
            part_sizes: BTreeMap::new(),
        };

        let met = walls
            .into_par_iter()
            .enumerate()
            .map(|(cell, faces)| fragments.across_walls(cell, faces));
        for (near, far, face) in met.collect::<Vec<_>>().into_iter().flatten() {
            fragments.all[near].faces.push((far, face));
        }
        if fragments.cells.array_windows().any(|[a, b]| a.1.only != b.1.only) {
            let faces: Vec<_> =
                fragments.all.iter_mut().map(|it| std::mem::take(&mut it.faces)).collect();
            let met = faces
                .into_par_iter()
                .zip(&fragments.all)
                .map(|(faces, it)| fragments.across_parts(it.part, faces));
            for (faces, fragment) in met.collect::<Vec<_>>().into_iter().zip(&mut fragments.all) {
                fragment.faces = faces;
            }
        }
        for (near, fragment) in fragments.all.iter().enumerate() {
            for (far, face) in &fragment.faces {
                if let Some(far) = far.filter(|&far| far > near) {
                    *fragments.contacts.entry([near, far]).or_default() += face.area();
                }
            }
        }
        fragments.contacts.retain(|_, area| *area > NO_AREA);
        Ok(fragments)
    }

    pub fn sized_by_part(mut self) -> Self {
        let mut sums: BTreeMap<PartId, (f64, f64)> = BTreeMap::new();
        for (part, cell) in self.cells.iter().filter_map(|(_, it)| Some((it.only?, it))) {
            let (volume, cells) = sums.entry(part).or_default();
            (*volume, *cells) =
                (*volume + cell.islands.iter().map(|it| it.volume).sum::<f64>(), *cells + 1.0);
        }
        self.part_sizes =
            sums.into_iter().map(|(part, (volume, cells))| (part, volume / cells)).collect();
        self
    }

    /// Finds what lies beyond the faces that a cell's islands have on its walls.
    fn across_walls(
        &self,
        cell: usize,
        faces: Vec<(usize, usize, Face)>,
    ) -> Vec<(FragmentId, Option<FragmentId>, Face)> {
        let (first, carved) = &self.cells[cell];
        let mut nearby = self.tree.touching(carved.cell.bounds());
        nearby.retain(|&other| self.cells[other].1.only == carved.only);
        let beyond = |wall: &Face| -> Vec<(usize, &Face)> {
            let facing = |&other: &usize| {
                let mut walls = self.cells[other].1.cell.faces.iter();
                Some((other, walls.find(|it| it.is_back_to_back_with(wall, 1e-9))?))
            };
            nearby.iter().filter_map(facing).collect()
        };
        let beyond: Vec<_> = carved.cell.faces.iter().map(beyond).collect();

        let mut met = Vec::new();
        for (island, wall, face) in faces {
            // Most walls are shared whole with one cell that is solid throughout.
            if let [(other, facing)] = *beyond[wall]
                && let (far, there) = &self.cells[other]
                && there.is_whole()
                && facing.middle().abs_diff_eq(carved.cell.faces[wall].middle(), EXACT)
                && (facing.area() - carved.cell.faces[wall].area()).abs() < NO_AREA
            {
                met.push((first + island, Some(*far), face));
                continue;
            }
            // What no cell with anything in it lies against is the outside.
            let mut rest = vec![face];
            for &(other, facing) in &beyond[wall] {
                let (first_there, there) = &self.cells[other];
                for face in std::mem::take(&mut rest) {
                    let (over, beside) = face.split_by_outline(facing);
                    rest.extend(beside);
                    let pieces =
                        over.into_iter().flat_map(|it| there.islands_on(it, -facing.plane.normal));
                    met.extend(pieces.map(|(far, face)| {
                        (first + island, far.map(|far| first_there + far), face)
                    }));
                }
            }
            met.extend(rest.into_iter().map(|face| (first + island, None, face)));
        }
        met
    }

    /// Finds what lies against the faces that a part's own cells take for its outside.
    fn across_parts(
        &self,
        part: PartId,
        faces: Vec<(Option<FragmentId>, Face)>,
    ) -> Vec<(Option<FragmentId>, Face)> {
        let (mut met, outside): (Vec<_>, Vec<_>) = faces.into_iter().partition(|it| it.0.is_some());
        for (_, face) in outside {
            let covers = self.in_front_of(&face, SEAM, Some(part));
            let mut rest = vec![face];
            for (far, cover) in covers.iter().filter(|(_, cover)| cover.area() > SEAM) {
                for face in std::mem::take(&mut rest) {
                    let (over, beside) = face.split_by_outline(cover);
                    met.extend(over.map(|face| (Some(*far), face)));
                    rest.extend(beside.into_iter().filter(|it| it.area() > NO_AREA));
                }
            }
            met.extend(rest.into_iter().map(|face| (None, face)));
        }
        met
    }

    /// The pieces of `face` that have a fragment `gap` in front of them, moved there. The cells that
    /// take only the part `but` are passed over.
    pub fn in_front_of(
        &self,
        face: &Face,
        gap: f64,
        but: Option<PartId>,
    ) -> Vec<(FragmentId, Face)> {
        let mut face = face.clone();
        face.move_by(face.plane.normal * gap, glam::DVec3::ONE);
        let mut found = Vec::new();
        for cell in self.tree.touching(Bounds::around(face.corners.iter().copied())) {
            let (first, carved) = &self.cells[cell];
            if but.is_some() && carved.only == but {
                continue;
            }
            let within = face.clone().within(carved.cell.planes(), EXACT);
            let pieces = within.into_iter().flat_map(|it| carved.islands_on(it, face.plane.normal));
            found.extend(pieces.filter_map(|(island, piece)| Some((first + island?, piece))));
        }
        // A needle's whole cross-section can be narrower than the gap.
        let sliver = gap.min(self.thinnest / 100.0);
        found.retain(|(_, piece)| piece.area() > sliver * sliver);
        found
    }
}
