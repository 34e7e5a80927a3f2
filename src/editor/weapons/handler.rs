use blastlab_core::{
    diagnostic::FileError,
    document::{Configuration, Force, Scenario, Weapon},
};

use super::{command::WeaponCommand, look::LOOKS};
use crate::editor::{Editor, Gesture, Prompt, Tool};

impl Editor {
    pub fn execute_weapon(&mut self, command: WeaponCommand, gesture: Option<Gesture>) {
        let mut weapons = self.workspace.configuration.content.weapons().to_vec();
        match command {
            WeaponCommand::Edit(index) => return self.view.edited_weapon = Some(index),
            WeaponCommand::Add if weapons.len() < Weapon::MOST => {
                self.view.edited_weapon = Some(weapons.len());
                weapons.push(another(&weapons));
            }
            WeaponCommand::Set(index, weapon) if index < weapons.len() => weapons[index] = weapon,
            WeaponCommand::Rename(index, name) if index < weapons.len() => {
                return self.rename_weapon(weapons, index, name.trim());
            }
            WeaponCommand::Remove(index) if index < weapons.len() => {
                let mut users = self.others_that_fire(&weapons[index]);
                let open = &self.workspace.scenario;
                users.extend(fires(&open.content, &weapons[index]).then(|| open.name.clone()));
                if self.refuse_for(&users, &weapons[index], "removed") {
                    return;
                }
                weapons.remove(index);
                self.view.scene.tool = Tool::Select;
            }
            _ => return,
        }
        self.workspace.edit_configuration(gesture, |it| it.weapons = Some(weapons));
    }

    /// The open scenario's shots and expectations follow, in the same undo step.
    fn rename_weapon(&mut self, mut weapons: Vec<Weapon>, index: usize, name: &str) {
        let former = weapons[index].clone();
        let is_taken = weapons.iter().any(|it| it.is_called(name) && *it != former);
        if name.is_empty() || is_taken {
            self.view.status.tell("Each weapon needs a name of its own".to_owned());
            return;
        }
        if !former.is_called(name)
            && self.refuse_for(&self.others_that_fire(&former), &former, "renamed")
        {
            return;
        }
        name.clone_into(&mut weapons[index].name);
        self.view.balance.follow_rename(&former.name, name);
        self.workspace.edit_together("Rename weapon", |workspace| {
            workspace.edit_configuration(None, |it: &mut Configuration| it.weapons = Some(weapons));
            workspace.edit_scenario(None, |scenario| {
                for (index, force) in scenario.forces.clone().into_iter().enumerate() {
                    if force.weapon_in(std::slice::from_ref(&former)).is_some() {
                        scenario.replace_force(index, Force { name: name.to_owned(), ..force });
                    }
                }
            });
        });
    }

    fn others_that_fire(&self, weapon: &Weapon) -> Vec<String> {
        let others = self.workspace.other_scenarios().into_iter();
        others.filter(|it| fires(&it.content, weapon)).map(|it| it.name).collect()
    }

    /// Scenarios know a weapon by its name, and would no longer run.
    fn refuse_for(&mut self, users: &[String], weapon: &Weapon, deed: &str) -> bool {
        if !users.is_empty() {
            let cause = format!(
                "{} cannot be {deed} while these scenarios have shots of it: {}",
                weapon.name,
                users.join(", ")
            );
            let file = self.workspace.folder().configuration_path();
            self.prompt = Some(Prompt::Error(FileError::new(&file, cause)));
        }
        !users.is_empty()
    }
}

fn fires(scenario: &Scenario, weapon: &Weapon) -> bool {
    scenario.forces.iter().any(|force| force.weapon_in(std::slice::from_ref(weapon)).is_some())
}

/// A rifle, with a name and if possible an icon that none of `weapons` has.
fn another(weapons: &[Weapon]) -> Weapon {
    let mut names = (1..).map(|number: u32| format!("Weapon {number}"));
    let mut icons = LOOKS.into_iter().rev().map(|look| look.0);
    Weapon {
        name: names.find(|name| weapons.iter().all(|it| !it.is_called(name))).unwrap_or_default(),
        icon: icons.find(|&icon| weapons.iter().all(|it| it.icon != icon)).unwrap_or_default(),
        force: Weapon::standard()[1].force,
    }
}
