// A short lattice, which stays in the thread's registers during a dispatch.

const IN_REGISTERS = true;
const READ_AHEAD = 1u;

var<private> lattice: array<u32, WORDS>;

fn open_lattice() {
    for (var word = 0u; word < WORDS; word++) {
        lattice[word] = state[at(LATTICE + word)];
    }
}

fn close_lattice() {
    for (var word = 0u; word < WORDS; word++) {
        state[at(LATTICE + word)] = lattice[word];
    }
}

fn load(word: u32) -> u32 {
    return lattice[word];
}

fn store(word: u32, particles: u32) {
    lattice[word] = particles;
}
