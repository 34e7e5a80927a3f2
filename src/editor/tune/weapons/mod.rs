//! Editing the project's weapons.

mod command;
mod look;
mod window;

use blastlab_core::{
    diagnostic::FileError,
    document::{Force, Scenario, Weapon, WeaponForce, WeaponIcon},
    report::counted,
};

use crate::editor::{
    author::scenario::Tool,
    preview::viewport::ViewCommand,
    shell::{Feature, HandlerContext},
    workspace::Workspace,
};

pub(crate) use self::{
    command::WeaponCommand,
    look::{WeaponLook, strength_text},
};

#[derive(Default)]
pub(crate) struct WeaponEditor {
    /// The position of the weapon that Tools > Weapons shows. `None` while that window is closed.
    edited: Option<usize>,
}

impl Feature for WeaponEditor {}

impl WeaponEditor {
    pub fn handle(
        &mut self,
        command: WeaponCommand,
        context: &mut HandlerContext<'_>,
    ) -> Result<(), FileError> {
        let mut weapons = context.workspace.configuration.content.weapons().to_vec();
        match command {
            WeaponCommand::Edit(position) => self.edited = Some(position),
            WeaponCommand::Add if weapons.len() < Weapon::MAX_COUNT => {
                self.edited = Some(weapons.len());
                weapons.push(new_weapon(&weapons));
                set_weapons(weapons, context);
            }
            WeaponCommand::Set(position, weapon) if position < weapons.len() => {
                weapons[position] = weapon;
                set_weapons(weapons, context);
            }
            WeaponCommand::Rename(position, name) if position < weapons.len() => {
                rename(weapons, position, name.trim(), context)?;
            }
            WeaponCommand::Remove(position) if position < weapons.len() => {
                remove(weapons, position, context)?
            }
            WeaponCommand::MakeBullets => make_bullets(weapons, context),
            WeaponCommand::Add
            | WeaponCommand::Set(..)
            | WeaponCommand::Rename(..)
            | WeaponCommand::Remove(_) => {}
        }
        Ok(())
    }
}

fn set_weapons(weapons: Vec<Weapon>, context: &mut HandlerContext<'_>) {
    context
        .workspace
        .edit_configuration(context.gesture, |configuration| configuration.weapons = Some(weapons));
}

/// A rifle, with a name and if possible an icon that none of `weapons` has.
fn new_weapon(weapons: &[Weapon]) -> Weapon {
    let is_free_name = |name: &String| weapons.iter().all(|weapon| !weapon.is_called(name));
    let is_free_icon = |&icon: &WeaponIcon| weapons.iter().all(|weapon| weapon.icon != icon);
    let name = (1_u32..).map(|number| format!("Weapon {number}")).find(is_free_name);
    let icon = look::ICONS.into_iter().rfind(is_free_icon);
    Weapon::new(&name.unwrap_or_default(), icon.unwrap_or_default(), WeaponForce::RIFLE)
}

fn make_bullets(weapons: Vec<Weapon>, context: &mut HandlerContext<'_>) {
    let changed = weapons.into_iter().map(|weapon| weapon.as_bullet().unwrap_or(weapon)).collect();
    context.workspace.edit_together("Make the guns bullets", |workspace| {
        workspace.edit_configuration(None, |configuration| configuration.weapons = Some(changed));
    });
}

/// The targets, and the open scenario's shots and expectations, follow, in the same undo step.
fn rename(
    mut weapons: Vec<Weapon>,
    position: usize,
    name: &str,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let former = weapons[position].clone();
    let is_taken = weapons.iter().any(|weapon| weapon.is_called(name) && *weapon != former);
    if name.is_empty() || is_taken {
        context.status.tell("Each weapon needs a name of its own");
        return Ok(());
    }
    // Other scenarios still find the weapon under a name that it answers to already.
    if !former.is_called(name) {
        refuse_if_used(
            &other_users(&former, context.workspace),
            &former,
            "renamed",
            context.workspace,
        )?;
    }

    name.clone_into(&mut weapons[position].name);
    context.workspace.edit_together("Rename weapon", |workspace| {
        workspace.edit_configuration(None, |configuration| {
            configuration.weapons = Some(weapons);
            let targets = configuration.targets.list.iter_mut();
            for target in targets.filter(|target| former.is_called(&target.weapon)) {
                name.clone_into(&mut target.weapon);
            }
        });
        workspace.edit_scenario(None, |scenario| {
            for (position, force) in scenario.forces.clone().into_iter().enumerate() {
                if is_shot_of(&force, &former) {
                    scenario.replace_force(position, Force { name: name.to_owned(), ..force });
                }
            }
        });
    });
    Ok(())
}

fn remove(
    mut weapons: Vec<Weapon>,
    position: usize,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let removed = weapons.remove(position);
    let mut users = other_users(&removed, context.workspace);
    let open = &context.workspace.scenario;
    if fires(&open.content, &removed) {
        users.push(open.name.clone());
    }
    refuse_if_used(&users, &removed, "removed", context.workspace)?;

    let targets = &context.workspace.configuration.content.targets.list;
    let lost = targets.iter().filter(|target| removed.is_called(&target.weapon)).count();
    if lost > 0 {
        context.status.tell(format!(
            "Removed {}, and its {}",
            removed.name,
            counted(lost, "target")
        ));
    }
    context.workspace.edit_configuration(None, |configuration| {
        configuration.weapons = Some(weapons);
        configuration.targets.list.retain(|target| !removed.is_called(&target.weapon));
    });
    // A weapon in hand is known by its position, which may now be another's.
    context.send(ViewCommand::SetTool(Tool::Select));
    Ok(())
}

/// The names of the scenarios besides the open one that have shots of the weapon.
fn other_users(weapon: &Weapon, workspace: &Workspace) -> Vec<String> {
    let others = workspace.other_scenarios().into_iter();
    others
        .filter(|scenario| fires(&scenario.content, weapon))
        .map(|scenario| scenario.name)
        .collect()
}

/// Scenarios know a weapon by its name, so its `users` would no longer run.
fn refuse_if_used(
    users: &[String],
    weapon: &Weapon,
    deed: &str,
    workspace: &Workspace,
) -> Result<(), FileError> {
    if users.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "{} cannot be {deed} while these scenarios have shots of it: {}",
        weapon.name,
        users.join(", ")
    );
    Err(FileError::new(&workspace.folder().configuration_path(), cause))
}

fn fires(scenario: &Scenario, weapon: &Weapon) -> bool {
    scenario.forces.iter().any(|force| is_shot_of(force, weapon))
}

fn is_shot_of(force: &Force, weapon: &Weapon) -> bool {
    force.weapon_in(std::slice::from_ref(weapon)).is_some()
}
