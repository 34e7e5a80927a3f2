//! The record of changes that a server sends and a client applies.
//!
//! Physics does not repeat from one machine to another, so only the server judges what breaks. A
//! record has the bonds that lost health, the chunks that crumbled, and the speed of the pieces that
//! hits sent flying. From there a client moves the debris itself, for show.

use std::sync::Arc;

use glam::DVec3;

use super::object::Object;
use crate::{
    BondId, ChunkId, Throw,
    bytes::{Envelope, ReadError, Reader, Writer},
};

const ENVELOPE: Envelope = Envelope { signature: b"BL", version: 1, noun: "record of changes" };
/// Speeds, spins, lengths and times are sent as 16-bit multiples of this.
const STEP: f64 = 0.01;

/// A piece that a hit has sent flying.
struct Flight {
    /// The piece's lowest chunk.
    chunk: ChunkId,
    velocity: DVec3,
    spin: DVec3,
    /// For a thrown piece: its travel, and its shortest and its longest clearing.
    clearing: Option<DVec3>,
}

struct Changes {
    /// Each bond with its health in 255ths, in rising order of the bonds.
    healths: Vec<(BondId, u8)>,
    crumbled: Vec<ChunkId>,
    flights: Vec<Flight>,
}

/// A share of health in 255ths. It is rounded up, so that only a broken bond has 0.
fn in_255ths(share: f32) -> u8 {
    (share * 255.0).ceil() as u8
}

impl Object {
    /// The record of all that has changed since the last one, or `None` if nothing has.
    pub(super) fn take_changes(&mut self) -> Option<Vec<u8>> {
        let shares = self.instance().bonds().health_shares().clone();
        let mut healths = Vec::new();
        if !Arc::ptr_eq(&shares, &self.sent_shares) {
            for (index, (&now, &sent)) in shares.iter().zip(self.sent_shares.iter()).enumerate() {
                if in_255ths(now) != in_255ths(sent) {
                    healths.push((BondId::at(index), in_255ths(now)));
                }
            }
        }
        self.sent_shares = shares;

        let crumbled = self.crumbled[self.sent_crumbled..].to_vec();
        self.sent_crumbled = self.crumbled.len();

        let mut flights = Vec::new();
        for (piece, state) in
            self.motions.iter().filter(|(_, state)| state.was_flung && state.is_awake)
        {
            flights.push(Flight {
                chunk: self.name_of(piece),
                velocity: state.motion.velocity,
                spin: state.motion.spin,
                clearing: state
                    .clearing
                    .as_ref()
                    .map(|way| DVec3::new(way.travel, way.shortest, way.longest)),
            });
        }
        for state in &mut self.motions.0 {
            state.was_flung = false;
        }

        if healths.is_empty() && crumbled.is_empty() && flights.is_empty() {
            return None;
        }
        Some(ENVELOPE.write(|out| {
            out.u32(self.asset.structure());
            write_changes(out, &Changes { healths, crumbled, flights });
        }))
    }

    pub(super) fn apply_changes(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        let changes = ENVELOPE.read(bytes, |input| {
            self.read_structure(input)?;
            read_changes(input, self.instance().graph().bonds().len(), self.asset.chunk_count())
        })?;

        let rules = self.rules_mut();
        for (bond, health) in changes.healths {
            let bonds = rules.instance_mut().bonds_mut();
            bonds.lower_health(bond, bonds.full_health(bond) * f64::from(health) / 255.0);
        }
        rules.split_pieces();
        for chunk in changes.crumbled {
            rules.instance_mut().crumble(chunk);
        }
        self.follow_rules(&mut []);

        for flight in changes.flights {
            self.fly(&flight);
        }
        self.enforce_debris_budget();
        Ok(())
    }

    fn fly(&mut self, flight: &Flight) {
        // The client's own budget may have retired the piece.
        let Ok(piece) = self.piece_with(flight.chunk) else { return };
        let state = self.motions.get_mut(piece);
        state.accelerate(
            flight.velocity - state.motion.velocity,
            flight.spin - state.motion.spin,
            true,
        );

        if let Some(clearing) = flight.clearing.filter(|_| state.is_loose()) {
            let [travel, shortest_clearing, longest_clearing] = clearing.to_array();
            self.throw(&Throw {
                piece,
                chunks: self.instance().pieces().get(piece).chunks.clone(),
                velocity_change: DVec3::ZERO,
                spin_change: DVec3::ZERO,
                travel,
                shortest_clearing,
                longest_clearing,
            });
        }
    }
}

fn write_changes(out: &mut Writer, changes: &Changes) {
    // Each bond is sent as the step from the one before, which mostly fits one byte.
    let mut previous = 0;
    out.list(&changes.healths, |out, &(bond, health)| {
        out.index(bond.index() - previous);
        out.byte(health);
        previous = bond.index();
    });
    out.list(&changes.crumbled, |out, chunk| out.index(chunk.index()));
    out.list(&changes.flights, |out, flight| {
        out.index(flight.chunk.index());
        write_triple(out, flight.velocity);
        write_triple(out, flight.spin);
        out.option(flight.clearing, write_triple);
    });
}

fn read_changes(
    input: &mut Reader<'_>,
    bond_count: usize,
    chunk_count: usize,
) -> Result<Changes, ReadError> {
    let read_chunk = |input: &mut Reader<'_>| input.index(chunk_count).map(ChunkId::at);
    let mut previous = 0;
    Ok(Changes {
        healths: input.list(|input| {
            previous += input.index(bond_count - previous)?;
            Ok((BondId::at(previous), input.byte()?))
        })?,
        crumbled: input.list(read_chunk)?,
        flights: input.list(|input| {
            Ok(Flight {
                chunk: read_chunk(input)?,
                velocity: read_triple(input)?,
                spin: read_triple(input)?,
                clearing: input.option(read_triple)?,
            })
        })?,
    })
}

fn write_triple(out: &mut Writer, triple: DVec3) {
    for part in triple.to_array() {
        out.i16((part / STEP).round() as i16);
    }
}

fn read_triple(input: &mut Reader<'_>) -> Result<DVec3, ReadError> {
    Ok(DVec3::new(input.i16()?.into(), input.i16()?.into(), input.i16()?.into()) * STEP)
}
