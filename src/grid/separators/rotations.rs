//! Anneals a tree. A rotation trades a half of a part for a quarter from its other half, which
//! changes one boundary and two joins.

use fastrand::Rng;

use super::{Tree, WIDEST, join_work, unite};
use crate::budget::{Meter, Stop};

/// At first, a rotation may make its two joins dearer by up to this share.
const FIRST_TOLERANCE: f64 = 1.0;

impl Tree {
    /// Tries `sweeps` rotations at each part, and takes ever fewer of those that do harm.
    pub fn anneal(&mut self, sweeps: u64, rng: &mut Rng, meter: &mut Meter) -> Result<(), Stop> {
        let mut spare = Vec::new();
        for left in (0..sweeps).rev() {
            let tolerance = FIRST_TOLERANCE * left as f64 / sweeps as f64;
            for part in self.root()..self.parts.len() {
                meter.spend(2)?;
                let chance = rng.f64();
                self.rotate(part, [rng.bool(), rng.bool()], 1.0 + tolerance * chance * chance, &mut spare);
            }
        }
        Ok(())
    }

    /// Turns ((kept, lifted), lowered) into ((kept, lowered), lifted), unless that multiplies the
    /// work by more than `most`.
    fn rotate(&mut self, part: usize, sides: [bool; 2], most: f64, spare: &mut Vec<u32>) {
        let parts = &mut self.parts;
        let halves =
            |part: usize, swap: bool| parts[part].halves.map(|[a, b]| if swap { [b, a] } else { [a, b] });
        let split = |swap: bool| {
            let [inner, lowered] = halves(part, swap)?;
            Some((inner, lowered, halves(inner, sides[1])?))
        };
        let Some((inner, lowered, [kept, lifted])) = split(sides[0]).or_else(|| split(!sides[0])) else {
            return;
        };
        unite(&parts[kept].boundary, &parts[lowered].boundary, spare);
        let width = |part: usize| parts[part].boundary.len();
        let work = |near: usize, between: usize, far: usize| {
            join_work([width(kept), width(near)], between) + join_work([between, width(far)], width(part))
        };
        if spare.len() <= WIDEST
            && work(lowered, spare.len(), lifted) <= most * work(lifted, width(inner), lowered)
        {
            parts[inner].boundary.clone_from(spare);
            (parts[inner].halves, parts[part].halves) = (Some([kept, lowered]), Some([inner, lifted]));
        }
    }
}
