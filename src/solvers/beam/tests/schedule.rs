use super::{CHAIN, read};

#[test]
fn kicks_add_up_to_the_time_and_do_not_depend_on_the_pace() {
    let settings = [r#"tracking={"time": "103 ns", "steps": 103, "history": 4}"#, r#"snapshots={"count": 4}"#];
    let (_, run) = read(CHAIN, &settings);
    assert_eq!(run.marks, [0, 30, 34, 60, 69, 90, 103]);
    let kicks_at_a_pace_of = |pace: u32| {
        let (mut step, mut kicks) = (0, Vec::new());
        while step < run.clock.steps {
            let to = run.next_mark(step).min(step + pace);
            for leg in run.legs(step, to).into_iter().flat_map(|leg| leg.split(4)) {
                assert_eq!(leg.first, step);
                kicks.extend(leg.solves().then_some((step, (2e9 * leg.kick).round() as u32)));
                step += leg.steps;
            }
        }
        kicks
    };
    let kicks = kicks_at_a_pace_of(1000);
    assert_eq!(kicks[..8], [(0, 10), (10, 20), (20, 20), (30, 10), (30, 4), (34, 4), (34, 6), (40, 16)]);
    assert_eq!(kicks.iter().map(|kick| kick.1).sum::<u32>(), 2 * 103);
    [1, 3, 10, 17].into_iter().for_each(|pace| assert_eq!(kicks_at_a_pace_of(pace), kicks));
}
