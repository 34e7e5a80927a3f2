//! A scenario's asset together with its anchors and the materials of its parts.

use blastlab_geometry::{Anchors, Asset, BuiltIn, DefaultPart, Fracture};
use serde::{Deserialize, Serialize};

use super::{AssetSource, BodyKind, CarPart, Flaw, Front, Parameter, ParameterValue, PathStep};
use crate::material::{Density, Library, Material, MaterialId};

/// Names a material by id, so that renaming keeps the assignment, and by name, so that the
/// scenario also runs with another library that has a material of that name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MaterialRef {
    #[serde(default, skip_serializing_if = "MaterialId::is_nil")]
    pub id: MaterialId,
    #[serde(default)]
    pub name: String,
}

impl MaterialRef {
    pub fn to(material: &Material) -> Self {
        Self { id: material.id, name: material.name.clone() }
    }

    /// The material's position in `library`: by its id, or else by its name. The name also settles
    /// which of several materials with one id is meant.
    pub fn position_in(&self, library: &Library) -> Option<usize> {
        let materials = &library.materials;
        if !self.id.is_nil() {
            let has_id = |material: &Material| material.id == self.id;
            let exact = materials
                .iter()
                .position(|material| has_id(material) && material.name == self.name);
            if let Some(position) = exact.or_else(|| materials.iter().position(has_id)) {
                return Some(position);
            }
        }
        materials.element_offset(library.by_name(&self.name)?)
    }

    pub fn find<'a>(&self, library: &'a Library) -> Option<&'a Material> {
        self.position_in(library).map(|index| &library.materials[index])
    }
}

/// What one part of the asset is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub name: String,
    pub material: MaterialRef,
    /// In kg/m³.
    pub density: f64,
    /// How the part behaves on a crumpling vehicle. If this is `None`, the part's name decides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub acts_as: Option<CarPart>,
}

impl Part {
    /// The density of O3DE's default physics material.
    pub const ENGINE_DENSITY: f64 = 1000.0;
    pub const DENSITY: Parameter = Parameter {
        key: "density",
        label: "Density",
        unit: "kg/m³",
        range: Density::RANGE,
        step: 5.0,
        help: "Heavier chunks load their bonds more, fly less far and land harder.\n\
               Wood is about 600, brick 1900, concrete 2400 and steel 7850.",
    };

    pub fn car_part(&self) -> CarPart {
        self.acts_as.unwrap_or_else(|| CarPart::by_name(&self.name))
    }
}

/// An asset with its anchors, and a material and a density for each of its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub asset: AssetSource,
    /// The way that a vehicle faces. An asset is a vehicle if it has a front.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub front: Option<Front>,
    /// Whether a vehicle fractures or crumples. Other assets always fracture.
    #[serde(default, skip_serializing_if = "BodyKind::is_fracturing")]
    pub body: BodyKind,
    /// Anchors that take the place of the asset's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchors: Option<Anchors>,
    pub parts: Vec<Part>,
}

impl Family {
    pub const ANCHOR_DEPTH: Parameter = Parameter {
        key: "depth",
        label: "Depth",
        unit: "m",
        range: 0.0..=10_000.0,
        step: 0.005,
        help: "Every chunk that comes this near to the side is bonded to the world.",
    };
    /// The starter material for a vehicle's panels. A mesh has no chassis under its skin, so its
    /// body must hold as a frame does.
    pub const BODY_MATERIAL: &str = "Car frame";
    /// A vehicle's density in kg/m³. It is low because a mesh is solid where a real vehicle is
    /// mostly air.
    const VEHICLE_DENSITY: f64 = 160.0;
    /// The most that a vehicle weighs, in kg for each m² of ground that it covers. Cars and vans
    /// have from 150 to 250.
    const VEHICLE_LOAD: f64 = 220.0;
    /// The fewest chunks for a vehicle. With fewer, one chunk spans several sections, and damage is
    /// put in the wrong place.
    const VEHICLE_CHUNKS: u32 = 500;

    /// A built-in shape with the materials that suit it, or `fallback` where the library lacks those.
    pub fn of(shape: BuiltIn, library: &Library, fallback: &MaterialRef) -> Self {
        let part = |usual: &DefaultPart| Part {
            name: usual.name.to_owned(),
            material: library
                .by_name(usual.material)
                .map_or_else(|| fallback.clone(), MaterialRef::to),
            density: usual.density.round(),
            acts_as: None,
        };
        let is_vehicle = shape.shape.is_vehicle();
        Self {
            front: if is_vehicle { Some(Front::MinusY) } else { None },
            body: if is_vehicle { BodyKind::Crumpling } else { BodyKind::Fracturing },
            anchors: None,
            parts: shape.shape.parts().iter().map(part).collect(),
            asset: AssetSource::BuiltIn(shape),
        }
    }

    /// The same, with the library's first material as the fallback.
    pub fn of_shape(shape: BuiltIn, library: &Library) -> Self {
        let unknown = || MaterialRef {
            id: MaterialId::default(),
            name: shape.shape.parts()[0].material.to_owned(),
        };
        let fallback = library.materials.first().map_or_else(unknown, MaterialRef::to);
        Self::of(shape, library, &fallback)
    }

    /// This family with another asset, whose parts are made of the same materials.
    pub fn with_asset(&self, asset: AssetSource) -> Self {
        let mut family = Self { asset, ..self.clone() };
        family.parts = family.parts_by_id();
        if family.asset.jbeam_vehicle().is_some() {
            family.front = None;
            family.take_front_from_asset();
        }
        family
    }

    /// Makes a crumpling vehicle of a JBeam asset that the scenario gives no front. Call it once the
    /// asset's file has been read. A front that the scenario gives is kept.
    pub fn take_front_from_asset(&mut self) {
        if self.front.is_none()
            && let Some(authored) = self.asset.jbeam_vehicle()
        {
            self.front = Some(Front::of_jbeam(authored));
            self.body = BodyKind::Crumpling;
        }
    }

    /// A warning if the scenario turns a JBeam vehicle against its own `refNodes`.
    fn front_remark(&self) -> Option<String> {
        let own = Front::nearest_to(self.asset.jbeam_vehicle()?.forward?);
        let given = self.front.filter(|&front| front != own)?;
        Some(format!(
            "`front` is {given:?}, but the vehicle's `refNodes` face {own:?}, \
             so a frontal crash strikes another side; remove `front` to follow them"
        ))
    }

    pub fn crumples(&self) -> bool {
        self.front.is_some() && self.body == BodyKind::Crumpling
    }

    /// The settings of each of the asset's parts, indexed by part id.
    ///
    /// A part that the file has renamed since the scenario was saved is made as it was before. A
    /// part that the file has gained is made like the first one listed.
    pub fn parts_by_id(&self) -> Vec<Part> {
        let renamed = self.renamed_parts().matched;
        let part = |name: &str| {
            if let Some(listed) = self.part_named(name) {
                return Some(listed.clone());
            }
            let name = name.to_owned();
            match renamed.iter().find(|(_, new_name)| *new_name == name) {
                Some((former, _)) => Some(Part { name, ..former.clone() }),
                None => Some(Part { name, acts_as: None, ..self.parts.first()?.clone() }),
            }
        };
        self.asset.part_names().into_iter().filter_map(part).collect()
    }

    /// Gives `material` and its density to the part named `only`, or to every part. A vehicle keeps
    /// its densities, as it is solid where the real thing is mostly air.
    pub fn assign(&mut self, material: &Material, only: Option<&str>) {
        if only.is_some() {
            self.parts = self.parts_by_id();
        }
        for part in &mut self.parts {
            if only.is_some_and(|name| part.name != name) {
                continue;
            }
            part.material = MaterialRef::to(material);
            if self.front.is_none()
                && let Some(density) = material.density
            {
                part.density = density.into();
            }
        }
    }

    /// Makes every part of `material`, and cuts the asset in its pattern, unless the user has chosen
    /// another pattern than the former material brought.
    pub fn remake_of(&mut self, material: &Material, library: &Library) {
        let former = self.parts.first().and_then(|part| part.material.find(library)?.pattern);
        if self.front.is_none()
            && let Some(pattern) = material.pattern
            && let Some(cut) = self.asset.fracture()
            && cut.pattern == former.unwrap_or_default()
        {
            self.asset.set_fracture(Fracture { pattern, ..cut });
        }
        self.assign(material, None);
    }

    /// The anchors that take the place of the asset's own, if any do. For a vehicle they are empty.
    pub fn anchor_override(&self) -> Option<Anchors> {
        if self.front.is_some() { Some(Anchors::default()) } else { self.anchors.clone() }
    }

    /// The asset's mass in kg.
    pub fn mass_of(&self, asset: &Asset) -> f64 {
        if let Some(vehicle) = asset.jbeam_vehicle() {
            return vehicle.mass();
        }
        let parts = self.parts_by_id();
        let density = |part: usize| parts.get(part).map_or(0.0, |part| part.density);
        asset
            .support_chunks()
            .iter()
            .map(|chunk| chunk.volume() * density(chunk.part.index()))
            .sum()
    }

    fn part_named(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.name == name)
    }

    /// Replaces the asset with a built-in shape. The materials stay if the shape has the same
    /// parts.
    pub fn set_shape(&mut self, shape: BuiltIn, library: &Library) {
        let is_alike = match &self.asset {
            AssetSource::BuiltIn(own) => own.shape.parts() == shape.shape.parts(),
            _ => false,
        };
        match self.parts.first() {
            Some(first) if !is_alike => *self = Self::of(shape, library, &first.material),
            _ => self.asset = AssetSource::BuiltIn(shape),
        }
    }

    /// Makes a vehicle of a mesh, with the starter materials that its parts' names call for. If the
    /// fractured `asset` is given, a tall vehicle is kept from weighing more than its length and
    /// width suggest.
    pub fn make_vehicle(&mut self, library: &Library, asset: Option<&Asset>) {
        let density = match asset {
            Some(asset) => {
                let ground_area = asset.bounds().size().truncate().element_product();
                let highest = Self::VEHICLE_LOAD * ground_area / asset.volume();
                highest.round().clamp(1.0, Self::VEHICLE_DENSITY)
            }
            None => Self::VEHICLE_DENSITY,
        };
        self.front = Some(Front::MinusY);
        self.body = BodyKind::Crumpling;
        self.parts = self.parts_by_id();
        if let AssetSource::Mesh(mesh) = &mut self.asset {
            mesh.fracture.chunks = mesh.fracture.chunks.max(Self::VEHICLE_CHUNKS);
        }
        for part in &mut self.parts {
            part.density = density;
        }
        self.assign_vehicle_materials(library);
    }

    /// Gives each part the starter material that suits its kind, if the library has it.
    pub fn assign_vehicle_materials(&mut self, library: &Library) {
        for part in &mut self.parts {
            let suited = match part.car_part() {
                CarPart::Panel => Self::BODY_MATERIAL,
                CarPart::Wheel => "Car tyre",
                CarPart::Glass => "Car glass",
                CarPart::Bumper => "Car bumper",
            };
            if let Some(material) = library.by_name(suited).or(library.by_name(Self::BODY_MATERIAL))
            {
                part.material = MaterialRef::to(material);
            }
        }
    }

    /// Warnings about where the scenario does not match its asset's file, which may have changed
    /// since.
    pub fn warnings(&self) -> Vec<String> {
        let renamed = self.renamed_parts();
        let mut remarks = Vec::new();
        for (Part { name: former, material, .. }, name) in &renamed.matched {
            remarks.push(format!(
                "The part {name:?} is not listed, so it is made of {}, \
                 like {former:?}, which the file no longer has",
                material.name
            ));
        }
        if let Some(first) = self.parts.first()
            && self.unclear_parts().is_none()
        {
            for name in &renamed.unlisted {
                let material = &first.material.name;
                remarks
                    .push(format!("The part {name:?} is not listed, so it is made of {material}"));
            }
        }
        remarks.extend(self.front_remark());
        remarks
    }

    /// Whether the part with this id is in the asset, and not left out by the import settings.
    pub(super) fn keeps_part(&self, id: usize) -> bool {
        let Some(asset) = self.asset.mesh_asset() else { return true };
        asset.mesh().ok().is_none_or(|mesh| asset.import.keeps(&mesh.parts[id]))
    }

    /// The [parts](Self::parts_by_id) that the import settings do not leave out.
    pub fn kept_parts(&self) -> Vec<Part> {
        let parts = self.parts_by_id().into_iter().enumerate();
        parts.filter(|&(id, _)| self.keeps_part(id)).map(|(_, part)| part).collect()
    }

    /// Warnings about where the asset will not do in O3DE what its materials suggest.
    pub fn engine_warnings(&self, library: &Library) -> Vec<String> {
        if self.crumples() {
            let remark =
                "O3DE has no crumpling bodies, so this one does not follow the engine's rules";
            return vec![remark.to_owned()];
        }
        let parts = self.kept_parts();
        let mut remarks = Vec::new();
        let substance = |part: &Part| (part.material.position_in(library), part.density);
        if parts.windows(2).any(|pair| substance(&pair[0]) != substance(&pair[1])) {
            let remark = "The parts differ in material or density, but O3DE gives a whole asset \
                          one of each, so it will not behave like this there";
            remarks.push(remark.to_owned());
        }
        let materials = parts.iter().filter_map(|part| part.material.find(library));
        for material in materials.filter(|material| material.health == 0.0) {
            let remark = format!(
                "{} has a Health of 0, which never breaks under the o3de rules; give it a small Health instead",
                material.name
            );
            if !remarks.contains(&remark) {
                remarks.push(remark);
            }
        }
        remarks
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        for flaw in self.asset.flaws() {
            flaws.push(flaw.inside(&[PathStep::Key("asset")]));
        }
        if self.asset.jbeam_vehicle().is_some() && !self.crumples() {
            let cause = "A JBeam vehicle has no chunks to fracture; give it `body: Crumpling`";
            flaws.push(Flaw::at("body", cause));
        }
        for flaw in self.anchor_flaws() {
            flaws.push(flaw.inside(&[PathStep::Key("anchors")]));
        }
        flaws.extend(self.part_flaws());
        flaws.extend(self.unclear_parts_flaw());
        flaws
    }

    fn anchor_flaws(&self) -> Vec<Flaw> {
        let Some(Anchors { plane, held, freed }) = self.anchors.clone() else { return Vec::new() };
        let mut flaws = Vec::new();
        if let Some(plane) = plane
            && let Some(flaw) = Self::ANCHOR_DEPTH.check_number(plane.depth)
        {
            flaws.push(flaw.inside(&[PathStep::Key("plane")]));
        }
        for (key, points) in [("held", held), ("freed", freed)] {
            let place = Parameter {
                key,
                label: "An anchor's place",
                range: -1e4..=1e4,
                ..Self::ANCHOR_DEPTH
            };
            flaws.extend(
                points
                    .into_iter()
                    .find_map(|mut point| place.check(&ParameterValue::Point(&mut point))),
            );
        }
        flaws
    }

    /// The flaws in the list of parts. Only a built-in shape must have exactly its parts listed, since
    /// the parts of a file come and go as it is exported again.
    pub fn part_flaws(&self) -> Vec<Flaw> {
        let names = self.asset.part_names();
        let is_shape = self.asset.link().is_none();
        let mut flaws = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let place = [PathStep::Key("parts"), PathStep::Index(index)];
            if is_shape && !names.contains(&part.name.as_str()) {
                let cause =
                    format!("The asset has no part {:?}; it has {}", part.name, names.join(", "));
                flaws.push(Flaw::at("name", cause).inside(&place));
            } else if self.parts[..index].iter().any(|earlier| earlier.name == part.name) {
                let cause = format!("The part {:?} is listed twice", part.name);
                flaws.push(Flaw::at("name", cause).inside(&place));
            }
            if let Some(flaw) = Part::DENSITY.check_number(part.density) {
                flaws.push(flaw.inside(&place));
            }
        }
        for name in names.iter().filter(|name| is_shape && self.part_named(name).is_none()) {
            flaws.push(Flaw::at("parts", format!("The part {name:?} has no material; add it")));
        }
        if self.parts.is_empty() && !is_shape {
            flaws.push(Flaw::at(
                "parts",
                "No part is listed; add one with a material and a density",
            ));
        }
        flaws
    }
}
