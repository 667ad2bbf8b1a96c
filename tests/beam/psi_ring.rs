//! The PSI Ring cyclotron, in its measured field.

use super::samples::sample;
use super::*;

fn magnet() -> Option<Value> {
    Some(json!({
        "median_plane": {"file": sample("beam/files/psi_ring_s03av.nar")?, "format": "psi_ring", "symmetry": 8},
    }))
}

fn fixpo(name: &str) -> Vec<Vec<f64>> {
    let text = std::fs::read_to_string(sample(&format!("beam/files/psi_ring_fixpo_{name}.dat")).unwrap()).unwrap();
    let rows = text.lines().map(|line| Vec::from_iter(line.split_whitespace().map(|number| number.parse().unwrap())));
    rows.filter(|row| !row.is_empty()).collect()
}

#[test]
fn closed_orbits_agree_with_fixpo() {
    let Some(magnet) = magnet() else { return };
    let (orbits, tunes) = (fixpo("orbits"), fixpo("tunes"));
    let energies = Vec::from_iter(orbits.iter().map(|row| 1e3 * row[0]));
    assert_eq!(energies.len(), 230);
    let summary = run(json!({"fields": [magnet], "closed_orbits": {"energies": energies}}), &cpu());
    for (name, peer, column, unit, most, rms) in [
        ("orbit.radius", &orbits, 1, 1e-3, 1.5e-4, 1.5e-4),
        ("orbit.radial_momentum", &orbits, 2, 1e-3, 2e-5, 2e-5),
        ("orbit.radial_tune", &tunes, 1, 1.0, 0.004, 0.001),
        ("orbit.vertical_tune", &tunes, 2, 1.0, 0.004, 0.001),
    ] {
        let errors = Vec::from_iter(
            values(&summary, name).iter().zip(peer).map(|(ours, row)| (ours - unit * row[column]).abs()),
        );
        assert_near(
            errors.iter().copied().max_by(f64::total_cmp).unwrap(),
            0.0,
            most,
            &format!("{name}, largest error"),
        );
        assert_near(
            (errors.iter().map(|error| error * error).sum::<f64>() / 230.0).sqrt(),
            0.0,
            rms,
            &format!("{name}, rms error"),
        );
    }
}

#[test]
fn one_turn_at_1_ma_agrees_with_opal() {
    let Some(magnet) = magnet() else { return };
    // OPAL's phases are lags, and its gaps lie to the right of a radius.
    let gap = |azimuth: f64, offset: f64, width: f64, voltage: f64, harmonic: f64, lag: f64, cavity: &str| {
        let profile = sample(&format!("beam/files/psi_ring_{cavity}_cavity.dat"));
        json!({
            "gap": {"voltage": voltage, "width": width, "offset": -offset, "from": 1.9, "to": 4.5, "profile": profile},
            "azimuth": format!("{azimuth} deg"), "frequency": harmonic * 50.65e6, "phase": format!("{} deg", -lag),
        })
    };
    let mut fields = vec![magnet, gap(170.0, 0.452, 0.25, 0.4032e6, 3.0, 149.4281, "flattop")];
    let main = [(35.0, 139.4281), (125.0, 319.4281), (215.0, 139.4281), (305.0, 319.4281)];
    fields.extend(main.map(|(azimuth, lag)| gap(azimuth, 0.416, 0.22, 0.9e6, 1.0, lag, "main")));
    let scene = json!({
        "rf_frequency": 50.65e6, "harmonic": 6, "fields": fields, "tracking": {"turns": 1, "steps_per_turn": 400},
        "bunch": {
            "particles": sized(2e4, 1e5), "energy": 72e3, "position": [2.13, 0, 0],
            "direction": [-1.74e-4, momentum(72e3), 0],
            "gaussian": {"sigma": [1.96523e-3, 1.97483e-3, 1.98395e-3], "cutoff": 3.12}, "current": 1e-3,
        },
        "space_charge": {"nodes": [32, 16, 32], "every": 5},
    });
    for device in [gpu(), &cpu()] {
        let summary = run(scene.clone(), device);
        for (ours, opal) in values(&summary, "bunch.rms_size").iter().zip([3.9321e-3, 1.429e-3, 1.3261e-3]) {
            assert_within(*ours, opal, 0.025, "size in the PSI Ring");
        }
        assert_near(one(&summary, "bunch.energy"), 74329.23, 2.0, "energy in the PSI Ring, in keV");
    }
}
