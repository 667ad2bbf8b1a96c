// The regions along a ray: each body is intersected once, the crossings are put in order, and a
// bit mask follows which bodies the ray is in. Needs ring.wgsl.
//
// Nested and stacked bodies that are listed in order arrive sorted.

const MASK_WORDS = (BODY_COUNT + 31u) / 32u;

struct Walk {
    // In the ring.
    place: i32,
    start: f32,
    inside: array<u32, MASK_WORDS>,
}

fn begin_walk(ray: Ray) -> Walk {
    var walk = Walk(0, ray.start, array<u32, MASK_WORDS>());
    clear_ring();
    for (var body = 0u; body < BODY_COUNT; body++) {
        let both = chords(body, ray);
        add_chord(&walk, both.xy, body);
        if ANY_CONCAVE {
            add_chord(&walk, both.zw, body);
        }
    }
    if !ring.sorted {
        sort_ring();
    }
    walk.place = ring.front;
    return walk;
}

fn add_chord(walk: ptr<function, Walk>, chord: vec2f, body: u32) {
    if chord.y <= max(chord.x, (*walk).start) {
        return;
    }
    let starts_inside = chord.x <= (*walk).start;
    // Only a chord beyond all others goes in with its entry first.
    let exit_first = starts_inside | (ring.back == 0) | (chord.x < ring.farthest);
    add_crossing(Crossing(select(chord.x, chord.y, exit_first), body));
    if starts_inside {
        toggle(walk, body);
    } else {
        add_crossing(Crossing(select(chord.y, chord.x, exit_first), body));
    }
}

// Over all words, since a computed index would move the mask out of registers.
fn toggle(walk: ptr<function, Walk>, body: u32) {
    for (var word = 0u; word < MASK_WORDS; word++) {
        (*walk).inside[word] ^= u32(MASK_WORDS == 1u || word == body / 32u) << (body % 32u);
    }
}

fn next_segment(walk: ptr<function, Walk>) -> Segment {
    var segment = Segment(SURROUNDINGS, (*walk).start, FAR);
    for (var word = 0u; word < MASK_WORDS; word++) {
        // An empty word has no first bit, and gives 2^32 - 1.
        segment.region = min(segment.region, firstTrailingBit((*walk).inside[word]) | (32u * word));
    }
    if (*walk).place != ring.back {
        let crossing = crossing_at((*walk).place);
        (*walk).place++;
        toggle(walk, crossing.body);
        segment.end = crossing.distance;
    }
    (*walk).start = segment.end;
    return segment;
}
