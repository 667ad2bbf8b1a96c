// Which particles of a word are willing to hop. Twin: src/solvers/tasep/coins.rs.
//
// Each compares a random number with its chance, from the highest binary digit down. One random word gives a digit
// to all 32. The few that are still level after DIGITS digits get a word each.

// Plane 0 is set if the chance is certain; the others are its digits.
fn plane_of(chance: u32, plane: u32) -> u32 {
    let is_certain = chance == 0xffffffffu;
    return select(0u, 0xffffffffu, select(!is_certain & (((chance >> ((32u - plane) % 32u)) & 1u) == 1u), is_certain, plane == 0u));
}

fn digits(word: u32, followers: u32, plane: u32) -> u32 {
    var own = plane_of(HOP, plane);
    if BY_SITE {
        own = tables[PLANES + word * (DIGITS + 1u) + plane];
    }
    return (own & ~followers) | (plane_of(FOLLOW, plane) & followers);
}

// `blocked` has the sites that had a particle ahead.
fn willing(word: u32, particles: u32, blocked: u32) -> u32 {
    let followers = select(0u, blocked, FOLLOWERS_DIFFER);
    var level = select(particles, particles & ~followers, FOLLOW == 0u);
    var coins = level & digits(word, followers, 0u);
    level ^= coins;
    for (var plane = 1u; plane <= DIGITS; plane++) {
        let drawn = random_word();
        let own = digits(word, followers, plane);
        coins |= level & own & ~drawn;
        level &= ~(own ^ drawn);
    }
    while HAS_REST && level != 0u {
        let lowest = level & (0u - level);
        let chance = select(hop_chance(32u * word + firstTrailingBit(level)), FOLLOW, (followers & lowest) != 0u);
        coins |= select(0u, lowest, random_word() < (chance << DIGITS));
        level ^= lowest;
    }
    return coins;
}
