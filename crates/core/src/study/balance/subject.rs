//! Chooses the assets on which a material's hits are counted.

use blastlab_geometry::Asset;
use blastlab_runtime::Bond;

use crate::{
    document::{BodyKind, Family, Scenario},
    material::{Library, Material},
    sim::SetupError,
    study::{Case, NamedScenario, ProjectGoals},
};

/// One material on one asset. Equal subjects take equal numbers of hits.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The asset alone, with no forces. Its library has only the materials that it is made of.
    pub case: Case,
    pub material: Material,
    /// True if the asset has been made of the material just to be counted.
    pub is_remade: bool,
}

impl PartialEq for Subject {
    /// Equal scenarios may link to a mesh that has changed, which only their recipes tell.
    fn eq(&self, other: &Self) -> bool {
        self.material == other.material
            && self.case == other.case
            && self.case.scenario.recipe() == other.case.scenario.recipe()
    }
}

impl ProjectGoals {
    /// The assets for the material at `position`: the test assets, and each that uses the material.
    /// Where that makes none, the material is tried on every asset that is all of one material. A
    /// variant that is in use is counted only on the assets that use it.
    ///
    /// A vehicle is left out unless it is a test asset, as sheet metal never comes loose. The objects of
    /// scenes count only where no scenario of one asset does, as most of them repeat those.
    pub fn subjects(&self, position: usize) -> Vec<Subject> {
        let material = &self.library.materials[position];
        let is_usable = |case: &Case| {
            let scenario = &case.scenario;
            !self.counts_only_test_assets
                && !scenario.is_scene()
                && scenario.family().front.is_none()
                && scenario.family().flaws().is_empty()
                && scenario.missing_materials(&case.library).is_empty()
        };
        let used_by = |case: &Case| case.scenario.materials_in(&case.library);

        let mut cases = Vec::from_iter(self.cases().filter(|case| {
            self.is_test_asset(&case.name) || is_usable(case) && used_by(case).contains(&position)
        }));
        if material.variant.is_some() && self.is_on_a_counted_asset(position) {
            cases.retain(|case| used_by(case).contains(&position));
        }
        if cases.is_empty() {
            let objects = self.objects_of_scenes();
            cases.extend(
                objects.filter(|case| is_usable(case) && used_by(case).contains(&position)),
            );
        }
        if cases.is_empty() && !self.is_on_a_vehicle(position) {
            let is_uniform = |case: &Case| is_usable(case) && used_by(case).len() == 1;
            cases.extend(self.cases().filter(is_uniform));
            if cases.is_empty() {
                cases.extend(self.objects_of_scenes().filter(is_uniform));
            }
        }
        cases.into_iter().map(|case| Subject::new(case, material)).collect()
    }

    /// Whether the material at `position` is in use on an asset whose hits are counted.
    pub(super) fn is_on_a_counted_asset(&self, position: usize) -> bool {
        self.scenarios.iter().any(|NamedScenario { name, scenario }| {
            let is_counted = self.is_test_asset(name)
                || !self.counts_only_test_assets
                    && !scenario.is_scene()
                    && scenario.family().front.is_none();
            is_counted && scenario.materials_in(&self.library).contains(&position)
        })
    }

    fn is_on_a_vehicle(&self, position: usize) -> bool {
        let families = self.scenarios.iter().flat_map(|named| named.scenario.families());
        let mut parts =
            families.filter(|family| family.front.is_some()).flat_map(Family::parts_by_id);
        parts.any(|part| part.material.position_in(&self.library) == Some(position))
    }
}

impl Subject {
    /// An asset that lacks the material is made of it, and cut as it cuts, as a double click would do.
    fn new(case: Case, material: &Material) -> Self {
        let mut scenario = Scenario { duration: 1.0, ..case.scenario.alone().with_own_fracture() };
        scenario.debris = Default::default();
        scenario.family_mut().body = BodyKind::Fracturing;

        let parts = scenario.family().kept_parts();
        let has_material = parts.iter().any(|part| {
            part.material.find(&case.library).is_some_and(|found| found.id == material.id)
        });
        let is_remade = !has_material || !scenario.missing_materials(&case.library).is_empty();
        if is_remade {
            scenario.family_mut().remake_of(material, &case.library);
        }
        scenario.refresh_references(&case.library);

        let is_in_use =
            |own: &&Material| scenario.family().parts.iter().any(|part| part.material.id == own.id);
        let in_use = case.library.materials.iter().filter(is_in_use).cloned().collect();
        let case = Case { library: Library::new(in_use).into(), scenario, ..case };
        Self { case, material: material.clone(), is_remade }
    }

    /// The name of the asset's scenario.
    pub fn name(&self) -> &str {
        &self.case.name
    }

    /// For each bond of `asset`, whether it has the material's values. A bond between two parts has
    /// those of the weaker.
    pub(crate) fn own_bonds(&self, asset: &Asset) -> Result<Vec<bool>, SetupError> {
        let setup = self.case.setup()?;
        let is_own =
            |bond: &Bond| setup.material(setup.part_of(asset, bond)).id == self.material.id;
        Ok(asset.bonds().iter().map(is_own).collect())
    }

    /// The same asset, with the six properties of `values` in the material.
    pub(crate) fn with_values_of(&self, values: &Material) -> Self {
        let material = self.material.with_values_of(values);
        let mut library = Library::clone(&self.case.library);
        for own in library.materials.iter_mut().filter(|own| own.id == material.id) {
            *own = material.clone();
        }
        let case = Case { library: library.into(), ..self.case.clone() };
        Self { case, material, is_remade: self.is_remade }
    }
}
