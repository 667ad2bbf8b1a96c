//! `space_charge`.

use glam::DVec3;

use super::values::{corners, number_or, positive, quantity_or};
use crate::error::Result;
use crate::scene::Field;
use crate::scene::units::constants::SPEED_OF_LIGHT;
use crate::scene::units::{LENGTH, TIME};
use crate::solvers::beam::model::{Model, Run};
use crate::solvers::beam::space_charge::{Extent, Periodic, REACH, SpaceCharge};

fn nodes(field: &Field) -> Result<[usize; 3]> {
    let one = |field: &Field| {
        let count = Some(field.count(8..=512)?).filter(|count| count.is_power_of_two());
        count.map(|count| count as f64).ok_or_else(|| field.error("must be a power of two"))
    };
    field.assume("nodes", 32);
    let nodes =
        field.optional("nodes", |field| if field.is_list() { field.array(one) } else { Ok([one(field)?; 3]) })?;
    Ok(nodes.unwrap_or([32.0; 3]).map(|count| count as usize))
}

/// `None` for `false`, and for a bunch whose charge is given as zero.
pub(super) fn read(field: &Field, bunch: &Field, model: &Model, run: &Run) -> Result<Option<SpaceCharge>> {
    match field.flag() {
        Ok(false) => return Ok(None),
        Ok(true) => {}
        Err(_) if !field.is_object() => {
            return Err(field.error(r#"expected true, false or keys such as {"nodes": 32}"#));
        }
        Err(_) => field.keys(&["nodes", "boundary", "every", "reach", "size", "box", "periodic_until"])?,
    }
    let (clock, continuous) = (run.clock, run.bunch.continuous);
    if run.bunch.charge == 0.0 && bunch.get("current").or(bunch.get("charge")).is_none() {
        return Err(field.error("give the bunch a \"current\" or a \"charge\""));
    }
    let extent = match field.at_most_one(&["reach", "size", "box"])? {
        Some(("size", size)) if continuous => {
            let [x, y] = size.array(|side| positive(side, LENGTH))?;
            let period = run.bunch.reference.velocity().length() / model.rf.frequency.unwrap_or(f64::NAN);
            Extent::Following { size: DVec3::new(x, y, period) }
        }
        Some(("size", size)) => Extent::Following { size: size.array(|side| positive(side, LENGTH))?.into() },
        Some(("box", fixed)) if continuous => {
            return Err(fixed.error("the grid of a continuous beam moves with it; give a \"size\""));
        }
        Some(("box", fixed)) => {
            corners(&fixed).map(|bounds| Extent::Fixed { center: bounds.center(), size: bounds.size() })?
        }
        _ => Extent::Fitted { reach: number_or(field, "reach", 1.0..=1000.0, REACH)? },
    };
    let mut periodic = None;
    if let Some(frequency) = model.rf.frequency.filter(|_| continuous) {
        let until = quantity_or(
            field,
            "periodic_until",
            TIME,
            clock.time(run.reference.straight_steps.min(clock.steps).into()),
        )?;
        let until = ((until - clock.start) / clock.step).round() as u32;
        periodic = Some(Periodic {
            wavelength: SPEED_OF_LIGHT / frequency,
            until: if until >= clock.steps { u32::MAX } else { until },
        });
    } else if let Some(idle) = field.get("periodic_until") {
        return Err(idle.error("this is for a \"continuous\" beam"));
    }
    let settings = SpaceCharge {
        grounded: field.choice_or_first("boundary", &[("open", false), ("grounded", true)])?,
        every: field.count_or("every", 1..=1_000_000, 1)? as u32,
        extent,
        periodic,
        ..SpaceCharge::new(nodes(field)?, &model.species, run.bunch.count(), run.bunch.charge)
    };
    Ok(Some(settings).filter(|_| run.bunch.charge > 0.0))
}
