//! Beams, spectra and absolute strengths.

use std::f64::consts::PI;

use super::*;

/// A sheet of vacuum, whose escapes show where the beam crosses z = 10 cm.
fn screen() -> Value {
    json!([{"name": "screen", "material": "vacuum", "shape": {"box": {"x": [-99, 99], "y": [-99, 99], "z": [9, 10]}}}])
}

/// Of the rectangle from the foot of the source to (x, y), 10 cm away.
fn solid_angle(x: f64, y: f64) -> f64 {
    (x * y / (10.0 * (x * x + y * y + 100.0).sqrt())).atan()
}

#[test]
fn beams_fill_their_fields_evenly() {
    // The share of each beam that crosses 0 < x < 4, 0 < y < 2.
    let patch = solid_angle(4.0, 2.0);
    for (beam, share) in [
        (json!({"isotropic": {"position": [0, 0, 0]}}), patch / (4.0 * PI)),
        (json!({"cone": {"position": [0, 0, 0], "direction": [0, 0, 1], "half_angle": "60 deg"}}), patch / PI),
        (
            json!({"collimated": {"position": [0, 0, 0], "center": [0, 0, 10], "size": [30, 12]}}),
            patch / (4.0 * solid_angle(15.0, 6.0)),
        ),
        (json!({"disc": {"center": [-7.5, 0, 0], "radius": 5, "direction": [3, 0, 4]}}), 8.0 * 0.8 / (25.0 * PI)),
        (json!({"rectangle": {"center": [0, 0, 0], "size": [10, 2], "direction": [0, 0, 1]}}), 4.0 / 20.0),
        (
            json!({"rectangle": {"center": [0, 0, 0], "size": [10, 2], "direction": [0, 0, 1], "width_direction": [0, 1, 0]}}),
            2.0 / 20.0,
        ),
    ] {
        for (device, histories) in both(2e5, 1e9) {
            let keys = json!({
                "bodies": screen(), "source": {"beam": beam, "spectrum": {"lines": [{"energy": 60}]}}, "histories": histories,
                "tallies": {"patch": {"score": "escape", "face": "z_max", "bins": {"x": bins(0.0, 4.0, 1), "y": bins(0.0, 2.0, 1)}}},
            });
            assert_exact(one(&run(keys, &device), "tally.patch"), share, 0.0, &beam.to_string());
        }
    }
}

#[test]
fn spectra_are_sampled_as_declared() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spectrum.csv");
    std::fs::write(&path, "E [MeV];N\r\n0,01;1\r\n0,02;3\r\n0,04;0\r\n").unwrap();
    let file = |intensity: &str| json!({"file": path, "energy_unit": "MeV", "intensity": intensity});
    // The shares of [5, 15), [15, 20) and [20, 50) keV.
    for (spectrum, shares) in [
        (file("lines"), [0.25, 0.0, 0.75]),
        (file("per_bin"), [0.25, 0.25, 0.5]),
        (file("per_keV"), [0.15, 0.25, 0.6]),
        (
            json!({"groups": [{"from": 10, "to": 20, "intensity": 4}, {"from": 20, "to": 50, "intensity": 1}]}),
            [0.4, 0.4, 0.2],
        ),
    ] {
        for (device, histories) in both(1e5, 1e9) {
            let mut source = pencil([0.0; 3], [0.0, 0.0, 1.0], 1.0);
            source["spectrum"] = spectrum.clone();
            let tallies = json!({"seen": {"score": "escape", "bins": {"energy": {"edges": [5, 15, 20, 50]}}}});
            let summary =
                run(json!({"bodies": screen(), "source": source, "histories": histories, "tallies": tallies}), &device);
            for (bin, share) in read(&summary, "tally.seen").into_iter().zip(shares) {
                assert_exact(bin, share, 0.0, &spectrum.to_string());
            }
            assert_agrees(one(&summary, "escaped_energy"), one(&summary, "source_energy"), 0.0, "the mean energy");
        }
    }
}

#[test]
fn an_activity_gives_one_dose_rate_however_the_source_is_collimated() {
    // One and a half photons a decay, 50 cm from a ball of air. NIST gives its μ_en/ρ.
    let lines = json!({"lines": [{"energy": 1000, "intensity": 1}, {"energy": 2000, "intensity": "50 %"}]});
    let exact = 1e9 / (4.0 * PI * 2500.0) * (1000.0 * 0.02789 + 0.5 * 2000.0 * 0.02345) * 1.602_176_634e-13;
    for beam in [
        json!({"isotropic": {"position": [0, 0, -50]}}),
        json!({"cone": {"position": [0, 0, -50], "direction": [0, 0, 1], "half_angle": "2 deg"}}),
        json!({"collimated": {"position": [0, 0, -50], "center": [0, 0, 0], "size": [3, 2.5]}}),
    ] {
        let keys = json!({
            "bodies": [{"name": "ball", "material": "air", "shape": {"sphere": {"radius": 1}}}],
            "source": {"beam": beam, "spectrum": lines, "activity": "1 GBq", "duration": "1 h"},
            "estimator": "weighted", "histories": sized(2e5, 1e8), "tallies": {"kerma": {"score": "air_kerma", "body": "ball"}},
        });
        let summary = run(keys, gpu());
        assert_exact(one(&summary, "tally_rate.kerma"), exact, 0.001, "air kerma rate");
        // Total kerma exceeds collision kerma by what electrons radiate: under 1 % here.
        assert_exact(one(&summary, "dose_rate.ball"), exact, 0.01, "dose rate");
        assert_exact(
            (one(&summary, "dose_total.ball").0, 0.0),
            3600.0 * one(&summary, "dose_rate.ball").0,
            1e-12,
            "dose",
        );
    }
}

#[test]
fn any_beam_takes_a_number_of_photons() {
    for strength in [json!({"photons": 6e10}), json!({"photon_rate": "1e9 1/s", "duration": "1 min"})] {
        let mut source = pencil([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], 100.0);
        source.as_object_mut().unwrap().extend(strength.as_object().unwrap().clone());
        let tallies = json!({"all": {"score": "energy"}});
        let summary =
            run(json!({"bodies": slab("PMMA", 1.0), "source": source, "histories": 1e4, "tallies": tallies}), &cpu());
        assert_exact((one(&summary, "tally_total.all").0, 0.0), 6e10 * one(&summary, "tally.all").0, 1e-12, "total");
    }
}

#[test]
fn a_body_that_no_photon_reaches_is_warned_of() {
    let is_warned = |lead: f64| {
        let bodies = json!([
            {"name": "wall", "material": "Pb", "shape": {"slab": {"z": [0, lead]}}},
            {"name": "person", "material": "water", "shape": {"slab": {"z": [10, 20]}}},
        ]);
        let keys =
            json!({"bodies": bodies, "source": pencil([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], 100.0), "histories": 1e4});
        has_warning(&run(keys, &cpu()), "few_scores")
    };
    // 0.6 and 60 mean free paths.
    assert!(!is_warned(0.01) && is_warned(1.0));
}

#[test]
fn a_fluence_gives_a_dose_and_leaves_results_per_photon_alone() {
    let with = |strength: Option<&str>| {
        let mut source = json!({"beam": {"disc": {"center": [0, 0, -1], "radius": 2, "direction": [0, 0, 1]}}, "spectrum": {"lines": [{"energy": 30}]}});
        strength.inspect(|fluence| source["fluence"] = json!(fluence));
        let keys = json!({
            "bodies": [{"name": "foil", "material": "Al", "shape": {"cylinder": {"radius": 2, "z": [0, 1e-4]}}}],
            "source": source, "estimator": "weighted", "histories": sized(1e5, 1e7),
            "tallies": {"rings": {"score": "dose", "bins": {"r": bins(0.0, 2.0, 2), "z": bins(0.0, 1e-4, 1)}}},
        });
        run(keys, gpu())
    };
    let (plain, absolute) = (with(None), with(Some("1e10 /cm2")));
    assert_eq!(read(&plain, "dose.foil"), read(&absolute, "dose.foil"));
    // NIST: μ_en/ρ = 0.8778 cm²/g, which thin-foil kerma meets within 1 %.
    let exact = 1e10 * 30.0 * 0.8778 * 1.602_176_634e-13;
    for dose in read(&absolute, "tally_total.rings").into_iter().chain([one(&absolute, "dose_total.foil")]) {
        assert_exact(dose, exact, 0.01, "dose from a fluence");
    }
}
