//! A scenario's list of objects: which one is active, the edits to the list, and its checks.

use blastlab_geometry::{Asset, Bounds, Progress};
use glam::DVec3;

use super::{
    Action, ActiveObject, AssetRecipe, AssetSource, Expectation, Family, Flaw, Force, Link,
    LinkedContent, Part, PathStep, Scenario, SceneObject,
};
use crate::material::Library;

impl Scenario {
    pub const MOST_OBJECTS: usize = 256;

    /// The position of the active object. Whatever is about one asset is about this one: the form in
    /// the window, the plots, `--material`. It is the first unless another has been chosen.
    pub fn active(&self) -> usize {
        self.active.0.min(self.objects.len() - 1)
    }

    pub fn activate(&mut self, index: usize) {
        self.active = ActiveObject(index);
    }

    /// A copy of the scenario in which the object at `index` is active.
    pub fn with_active(&self, index: usize) -> Self {
        Self { active: ActiveObject(index), ..self.clone() }
    }

    /// The active object.
    pub fn object(&self) -> &SceneObject {
        &self.objects[self.active()]
    }

    pub fn object_mut(&mut self) -> &mut SceneObject {
        let active = self.active();
        &mut self.objects[active]
    }

    /// The active object's asset and materials.
    pub fn family(&self) -> &Family {
        &self.object().family
    }

    pub fn family_mut(&mut self) -> &mut Family {
        &mut self.object_mut().family
    }

    pub fn families(&self) -> impl Iterator<Item = &Family> {
        self.objects.iter().map(|object| &object.family)
    }

    pub fn families_mut(&mut self) -> impl Iterator<Item = &mut Family> {
        self.objects.iter_mut().map(|object| &mut object.family)
    }

    /// The listed parts of all objects.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.families().flat_map(|family| &family.parts)
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Part> {
        self.families_mut().flat_map(|family| &mut family.parts)
    }

    /// The files of all objects' assets. Copies repeat theirs.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.families().filter_map(|family| family.asset.link())
    }

    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut Link> {
        self.families_mut().filter_map(|family| family.asset.link_mut())
    }

    /// True if there is more than one object.
    pub fn is_scene(&self) -> bool {
        self.objects.len() > 1
    }

    /// True if the file has just a `family`, in place of a list of objects.
    pub fn has_short_form(&self) -> bool {
        !self.is_scene() && self.objects[0].is_plain()
    }

    pub fn object_titled(&self, title: &str) -> Option<usize> {
        self.objects.iter().position(|object| object.title() == title.trim())
    }

    /// The position of the object that an expectation is about. One that names none is about the first.
    pub fn object_of(&self, expectation: &Expectation) -> Option<usize> {
        expectation.object().map_or(Some(0), |title| self.object_titled(title))
    }

    /// The position of the vehicle that a crash is of. One that names none is of the first vehicle.
    pub fn vehicle_in(&self, crash: &Force) -> Option<usize> {
        if crash.object.is_empty() {
            return self.objects.iter().position(SceneObject::is_vehicle);
        }
        self.object_titled(&crash.object).filter(|&index| self.objects[index].is_vehicle())
    }

    /// The positions of the objects that can break, but only of the first among copies.
    pub fn distinct_objects(&self) -> Vec<usize> {
        let mut distinct: Vec<usize> = Vec::new();
        for (index, object) in self.objects.iter().enumerate() {
            let is_a_copy_of = |&known: &usize| {
                self.objects[known].family == object.family
                    && self.seed_of(known) == self.seed_of(index)
            };
            if !object.is_fixed && !distinct.iter().any(is_a_copy_of) {
                distinct.push(index);
            }
        }
        distinct
    }

    /// The active object by itself, at rest at the origin, with no forces and no expectations.
    pub fn alone(&self) -> Self {
        Self {
            seed: self.seed_of(self.active()),
            objects: vec![SceneObject::of(self.family().clone())],
            active: ActiveObject::default(),
            description: String::new(),
            forces: Vec::new(),
            expectations: Vec::new(),
            ..*self
        }
    }

    pub fn seed_of(&self, index: usize) -> u64 {
        self.objects[index].seed.unwrap_or(self.seed)
    }

    /// Gives the active object another seed, and leaves the others as they are cut.
    pub fn set_active_seed(&mut self, seed: u64) {
        if self.is_scene() {
            self.object_mut().seed = if seed == self.seed { None } else { Some(seed) };
        } else {
            self.seed = seed;
            self.objects[0].seed = None;
        }
    }

    /// This scenario with its asset files' settings and seeds copied in, so that they can be changed.
    pub fn with_own_fracture(&self) -> Self {
        let mut own = self.clone();
        for (index, family) in self.families().enumerate() {
            if let Some(Ok(LinkedContent::Asset(file))) = family.asset.link().map(Link::target) {
                own.activate(index);
                own.family_mut().asset = AssetSource::Mesh(file.mesh.clone());
                own.set_active_seed(file.seed);
            }
        }
        Self { active: self.active, ..own }
    }

    /// True if every object's chunks come from its file, so that no seed changes them.
    pub fn is_prefractured(&self) -> bool {
        self.families().all(|family| family.asset.is_prefractured())
    }

    /// The active object's recipe.
    pub fn recipe(&self) -> AssetRecipe {
        self.recipe_of(self.active())
    }

    pub fn recipe_of(&self, index: usize) -> AssetRecipe {
        AssetRecipe { source: self.objects[index].family.asset.clone(), seed: self.seed_of(index) }
    }

    /// Fractures and anchors the active object's asset, or says why it cannot be.
    pub fn build_asset(&self, progress: &Progress) -> Result<Asset, Flaw> {
        self.build_asset_of(self.active(), progress)
    }

    pub fn build_asset_of(&self, index: usize, progress: &Progress) -> Result<Asset, Flaw> {
        let in_its_family =
            |flaw: Flaw| self.in_family(index, flaw.inside(&[PathStep::Key("asset")]));
        let asset = self.recipe_of(index).build(progress).map_err(in_its_family)?;
        let anchors = self.objects[index].family.anchor_override();
        Ok(anchors.map(|anchors| anchors.apply(&asset)).unwrap_or(asset))
    }

    /// Adds an object at the end, under a name that no other has, and makes it active.
    pub fn add_object(&mut self, object: SceneObject) {
        // A title that comes from a shape would change with it, and leave expectations behind.
        for earlier in &mut self.objects {
            earlier.name = earlier.title();
        }

        let title = object.title();
        let stem = match title.rsplit_once(' ') {
            Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
            _ => &title,
        };
        let mut name = title.clone();
        let mut number = 1;
        while self.object_titled(&name).is_some() {
            number += 1;
            name = format!("{stem} {number}");
        }
        self.objects.push(SceneObject { name, ..object });
        self.activate(self.objects.len() - 1);
    }

    /// Adds objects, shifted together along X by as much as it takes to be clear of all but scenery.
    pub fn add_clear_of_others(&mut self, objects: Vec<SceneObject>) {
        /// In metres.
        const GAP: f64 = 0.5;
        let mut others = Vec::from_iter(
            self.objects.iter().filter(|other| !other.is_fixed).map(SceneObject::rough_bounds),
        );
        others.sort_by(|first, second| first.min.x.total_cmp(&second.min.x));

        let own = objects.iter().map(SceneObject::rough_bounds);
        let own = own.fold(Bounds::around([]), Bounds::union);
        let mut shift = DVec3::ZERO;
        for other in others {
            if other.touches(&Bounds { min: own.min + shift, max: own.max + shift }) {
                shift.x = ((other.max.x + GAP - own.min.x) / GAP).ceil() * GAP;
            }
        }

        for mut object in objects {
            object.placement.position += shift;
            object.seed.take_if(|seed| *seed == self.seed);
            self.add_object(object);
        }
    }

    /// Replaces the active object. Its expectations and crashes follow a new name, and its crashes go
    /// if it is no longer a vehicle.
    pub fn replace_object(&mut self, object: SceneObject) {
        if !object.is_vehicle() {
            self.remove_crashes();
        }
        let former = self.object().title();
        let title = object.title();
        *self.object_mut() = object;

        let in_expectations = self.expectations.iter_mut().filter_map(Expectation::object_mut);
        let in_crashes = self.forces.iter_mut().map(|force| &mut force.object);
        for name in in_expectations.chain(in_crashes).filter(|name| name.trim() == former) {
            name.clone_from(&title);
        }
    }

    /// Removes the active object with its expectations and crashes. The last object stays.
    pub fn remove_object(&mut self) {
        if !self.is_scene() {
            return;
        }
        let active = self.active();
        self.remove_crashes();
        let mut expectations = std::mem::take(&mut self.expectations);
        expectations.retain(|expectation| self.object_of(expectation) != Some(active));
        self.expectations = expectations;
        self.objects.remove(active);
        self.activate(active.saturating_sub(1));
    }

    fn remove_crashes(&mut self) {
        let mut forces = std::mem::take(&mut self.forces);
        forces.retain(|force| {
            !matches!(force.action, Action::Crash(_))
                || self.vehicle_in(force) != Some(self.active())
        });
        self.forces = forces;
    }

    /// Warnings about where the objects will not do in O3DE what their materials suggest.
    pub fn engine_warnings(&self, library: &Library) -> Vec<String> {
        let mut warnings = Vec::new();
        for object in self.distinct_objects().into_iter().map(|index| &self.objects[index]) {
            for warning in object.family.engine_warnings(library) {
                let title = object.title();
                warnings.push(if self.is_scene() {
                    format!("{title}: {warning}")
                } else {
                    warning
                });
            }
        }
        warnings
    }

    /// Gives a flaw of the object at `index` its place in the scenario.
    pub fn in_object(&self, index: usize, flaw: Flaw) -> Flaw {
        flaw.inside(&[PathStep::Key("objects"), PathStep::Index(index)])
    }

    /// The same for a flaw in the object's family.
    pub fn in_family(&self, index: usize, flaw: Flaw) -> Flaw {
        if self.has_short_form() {
            flaw.inside(&[PathStep::Key("family")])
        } else {
            self.in_object(index, self.objects[index].with_title(flaw))
        }
    }

    /// What `flaws_of` finds in each family, with its place in the scenario.
    pub(super) fn family_flaws(&self, flaws_of: impl Fn(&Family) -> Vec<Flaw>) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        for (index, family) in self.families().enumerate() {
            flaws.extend(flaws_of(family).into_iter().map(|flaw| self.in_family(index, flaw)));
        }
        flaws
    }

    pub(super) fn object_flaws(&self) -> Vec<Flaw> {
        if self.objects.len() > Self::MOST_OBJECTS {
            return vec![Self::too_many_objects()];
        }
        let mut flaws = self.family_flaws(Family::flaws);
        let titles = Vec::from_iter(self.objects.iter().map(SceneObject::title));
        for (index, object) in self.objects.iter().enumerate() {
            let mut found = object.placement_flaws();
            // Exports name files after objects, and some file systems ignore letter case.
            let title = &titles[index];
            if titles[..index].iter().any(|earlier| earlier.eq_ignore_ascii_case(title)) {
                let cause = format!("Two objects are called {title:?}; give each its own name");
                found.push(Flaw::at("name", cause));
            }
            flaws.extend(found.into_iter().map(|flaw| self.in_object(index, flaw)));
        }
        flaws
    }

    pub(crate) fn too_many_objects() -> Flaw {
        let limit = Self::MOST_OBJECTS;
        Flaw::at("objects", format!("There are more than the limit of {limit} objects"))
    }

    /// The message for a name that no object has.
    pub fn no_such_object(&self, title: &str) -> String {
        let titles = Vec::from_iter(self.objects.iter().map(SceneObject::title));
        let titles = Vec::from_iter(titles.iter().map(String::as_str));
        format!("There is no object {title:?}; {}", crate::diagnostic::correction(title, &titles))
    }
}
