use std::sync::Arc;

use glam::dvec3;
use rapier3d::na::{DMatrix, DVector};

use super::*;
use crate::{
    asset::{BuiltIn, Fracture, Pattern, Shape},
    material::{Library, Material},
    project::{Configuration, Scenario},
    sim::{
        Setup,
        pieces::{PieceId, Pieces},
    },
};

fn model_of(shape: Shape, chunks: u32) -> Model {
    let library = Library::new(vec![Material::new("Test")]);
    let scenario = Scenario::plain_wall(&library);
    let mut setup = Setup::new(&scenario, &library, &Configuration::default()).unwrap();
    setup.substances.resize(shape.parts().len(), setup.substances[0].clone());
    let recipe = BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, chunks));
    Model::new(Arc::new(recipe.build(5, &Default::default()).unwrap()), setup)
}

/// Strikes the highest chunk, and returns the structure with the loads and the solution.
fn struck(model: &Model, tolerance: f64) -> (Structure, Vec<Load>, Solution) {
    let bonds = Bonds::new(model, model.by_bond(|_| 1.0));
    let structure =
        Structure::new(model, Pieces::new(model, &bonds, Vec::new()).get(PieceId::at(0)), &bonds);
    let heights = model.asset.chunks().iter().map(|chunk| chunk.centroid().z).enumerate();
    let (top, _) = heights.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let mut loads = vec![Load::default(); model.asset.chunks().len()];
    loads[top] = Load { linear: dvec3(30.0, 100.0, -20.0), angular: dvec3(5.0, 0.0, 9.0) };
    let solution = structure.solve(&loads, Effort { tolerance, iteration_cap: 180 });
    (structure, loads, solution)
}

/// The balance equations as the rules state them, for the unknowns P and Q/ℓ of each bond.
fn balance(model: &Model, structure: &Structure) -> DMatrix<f64> {
    let mut matrix = DMatrix::zeros(6 * model.asset.chunks().len(), 6 * structure.bonds.len());
    for (index, &id) in structure.bonds.iter().enumerate() {
        let bond = model.asset.bond(id);
        for (chunk, sign) in bond.chunks().zip([1.0, -1.0]) {
            let arm = (bond.centroid - model.asset.chunk(chunk).centroid()) / model.lever;
            let mut block = matrix.view_mut((6 * chunk.index(), 6 * index), (6, 6));
            block.fill_diagonal(sign);
            for (column, axis) in DVec3::AXES.into_iter().enumerate() {
                (0..3).for_each(|row| block[(3 + row, column)] = sign * arm.cross(axis)[row]);
            }
        }
    }
    matrix
}

fn flat(loads: &[Load], lever: f64) -> DVector<f64> {
    let numbers = |load: &Load| [load.linear, load.angular / lever].map(|it| it.to_array());
    DVector::from_vec(loads.iter().flat_map(numbers).flatten().collect())
}

#[test]
fn the_answer_is_the_least_one_that_a_direct_solve_gives() {
    for shape in Shape::ALL {
        let model = model_of(shape, 30);
        let (structure, loads, solution) = struck(&model, 1e-9);
        let balance = balance(&model, &structure);
        let factors = (&balance * balance.transpose()).cholesky().unwrap();
        let least = balance.transpose() * factors.solve(&flat(&loads, model.lever));
        let error = (flat(&solution.carried, model.lever) - &least).norm() / least.norm();
        assert!(error < 1e-7, "{error} for {shape:?}");
    }
}

#[test]
fn the_residual_is_the_true_imbalance() {
    let model = model_of(Shape::Wall, 60);
    let (structure, loads, solution) = struck(&model, 1e-3);
    let loads = flat(&loads, model.lever);
    let left = balance(&model, &structure) * flat(&solution.carried, model.lever) - &loads;
    assert!(solution.residual < 1e-3 && solution.residual > 1e-6);
    assert!((left.norm() / loads.norm() / solution.residual - 1.0).abs() < 1e-6);
}

#[test]
fn the_default_iterations_are_enough_for_large_assets() {
    for shape in Shape::ALL {
        let (_, _, solution) = struck(&model_of(shape, 3000), 1e-3);
        assert!(solution.residual < 1e-3, "{} for {shape:?}", solution.residual);
    }
}
