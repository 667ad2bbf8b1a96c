//! Against Geant4, TG-195, NIST and ANS-6.4.3.

use std::f64::consts::PI;

use super::*;

/// Runs a scene of `scenes/verification/photon/` in each way that it can be run.
fn verify(name: &str, small: f64) {
    let path = format!("scenes/verification/photon/{name}.json");
    let mut ways = vec![
        (gpu().clone(), "estimator=analog", 1e9),
        (gpus()[1].clone(), "kernels=staged", 1e8),
        (cpu(), "estimator=analog", 4e6),
    ];
    if !name.starts_with("nai") {
        ways.extend([(gpus()[1].clone(), "estimator=weighted", 2e8), (cpu(), "estimator=weighted", 2e6)]);
    }
    for (device, setting, full) in ways {
        let summary =
            finish(&Scene::load(&path, &[setting, &format!("histories={}", sized(small, full))]).unwrap(), &device);
        for check in summary.checks() {
            println!("{name} on {} with {setting}: {}: {}", device.name(), check.name(), check.detail());
            assert!(check.passed(), "{name} on {} with {setting}: {check:?}", device.name());
        }
    }
}

#[test]
fn aluminium_slab() {
    verify("al_slab_100keV_normal", 4e5);
}

#[test]
fn aluminium_slab_at_45_degrees() {
    verify("al_slab_100keV_45deg", 4e5);
}

#[test]
fn water_cylinder() {
    verify("water_cyl_60keV", 2e5);
}

#[test]
fn lead_foil() {
    verify("pb_foil_100keV", 2e5);
}

#[test]
fn iron_slab() {
    verify("fe_slab_5MeV", 1e5);
}

#[test]
fn sodium_iodide_crystal() {
    verify("nai_3x3_662keV", 5e5);
}

#[test]
fn water_sphere() {
    verify("water_sphere_1MeV", 1e5);
}

#[test]
fn tg195_case_2() {
    verify("tg195_case2_56keV", 3e5);
}

/// The ratios are from AAPM TG-195, as transcribed in DXMClib.
#[test]
fn tg195_case_1_half_value_layers() {
    for (energy, filters) in [(30.0, [(0.2273, 0.5003), (0.4546, 0.2505)]), (100.0, [(1.511, 0.499), (3.022, 0.249)])] {
        let kerma = |material: &str, thickness: f64| {
            let keys = json!({
                "bodies": [
                    {"name": "filter", "material": material, "shape": {"cylinder": {"radius": 2, "z": [10.0, 10.0 + thickness]}}},
                    {"name": "detector", "material": "air", "shape": {"cylinder": {"radius": 0.5, "z": [99.995, 100.005]}}},
                    {"name": "room", "material": "air", "priority": 1, "shape": {"sphere": {"radius": 200}}},
                ],
                "source": {
                    "beam": {"cone": {"position": [0, 0, 0], "direction": [0, 0, 1], "half_angle": format!("{} rad", 0.005_f64.atan())}},
                    "spectrum": {"lines": [{"energy": energy}]},
                },
                "estimator": "weighted", "histories": sized(2e4, 1e8),
                "tallies": {"kerma": {"score": "air_kerma", "body": "detector"}},
            });
            one(&run(keys, gpu()), "tally.kerma")
        };
        let open = kerma("air", 1.0);
        for (thickness, published) in filters {
            let filtered = kerma("Al", thickness);
            let ratio = (filtered.0 / open.0, filtered.1.hypot(open.1) / open.0);
            assert_exact(ratio, published, 0.005, &format!("TG-195 case 1, {energy} keV, {thickness} cm"));
        }
    }
}

#[test]
fn thin_foils_give_the_energy_absorption_coefficients_of_nist() {
    let energies = [30.0, 60.0, 100.0, 300.0, 600.0, 1000.0];
    let oxygen = [0.1729, 0.03207, 0.02355, 0.02877, 0.02957, 0.02794];
    let aluminium = [0.8778, 0.1099, 0.03794, 0.02816, 0.02851, 0.02686];
    for (material, mu_en) in [("O", oxygen), ("Al", aluminium)] {
        for (device, histories) in both(3e5, 1e8) {
            let mut source = pencil([0.0; 3], [0.0, 0.0, 1.0], 1.0);
            source["spectrum"]["lines"] =
                energies.iter().map(|energy| json!({"energy": energy, "intensity": 1})).collect();
            let keys = json!({
                "materials": {"foil": {"name": material, "density": 1}}, "bodies": slab("foil", 1e-4),
                "source": source, "estimator": "weighted", "histories": histories,
                "tallies": {"kerma": {"score": "energy", "bins": {"source_energy": {"edges": [30, 60, 100, 300, 600, 1000, 1001]}}}},
            });
            for ((absorbed, energy), mu_en) in
                read(&run(keys, &device), "tally.kerma").into_iter().zip(energies).zip(mu_en)
            {
                assert_exact(
                    absorbed,
                    1e-4 * energy * mu_en,
                    0.01,
                    &format!("thin-foil kerma, {material} at {energy} keV"),
                );
            }
        }
    }
}

/// The geometric-progression fit of ANSI/ANS-6.4.3-1991 for water at 1 MeV, as transcribed in ZapMeNot.
fn buildup(paths: f64) -> f64 {
    let (b, c, a, x, d) = (2.103, 1.441, -0.089, 14.22, 0.0378);
    let k = c * paths.powf(a) + d * ((paths / x - 2.0).tanh() + 2f64.tanh()) / (1.0 + 2f64.tanh());
    1.0 + (b - 1.0) * (k.powf(paths) - 1.0) / (k - 1.0)
}

#[test]
fn buildup_in_water_to_six_mean_free_paths() {
    let shells = json!({"radius": bins(0.0, 84.0, 12)});
    let keys = json!({
        "bodies": [{"name": "water", "material": "water", "shape": {"sphere": {"radius": 140}}}],
        "source": {"beam": {"isotropic": {"position": [0, 0, 0]}}, "spectrum": {"lines": [{"energy": 1000}]}},
        "histories": sized(1e5, 1e8),
        "tallies": {"energy": {"score": "energy", "bins": shells}, "air": {"score": "air_kerma", "bins": shells}},
    });
    let summary = run(keys, gpu());
    // NIST: μ of water, and μ_en/ρ of water and of air.
    let (mu, water_en, air_en) = (0.07072, 0.03103, 0.02789);
    for (shell, (energy, air)) in
        read(&summary, "tally.energy").into_iter().zip(read(&summary, "tally.air")).enumerate()
    {
        let (inner, outer) = (7.0 * shell as f64, 7.0 * (shell + 1) as f64);
        let paths = (0..700).map(|i| mu * (inner + 0.01 * (f64::from(i) + 0.5)));
        let energy_track: f64 = paths.map(|paths| 1000.0 * (-paths).exp() * buildup(paths) * 0.01).sum();
        assert_exact(energy, water_en * energy_track, 0.03, &format!("buildup, energy in shell {shell}"));
        let volume = 4.0 / 3.0 * PI * (outer.powi(3) - inner.powi(3));
        assert_exact(
            air,
            air_en * energy_track / volume * 1.602_176_634e-13,
            0.03,
            &format!("buildup, air kerma in shell {shell}"),
        );
    }
}
