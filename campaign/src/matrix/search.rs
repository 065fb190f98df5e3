//! The search for conflicts, over a space of points of which it knows only the shape.
//!
//! There are far too many dialects to try each. So every failure is widened to a region in which the same
//! counterexample holds, and only the points that look best outside the known regions are tried.

use rayon::prelude::*;
use std::collections::BTreeSet;

/// The index of a value for each rule. Index 0 is the rule's default.
pub type Point = Vec<usize>;

/// The indices of some rows.
pub type Rows = BTreeSet<usize>;

/// For each rule, which of its values are inside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region(pub Vec<Vec<bool>>);

/// How many points must bear out each value that joins a region.
const PROBES: usize = 6;

impl Region {
    /// Grows a region around `point`, one value at a time, in which `fails` is true wherever it is probed.
    pub fn around(shape: &[usize], point: &Point, mut fails: impl FnMut(&Point) -> bool) -> Region {
        let mut random = fastrand::Rng::with_seed(0);
        let mut inside: Vec<Vec<usize>> = point.iter().map(|&value| vec![value]).collect();
        for (rule, &count) in shape.iter().enumerate() {
            for value in (0..count).filter(|&value| value != point[rule]) {
                let holds_at = |probe| {
                    let pick = |values: &Vec<usize>| {
                        values[if probe == 0 { 0 } else { random.usize(..values.len()) }]
                    };
                    let mut probe: Point = inside.iter().map(pick).collect();
                    probe[rule] = value;
                    fails(&probe)
                };
                if (0..PROBES).all(holds_at) {
                    inside[rule].push(value);
                }
            }
        }
        let mask =
            |(values, &count): (&Vec<usize>, _)| (0..count).map(|value| values.contains(&value)).collect();
        Region(inside.iter().zip(shape).map(mask).collect())
    }

    fn covers(&self, other: &Region) -> bool {
        self.0.iter().flatten().zip(other.0.iter().flatten()).all(|(&ours, &theirs)| ours || !theirs)
    }
}

pub struct Atlas {
    /// For each row, the regions in which it fails.
    forbidden: Vec<Vec<Region>>,
    /// The largest sets of rows that hold together, each with a point at which all of them were tried.
    pub allowed: Vec<(Rows, Point)>,
}

/// A region, and the row that fails in it.
type Claim<'a> = (usize, &'a Region);

impl Atlas {
    /// `refute` tries a row at a point, and if it fails returns a region around that point.
    pub fn explore(
        shape: &[usize],
        rows: usize,
        refute: impl Fn(usize, &Point) -> Option<Region> + Sync,
    ) -> Atlas {
        let mut atlas = Atlas { forbidden: vec![Vec::new(); rows], allowed: Vec::new() };
        let mut tried = vec![BTreeSet::new(); rows];
        loop {
            let everyone = (0..rows).collect();
            let allowed = best_points(shape, &everyone, &atlas.claims(&everyone));
            let advance = |(row, (forbidden, tried)): (usize, (&mut Vec<Region>, &mut BTreeSet<Point>))| {
                let points = allowed.iter().filter(|(rows, _)| rows.contains(&row)).map(|(_, point)| point);
                let found =
                    points.filter(|&point| tried.insert(point.clone())).find_map(|point| refute(row, point));
                let Some(region) = found else { return 0 };
                forbidden.retain(|known| !region.covers(known));
                forbidden.push(region);
                1
            };
            if atlas.forbidden.par_iter_mut().zip(&mut tried).enumerate().map(advance).sum::<usize>() == 0 {
                return Atlas { allowed, ..atlas };
            }
        }
    }

    fn claims(&self, rows: &Rows) -> Vec<Claim<'_>> {
        rows.iter().flat_map(|&row| self.forbidden[row].iter().map(move |region| (row, region))).collect()
    }

    /// Regions of the rows of a conflict that leave no point out, and none of which can be spared.
    pub fn cover(&self, shape: &[usize], conflict: &Rows) -> Vec<Claim<'_>> {
        let mut cover = self.claims(conflict);
        for index in (0..cover.len()).rev() {
            let spared = cover.remove(index);
            if best_points(shape, conflict, &cover)[0].0 == *conflict {
                cover.insert(index, spared);
            }
        }
        cover
    }

    /// The smallest sets of rows that hold together at no point: those that reach outside every allowed set.
    pub fn conflicts(&self) -> Vec<Rows> {
        let mut conflicts = vec![Rows::new()];
        for (allowed, _) in &self.allowed {
            let (inside, mut kept): (Vec<_>, Vec<_>) =
                conflicts.into_iter().partition(|set| set.is_subset(allowed));
            for set in inside {
                for row in (0..self.forbidden.len()).filter(|row| !allowed.contains(row)) {
                    let grown = &set | &Rows::from([row]);
                    if !kept.iter().any(|smaller| smaller.is_subset(&grown)) {
                        kept.push(grown);
                    }
                }
            }
            conflicts = kept;
        }
        conflicts.sort_by_cached_key(|set| (set.len(), set.clone()));
        conflicts
    }
}

/// The largest subsets of `rows` that no claim keeps apart, each at its point nearest the default.
fn best_points(shape: &[usize], rows: &Rows, claims: &[Claim]) -> Vec<(Rows, Point)> {
    let distance = |point: &Point| (point.iter().filter(|&&value| value != 0).count(), point.clone());

    // Choose rule by rule. A start is dropped for another that leaves only some of its claims in reach.
    let mut starts = vec![((0..claims.len()).collect::<BTreeSet<_>>(), Point::new())];
    for (rule, &count) in shape.iter().enumerate() {
        let extend = |(in_reach, start): &(BTreeSet<usize>, Point), value: usize| {
            let left = in_reach.iter().copied().filter(|&index| claims[index].1.0[rule][value]);
            (left.collect::<BTreeSet<_>>(), [&start[..], &[value]].concat())
        };
        let mut longer: Vec<_> =
            starts.iter().flat_map(|start| (0..count).map(move |value| extend(start, value))).collect();
        longer.sort_by_cached_key(|(_, point)| distance(point));
        starts.clear();
        for (in_reach, point) in longer {
            if !starts.iter().any(|(nearer, _)| nearer.is_subset(&in_reach)) {
                starts.push((in_reach, point));
            }
        }
    }

    let holding = |(containing, point): (BTreeSet<usize>, Point)| {
        (rows - &containing.into_iter().map(|index| claims[index].0).collect(), point)
    };
    let mut candidates: Vec<(Rows, Point)> = starts.into_iter().map(holding).collect();
    candidates.sort_by_key(|(rows, _)| std::cmp::Reverse(rows.len()));
    let mut best: Vec<(Rows, Point)> = Vec::new();
    for (rows, point) in candidates {
        if !best.iter().any(|(larger, _)| rows.is_subset(larger)) {
            best.push((rows, point));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPE: [usize; 3] = [3, 2, 3];
    const ROWS: usize = 6;

    fn contains(region: &Region, point: &Point) -> bool {
        region.0.iter().zip(point).all(|(inside, &value)| inside[value])
    }

    fn points() -> impl Iterator<Item = Point> {
        (0..18).map(|number| vec![number % 3, number / 3 % 2, number / 6])
    }

    #[test]
    fn the_search_agrees_with_trying_every_set_at_every_point() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut region =
                || Region(SHAPE.map(|count| (0..count).map(|_| random.u8(..4) > 0).collect()).into());
            let truth: Vec<_> = (0..ROWS).map(|_| [region(), region()]).collect();
            let failure =
                |row: usize, point: &Point| truth[row].iter().find(|region| contains(region, point));
            let atlas = Atlas::explore(&SHAPE, ROWS, |row, point| {
                let region = failure(row, point)?;
                Some(Region::around(&SHAPE, point, |probe| contains(region, probe)))
            });

            let clashes =
                |set: &Rows| points().all(|point| set.iter().any(|&row| failure(row, &point).is_some()));
            let sets =
                (0..1 << ROWS).map(|bits| (0..ROWS).filter(|row| bits >> row & 1 == 1).collect::<Rows>());
            let is_minimal = |set: &Rows| set.iter().all(|&row| !clashes(&(set - &Rows::from([row]))));
            let mut expected: Vec<_> = sets.filter(|set| clashes(set) && is_minimal(set)).collect();
            expected.sort_by_key(|set| (set.len(), set.clone()));
            assert_eq!(atlas.conflicts(), expected, "seed {seed}");
            for cover in expected.iter().map(|conflict| atlas.cover(&SHAPE, conflict)) {
                assert!(points().all(|point| cover.iter().any(|(_, region)| contains(region, &point))));
            }
        }
    }
}
