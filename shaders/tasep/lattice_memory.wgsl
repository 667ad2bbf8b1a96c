// A long lattice, which is worked on where it lies. Neighbouring threads have neighbouring words.

const IN_REGISTERS = false;
// Words that are loaded together: a wave of long lattices has too few threads to hide the wait for each.
const READ_AHEAD = 16u;

fn open_lattice() {}

fn close_lattice() {}

fn load(word: u32) -> u32 {
    return state[at(LATTICE + word)];
}

fn store(word: u32, particles: u32) {
    state[at(LATTICE + word)] = particles;
}
