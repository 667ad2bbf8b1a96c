//! What is kept of each step.

use std::collections::HashMap;

use super::fields::{self, FIELDS, Field, Fields};
use crate::output::Export;
use crate::scene::units::{FORCE, NONE, PRESSURE, TIME};
use crate::solvers::plate::mesh::Site;
use crate::solvers::plate::model::Model;
use crate::solvers::plate::scene::{Footprint, Row};

#[derive(Clone, Copy)]
pub(super) enum Gauge {
    Time,
    Load,
    Pressure,
    /// The magnitude of a field, where that is largest.
    Max(Field),
    /// The deflection there, with its sign.
    Extreme,
    Probe(Field, Site),
    PlasticShare,
    /// Of one support, or of all.
    Reaction(Option<usize>),
}

/// A number that is read after each step.
pub(super) struct Channel {
    pub name: String,
    pub description: String,
    pub unit: &'static str,
    pub gauge: Gauge,
}

fn channels(model: &Model) -> Vec<Channel> {
    let setup = &model.setup;
    let channel = |name: &str, description: &str, unit, gauge| Channel {
        name: name.into(),
        description: description.into(),
        unit,
        gauge,
    };
    let max = |field: Field, description: &str| {
        channel(&format!("max_{}", FIELDS[field as usize].1), description, FIELDS[field as usize].3, Gauge::Max(field))
    };
    let mut channels = vec![
        max(Field::Deflection, "Largest deflection, either way"),
        max(Field::Stress, "Largest von Mises stress at the surface"),
        max(Field::Moment, "Largest principal moment, either way"),
        channel("load", "Sum of the loads", FORCE.unit, Gauge::Load),
    ];
    if matches!(setup.loading.loads[0].footprint, Footprint::Everywhere) {
        channels.push(channel("pressure", "Uniform pressure", PRESSURE.unit, Gauge::Pressure));
    }
    if setup.material.is_plastic() {
        channels.push(max(Field::PlasticStrain, "Largest equivalent plastic strain"));
        channels.push(channel(
            "plastic_share",
            "Share of the area whose surface has yielded",
            NONE,
            Gauge::PlasticShare,
        ));
    }
    for field in [Field::Deflection, Field::Stress, Field::MomentX, Field::MomentY, Field::MomentXy] {
        let (_, name, description, unit) = FIELDS[field as usize];
        channels.extend(setup.probes.iter().map(|probe| {
            channel(&format!("{name}.{}", probe.name), description, unit, Gauge::Probe(field, probe.site))
        }));
    }
    channels.push(channel("reaction", "Force borne by all supports", FORCE.unit, Gauge::Reaction(None)));
    for (index, support) in setup.supports.iter().enumerate().filter(|(_, support)| !support.bearing_nodes().is_empty())
    {
        channels.push(channel(
            &format!("reaction.{}", support.name),
            "Force borne by this support",
            FORCE.unit,
            Gauge::Reaction(Some(index)),
        ));
    }
    channels.push(channel("time", "Time", TIME.unit, Gauge::Time));
    channels.push(channel("extreme_deflection", "Largest deflection, with its sign", FIELDS[0].3, Gauge::Extreme));
    channels
}

/// The extremes over all steps, cut ones included.
#[derive(Clone, Copy, Default)]
pub(super) struct Peaks {
    pub deflection: f64,
    pub stress: f64,
    pub stress_node: usize,
    pub moment: f64,
    /// In N: the sum of the loads' magnitudes, and the gap between load and reaction.
    pub load: f64,
    pub imbalance: f64,
}

pub(crate) struct Log {
    pub(super) channels: Vec<Channel>,
    /// For each support: its nodes, with its share of each.
    bearings: Vec<Vec<(usize, f64)>>,
    /// All channels at each equilibrium, one after another; and where those of whole steps start.
    pub(super) readings: Vec<f64>,
    pub(super) whole_steps: Vec<usize>,
    /// The same at the last equilibrium.
    pub(super) latest: Vec<f64>,
    pub(super) peaks: Peaks,
    /// At the last equilibrium, and at the peak of the deflection.
    pub(super) fields: Fields,
    pub(super) peak_fields: Option<Fields>,
}

impl Log {
    pub fn new(model: &Model) -> Self {
        let nodes: Vec<Vec<u32>> = model.setup.supports.iter().map(|support| support.bearing_nodes()).collect();
        let mut owners = HashMap::new();
        nodes.iter().flatten().for_each(|&node| *owners.entry(node).or_insert(0.0) += 1.0);
        let bearings =
            nodes.iter().map(|nodes| nodes.iter().map(|node| (*node as usize, 1.0 / owners[node])).collect()).collect();
        let channels = channels(model);
        let start = |channel: &Channel| {
            if matches!(channel.gauge, Gauge::Time) { model.setup.loading.rows[0].time } else { 0.0 }
        };
        let latest = channels.iter().map(start).collect();
        Self {
            channels,
            bearings,
            readings: Vec::new(),
            whole_steps: Vec::new(),
            latest,
            peaks: Peaks::default(),
            fields: Fields::unloaded(model),
            peak_fields: None,
        }
    }

    pub(super) fn bearing_nodes(&self) -> usize {
        self.bearings.iter().map(Vec::len).sum()
    }

    pub fn steps(&self) -> usize {
        self.whole_steps.len()
    }

    /// `borne` is the load less the internal forces. A step that was cut is not `whole` before its end.
    pub fn add(&mut self, model: &Model, fields: Fields, loads: &Row, borne: &[f64], is_whole: bool) {
        let reaction = |nodes: &Vec<(usize, f64)>| {
            model.force_unit * nodes.iter().map(|(node, share)| share * borne[3 * node]).sum::<f64>()
        };
        let reactions: Vec<f64> = self.bearings.iter().map(reaction).collect();
        let ([load, gross], total) = (model.total_load(loads), reactions.iter().sum::<f64>());
        let [deflection, stress, moment] =
            [Field::Deflection, Field::Stress, Field::Moment].map(|field| fields.peak(field));
        let read = |channel: &Channel| match channel.gauge {
            Gauge::Time => loads.time,
            Gauge::Load => load,
            Gauge::Pressure => loads.sizes[0],
            Gauge::Max(Field::Deflection) => deflection.1,
            Gauge::Max(Field::Stress) => stress.1,
            Gauge::Max(Field::Moment) => moment.1,
            Gauge::Max(field) => fields.peak(field).1,
            Gauge::Extreme => fields.nodes[deflection.0][Field::Deflection as usize],
            Gauge::Probe(field, site) => fields.at(model, field, site),
            Gauge::PlasticShare => fields.plastic_share,
            Gauge::Reaction(support) => support.map_or(total, |support| reactions[support]),
        };
        self.latest = self.channels.iter().map(read).collect();
        self.whole_steps.extend(is_whole.then_some(self.readings.len()));
        self.readings.extend(&self.latest);

        let peaks = &mut self.peaks;
        (peaks.load, peaks.imbalance) = (peaks.load.max(gross), peaks.imbalance.max((total - load).abs()));
        peaks.moment = peaks.moment.max(moment.1);
        if stress.1 > peaks.stress {
            (peaks.stress_node, peaks.stress) = stress;
        }
        let before = std::mem::replace(&mut self.fields, fields);
        if deflection.1 >= peaks.deflection * (1.0 - 1e-6) {
            (peaks.deflection, self.peak_fields) = (peaks.deflection.max(deflection.1), None);
        } else {
            self.peak_fields.get_or_insert(before);
        }
    }

    pub(super) fn latest(&self, name: &str) -> Option<f64> {
        Some(self.latest[self.channels.iter().position(|channel| channel.name == name)?])
    }

    /// The last equilibrium, as the frame of `row`.
    pub fn frame(&self, model: &Model, row: usize) -> Export {
        Export::Frame {
            surface: model.surface.clone(),
            time: self.latest("time").filter(|_| model.setup.loading.is_history),
            number: row,
            fields: fields::present(model).iter().map(|&(field, name, ..)| (name, self.fields.values(field))).collect(),
        }
    }

    pub fn save(&self) -> Vec<f64> {
        let Peaks { deflection, stress, stress_node, moment, load, imbalance } = self.peaks;
        let head = [deflection, stress, stress_node as f64, moment, load, imbalance, self.peak_fields.is_some().into()];
        let [now, then] =
            [&self.fields, self.peak_fields.as_ref().unwrap_or(&self.fields)].map(|fields| fields.nodes.as_flattened());
        let whole_steps: Vec<f64> = [self.steps()].iter().chain(&self.whole_steps).map(|&count| count as f64).collect();
        [&head, now, then, &self.latest, &whole_steps, &self.readings].concat()
    }

    /// `None` if `saved` is of another plate.
    pub fn restore(&mut self, saved: &[f64]) -> Option<()> {
        let (&[deflection, stress, node, moment, load, imbalance, has_peak], mut rest) = saved.split_first_chunk()?;
        self.peaks = Peaks {
            deflection,
            stress,
            stress_node: (node as usize).min(self.fields.nodes.len() - 1),
            moment,
            load,
            imbalance,
        };
        let mut peak_fields = self.fields.clone();
        for part in [self.fields.nodes.as_flattened_mut(), peak_fields.nodes.as_flattened_mut(), &mut self.latest] {
            part.copy_from_slice(rest.split_off(..part.len())?);
        }
        let steps = *rest.split_off_first()? as usize;
        self.whole_steps = rest.split_off(..steps)?.iter().map(|&start| start as usize).collect();
        (self.peak_fields, self.readings) = ((has_peak > 0.0).then_some(peak_fields), rest.into());
        Some(())
    }
}
