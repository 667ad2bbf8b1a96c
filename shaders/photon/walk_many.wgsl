// The regions along a ray: each body is intersected once, the crossings are put in order, and a
// bit mask follows which bodies the ray is in.
//
// Crossings go into a ring from both ends. Nested and stacked bodies that are listed in order so
// arrive sorted; anything else takes a heap sort.

const MASK_WORDS = (BODY_COUNT + 31u) / 32u;

struct Crossing {
    distance: f32,
    body: u32,
}

struct Walk {
    // Into the ring, modulo its size.
    front: u32,
    back: u32,
    start: f32,
    inside: array<u32, MASK_WORDS>,
}

// What has gone into the ring.
struct Extent {
    nearest: f32,
    farthest: f32,
    sorted: bool,
}

var<private> ring: array<Crossing, RING_SIZE>;

fn begin_walk(ray: Ray) -> Walk {
    var walk = Walk(0u, 0u, ray.start, array<u32, MASK_WORDS>());
    var extent = Extent(FAR, -FAR, true);
    for (var body = 0u; body < BODY_COUNT; body++) {
        let both = chords(body, ray);
        add_chord(&walk, &extent, both.xy, body);
        if ANY_CONCAVE {
            add_chord(&walk, &extent, both.zw, body);
        }
    }
    if !extent.sorted {
        heap_sort(walk.front, walk.back - walk.front);
    }
    return walk;
}

fn add_chord(walk: ptr<function, Walk>, extent: ptr<function, Extent>, chord: vec2f, body: u32) {
    if chord.y <= max(chord.x, (*walk).start) {
        return;
    }
    let starts_inside = chord.x <= (*walk).start;
    let exit_first = starts_inside || chord.y <= (*extent).nearest;
    add_crossing(walk, extent, Crossing(select(chord.x, chord.y, exit_first), body));
    if starts_inside {
        toggle(walk, body);
    } else {
        add_crossing(walk, extent, Crossing(select(chord.y, chord.x, exit_first), body));
    }
}

fn add_crossing(walk: ptr<function, Walk>, extent: ptr<function, Extent>, crossing: Crossing) {
    let in_front = crossing.distance <= (*extent).nearest;
    (*walk).front -= u32(in_front);
    ring[select((*walk).back, (*walk).front, in_front) % RING_SIZE] = crossing;
    (*walk).back += u32(!in_front);
    (*extent).sorted &= in_front | (crossing.distance >= (*extent).farthest);
    (*extent).nearest = min((*extent).nearest, crossing.distance);
    (*extent).farthest = max((*extent).farthest, crossing.distance);
}

// Over all words, since a computed index would move the mask out of registers.
fn toggle(walk: ptr<function, Walk>, body: u32) {
    for (var word = 0u; word < MASK_WORDS; word++) {
        (*walk).inside[word] ^= u32(MASK_WORDS == 1u || word == body / 32u) << (body % 32u);
    }
}

fn heap_sort(first: u32, count: u32) {
    var unheaped = count / 2u;
    var size = count;
    while size > 1u {
        // First the heap is built; then its top is moved behind it, again and again.
        var sinking: Crossing;
        if unheaped > 0u {
            unheaped--;
            sinking = ring[(first + unheaped) % RING_SIZE];
        } else {
            size--;
            sinking = ring[(first + size) % RING_SIZE];
            ring[(first + size) % RING_SIZE] = ring[first % RING_SIZE];
        }
        var hole = unheaped;
        for (var child = 2u * hole + 1u; child < size; child = 2u * hole + 1u) {
            let left = ring[(first + child) % RING_SIZE].distance;
            child += u32(child + 1u < size && ring[(first + child + 1u) % RING_SIZE].distance > left);
            let larger = ring[(first + child) % RING_SIZE];
            if larger.distance <= sinking.distance {
                break;
            }
            ring[(first + hole) % RING_SIZE] = larger;
            hole = child;
        }
        ring[(first + hole) % RING_SIZE] = sinking;
    }
}

fn next_segment(walk: ptr<function, Walk>) -> Segment {
    var segment = Segment(SURROUNDINGS, (*walk).start, FAR);
    for (var word = 0u; word < MASK_WORDS; word++) {
        // An empty word has no first bit, and gives 2^32 - 1.
        segment.region = min(segment.region, firstTrailingBit((*walk).inside[word]) | (32u * word));
    }
    if (*walk).front != (*walk).back {
        let crossing = ring[(*walk).front % RING_SIZE];
        (*walk).front++;
        toggle(walk, crossing.body);
        segment.end = crossing.distance;
    }
    (*walk).start = segment.end;
    return segment;
}
