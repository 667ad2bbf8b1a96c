// One step of the backward, parallel or generalised update. Twin: src/solvers/tasep/replica.rs.
// The including shader gives `willing`.

// An adder's carry runs from each head back through its willing followers. `stayers` is of the word below.
fn movers(particles: u32, willing: u32, stayers: u32) -> u32 {
    let heads = willing & ~((particles << 1u) | (stayers >> 31u));
    return willing & ~(willing + heads);
}

fn count(word: u32, moving: u32) {
    jumps += countOneBits(moving);
    if word == COUNTED / 32u {
        crossings += (moving >> (COUNTED % 32u)) & 1u;
    }
}

// The first `run` bits move on, and the foremost comes round to site 0.
fn close_ring(run: u32, may_be_long: bool) {
    jumps += run;
    crossings += u32(COUNTED < run);
    store(LAST, load(LAST) | (min(run, 1u) << TOP));
    let vacated = run - 1u;
    if IN_REGISTERS {
        // Registers cannot be indexed.
        for (var word = 0u; word < select(1u, WORDS, may_be_long); word++) {
            store(word, load(word) ^ select(0u, 1u << (vacated % 32u), vacated / 32u == word));
        }
    } else if run > 0u {
        store(vacated / 32u, load(vacated / 32u) ^ (1u << (vacated % 32u)));
    }
}

// On a ring, the run of willing particles from bit 0 waits until site 0 has had its turn. It `may_be_long`, over a word.
fn sweep(first_willing: u32, may_be_long: bool) {
    var particles = load(0u);
    var moving = movers(particles, first_willing, select(1u << 31u, 0u, IS_OPEN));
    var run = countTrailingZeros(~first_willing);
    count(0u, moving);
    arrivals -= moving & u32(IS_OPEN);
    for (var first = 1u; first < WORDS; first += READ_AHEAD) {
        var ahead: array<u32, READ_AHEAD>;
        for (var place = 0u; place < READ_AHEAD; place++) {
            ahead[place] = load(min(first + place, LAST));
        }
        for (var place = 0u; place < READ_AHEAD; place++) {
            let word = first + place;
            if word < WORDS {
                let behind = ahead[place];
                let stayers = particles ^ moving;
                let coins = willing(word, behind, (behind << 1u) | (particles >> 31u));
                if may_be_long && run == 32u * word {
                    run += countTrailingZeros(~coins);
                }
                let following = movers(behind, coins, stayers);
                store(word - 1u, stayers | (moving >> 1u) | (following << 31u));
                count(word, following);
                particles = behind;
                moving = following;
            }
        }
    }
    let stayers = particles ^ moving;
    let is_free = (stayers >> TOP) == 0u;
    store(LAST, stayers | (moving >> 1u));
    if IS_OPEN {
        let entering = u32(happens(select(REFILL, ENTRY, (particles >> TOP) == 0u)) & is_free);
        store(LAST, load(LAST) | (entering << TOP));
        jumps += entering;
        arrivals += entering;
        crossings += select(0u, entering, COUNTED == SITES);
    } else {
        close_ring(select(0u, run, is_free), may_be_long);
    }
}

fn take_turn() {
    let particles = load(0u);
    if IS_OPEN {
        let leaving = particles & u32(happens(EXIT));
        sweep(leaving | willing(0u, particles & ~1u, particles << 1u), false);
        return;
    }
    let coins = willing(0u, particles, (particles << 1u) | (load(LAST) >> TOP));
    // The usual case has a copy of its own, which need not follow the run.
    if !IN_REGISTERS || coins == 0xffffffffu {
        sweep(coins, true);
    } else {
        sweep(coins, false);
    }
}
