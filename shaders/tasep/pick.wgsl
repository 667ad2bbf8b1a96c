// One pick of the random-sequential update. Twin: src/solvers/tasep/replica.rs.

fn is_occupied(bit: u32) -> bool {
    return ((load(bit / 32u) >> (bit % 32u)) & 1u) == 1u;
}

fn toggle(bit: u32) {
    store(bit / 32u, load(bit / 32u) ^ (1u << (bit % 32u)));
}

fn take_turn() {
    // Bit SITES stands for the reservoirs of an open chain.
    const BONDS = SITES + u32(IS_OPEN);
    let source = random_below(BONDS);
    let goal = select(source, BONDS, source == 0u) - 1u;
    if (source < SITES && !is_occupied(source)) || (goal < SITES && is_occupied(goal)) {
        return;
    }
    if happens(select(select(hop_chance(min(source, SITES - 1u)), EXIT, goal == SITES), ENTRY, source == SITES)) {
        if source < SITES {
            toggle(source);
        }
        if goal < SITES {
            toggle(goal);
        }
        jumps++;
        crossings += u32(source == COUNTED);
        arrivals += u32(source == SITES) - u32(goal == SITES);
    }
}
