//! Job arrays.

use super::*;

fn run_shards(desk: &Desk, device: &str, count: usize, settings: &[&str]) -> Vec<String> {
    let run = |index: usize| {
        let summary = desk.json(&format!("run scene.json {device} --shard {index}/{count}"), settings);
        assert_eq!(summary["shard"], serde_json::json!({"index": index, "count": count}));
        format!("out/scene.shard-{index}-of-{count}")
    };
    (0..count).rev().map(run).collect()
}

#[test]
fn merged_shards_equal_one_run_bit_for_bit() {
    let gpu = gpu();
    for (case, settings, more) in [
        ("photon", &["histories=20011"][..], "histories=3e4"),
        ("tasep", &["times=[20, 200]", "samples=[2, 331]"], "samples=400"),
    ] {
        let desk = Desk::with(case);
        desk.json(&format!("run scene.json {gpu} --out whole"), settings);
        for count in [2, 3] {
            let folders = run_shards(&desk, &gpu, count, settings).join(" ");
            desk.json(&format!("merge {folders} --out merged --overwrite"), &[]);
            desk.assert_identical("merged", "whole");
        }
        ["merged", "whole"].iter().for_each(|folder| drop(desk.json(&format!("resume {folder} {gpu}"), &[more])));
        desk.assert_identical("merged", "whole");
    }
}

#[test]
fn merging_refuses_what_does_not_belong_and_names_what_is_missing() {
    let desk = Desk::with("photon");
    let expect = r#"expect=[{"result": "histories", "value": 200003}]"#;
    let run = |words: &str, settings: &[&str]| {
        desk.json(&format!("run scene.json --device cpu {words}"), &[&[expect], settings].concat())
    };
    let merge = |folders: &str| desk.call(&format!("merge {folders} --out merged --overwrite"), &[]);
    for (shard, to) in [("0/6", "a"), ("0/6", "again"), ("4/6", "e"), ("1/5", "fifth")] {
        run(&format!("--shard {shard} --out {to}"), &[]);
    }
    run("--shard 1/6 --out reseeded", &["seed=7"]);
    run("--out whole", &[]);
    merge("a e again").ends(2, "shard 0/6 is repeated: a and again");
    merge("a reseeded").ends(2, "reseeded: this is a different scene from that of a: seed is new");
    merge("a fifth").ends(2, "fifth: this is shard 1/5, but a is one of 6");
    merge("a whole").ends(2, "whole: this run is no shard");
    desk.call("merge a e --out e --overwrite", &[]).ends(2, "this holds one of the shards");
    desk.call("resume a --device cpu", &["histories=1e6"]).ends(2, "to extend shards, merge them");
    assert!(!desk.path("merged").exists());

    desk.write("unsaved/.wgphys-lock", "");
    merge("unsaved").ends(2, "no shard has saved anything yet");
    merge("unsaved a e").ends(1, "of 6 shards, these are missing: 1-3,5");
    desk.call("resume merged", &[]).ends(2, "this merge lacks shards");
    let summary = desk.summary("merged");
    assert!(summary["status"] == "partial" && summary["results"]["histories"]["value"] == 66_667.0);

    desk.interrupt(&format!("run scene.json --device cpu --set '{expect}' --shard 1/6 --out b"), "b", "TERM");
    for (shard, to) in [("2/6", "c"), ("3/6", "d"), ("5/6", "f")] {
        run(&format!("--shard {shard} --out {to}"), &[]);
    }
    merge("a b c d e f").ends(1, "of 6 shards, these have not finished: 1\n");
    desk.json("resume b --device cpu", &[]);
    merge("a b c d e f").ends(0, "report");
    desk.assert_identical("merged", "whole");
}

#[test]
fn what_has_no_shards_says_so() {
    let desk = Desk::with("photon");
    desk.call("run scene.json --shard 3/3", &[]).ends(2, "I counts from 0 to N - 1");
    desk.call("run scene.json --shard 0/3", &["stop.time=1s"]).ends(2, "shards need a fixed number of \"histories\"");
    desk.call("run scene.json --shard 0/3", &["histories=2"]).ends(2, "more shards than histories");
    Desk::with("linear").call("run scene.json --shard 0/3", &[]).ends(2, "only Monte Carlo runs have shards");
    assert!(!desk.path("out").exists());
}

#[test]
fn copies_that_a_launcher_starts_do_not_run_into_one_folder() {
    let desk = Desk::with("photon");
    let launch = |variable: &str, words: &str| Outcome::of(desk.command().env(variable, "4").args(words.split(' ')));
    launch("PMI_SIZE", "run scene.json --sweep seed=1,2").ends(2, "4 processes were started, but --sweep runs on one");
    launch("OMPI_COMM_WORLD_SIZE", "bench").ends(2, "but this command runs on one");
    for variable in
        ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"].iter().filter(|_| !cfg!(feature = "mpi"))
    {
        launch(variable, "run scene.json").ends(2, "this wgphys was built without MPI");
    }
    assert!(!desk.path("out").exists());
    launch("SLURM_STEP_NUM_TASKS", "run scene.json --device cpu --shard 1/4").ends(0, "report");
}
