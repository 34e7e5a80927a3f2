//! Several objects in one world.

use blastlab_geometry::Shape;

use super::{
    vehicles::{library, scenario},
    *,
};
use crate::sim::model::{ObjectId, ObjectModel};

fn model_of(cubes: &Cubes) -> ObjectModel {
    ObjectModel::new(cubes.asset().into(), cubes.setup(60))
}

fn run_together(models: Vec<ObjectModel>) -> Simulation {
    let mut simulation = Simulation::of_objects(models);
    while !simulation.is_finished() {
        simulation.step();
    }
    simulation
}

#[test]
fn the_debris_of_one_object_breaks_another_and_the_blame_follows() {
    // A hit cuts the lamp's one bond. Its 1000 kg fall 2 m onto a shelf, whose two bonds hold 1000 N·s.
    let lamp_center = ALOFT + dvec3(1.0, 0.0, 3.0);
    let center = lamp_center + DVec3::Z / 2.0;
    let cut = Action::ShockWave(ShockWave {
        center,
        damage: 1e3,
        inner_radius: 0.1,
        outer_radius: 0.1,
        push: 0.0,
    });
    let material = material(1000.0, 0.0, 1000.0);
    let shelf = Cubes::cantilever(2, material.clone()).with(1, cut.clone());
    let lamp = Cubes::row(lamp_center, DVec3::X, 1, material).anchored(0, DVec3::Z).with(1, cut);

    for (models, shelf_index) in [([&shelf, &lamp], 0), ([&lamp, &shelf], 1)] {
        let simulation = run_together(models.map(model_of).into());
        let shelf = simulation.frame_of(ObjectId::at(shelf_index));
        assert_eq!(shelf.totals.damage.by(Source::Object), 2000.0);
        assert_eq!(shelf.effects[0].damage, 2000.0);

        let lamp = simulation.frame_of(ObjectId::at(1 - shelf_index));
        assert_eq!(lamp.totals.damage.total(), 1000.0);
        assert_eq!(lamp.totals.damage.by(Source::ShockWave), 1000.0);
    }
}

#[test]
fn one_blast_breaks_a_fracturing_object_and_dents_a_crumpling_one_as_it_does_each_alone() {
    let center = dvec3(1.3, 2.0, 0.7);
    let blast =
        ShockWave { center, damage: 300.0, inner_radius: 0.5, outer_radius: 1.2, push: 0.0 };
    let mut car = scenario(Shape::Sedan, 1, &[Action::ShockWave(blast)]);
    car.family_mut().body = BodyKind::Crumpling;
    let car_setup = Setup::new(&car, &library(), &Default::default()).unwrap();
    let car_asset = Arc::new(car.build_asset(&Default::default()).unwrap());
    let car = || ObjectModel::new(car_asset.clone(), car_setup.clone());

    let mut post = Cubes::row(dvec3(2.0, 2.0, 0.5), DVec3::Z, 2, material(50.0, 0.0, 1e3))
        .anchored(0, DVec3::NEG_Z);
    post.forces = car_setup.forces.clone();

    let together = run_together(vec![car(), model_of(&post)]);
    for (index, alone) in [car(), model_of(&post)].into_iter().enumerate() {
        let damage = together.frame_of(ObjectId::at(index)).totals.damage;
        assert!(damage.total() > 0.0);
        assert_eq!(damage, run_together(vec![alone]).totals().damage);
    }
    assert!(together.frame_of(ObjectId::at(0)).dents.is_some());
    assert!(together.frame_of(ObjectId::at(1)).dents.is_none());
}
