//! Parameter studies.

use super::*;

fn sweep(desk: &Desk, flags: &[&str]) -> Outcome {
    Outcome::of(desk.command().args(["run", "scene.json"]).args(gpu().split(' ')).args(flags))
}

fn column(desk: &Desk, heading: &str) -> Vec<String> {
    let mut table = csv::Reader::from_path(desk.path("out/scene/sweep.csv")).unwrap();
    let place =
        table.headers().unwrap().iter().position(|own| own == heading).unwrap_or_else(|| panic!("no {heading}"));
    table.records().map(|row| row.unwrap()[place].into()).collect()
}

fn numbers(desk: &Desk, heading: &str) -> Vec<f64> {
    column(desk, heading).iter().map(|cell| cell.parse().unwrap_or(f64::NAN)).collect()
}

/// A bar with the power P spread over its length L, and one end held, is hotter at the other by P L / (2 k A).
#[test]
fn a_grid_of_variants_follows_its_closed_form_and_is_not_run_twice() {
    let desk = Desk::with("heat_steady");
    let plain = ["--set", "sources.coil.r=null", "--set", "materials.steel.conductivity=1"];
    let grid = |powers: &str, more: &[&str]| {
        sweep(
            &desk,
            &[&plain, &["--sweep", powers, "--sweep", "materials.steel.conductivity=[40, \"80 W/m/K\"]"], more]
                .concat(),
        )
    };
    grid("sources.coil.power=100W, 0.2 kW", &[]).ends(0, "[4/4]");
    let (powers, conductivities) =
        (numbers(&desk, "sources.coil.power [W]"), numbers(&desk, "materials.steel.conductivity [W/m/K]"));
    assert_eq!((&powers[..], &conductivities[..]), (&[100.0, 100.0, 200.0, 200.0][..], &[40.0, 80.0, 40.0, 80.0][..]));
    for ((power, conductivity), hottest) in powers.iter().zip(conductivities).zip(numbers(&desk, "max_temperature [K]"))
    {
        let rise = power * 0.02 / (2.0 * conductivity * std::f64::consts::PI * 1e-4);
        assert!(((hottest - 300.0) / rise - 1.0).abs() < 1e-6, "{hottest} K for a rise of {rise}");
    }
    assert!(desk.read("out/scene/sweep.max_temperature.svg").contains("conductivity = 80 W/m/K"));
    assert!(
        column(&desk, "folder").iter().all(|folder| desk.path(&format!("out/scene/{folder}/report.html")).exists())
    );

    let skipped = |outcome: Outcome| (outcome.code, outcome.stderr.matches("skipped").count());
    assert_eq!(skipped(grid("sources.coil.power=50W,100W,0.2 kW", &[])), (0, 4));
    assert_eq!(column(&desk, "status"), ["complete"; 6]);
    desk.write("scene.json", desk.read("scene.json").replace("\"temperature\": 300", "\"temperature\": 310"));
    grid("sources.coil.power=100W", &[]).ends(2, "of another scene or other parameters; replace it with --overwrite");
    assert_eq!(column(&desk, "status"), ["complete"; 6]);
    assert_eq!(skipped(grid("sources.coil.power=100W", &["--overwrite"])), (0, 0));
    assert!((numbers(&desk, "min_temperature [K]")[0] - 310.0).abs() < 1e-9);
    desk.call("run scene.json", &[]).ends(2, "there is a study here already");
}

#[test]
fn zipped_variants_equal_single_runs_and_one_that_fails_stops_no_other() {
    let desk = Desk::with("photon");
    let flags = ["--sweep", "bodies.disc.material=Co,=Xx/..,CO", "--sweep", "histories=2e3,3e3,4e3", "--zip", "--json"];
    let outcome =
        sweep(&desk, &[&flags[..], &["--set", r#"materials.CO={"formula": "CO", "density": "1 g/cm3"}"#]].concat());
    outcome.ends(1, "1 of 3 variants did not pass");
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap(), desk.summary("out/scene"));
    assert_eq!(column(&desk, "status"), ["complete", "failed", "complete"]);
    assert_eq!(column(&desk, "bodies.disc.material"), ["Co", "'=Xx/..", "CO"]);
    assert!(desk.read("out/scene/sweep.absorbed_energy.svg").contains(">CO</text>"));
    assert!(column(&desk, "fault")[1].contains("unknown material"));

    let single =
        desk.json(&format!("run scene.json {} --out single", gpu()), &["bodies.disc.material=Co", "histories=2e3"]);
    let gathered = ["absorbed_energy [keV]", "absorbed_energy.sigma [keV]"].map(|heading| numbers(&desk, heading)[0]);
    assert_eq!(gathered, ["value", "sigma"].map(|key| single["results"]["absorbed_energy"][key].as_f64().unwrap()));
}

#[test]
fn a_stopped_study_goes_on_within_its_variant() {
    let desk = Desk::with("heat");
    let study = format!("run scene.json {} --sweep sources.coil.power=100W,200W", gpu());
    let first = "out/scene/sources.coil.power=100W";
    // Its first frame is not written again.
    let stamp = || desk.path(first).join("fields.0000.vtr").metadata().and_then(|own| own.modified()).ok();
    let mut running = desk.begin(&format!("exec \"$0\" {study}"), first);
    wait_until(|| stamp().is_some());
    assert_eq!(running.stop("INT"), Some(130));
    assert_eq!(column(&desk, "status"), ["partial", "not begun"]);
    assert_eq!(column(&desk, "sources.coil.power [W]"), ["100.0", "200W"]);
    let before = stamp();
    desk.json(&study, &[]);
    let whole = desk.json(&format!("run scene.json {} --out whole", gpu()), &[]);
    desk.assert_identical(first, "whole");
    assert_eq!(stamp(), before);
    let last = whole["results"]["temperature.top"]["value"].as_array().unwrap().last().unwrap();
    assert_eq!(*last, numbers(&desk, "temperature.top.last [K]")[0]);
}

#[test]
fn a_study_that_makes_no_sense_is_refused_and_leaves_nothing() {
    let desk = Desk::with("photon");
    for (flags, cause) in [
        ("--sweep seed", "expected PATH=A,B,C"),
        ("--sweep seed=1,,2", "a value is missing"),
        ("--sweep seed=[]", "a value is missing"),
        ("--sweep seed=[1,2", "not a valid JSON array"),
        ("--sweep seed=1,2,1", "the variant seed=1 is repeated"),
        ("--sweep seed=1 --sweep seed=2", "this path is swept twice"),
        ("--sweep seed=1,2 --sweep histories=5 --zip", "seed has 2 and histories has 1"),
        ("--sweep sead=1,2", "did you mean \"seed\"?"),
        ("--sweep seed=1,2 --shard 0/2", "cannot be used with"),
        ("--checkpoint-every 60", "expected a time with its unit"),
    ] {
        desk.call(&format!("run scene.json --device cpu {flags}"), &[]).ends(2, cause);
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn a_variant_is_replaced_when_its_inputs_change_and_only_then() {
    let desk = Desk::with("tasep");
    let study = |flags: &str| desk.call(&format!("run scene.json --device cpu --set times=[9,50] {flags}"), &[]);
    study("--sweep hop_probability=0.5,1 --sweep seed=1,2").ends(0, "report");
    assert_eq!(numbers(&desk, "samples.sites=70.last [1]"), [331.0; 4]);
    assert_eq!(study("--sweep seed=1,2 --sweep hop_probability=0.5,1").stderr.matches("skipped").count(), 4);
    study("--sweep seed=1,2 --sweep hop_probability=0.5,1 --set samples=70 --overwrite").ends(0, "report");
    assert_eq!(numbers(&desk, "samples.sites=70.last [1]"), [70.0; 4]);

    let desk = Desk::with("linear");
    let study =
        |flags: &str| desk.call(&format!("run scene.json --device cpu --sweep tolerance=1e-3,1e-9{flags}"), &[]);
    study("").ends(0, "report");
    let table = desk.read("out/scene/sweep.csv");
    desk.write("chain.mtx", desk.read("chain.mtx").replace("\n1 1 8", "\n1 1 9"));
    study("").ends(2, "the run here has other inputs; replace it with --overwrite");
    assert_eq!(desk.read("out/scene/sweep.csv"), table);
    study(" --overwrite").ends(0, "report");
}
