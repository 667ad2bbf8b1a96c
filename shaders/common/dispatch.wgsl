// Dispatches of more than 65,535 workgroups are folded into rows.

struct Invocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
}

// May exceed the count that the host asked for: mask the excess.
fn group_index(id: Invocation) -> u32 {
    return id.group.y * id.groups.x + id.group.x;
}

// With one item a thread. May exceed the count too.
fn item_index(id: Invocation) -> u32 {
    return group_index(id) * WORKGROUP_SIZE + id.thread;
}
