//! What can go wrong around a long run.

use std::os::unix::process::ExitStatusExt;

use super::*;

const ENDLESS: &str = "run scene.json --device cpu --out run --set histories=1e13";

fn stopped(case: &str) -> Desk {
    let desk = Desk::with(case);
    desk.copy(&Path::new(FIXTURES).join(case).join("run"), "run");
    desk
}

fn histories(desk: &Desk) -> f64 {
    desk.summary("run")["results"]["histories"]["value"].as_f64().unwrap()
}

#[test]
fn a_damaged_or_newer_checkpoint_is_refused_by_name() {
    let desk = stopped("linear");
    let whole = std::fs::read(desk.path("run/checkpoint")).unwrap();
    let refuses = |bytes: &[u8], cause: &str| {
        desk.write("run/checkpoint", bytes);
        desk.call("resume run --device cpu", &[]).ends(2, &format!("run/checkpoint: {cause}"));
        assert_eq!(std::fs::read(desk.path("run/checkpoint")).unwrap(), bytes);
    };
    let flipped =
        |place: usize| Vec::from_iter(whole.iter().enumerate().map(|(at, byte)| byte ^ (4 * u8::from(at == place))));
    for length in [0, 5, 10, 12, 19, 23, 100, whole.len() / 2, whole.len() - 1] {
        refuses(&whole[..length], "it is damaged or cut short");
    }
    for place in [12, 19, 50, whole.len() / 2, whole.len() - 1] {
        refuses(&flipped(place), "it is damaged or cut short");
    }
    refuses(&flipped(8), "it is of format 5, from a newer release");
    refuses(b"a list of things to do", "this is no checkpoint");
}

#[test]
fn a_changed_scene_or_input_is_refused_by_name_but_a_moved_one_is_found() {
    let desk = stopped("linear");
    let (scene, matrix) = (desk.read("scene.json"), desk.read("chain.mtx"));
    let resume = |flags: &str| desk.call(&format!("resume run --device cpu{flags}"), &[]);
    desk.write("scene.json", scene.replace("1e-11", "1e-9"));
    resume("").ends(2, "scene.json has changed since the run began: tolerance is 1e-9, not 1e-11");
    desk.write("scene.json", format!("// A remark.\r\n{}", scene.replace(", ", ",\r\n")));
    desk.write("chain.mtx", matrix.replace("\n1 1 8", "\n1 1 9"));
    resume("").ends(2, "chain.mtx has changed since the run began");

    ["scene.json", "chain.mtx"].iter().for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    resume("").ends(2, "chain.mtx is missing; if the scene has moved, give --scene");
    desk.write("elsewhere/renamed.json", scene);
    desk.write("elsewhere/chain.mtx", matrix);
    ["run/checkpoint.bak", "run/report.pdf"].iter().for_each(|name| desk.write(name, "mine"));
    resume(" --scene elsewhere/renamed.json").ends(0, "report");
    resume("").ends(0, "this run has finished");
    desk.write("elsewhere/chain.mtx", "");
    resume("").ends(2, "this run has finished, but elsewhere/chain.mtx has changed since");
    desk.write("elsewhere/renamed.json", "{}");
    resume("").ends(2, "this run has finished, but elsewhere/renamed.json has changed since");
    resume(" --set tolerance=1e-12").ends(2, "only Monte Carlo runs can be extended");
    desk.call("resume elsewhere", &[]).ends(2, "there is no checkpoint here");
    desk.call("resume nowhere", &[]).ends(2, "there is no such folder");
}

#[test]
fn a_solve_with_no_scene_goes_on_from_another_directory() {
    let desk = Desk::with("linear");
    desk.interrupt("solve chain.mtx --device cpu --out \"out/it's here\"", "out/it's here", "INT");
    assert!(desk.read("log").contains(r"to go on: wgphys resume 'out/it'\''s here'"));
    let outcome =
        Outcome::of(desk.command().current_dir(desk.path("out/it's here")).args(["resume", ".", "--device", "cpu"]));
    outcome.ends(0, "chain: linear on cpu");
}

#[test]
fn a_folder_has_one_writer_and_no_stale_lock() {
    let desk = Desk::with("photon");
    let mut first = desk.begin(&format!("exec \"$0\" {ENDLESS}"), "run");
    for words in [&format!("{ENDLESS} --overwrite"), "resume run", "check scene.json --out run"] {
        desk.call(words, &[]).ends(2, "run: another wgphys is writing here");
    }
    first.0.kill().unwrap();
    assert_eq!(first.0.wait().unwrap().signal(), Some(9));
    desk.call(ENDLESS, &[]).ends(2, "go on with `wgphys resume`");
    desk.json("run scene.json --device cpu --out run --overwrite", &["histories=100"]);
    assert!(desk.files("run").iter().all(|name| !name.starts_with('.')));

    // Before its first checkpoint, a run leaves nothing to replace.
    let mut early = desk.spawn(&format!("exec \"$0\" {}", ENDLESS.replace("--out run", "--out early")));
    wait_until(|| desk.read("log").contains("photon on cpu"));
    assert_eq!(early.stop("KILL"), None);
    desk.json("run scene.json --device cpu --out early", &["histories=100"]);
}

#[test]
fn a_run_stays_until_its_successor_has_results() {
    let desk = Desk::with("photon");
    let first = desk.json("run scene.json --device cpu --out run", &["histories=100"]);
    let mut second = desk.spawn(&format!("exec \"$0\" {ENDLESS} --overwrite"));
    wait_until(|| desk.read("log").contains("photon on cpu"));
    assert_eq!(second.stop("KILL"), None);
    assert_eq!(desk.json("resume run --device cpu", &[])["results"], first["results"]);
}

/// A limit on the size of files stands in for a full disk: either makes a write fail halfway.
#[test]
fn a_full_disk_leaves_the_last_checkpoint() {
    // A frame that cannot be written ends a run. A timed checkpoint does not, and the numbers are then printed.
    for (case, warning, printed) in [
        ("heat", "cannot write run/fields.", ""),
        ("photon", "warning [not_saved]: cannot write run/checkpoint", "200003"),
    ] {
        let desk = Desk::with(case);
        desk.json("run scene.json --device cpu --out whole", &[]);
        desk.interrupt("run scene.json --device cpu --out run", "run", "TERM");
        let saved = || ["checkpoint", "summary.json"].map(|name| std::fs::read(desk.path("run").join(name)).unwrap());
        let (before, limited) = (saved(), "ulimit -f 1; exec \"$0\" resume run --device cpu --checkpoint-every 0s");
        let outcome = Outcome::of(&mut desk.shell(limited).into());
        outcome.ends(1, warning);
        outcome.ends(1, "`wgphys resume run` goes on from the last checkpoint");
        assert!(outcome.stdout.contains(printed) && saved() == before);
        desk.json("resume run --device cpu", &[]);
        desk.assert_identical("run", "whole");
    }
}

#[test]
fn a_file_that_gets_in_the_way_costs_no_results() {
    let desk = Desk::with("photon");
    let mut running = desk.spawn(&format!("exec \"$0\" {ENDLESS}"));
    // Off a terminal, progress comes as plain lines.
    wait_until(|| desk.read("log").lines().any(|line| line.contains(" %  ") && line.ends_with("left")));
    desk.write("run/report.html", "mine");
    assert_eq!(running.stop("TERM"), Some(1));
    assert_eq!(desk.read("run/report.html"), "mine");
    desk.call("resume run --device cpu", &[]).ends(2, "report.html is in the way");
    std::fs::remove_file(desk.path("run/report.html")).unwrap();
    desk.interrupt("resume run --device cpu", "run", "TERM");
}

#[test]
fn closed_pipes_lose_nothing() {
    let desk = Desk::with("photon");
    desk.json("run scene.json --device cpu --out whole", &[]);
    let mut command = desk.shell("read line; exec \"$0\" run scene.json --device cpu --out piped");
    let mut running =
        Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    drop((running.0.stdout.take(), running.0.stderr.take(), running.0.stdin.take()));
    assert_eq!(running.code(), Some(0));
    desk.assert_identical("piped", "whole");
}

#[test]
fn under_nohup_a_run_outlives_its_terminal_and_a_repeated_signal_is_one() {
    let desk = Desk::with("photon");
    let mut running = desk.begin(&format!("exec nohup \"$0\" {ENDLESS}"), "run");
    signal(running.0.id(), "HUP");
    // The timer leaves the results so far too.
    for _ in 0..3 {
        wait_until(|| desk.path("run/summary.json").exists());
        let before = histories(&desk);
        wait_until(|| histories(&desk) > before || running.0.try_wait().unwrap().is_some());
    }
    assert!(running.0.try_wait().unwrap().is_none() && desk.summary("run")["status"] == "partial");
    desk.shell(&format!("kill -TERM {0}; sleep 0.01; kill -TERM {0}", running.0.id())).status().unwrap();
    assert_eq!(running.code(), Some(130));
    assert!(desk.read("log").contains("to go on: wgphys resume run"));
}
