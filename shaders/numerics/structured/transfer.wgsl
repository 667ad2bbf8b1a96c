// The transfers between levels that are smoothed by lines.

@compute @workgroup_size(WORKGROUP_SIZE)
fn gather_residual(id: Invocation) {
    let merged = place_of(levels[1], item_index(id));
    if convergence.is_done == 1u || !is_within(levels[1], merged) {
        return;
    }
    var sum = 0.0;
    for (var number = 0u; number < 4u; number++) {
        let place = 2u * merged + corner(number);
        if is_within(levels[0], place) {
            sum += vectors[at(RESIDUAL, levels[0], place)] - product(levels[0], place);
        }
    }
    vectors[at(RESIDUAL, levels[1], merged)] = sum;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn prolong(id: Invocation) {
    let place = place_of(levels[0], item_index(id));
    if convergence.is_done == 0u && is_within(levels[0], place) {
        vectors[at(CORRECTION, levels[0], place)] += vectors[at(CORRECTION, levels[1], place / 2u)];
    }
}
