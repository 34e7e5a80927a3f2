//! Saves an object's damage and the places of its pieces, and restores them.
//!
//! A save is in the object's home frame, so it fits the object wherever that is placed. It also fits
//! a new export with other materials or weapons, as long as the chunks and bonds are the same.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::{error::is_in_range, event::LevelEvent, object::Object};
use crate::{
    BondId, ChunkId, Motion, PieceId, Pose, Throw,
    bytes::{Envelope, ReadError, Reader, Writer},
};

const ENVELOPE: Envelope = Envelope { signature: b"BLSAVE", version: 1, noun: "save" };

impl Object {
    pub(super) fn save(&self) -> Vec<u8> {
        let bonds = self.instance().bonds();
        let is_damaged = |&bond: &BondId| bonds.health(bond) < bonds.full_health(bond);
        let damaged = Vec::from_iter(self.instance().graph().bond_ids().filter(is_damaged));
        let loose = Vec::from_iter(self.motions.iter().filter(|(_, state)| !state.is_fixed));
        let write_chunk = |out: &mut Writer, chunk: &ChunkId| out.index(chunk.index());

        ENVELOPE.write(|out| {
            out.u32(self.asset.structure());
            out.list(damaged, |out, bond| {
                out.index(bond.index());
                out.option(Some(bond).filter(|&bond| bonds.is_intact(bond)), |out, bond| {
                    out.f64(bonds.health(bond));
                    out.f32(bonds.full_health(bond) as f32);
                });
            });
            out.list(&self.crumbled, write_chunk);
            out.list(&self.rules.crumbling.doomed, write_chunk);
            out.list(&self.rules.crumbling.lost_health, |out, (chunk, &lost)| {
                write_chunk(out, chunk);
                out.f64(lost);
            });
            out.list(loose, |out, (piece, _)| self.write_piece(out, piece));
        })
    }

    /// The object as it was at a save. It has no bodies yet.
    pub(super) fn restored(&self, bytes: &[u8]) -> Result<Self, ReadError> {
        let mut object =
            Self::undamaged(self.handle, self.asset.clone(), self.home, self.untouched.clone());
        ENVELOPE.read(bytes, |input| object.read_state(input))?;
        let crumbling = &object.rules.crumbling;
        let has_worn_chunks = !crumbling.lost_health.is_empty() || !crumbling.doomed.is_empty();
        let has_worn_bonds = object.instance().bonds().health_shares() != &object.sent_shares;
        if !has_worn_bonds && !has_worn_chunks && object.crumbled.is_empty() {
            // A level of saved objects that nothing had touched still shares their state.
            object.rules = self.untouched.clone();
        }

        // What broke long ago raises no dust.
        let joints = (0..self.asset.joint_count() as u32).collect();
        object.events = vec![LevelEvent::Hidden { object: self.handle, joints }];
        object.air = self.air.clone();
        Ok(object)
    }

    /// Reads the hash of an asset's structure, and refuses any but this asset's.
    pub(super) fn read_structure(&self, input: &mut Reader<'_>) -> Result<(), ReadError> {
        let is_ours = input.u32()? == self.asset.structure();
        input.require(is_ours, "it is of another asset, or of one that was fractured differently")
    }

    fn read_state(&mut self, input: &mut Reader<'_>) -> Result<(), ReadError> {
        self.read_structure(input)?;
        let bond_count = self.instance().graph().bonds().len();
        let chunk_count = self.asset.chunk_count();
        let read_chunk = |input: &mut Reader<'_>| input.index(chunk_count).map(ChunkId::at);

        let rules = Arc::make_mut(&mut self.rules);
        for _ in 0..input.count()? {
            let bond = BondId::at(input.index(bond_count)?);
            let bonds = rules.instance_mut().bonds_mut();
            // If the material's Health has been changed since, the bond keeps its share.
            let health = input.option(|input| {
                Ok(input.amount()? * (bonds.full_health(bond) / f64::from(input.f32()?)))
            })?;
            bonds.lower_health(bond, health.unwrap_or(0.0));
        }
        rules.split_pieces();
        for chunk in input.list(read_chunk)? {
            rules.instance_mut().crumble(chunk);
        }
        rules.crumbling.doomed.extend(input.list(read_chunk)?);
        rules
            .crumbling
            .lost_health
            .extend(input.list(|input| Ok((read_chunk(input)?, input.amount()?)))?);
        self.follow_rules(&mut []);

        for _ in 0..input.count()? {
            self.read_piece(input)?;
        }
        Ok(())
    }

    fn write_piece(&self, out: &mut Writer, piece: PieceId) {
        let state = self.motions.get(piece);
        out.index(self.name_of(piece).index());
        out.flag(state.is_retired);
        if state.is_retired {
            return;
        }

        let Motion { pose, velocity, spin, .. } = state.motion;
        for part in pose.translation.to_array().into_iter().chain(pose.rotation.to_array()) {
            out.f32(part);
        }
        out.option(Some([velocity, spin]).filter(|_| state.is_awake), |out, [velocity, spin]| {
            out.vector(velocity);
            out.vector(spin);
        });
        out.option(state.clearing.as_ref(), |out, clearing| {
            let travelled = pose.to_world(clearing.probe).distance(clearing.start);
            for left in [clearing.travel - travelled, clearing.shortest, clearing.longest] {
                out.f64(left.max(0.0));
            }
        });
    }

    fn read_piece(&mut self, input: &mut Reader<'_>) -> Result<(), ReadError> {
        let chunk = ChunkId::at(input.index(self.asset.chunk_count())?);
        let piece = self.piece_with(chunk).ok().filter(|&piece| self.motions.get(piece).is_loose());
        let piece = piece.ok_or_else(|| input.error("a piece that is listed is not loose"))?;
        if input.flag()? {
            let can_retire =
                self.instance().bonds().broken_count() > 0 || !self.crumbled.is_empty();
            input.require(can_retire, "a piece of a whole object is listed as retired")?;
            self.rules_mut().instance_mut().retire(piece, 0.0);
            self.follow_rules(&mut []);
            return Ok(());
        }

        let translation = Vec3::new(input.f32()?, input.f32()?, input.f32()?);
        let rotation = Quat::from_xyzw(input.f32()?, input.f32()?, input.f32()?, input.f32()?);
        let moving = input.option(|input| Ok([input.vector()?, input.vector()?]))?;
        let [velocity, spin] = moving.unwrap_or_default();
        let is_sound = rotation.is_normalized()
            && [translation.as_dvec3(), velocity, spin].into_iter().all(is_in_range);
        input.require(is_sound, "a piece's motion is out of range")?;

        let pose = Pose { translation, rotation };
        let state = self.motions.get_mut(piece);
        state.motion = Motion { pose, center: pose.to_world(state.mass.center), velocity, spin };
        state.is_awake = moving.is_some();

        if input.flag()? {
            self.throw(&Throw {
                piece,
                chunks: self.instance().pieces().get(piece).chunks.clone(),
                velocity_change: DVec3::ZERO,
                spin_change: DVec3::ZERO,
                travel: input.amount()?,
                shortest_clearing: input.amount()?,
                longest_clearing: input.amount()?,
            });
        }
        Ok(())
    }
}
