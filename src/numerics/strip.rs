//! One rank's rows of a matrix, and what it must exchange with the others to multiply them.
//!
//! Its border is those of its nodes that are linked to another rank's. Its rim is the border, and then the halo: the
//! other ranks' nodes at the far ends of those links.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::communicator::{Message, Ranks};
use super::sparse::Sparse;

pub(crate) struct Strip {
    pub ranks: Ranks,
    /// The nodes of each rank, rising.
    members: Vec<Vec<u32>>,
    /// The unknowns of a node.
    block: usize,
    pub rim: Vec<u32>,
    places_in_rim: HashMap<u32, usize>,
    /// For each neighbour: its rank, the places in the border that it needs, and the number of nodes that it sends.
    neighbours: Vec<(usize, Vec<usize>, usize)>,
    /// The border's unknowns, counted within the strip.
    pub border: Vec<u32>,
}

impl Strip {
    /// `owners` has the rank of each node. `links` has the pairs of nodes that the matrix couples.
    pub fn new(ranks: Ranks, owners: &[usize], block: usize, links: impl Iterator<Item = [u32; 2]>) -> Self {
        let mut members = vec![Vec::new(); ranks.size()];
        (0..).zip(owners).for_each(|(node, &owner)| members[owner].push(node));
        // Both ranks find the same two sets, in the same order.
        let mut ends: BTreeMap<usize, [BTreeSet<u32>; 2]> = BTreeMap::new();
        let own_rank = ranks.rank();
        for [own, other] in links.flat_map(|[a, b]| [[a, b], [b, a]]) {
            if owners[own as usize] == own_rank && owners[other as usize] != own_rank {
                let [near, far] = ends.entry(owners[other as usize]).or_default();
                near.insert(own);
                far.insert(other);
            }
        }
        let border = BTreeSet::from_iter(ends.values().flat_map(|[near, _]| near.iter().copied()));
        let rim = Vec::from_iter(border.iter().chain(ends.values().flat_map(|[_, far]| far)).copied());
        let places_in_rim: HashMap<u32, usize> = rim.iter().copied().zip(0..).collect();
        let neighbour = |(&rank, [near, far]): (&usize, &[BTreeSet<u32>; 2])| {
            (rank, near.iter().map(|node| places_in_rim[node]).collect(), far.len())
        };
        let places = border.iter().map(|node| members[own_rank].partition_point(|own| own < node));
        Self {
            border: places.flat_map(|place| block * place..block * (place + 1)).map(|own| own as u32).collect(),
            neighbours: ends.iter().map(neighbour).collect(),
            ranks,
            members,
            block,
            rim,
            places_in_rim,
        }
    }

    /// Consecutive rows, with about as many entries for each rank. There are no fewer rows than ranks.
    pub fn of_rows(ranks: Ranks, matrix: &Sparse) -> Self {
        let (rows, size) = (matrix.rows(), ranks.size());
        let mut owners: Vec<usize> = Vec::with_capacity(rows);
        for row in 0..rows {
            let fair = matrix.starts[row] * size / matrix.columns.len();
            // No rank is left without a row.
            owners.push(fair.max((size + row).saturating_sub(rows)).min(owners.last().map_or(0, |last| last + 1)));
        }
        let links = (0..rows).flat_map(|row| matrix.row_columns(row).iter().map(move |&column| [row as u32, column]));
        Self::new(ranks, &owners, matrix.block[0], links)
    }

    pub fn nodes(&self) -> &[u32] {
        &self.members[self.ranks.rank()]
    }

    pub fn unknowns(&self) -> usize {
        self.block * self.nodes().len()
    }

    pub fn rim_unknowns(&self) -> usize {
        self.block * self.rim.len()
    }

    /// Among this rank's nodes.
    pub fn place(&self, node: u32) -> Option<usize> {
        self.nodes().binary_search(&node).ok()
    }

    pub fn place_in_rim(&self, node: u32) -> Option<usize> {
        self.places_in_rim.get(&node).copied()
    }

    /// The largest halo of any rank, over its own unknowns.
    pub fn halo_share(&self) -> f64 {
        let mut share = [(self.rim_unknowns() - self.border.len()) as f64 / self.unknowns() as f64];
        self.ranks.max(&mut share);
        share[0]
    }

    /// This rank's part of a whole vector.
    pub fn cut(&self, whole: &[f64]) -> Vec<f64> {
        self.nodes().iter().flat_map(|&node| &whole[self.block * node as usize..][..self.block]).copied().collect()
    }

    /// The whole vector, from each rank's part.
    pub fn join(&self, own: &[f64]) -> Vec<f64> {
        let mut whole = vec![0.0; self.block * self.members.iter().map(Vec::len).sum::<usize>()];
        for (rank, nodes) in self.members.iter().enumerate() {
            let mut part = if rank == self.ranks.rank() { own.to_vec() } else { vec![0.0; self.block * nodes.len()] };
            self.ranks.broadcast(rank, bytemuck::cast_slice_mut(&mut part));
            for (&node, values) in nodes.iter().zip(part.chunks(self.block)) {
                whole[self.block * node as usize..][..self.block].copy_from_slice(values);
            }
        }
        whole
    }

    /// A vector's values on the rim, from those on the `border`.
    pub fn exchange(&self, mut border: Vec<f64>, meanwhile: &mut dyn FnMut()) -> Vec<f64> {
        let messages = |(rank, places, count): &(usize, Vec<usize>, usize)| {
            let values = places.iter().flat_map(|place| &border[self.block * place..][..self.block]).copied().collect();
            (Message { rank: *rank, values }, Message { rank: *rank, values: vec![0.0; self.block * count] })
        };
        let (outgoing, mut incoming): (Vec<_>, Vec<_>) = self.neighbours.iter().map(messages).unzip();
        self.ranks.exchange(&outgoing, &mut incoming, meanwhile);
        border.extend(incoming.into_iter().flat_map(|message| message.values));
        border
    }

    /// This rank's rows of `matrix`: their entries within the strip, and those of the border's rows in the rim's columns.
    pub fn split(&self, matrix: &Sparse) -> [Sparse; 2] {
        let part = |rows: &[u32], width: usize, place: &(dyn Fn(u32) -> Option<usize> + Sync)| {
            Sparse::from_rows(rows.len(), width, matrix.block, |index, row| {
                let entries = matrix.row(rows[index] as usize);
                entries
                    .for_each(|(column, block)| place(column as u32).into_iter().for_each(|own| row.add(own, block)));
            })
        };
        let near = self.border.len() / self.block;
        [
            part(self.nodes(), self.nodes().len(), &|node| self.place(node)),
            part(&self.rim[..near], self.rim.len(), &|node| self.place_in_rim(node).filter(|&place| place >= near)),
        ]
    }
}
