// The crossings of one ray, in a ring that is filled from both ends: places below zero are its
// front. It lives in a lane's local memory, whose traffic bounds the speed.

struct Crossing {
    distance: f32,
    body: u32,
}

struct Ring {
    front: i32,
    back: i32,
    nearest: f32,
    farthest: f32,
    sorted: bool,
    // The first body that the ray meets.
    first_body: i32,
    // Each body so far encloses the one before, so places tell the bodies, which are not stored.
    nested: bool,
}

var<private> ring: Ring;
var<private> ring_distances: array<f32, RING_SIZE>;
var<private> ring_bodies: array<u32, RING_SIZE>;

fn clear_ring() {
    ring = Ring(0, 0, FAR, -FAR, true, 0, true);
}

// The gap in the middle gives a nested body the same slots in all lanes, whichever inner ones
// their rays miss: neighbours then store to one cache line.
fn unwrapped_slot(place: i32) -> i32 {
    return place + select(ring.first_body, -ring.first_body, place < 0);
}

fn ring_slot(place: i32) -> u32 {
    return u32(unwrapped_slot(place)) % RING_SIZE;
}

fn nested_body(place: i32) -> u32 {
    let slot = unwrapped_slot(place);
    return u32(max(slot, -1 - slot));
}

fn crossing_at(place: i32) -> Crossing {
    var crossing = Crossing(ring_distances[ring_slot(place)], nested_body(place));
    if !ring.nested {
        crossing.body = ring_bodies[ring_slot(place)];
    }
    return crossing;
}

fn put_crossing(place: i32, crossing: Crossing) {
    ring_distances[ring_slot(place)] = crossing.distance;
    if !ring.nested {
        ring_bodies[ring_slot(place)] = crossing.body;
    }
}

fn add_crossing(crossing: Crossing) {
    if ring.back == 0 {
        ring.first_body = i32(crossing.body);
    }
    let in_front = (ring.back > 0) & (crossing.distance <= ring.nearest);
    let place = select(ring.back, ring.front - 1, in_front);
    ring.sorted &= in_front | (crossing.distance >= ring.farthest);
    if ring.nested & !(ring.sorted & (nested_body(place) == crossing.body)) {
        ring.nested = false;
        for (var earlier = ring.front; earlier < ring.back; earlier++) {
            ring_bodies[ring_slot(earlier)] = nested_body(earlier);
        }
    }
    put_crossing(place, crossing);
    ring.front -= i32(in_front);
    ring.back += i32(!in_front);
    ring.nearest = min(ring.nearest, crossing.distance);
    ring.farthest = max(ring.farthest, crossing.distance);
}

// Heap sort.
fn sort_ring() {
    let first = ring.front;
    var size = ring.back - first;
    var unheaped = size / 2;
    while size > 1 {
        // First the heap is built; then its top is moved behind it, again and again.
        var sinking: Crossing;
        if unheaped > 0 {
            unheaped--;
            sinking = crossing_at(first + unheaped);
        } else {
            size--;
            sinking = crossing_at(first + size);
            put_crossing(first + size, crossing_at(first));
        }
        var hole = unheaped;
        for (var child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
            let left = crossing_at(first + child).distance;
            child += i32(child + 1 < size && crossing_at(first + child + 1).distance > left);
            let larger = crossing_at(first + child);
            if larger.distance <= sinking.distance {
                break;
            }
            put_crossing(first + hole, larger);
            hole = child;
        }
        put_crossing(first + hole, sinking);
    }
}
