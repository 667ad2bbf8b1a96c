// Kernels that exercise parts of shaders/photon/. They count into `sums`.

// Draws one deflection for each history, in the first body at the source's energy, and counts it
// in the first tally's energy bins, which stand for 1 - cos(theta).
fn count_deflections(id: Invocation, compton: bool) {
    begin_sums(id.thread);
    for (var i = item_index(id); i < piece.histories; i += piece.lanes) {
        start_stream(scene.seed, vec2u(i, piece.first_history.x));
        let t = sample_deflection(region_at(0u), compton, sample_energy()).x;
        score(0u, narrow_by_energy(Bin(0u, true), 0u, t), 1.0);
    }
    end_sums(id.thread);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn rayleigh_deflections(id: Invocation) {
    count_deflections(id, false);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn compton_deflections(id: Invocation) {
    count_deflections(id, true);
}
