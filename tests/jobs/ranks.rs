//! One, two and three ranks under Open MPI's `mpirun`, on this machine.

use super::*;

const MPIRUN: &str = "exec mpirun --allow-run-as-root --oversubscribe --bind-to none --mca mpi_yield_when_idle 1";

impl Desk {
    /// `programs` is all that follows the launcher's own flags. It must end by itself.
    fn launch(&self, programs: &str) -> Outcome {
        let code = self.spawn(&format!("{MPIRUN} {programs} > printed")).code().unwrap();
        Outcome { code, stdout: self.read("printed"), stderr: self.read("log") }
    }

    #[track_caller]
    fn on_ranks(&self, ranks: usize, words: &str) -> Value {
        let outcome = self.launch(&format!("-n {ranks} \"$0\" {words} --json"));
        outcome.ends(0, "report");
        assert_eq!(outcome.stderr.matches("report: ").count(), 1);
        let summary: Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert_eq!(summary["ranks"], ranks);
        summary
    }

    /// Starts two ranks, and signals the second once they have saved.
    fn signal_a_rank(&self, words: &str, folder: &str, name: &str) -> Option<i32> {
        let second = format!("sh -c 'echo $$ > second; exec \"$@\"' sh \"$0\" {words}");
        let mut job =
            self.begin(&format!("{MPIRUN} -n 1 \"$0\" {words} --checkpoint-every 0s : -n 1 {second}"), folder);
        signal(self.read("second").trim().parse().unwrap(), name);
        job.code()
    }

    #[track_caller]
    fn interrupt_ranks(&self, words: &str, folder: &str) {
        let code = self.signal_a_rank(words, folder, "USR1");
        assert!(code == Some(130) && self.summary(folder)["status"] == "partial", "{code:?}: {}", self.read("log"));
    }
}

fn both_devices() -> [String; 2] {
    [gpu(), "--device cpu".into()]
}

/// Diffusion with varying coefficients, with each row linked to those at these `offsets`.
fn banded(rows: usize, offsets: &[usize]) -> String {
    let (mut diagonal, mut entries) = (vec![1e-3; rows], Vec::new());
    for (row, column) in
        (0..rows).flat_map(|row| offsets.iter().filter_map(move |offset| Some((row, row.checked_sub(*offset)?))))
    {
        let coupling = 1.0 + ((7 * row + 3 * column) % 11) as f64;
        [row, column].iter().for_each(|&end| diagonal[end] += coupling);
        entries.push(format!("{} {} {}\n", row + 1, column + 1, -coupling));
    }
    entries.extend(diagonal.iter().enumerate().map(|(row, entry)| format!("{0} {0} {entry}\n", row + 1)));
    format!("%%MatrixMarket matrix coordinate real symmetric\n{rows} {rows} {}\n{}", entries.len(), entries.concat())
}

#[test]
fn monte_carlo_results_do_not_depend_on_the_number_of_ranks() {
    let by_error =
        r#"--set histories=null --set 'stop.uncertainty={"result": "absorbed_energy", "relative": "0.5 %"}'"#;
    for (case, settings, device) in [
        ("photon", "", gpu()),
        ("photon", by_error, "--device cpu".into()),
        ("photon", "--set histories=2", gpu()),
        ("tasep", "--set times.1=200 --set samples=[2,331]", gpu()),
        ("tasep", "--set times=[5,50] --set samples=[100003,70]", "--device cpu".into()),
    ] {
        let desk = Desk::with(case);
        for ranks in 1..=3 {
            desk.on_ranks(ranks, &format!("run scene.json {device} {settings} --out {ranks}"));
            desk.assert_identical(&ranks.to_string(), "1");
        }
    }
}

#[test]
fn strips_of_a_matrix_give_its_solution_in_as_many_iterations() {
    let desk = Desk::empty();
    // The last matrix links every strip to every other.
    for (rows, offsets, flags) in [(3, &[1][..], ""), (1201, &[1, 37], ""), (401, &[1, 150, 330], "--set storage=csr")]
    {
        desk.write("a.mtx", banded(rows, offsets));
        for (device, precision) in [
            (gpu(), "mixed"),
            (format!("{} --portable", gpu()), "mixed"),
            (gpu(), "f64"),
            ("--device cpu".into(), "f64"),
        ] {
            if rows != 1201 && (device.contains("portable") || device == gpu() && precision == "f64") {
                continue;
            }
            let words =
                format!("solve a.mtx --tolerance 1e-10 {device} --set precision={precision} {flags} --overwrite --out");
            let iterations = |summary: &Value| summary["results"]["iterations"]["value"].as_f64().unwrap();
            let alone = desk.on_ranks(1, &format!("{words} 1"));
            for ranks in [2, 3] {
                let summary = desk.on_ranks(ranks, &format!("{words} {ranks}"));
                // x is all ones. The condition number is below 1e5.
                assert!(summary["results"]["max_error"]["value"].as_f64().unwrap() < 1e-10 * 1e5);
                assert!(summary["results"]["relative_residual"]["value"].as_f64().unwrap() <= 1e-10);
                // Refinement would hide a wrong product, but for the iterations that it takes.
                assert!(iterations(&summary) <= 1.1 * iterations(&alone) + 3.0, "{rows} rows, {device}: {summary}");
                assert_eq!(summary["warnings"].to_string().contains("wide_halo"), rows != 1201);
            }
        }
    }
}

#[test]
fn strips_of_a_plate_give_its_deflection_in_as_many_iterations() {
    let desk = Desk::with("plate");
    for device in both_devices() {
        let iterations = [1, 2, 3].map(|ranks| {
            let summary = desk.on_ranks(ranks, &format!("run scene.json {device} --overwrite --out {ranks}"));
            desk.assert_close(&ranks.to_string(), "1", &["max_deflection", "max_stress", "max_plastic_strain"], 1e-5);
            summary["results"]["peak_iterations"]["value"].as_f64().unwrap()
        });
        assert!(iterations.iter().all(|&own| own <= 1.1 * iterations[0]), "{iterations:?}");
    }
}

#[test]
fn a_run_goes_on_with_any_number_of_ranks() {
    let longer = format!("--set times.1={}", sized(3e4, 2e6));
    for (case, settings, results, tolerance) in [
        ("photon", "", &[][..], 0.0),
        ("tasep", &longer, &[], 0.0),
        ("linear", "", &["solution"], 1e-11 * 5e4),
        ("plate", "", &["max_deflection", "max_stress"], 1e-5),
    ] {
        let (desk, gpu) = (Desk::with(case), gpu());
        desk.on_ranks(1, &format!("run scene.json {gpu} {settings} --out whole"));
        desk.interrupt_ranks(&format!("run scene.json {gpu} {settings} --out run"), "run");
        desk.interrupt(&format!("resume run {gpu}"), "run", "TERM");
        desk.on_ranks(3, &format!("resume run {gpu}"));
        if tolerance == 0.0 {
            desk.assert_identical("run", "whole")
        } else {
            desk.assert_close("run", "whole", results, tolerance)
        }
    }
}

#[test]
fn a_rank_that_fails_ends_the_job_with_its_message() {
    let desk = Desk::with("photon");
    let pair =
        |second: &str| desk.launch(&format!("-n 1 \"$0\" run scene.json --device cpu : -n 1 \"$0\" run {second}"));
    pair("scene.json --device nonesuch").ends(2, "error: rank 1: --device nonesuch: there is no such device");
    pair("scene.json --device cpu --set seed=2").ends(2, "rank 1: this rank has another scene");
    pair(&format!("scene.json {}", gpu())).ends(2, "rank 1: this rank has another kind of device");
    desk.launch("-n 3 \"$0\" run absent.json").ends(2, "error: rank 0: cannot read absent.json");

    // One that is killed in the middle of the work.
    let endless = "run scene.json --device cpu --set histories=1e13 --out run";
    assert!(desk.signal_a_rank(endless, "run", "KILL").is_some_and(|code| code != 0));
    desk.interrupt("resume run --device cpu", "run", "TERM");
    desk.json("run scene.json --device cpu --out elsewhere/run", &["histories=9"]);
    std::fs::remove_file(desk.path("elsewhere/run/checkpoint")).unwrap();
    desk.launch("-n 1 -wdir elsewhere \"$0\" resume run : -n 1 \"$0\" resume run")
        .ends(2, "do not all see the same folder");
}

#[test]
fn what_cannot_be_divided_says_so() {
    for (case, flags, cause) in [
        ("heat", "", "this heat scene cannot be divided among 2 ranks: this solver runs on one process"),
        ("plate", "--set preconditioner=multigrid", "add --set preconditioner=jacobi"),
        ("linear", "--set preconditioner=multigrid", "multigrid runs on one process"),
    ] {
        let desk = Desk::with(case);
        desk.launch(&format!("-n 2 \"$0\" run scene.json --device cpu {flags}")).ends(2, cause);
        assert!(!desk.path("out").exists());
    }
}
