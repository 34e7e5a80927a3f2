//! Finds the values, names and ids in a library that cannot be right.

use std::collections::HashMap;

use super::{Library, Material, Property, RuleSet, library::comparable_name};

/// The part of a material that a problem is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterialField {
    Id,
    Name,
    Property(Property),
}

impl MaterialField {
    pub fn key(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Name => "name",
            Self::Property(property) => property.key(),
        }
    }
}

/// What can be wrong with a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("The name is empty; give it one")]
    EmptyName,
    #[error("Another material has the same name; rename one of them")]
    DuplicateName,
    #[error("An earlier material has the same id; duplicate this one and delete the original")]
    DuplicateId,
    #[error("{} is negative; use 0 or more", .0.label())]
    Negative(Property),
    #[error("{} is not a finite number", .0.label())]
    NotFinite(Property),
    #[error("The minimum damage threshold is above the maximum; lower it or raise the maximum")]
    MinimumAboveMaximum,
    #[error("Force divider is zero; use a value above 0")]
    ZeroDivider,
}

impl Fault {
    pub fn field(self) -> MaterialField {
        match self {
            Self::EmptyName | Self::DuplicateName => MaterialField::Name,
            Self::DuplicateId => MaterialField::Id,
            Self::Negative(property) | Self::NotFinite(property) => {
                MaterialField::Property(property)
            }
            Self::MinimumAboveMaximum => MaterialField::Property(Property::MinDamageThreshold),
            Self::ZeroDivider => MaterialField::Property(Property::ForceDivider),
        }
    }

    /// Whether the rules give no answer for such a material. The other faults are likely
    /// mistakes, but can be simulated.
    pub fn prevents_simulation(self) -> bool {
        matches!(self, Self::Negative(_) | Self::NotFinite(_) | Self::ZeroDivider)
    }

    /// Whether the fault prevents a simulation under these `rules`. The engine accepts a divider of
    /// zero.
    pub fn is_refused_by(self, rules: RuleSet) -> bool {
        self.prevents_simulation() && (rules, self) != (RuleSet::O3de, Self::ZeroDivider)
    }
}

/// Something wrong with the material at `index` of a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LibraryProblem {
    pub index: usize,
    pub fault: Fault,
}

impl Material {
    /// What is wrong with the six numbers.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for &property in Property::ALL {
            let value = self.get(property);
            if !value.is_finite() {
                faults.push(Fault::NotFinite(property));
            } else if value < 0.0 {
                faults.push(Fault::Negative(property));
            }
        }
        if self.force_divider == 0.0 {
            faults.push(Fault::ZeroDivider);
        }
        let min = self.min_damage_threshold;
        let max = self.max_damage_threshold;
        if min.is_finite() && max >= 0.0 && min > max {
            faults.push(Fault::MinimumAboveMaximum);
        }
        faults
    }
}

impl Library {
    /// Every problem, in the order of the materials.
    pub fn problems(&self) -> Vec<LibraryProblem> {
        let names: Vec<String> =
            self.materials.iter().map(|material| comparable_name(&material.name)).collect();
        let mut uses_of_name: HashMap<&str, usize> = HashMap::new();
        for name in &names {
            *uses_of_name.entry(name).or_default() += 1;
        }

        let mut first_with_id = HashMap::new();
        let mut problems = Vec::new();
        for (index, (material, name)) in self.materials.iter().zip(&names).enumerate() {
            let mut report = |fault: Fault| problems.push(LibraryProblem { index, fault });
            if name.is_empty() {
                report(Fault::EmptyName);
            } else if uses_of_name[name.as_str()] > 1 {
                report(Fault::DuplicateName);
            }
            // A material with a file of its own is known by that file, so its id need not be
            // unique.
            if material.file.is_none()
                && *first_with_id.entry(material.id).or_insert(index) != index
            {
                report(Fault::DuplicateId);
            }
            for fault in material.faults() {
                report(fault);
            }
        }
        problems
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults_with(property: Property, value: f32) -> Vec<Fault> {
        let mut material = Material::new("Test");
        material.set(property, value);
        material.faults()
    }

    #[test]
    fn the_defaults_are_valid() {
        assert_eq!(Material::new("Test").faults(), []);
    }

    #[test]
    fn negative_and_non_finite_values_are_reported_once_at_their_field() {
        for &property in Property::ALL {
            assert_eq!(faults_with(property, -1.0), [Fault::Negative(property)]);
            for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
                assert_eq!(faults_with(property, value), [Fault::NotFinite(property)]);
            }
        }
    }

    #[test]
    fn zero_divider_and_crossed_thresholds_are_reported() {
        assert_eq!(faults_with(Property::ForceDivider, 0.0), [Fault::ZeroDivider]);
        assert_eq!(faults_with(Property::MinDamageThreshold, 2.0), [Fault::MinimumAboveMaximum]);
        assert_eq!(faults_with(Property::MinDamageThreshold, 1.0), []);
    }

    #[test]
    fn names_and_ids_must_tell_materials_apart() {
        let mut materials = ["Stone", " ", "stone ", "Wood"].map(Material::new).to_vec();
        materials[3].id = materials[0].id;
        let found: Vec<_> =
            Library::new(materials).problems().iter().map(|problem| problem.fault).collect();
        let expected =
            [Fault::DuplicateName, Fault::EmptyName, Fault::DuplicateName, Fault::DuplicateId];
        assert_eq!(found, expected);
    }
}
