//! A process as the kernels run it: on bits, with particles that travel towards bit 0.
//!
//! Site i is bit L − 1 − i. The forward update is the backward one of the holes, so there site i is bit i, inverted.

use super::chance::Chance;
use super::coins::Coins;
use super::model::{Ends, Process, Update};
use super::start::Seeding;

pub(super) struct Automaton {
    pub sites: usize,
    pub is_random: bool,
    is_dual: bool,
    pub coins: Coins,
    pub ends: Option<Ends>,
    /// The chance of entry into a site that was left in the same step.
    pub refill: Chance,
    /// The bit that a hop over the counted bond leaves. For an entry, the one after the last.
    pub counted: usize,
    /// The bits at each end that are not of the bulk.
    pub margin: usize,
    pub seeding: Seeding,
}

impl Automaton {
    pub fn new(process: &Process) -> Self {
        let (sites, is_dual) = (process.sites, process.update == Update::Forward);
        // Of the bond into a site.
        let bit_left =
            |site: usize| (if is_dual { site } else { sites - site }) % (sites + usize::from(process.ends.is_some()));
        let mut hops = process.hops.clone();
        if hops.len() > 1 {
            hops = vec![Chance::NEVER; sites];
            process.hops.iter().enumerate().for_each(|(site, &hop)| hops[bit_left(site + 1)] = hop);
        }
        let ends = process.ends.map(|own| if is_dual { Ends { entry: own.exit, exit: own.entry } } else { own });
        let entry = ends.map_or(Chance::NEVER, |ends| ends.entry);
        let (follow, refill) = match process.update {
            Update::Parallel => (Some(Chance::NEVER), Chance::NEVER),
            // α μ / p joins the parallel rule to the backward one.
            Update::Generalised(follow) => {
                let ratio = follow.probability() / process.hops[0].probability();
                (Some(follow), Chance::nearest(entry.probability() * ratio))
            }
            _ => (None, entry),
        };
        Self {
            sites,
            is_random: process.update == Update::Random,
            is_dual,
            coins: Coins::new(hops, follow),
            ends,
            refill,
            counted: bit_left(process.bond),
            margin: process.bulk().start,
            seeding: Seeding::new(process, is_dual),
        }
    }

    pub fn words(&self) -> usize {
        self.sites.div_ceil(32)
    }

    pub fn bit(&self, site: usize) -> usize {
        if self.is_dual { site } else { self.sites - 1 - site }
    }

    /// The particles on `among` bits, of which so many are `set`.
    pub fn particles(&self, set: u64, among: u64) -> u64 {
        if self.is_dual { among - set } else { set }
    }
}
