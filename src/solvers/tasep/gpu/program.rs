//! The shaders, specialised for an automaton, and the tables that they read.

use crate::gpu::{Shader, SourceFile, wgsl};
use crate::solvers::tasep::automaton::Automaton;
use crate::solvers::tasep::chance::Chance;
use crate::solvers::tasep::start::Seeding;

pub(super) const WORKGROUP_SIZE: usize = 128;
/// Replicas whose occupations one thread counts, in bytes.
pub(super) const PER_THREAD: usize = 32;
/// A lattice of up to so many words stays in registers.
const REGISTER_WORDS: usize = 128;

pub(crate) struct Program<'a> {
    automaton: &'a Automaton,
    common: Shader,
    /// The starting words, and then what the constants point to.
    pub tables: Vec<u32>,
}

impl<'a> Program<'a> {
    pub fn new(automaton: &'a Automaton, has_int64: bool) -> Self {
        let (coins, words) = (&automaton.coins, automaton.words());
        let (pattern, filling, filled, fewer) = match &automaton.seeding {
            Seeding::Pattern(pattern) => (pattern.clone(), Chance::NEVER, 0, &[][..]),
            Seeding::Bernoulli(filling) => (vec![0; words], *filling, 0, &[][..]),
            Seeding::Clusters { filled, fewer } => (vec![0; words], Chance::NEVER, *filled, &fewer[..]),
        };
        let hops = Vec::from_iter(coins.hops.iter().map(|hop| hop.0));
        let [entry, exit] = automaton.ends.map_or([0; 2], |ends| [ends.entry.0, ends.exit.0]);
        let common = Shader::default()
            .constant("WORKGROUP_SIZE", WORKGROUP_SIZE)
            .constant("PER_THREAD", PER_THREAD)
            .constant("SITES", automaton.sites)
            .constant("WORDS", words)
            .constant("MARGIN", automaton.margin)
            .constant("COUNTED", automaton.counted)
            .constant("IS_OPEN", automaton.ends.is_some())
            .constant("ENTRY", entry)
            .constant("REFILL", automaton.refill.0)
            .constant("EXIT", exit)
            .constant("HOP", hops[0])
            .constant("BY_SITE", coins.is_by_site())
            .constant("FOLLOWERS_DIFFER", coins.follow.is_some())
            .constant("FOLLOW", coins.follow.map_or(0, |follow| follow.0))
            .constant("DIGITS", coins.digits)
            .constant("HAS_REST", coins.has_rest)
            .constant("FILLING", filling.0)
            .constant("FILLED", filled)
            .constant("CLUSTER_COUNTS", fewer.len())
            .constant("HOPS", words)
            .constant("PLANES", words + hops.len())
            .constant("CLUSTERS", words + hops.len() + coins.planes.len())
            .wide_integers(has_int64)
            .include(wgsl!("common/dispatch.wgsl", "common/loop_cap.wgsl", "common/random.wgsl", "tasep/replica.wgsl"));
        Self { automaton, common, tables: [&pattern, &hops, &coins.planes, fewer].concat() }
    }

    pub fn housekeeping(&self) -> Shader {
        self.common.clone().include(wgsl!("tasep/start.wgsl", "tasep/survey.wgsl"))
    }

    pub fn march(&self) -> Shader {
        if self.automaton.is_random {
            self.marching(&wgsl!("tasep/pick.wgsl"))
        } else {
            self.marching(&wgsl!("tasep/coins.wgsl", "tasep/sweep.wgsl"))
        }
    }

    /// The files give `take_turn`.
    pub fn marching(&self, files: &[SourceFile]) -> Shader {
        let lattice = if self.automaton.words() <= REGISTER_WORDS {
            wgsl!("tasep/lattice_registers.wgsl")
        } else {
            wgsl!("tasep/lattice_memory.wgsl")
        };
        self.common.clone().include(lattice).include(wgsl!("tasep/march.wgsl")).include(files.iter().copied())
    }
}
