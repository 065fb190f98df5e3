//! The tests that did something new, and which of them to vary next.
//!
//! A test is new if it takes an edge, takes it about so many times, or has a comparison come out some way, for
//! the first time. Only a test on which the source binds the target shows anything. Any other is kept only
//! until one that does has come as far.

use super::{Field, Inputs};
use crate::machine::{Comparison, Relation, Trail};
use crate::program::{Program, Scene, Site};
use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// The most answers that one seed may hold, and all together. Each takes about 60 bytes.
const LARGEST: usize = 1 << 15;
const ROOM: usize = 1 << 21;

/// How many seeds compete for each turn.
const ENTRANTS: usize = 6;

/// A finished test.
pub(crate) struct Test<'t> {
    pub inputs: Inputs,
    pub fields: Vec<Field>,
    /// One for each program that ran.
    pub trails: &'t [Trail],
    pub is_defined: bool,
    pub steps: u64,
}

pub(super) struct Seed {
    pub inputs: Inputs,
    /// What it read, in order.
    pub fields: Vec<Field>,
    /// What it compared, in order, each with its program and its place there.
    pub comparisons: Vec<(usize, Site, Comparison)>,
    pub is_defined: bool,
    steps: u64,
    /// What it was the first to do.
    novelties: Vec<u64>,
    /// The instructions that its variations have run since one was new.
    barren: u64,
}

#[derive(Default)]
pub(crate) struct Seeds {
    seeds: Vec<Seed>,
    /// All that tests have done, and whether a defined one has.
    features: FxHashMap<u64, bool>,
    answers: usize,
    /// The seed that the running test varies.
    parent: Option<usize>,
}

fn features(trails: &[Trail]) -> impl Iterator<Item = u64> {
    trails.iter().enumerate().flat_map(|(side, trail)| {
        let passages = trail.passages.iter().flat_map(move |(passage, &count)| {
            let laps = [1, 2, 5, 33].into_iter().take_while(move |&laps| laps <= count);
            laps.map(move |laps| FxBuildHasher.hash_one((side, passage, laps)))
        });
        let relations =
            trail.comparisons.keys().filter(|(_, relation)| !matches!(relation, Relation::Case(_)));
        passages.chain(relations.map(move |key| FxBuildHasher.hash_one((side, key))))
    })
}

impl Seeds {
    /// What the first test read.
    pub fn first_fields(&self) -> Option<&[Field]> {
        Some(&self.seeds.first()?.fields)
    }

    /// Whether a run did anything that no defined test has.
    pub fn is_promising(&self, trails: &[Trail]) -> bool {
        features(trails).any(|feature| self.features.get(&feature) != Some(&true))
    }

    /// Takes note of a test, and says whether it is new.
    pub fn learn(&mut self, programs: &[&Program], test: Test) -> bool {
        let Test { inputs, fields, trails, is_defined, steps } = test;
        let is_new = |feature: &u64| {
            let is_new = self.features.get(feature).is_none_or(|was_defined| is_defined && !was_defined);
            self.features.extend(is_new.then_some((*feature, is_defined)));
            is_new
        };
        let novelties: Vec<_> = features(trails).filter(is_new).collect();
        if let Some(parent) = self.parent.take() {
            let barren = &mut self.seeds[parent].barren;
            *barren = if novelties.is_empty() { *barren + steps + 200 } else { *barren / 2 };
        }
        if novelties.is_empty() {
            return false;
        }
        for (program, trail) in programs.iter().zip(trails).filter(|_| is_defined) {
            trail.passages.keys().for_each(|passage| program.reach(passage.function, passage.to));
        }
        if inputs.0.len() <= LARGEST && self.answers <= ROOM {
            self.answers += inputs.0.len() + fields.len();
            let sides = trails.iter().enumerate();
            let mut comparisons: Vec<_> = sides
                .flat_map(|(side, trail)| trail.comparisons.iter().map(move |(key, &it)| (side, key.0, it)))
                .collect();
            comparisons.sort_by_key(|(.., comparison)| comparison.time);
            self.seeds.push(Seed {
                inputs,
                fields,
                comparisons,
                is_defined,
                steps,
                novelties,
                barren: steps,
            });
        }
        true
    }

    /// A variation of a seed, with the length of that seed's run. The turn goes to one that has wasted little.
    pub fn vary(&mut self, programs: &[&Program], scene: &Scene, rng: &mut Rng) -> Option<(Inputs, u64)> {
        let count = self.seeds.len();
        let entrants =
            (0..ENTRANTS).filter(|_| count > 0).map(|_| rng.usize(..count).max(rng.usize(..count)));
        self.parent = entrants.min_by_key(|&index| {
            let seed = &self.seeds[index];
            let is_overtaken = || seed.novelties.iter().all(|feature| self.features[feature]);
            (!seed.is_defined && is_overtaken(), seed.barren)
        });
        let seed = &self.seeds[self.parent?];
        Some((seed.variation(programs, scene, rng), seed.steps))
    }
}
