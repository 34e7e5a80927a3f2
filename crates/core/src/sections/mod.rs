//! Where a vehicle is damaged and how badly: 27 sections, 14 named locations and a severity.
//!
//! The scoring agrees with BeamNG.drive's damage assessment module. There is no physics here.
//!
//! ```
//! # use blastlab_core as blastlab;
//! use blastlab::sections::{Assessment, Channel, Grid, Location, Snapshot};
//!
//! let car = Grid::new([0.0, 0.0, 0.7], [1.8, 4.5, 1.4]);
//! let before = Snapshot::default();
//! let mut after = before;
//! after.add(Channel::Collision, car.cell_at([0.8, -2.2, 0.6]), 9000.0);
//!
//! let assessment = Assessment::between(&before, &after, Channel::Collision);
//! assert_eq!(assessment.most_damaged(), Some(Location::FrontLeft));
//! ```

mod assessment;
mod grid;
mod location;
mod severity;
mod snapshot;

pub use assessment::{Assessment, Metrics, Reference};
pub use grid::{Cell, Grid};
pub use location::Location;
pub use severity::{Severity, SeverityBands};
pub use snapshot::{Channel, Snapshot};
