//! The node that a game places: its properties, its signals, and its life in the tree.

mod hits;
mod placing;
mod state;

use blastlab_runtime::LevelError;
use godot::{
    classes::{
        Engine, GeometryInstance3D, IGeometryInstance3D, Mesh, PackedScene, RigidBody3D,
        notify::Node3DNotification,
    },
    prelude::*,
};

use self::placing::Placed;
use crate::{
    asset::DestructibleAsset,
    convert::{ToEngine, ToRuntime, is_rigid},
    error::Refusal,
    model::Model,
    settings,
    space::CollisionFilter,
};

/// An object that breaks as it does in Blastlab. It stands until something hits it.
///
/// It can be placed and turned, but not scaled. Points and directions are in world space, and a ray
/// that hits any of its pieces has this node as its collider.
#[derive(GodotClass)]
#[class(tool, init, base = GeometryInstance3D)]
pub struct Destructible3D {
    /// The exported `.blastlab` file.
    #[export]
    #[var(set = set_asset)]
    asset: Option<Gd<DestructibleAsset>>,
    /// The `.glb` that was exported with the asset. A server can do without it.
    #[export]
    #[var(set = set_model)]
    model: Option<Gd<PackedScene>>,
    /// The wind on this object, in m/s. Each change costs a solve of its loads, so change it in gusts.
    #[export]
    #[var(set = set_wind)]
    wind: Vector3,
    /// The physics layers that the pieces are on.
    #[export(flags_3d_physics)]
    #[var(set = set_collision_layer)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The physics layers that loose pieces collide with. It should include their own.
    #[export(flags_3d_physics)]
    #[var(set = set_collision_mask)]
    #[init(val = 1)]
    collision_mask: u32,

    meshes: Option<Model>,
    placed: Option<Placed>,
    /// The damage while the node is in no level, so that it outlasts a move or a new parent.
    kept_save: Option<Vec<u8>>,
    base: Base<GeometryInstance3D>,
}

#[godot_api]
impl IGeometryInstance3D for Destructible3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                self.base_mut().set_notify_transform(true);
                if Engine::singleton().is_editor_hint() {
                    self.reload();
                } else {
                    self.place_anew();
                }
            }
            Node3DNotification::TRANSFORM_CHANGED if self.base().is_inside_tree() => {
                self.follow_tree();
            }
            Node3DNotification::EXIT_WORLD | Node3DNotification::PREDELETE => self.unplace(),
            _ => {}
        }
    }

    fn get_aabb(&self) -> Aabb {
        let broken = self.placed.as_ref().and_then(|placed| {
            placed.level.bind().space().try_borrow().ok()?.broken_bounds(placed.handle)
        });
        match (broken, &self.asset) {
            (Some(bounds), _) => bounds.to_engine(),
            (None, Some(asset)) => asset.bind().get_bounds(),
            (None, None) => Aabb::default(),
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings =
            Vec::from_iter(settings::physics_warnings().into_iter().map(String::from));
        if self.shared_asset().is_none() {
            warnings.push(format!("{}.", Refusal::NoAsset));
        }
        if self.base().is_inside_tree() && !is_rigid(self.base().get_global_transform()) {
            warnings.push(format!("{}.", Refusal::Scaled));
        }
        if self.model.is_none() {
            warnings.push("It has no model, so it is invisible. Assign the exported .glb.".into());
        }
        warnings.extend(self.model_flaw().map(String::from));
        warnings.iter().map(GString::from).collect()
    }
}

#[godot_api]
impl Destructible3D {
    /// A hit has landed. A gun emits this for each pellet that strikes. `lost` is the health that
    /// bonds lost, which is 0 for a bullet that did nothing.
    #[signal]
    fn damaged(point: Vector3, material: GString, color: Color, lost: f64);

    /// A bond has broken. `area` is that of the crack, in m².
    #[signal]
    fn broke(point: Vector3, material: GString, color: Color, area: f64);

    /// A piece has come loose from the object, or from a larger piece. `mass` is in kilograms.
    #[signal]
    fn loosened(point: Vector3, material: GString, color: Color, mass: f64);

    /// A piece has struck something, or has been struck. `impulse` is in N·s, and `speed` in m/s.
    #[signal]
    fn impact(point: Vector3, material: GString, color: Color, impulse: f64, speed: f64);

    /// A projectile weapon has fired a ball, which is a child of this node until it frees itself.
    #[signal]
    fn launched(ball: Gd<RigidBody3D>);

    #[func]
    fn set_asset(&mut self, asset: Option<Gd<DestructibleAsset>>) {
        let reload = self.base().callable("reload");
        if let Some(former) = &mut self.asset {
            former.disconnect("changed", &reload);
        }
        self.asset = asset;
        if let Some(asset) = &mut self.asset {
            asset.connect("changed", &reload);
        }
        self.place_anew();
    }

    #[func]
    fn set_model(&mut self, model: Option<Gd<PackedScene>>) {
        self.model = model;
        self.reload();
    }

    #[func]
    fn set_wind(&mut self, wind: Vector3) {
        if !wind.is_finite() {
            Refusal::from(LevelError::BadValue("The wind")).report(self.subject());
            return;
        }
        self.wind = wind;
        if let Some(placed) = &self.placed
            && let Err(error) = placed.set_wind(wind.to_runtime())
        {
            Refusal::from(error).report(self.subject());
        }
    }

    #[func]
    fn set_collision_layer(&mut self, layer: u32) {
        self.collision_layer = layer;
        self.update_filter();
    }

    #[func]
    fn set_collision_mask(&mut self, mask: u32) {
        self.collision_mask = mask;
        self.update_filter();
    }

    /// Reads the asset and the model again. The node does so itself when the asset is reloaded. It
    /// keeps its damage if the chunks are the same as before.
    #[func]
    pub fn reload(&mut self) {
        self.unplace();
        self.meshes = self.model.as_ref().and_then(Model::of);
        let mesh = self.intact_mesh().map_or(Rid::Invalid, |mesh| mesh.get_rid());
        self.base_mut().set_base(mesh);
        self.base_mut().update_gizmos();
        self.place_anew();
    }
}

impl Destructible3D {
    pub fn intact_mesh(&self) -> Option<Gd<Mesh>> {
        self.meshes.as_ref().map(|meshes| meshes.intact.clone())
    }

    /// What is wrong with the model that has been assigned.
    fn model_flaw(&self) -> Option<&'static str> {
        self.model.as_ref()?;
        let Some(meshes) = &self.meshes else {
            return Some("Its model is not a .glb that Blastlab has exported for Godot.");
        };
        let fits = meshes.joint_count == self.shared_asset()?.game.joint_count();
        (!fits).then_some("Its model and its asset are from different exports.")
    }

    fn filter(&self) -> CollisionFilter {
        CollisionFilter { layer: self.collision_layer, mask: self.collision_mask }
    }

    fn update_filter(&self) {
        if let Some(placed) = &self.placed {
            placed.level.bind().space().borrow_mut().set_filter(placed.handle, self.filter());
        }
    }

    /// How an error names the node.
    fn subject(&self) -> String {
        format!("Destructible3D \"{}\"", self.base().get_name())
    }
}
