// The four stages in one kernel, with the photon in registers. A lane starts a new history as
// soon as one ends, and keeps an unfinished one for the next dispatch.

@compute @workgroup_size(WORKGROUP_SIZE)
fn fused(id: Invocation) {
    lane = item_index(id);
    begin_tallies(id.thread);
    load_photon();
    load_claim();
    load_pulses();
    for (var step = 0u; step < piece.steps; step++) {
        if !generate() {
            break;
        }
        tally_flight(trace());
        if photon.energy > 0.0 {
            tally_collision(interact());
        }
        tally_history();
    }
    store_photon();
    store_claim();
    store_pulses();
    end_tallies(id.thread);
}
