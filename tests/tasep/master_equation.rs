//! Uneven sites, both kinds of lattice and any bond, against the exact law of five steps.
//! The rules are written out here site by site, as their definitions have them.

use std::collections::HashMap;

use super::*;

const SITES: usize = 5;
const HOPS: [f64; SITES] = [0.9, 0.35, 1.0, 0.6, 0.75];
const FOLLOW: f64 = 0.45;
const ENTRY: f64 = 0.7;

/// The sites, all jumps, and those over the bond.
type State = ([bool; SITES], u32, u32);
type Law = HashMap<State, f64>;

struct Rules {
    is_open: bool,
    /// Bonds are numbered by the site that they lead into. On an open chain, the last is the exit.
    counted: usize,
}

impl Rules {
    fn bonds(&self) -> usize {
        SITES + usize::from(self.is_open)
    }

    /// `None` for a reservoir.
    fn ends(&self, bond: usize) -> [Option<usize>; 2] {
        [(bond + self.bonds() - 1) % self.bonds(), bond].map(|site| Some(site).filter(|&site| site < SITES))
    }

    fn chance(&self, bond: usize) -> f64 {
        self.ends(bond)[0].map_or(ENTRY, |site| HOPS[site])
    }

    fn attempt(&self, law: Law, bond: usize, chance: f64) -> Law {
        let ([from, to], mut next) = (self.ends(bond), Law::new());
        for (state, weight) in law {
            let (mut sites, jumps, crossings) = state;
            let chance =
                if from.is_none_or(|site| sites[site]) && to.is_none_or(|site| !sites[site]) { chance } else { 0.0 };
            *next.entry(state).or_default() += weight * (1.0 - chance);
            if chance > 0.0 {
                [from, to].into_iter().flatten().for_each(|site| sites[site] ^= true);
                *next.entry((sites, jumps + 1, crossings + u32::from(bond == self.counted))).or_default() +=
                    weight * chance;
            }
        }
        next
    }

    fn step(&self, update: &str, state: State) -> Law {
        let (old, bonds, law) = (state.0, self.bonds(), Law::from([(state, 1.0)]));
        if update == "random" {
            let pick = |law: Law, _| {
                mixed((0..bonds).map(|bond| (self.attempt(law.clone(), bond, self.chance(bond)), 1.0 / bonds as f64)))
            };
            return (0..bonds).fold(law, pick);
        }
        // On a ring, a backward sweep begins at a hole and a forward one at a particle.
        let first = |is_full: bool| old.iter().position(|&own| own == is_full).unwrap();
        let order = Vec::from_iter(match (update, self.is_open) {
            ("forward", true) => Vec::from_iter(0..bonds),
            ("forward", false) => Vec::from_iter((1..bonds).map(|on| (first(true) + on) % bonds)),
            (_, true) => Vec::from_iter((0..bonds).rev()),
            (_, false) => Vec::from_iter((0..bonds - 1).map(|back| (first(false) + bonds - back) % bonds)),
        });
        let chance = |bond: usize| match (update, self.ends(bond)) {
            ("parallel", [_, Some(to)]) if old[to] => 0.0,
            ("generalised", [from, Some(to)]) if old[to] => FOLLOW * if from.is_some() { 1.0 } else { ENTRY / HOPS[0] },
            _ => self.chance(bond),
        };
        order.into_iter().fold(law, |law, bond| self.attempt(law, bond, chance(bond)))
    }
}

fn mixed(parts: impl Iterator<Item = (Law, f64)>) -> Law {
    let mut whole = Law::new();
    for (law, share) in parts {
        law.into_iter().for_each(|(state, weight)| *whole.entry(state).or_default() += share * weight);
    }
    whole
}

fn mean(law: &Law, of: impl Fn(&State) -> f64) -> f64 {
    law.iter().map(|(state, weight)| weight * of(state)).sum()
}

#[test]
fn every_update_follows_its_definition_on_uneven_sites() {
    let chain = json!({"open": {"sites": SITES, "particles": 3, "entry": ENTRY, "exit": HOPS[SITES - 1]}});
    let ring = ring(SITES, 3);
    for (number, update) in ["backward", "parallel", "generalised", "forward", "random"].into_iter().enumerate() {
        let of_chain = [(json!("entry"), 0), (json!(2), 3), (json!("exit"), SITES)][number % 3].clone();
        for (lattice, (bond, counted)) in [(&ring, (json!(number), (number + 1) % SITES)), (&chain, of_chain)] {
            let rules = Rules { is_open: *lattice == chain, counted };
            let start = Law::from([(([true, true, true, false, false], 0, 0), 1.0)]);
            let law = (0..5)
                .fold(start, |law, _| mixed(law.into_iter().map(|(state, own)| (rules.step(update, state), own))));
            println!("{update} on {lattice}");
            let samples = sized(1e5, 1e6);
            let summary = run(json!({
                "lattice": lattice, "update": update, "hop_probability": HOPS[..SITES - usize::from(rules.is_open)],
                "follow_probability": (update == "generalised").then_some(FOLLOW), "start": "step", "bond": bond,
                "times": 5, "samples": samples,
            }));
            for (name, count) in [("jumps", (|own| own.1) as fn(&State) -> u32), ("bond", |own| own.2)] {
                let centre = mean(&law, |own| count(own).into());
                assert_agrees(&summary, &format!("{name}.cumulant1"), 0, centre);
                assert_agrees(
                    &summary,
                    &format!("{name}.cumulant2"),
                    0,
                    mean(&law, |own| (f64::from(count(own)) - centre).powi(2)),
                );
                let first = one(&summary, &format!("{name}.histogram_start")) as u32;
                for (value, found) in (first..).zip(values(&summary, &format!("{name}.histogram"))) {
                    let share = mean(&law, |own| (count(own) == value).into());
                    // With one count more, for bins that are nearly empty.
                    let sigma = (share * samples as f64 + 1.0).sqrt() / samples as f64;
                    assert!((found - share).abs() <= SIGMAS * sigma, "{name} of {value}: {found} against {share}");
                }
            }
            (0..SITES).for_each(|site| assert_agrees(&summary, "density", site, mean(&law, |own| own.0[site].into())));
        }
    }
}
