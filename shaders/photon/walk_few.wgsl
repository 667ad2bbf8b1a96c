// The regions along a ray, among a few convex bodies: their chords stay in registers, and each
// segment looks at all of them. For more, see walk_many.wgsl.

struct Walk {
    start: f32,
}

var<private> body_chords: array<vec2f, max(BODY_COUNT, 1u)>;

fn begin_walk(ray: Ray) -> Walk {
    // The flight through vacuum to the first body needs no segment, unless it is tallied.
    var first_entry = FAR;
    for (var body = 0u; body < BODY_COUNT; body++) {
        let chord = chords(body, ray).xy;
        let is_ahead = chord.y > max(chord.x, ray.start);
        body_chords[body] = select(vec2f(-FAR), chord, is_ahead);
        first_entry = select(first_entry, min(first_entry, chord.x), is_ahead);
    }
    return Walk(select(ray.start, max(ray.start, first_entry), SKIPS_VACUUM));
}

fn next_segment(walk: ptr<function, Walk>) -> Segment {
    var segment = Segment(SURROUNDINGS, (*walk).start, FAR);
    for (var i = 0u; i < BODY_COUNT; i++) {
        // The first body wins, so it comes last.
        let body = BODY_COUNT - 1u - i;
        let chord = body_chords[body];
        if chord.x > segment.start {
            segment.end = min(segment.end, chord.x);
        } else if chord.y > segment.start {
            segment.end = chord.y;
            segment.region = body;
        }
    }
    (*walk).start = segment.end;
    return segment;
}
