//! A comparison in a few sentences. None claims a difference that its interval does not support.

use super::effects::{self, Effect};
use super::table::{amount, counted, percent, ratio};
use crate::engine::Technique;
use crate::model::Verdict;
use crate::study::ablations::{FULL, left_out};
use crate::study::groups::absent_keys;
use crate::study::paired::{Cost, Estimate};
use crate::study::rows::memo_curves;
use crate::study::{Comparison, Entrant, size_name};

const MOST_CURVES: usize = 12;

/// What casts doubt on the figures.
pub fn warnings(comparison: &Comparison) -> Vec<String> {
    let faults = comparison.faults.iter().map(|(&index, (cases, first))| {
        format!(
            "{} gave no verdict on {}: {first}.",
            comparison.entrants()[index].name,
            counted(*cases, "case")
        )
    });
    let unpaired = comparison.cases() - comparison.whole.splits[0].ran.cases;
    let unpaired = (unpaired > 0).then(|| {
        format!(
            "Some configuration has no record of {}, which no ratio or mean covers.",
            counted(unpaired, "case")
        )
    });
    let absent = absent_keys(&comparison.by, comparison.groups.keys());
    comparison.disputes.iter().cloned().chain(faults).chain(unpaired).chain(absent).collect()
}

/// How the entrant `other` differs from the entrant `base`, and why.
pub fn all(comparison: &Comparison, pair @ [base, other]: [usize; 2]) -> Vec<String> {
    let [base, other] = [base, other].map(|index| &comparison.entrants()[index]);
    let mut findings = memo_sizes(comparison);
    if base.name != other.name && comparison.cases() > 0 {
        findings.extend(ratios(comparison, pair));
        findings.push(totals(base, other));
        findings.extend(by_answer(comparison, pair));
    }
    findings.extend(at_the_limit(base));
    findings.extend(at_the_limit(other).filter(|_| base.name != other.name));
    findings.extend(peak(comparison, pair[0]));
    findings.extend(peak(comparison, pair[1]).filter(|_| base.name != other.name));
    findings.extend(techniques(comparison));
    let off: Vec<&str> = other.score().stats().techniques_off().map(Technique::name).collect();
    if !off.is_empty() {
        findings.push(format!("Off in {}, for lack of a length or a memo: {}.", other.name, off.join(", ")));
    }
    findings.extend(start_up(comparison));
    findings
}

fn ratios(comparison: &Comparison, pair: [usize; 2]) -> Option<String> {
    let [base, other] = pair.map(|index| comparison.entrants()[index].name());
    let Effect { nodes, time, .. } = Effect::new(comparison, String::new(), pair);
    let sentence = |saving: Estimate, cost: &str, less: &str| match saving {
        _ if saving.is_above(1.0) => format!("{other} takes {} {less} {cost} than {base}", ratio(saving)),
        _ if saving.inverse().is_above(1.0) => {
            format!("{other} takes {} more {cost} than {base}", ratio(saving.inverse()))
        }
        Estimate { interval: None, .. } => {
            format!("too few cases differ in {cost} to rank {other} and {base}")
        }
        _ => format!(
            "the {cost} of {base} over that of {other} may lie on either side of 1, at {}",
            ratio(saving)
        ),
    };
    let parts = [(nodes, "nodes", "fewer"), (time, "time", "less")];
    let parts: Vec<_> =
        parts.into_iter().filter_map(|(saving, cost, less)| Some(sentence(saving?, cost, less))).collect();
    (!parts.is_empty()).then(|| format!("By the geometric mean, {}.", parts.join("; ")))
}

/// For each configuration and group, the size of memo that saves the most time, if any is shown to.
fn memo_sizes(comparison: &Comparison) -> Vec<String> {
    let mut findings = Vec::new();
    for (name, rows) in memo_curves(comparison).into_iter().take(MOST_CURVES) {
        let times =
            rows[1..].iter().filter_map(|row| Some((row.entrant().memo_size?, row.memo_ratio(Cost::Nanos)?)));
        let Some((size, time)) = times.min_by(|a, b| a.1.value.total_cmp(&b.1.value)) else { continue };
        let cautious = time.among(rows.len() - 1);
        let verdict = match cautious.interval {
            None => "too few cases to tell",
            _ if cautious.inverse().is_above(1.0) => "the memo pays",
            _ if cautious.is_above(1.0) => "the memo does not pay",
            _ => "the memo is not shown to pay",
        };
        let (size, time, least) = (size_name(size), ratio(time), rows[0].entrant().memo_size.unwrap_or(0));
        findings.push(match least {
            0 => format!("{name}: {verdict}. At best, with {size}, it takes {time} the time."),
            _ => format!("{name}: at best, {size} takes {time} the time of {}.", size_name(least)),
        });
    }
    findings
}

fn totals(base: &Entrant, other: &Entrant) -> String {
    let [before, after] = [base, other].map(Entrant::score);
    let [nodes_before, nodes_after] = [before, after].map(|score| amount(score.stats().nodes() as f64));
    let nodes = format!(", and visits {nodes_after} nodes in all against {nodes_before}");
    format!(
        "{} decides {} of {} against {} for {}{}.",
        other.name,
        after.decided(),
        counted(after.cases(), "case"),
        before.decided(),
        base.name,
        if base.is_outside || other.is_outside { "" } else { &nodes },
    )
}

fn by_answer(comparison: &Comparison, pair: [usize; 2]) -> Vec<String> {
    let [base, other] = pair.map(|index| &comparison.entrants()[index]);
    if base.is_outside || other.is_outside {
        return Vec::new();
    }
    let sorted_nodes = |verdict, index: usize| {
        let samples = comparison.samples.iter().filter(|sample| sample.verdict == verdict);
        let mut nodes: Vec<u64> = samples.map(|sample| sample.costs[index][Cost::Nodes as usize]).collect();
        nodes.sort_unstable();
        Some(nodes).filter(|nodes| !nodes.is_empty())
    };
    let [roots, other_roots] = pair.map(|index| {
        let nodes = sorted_nodes(Verdict::No, index)?;
        Some(percent(nodes.partition_point(|&nodes| nodes <= 1) as f64 / nodes.len() as f64))
    });
    let [median, other_median] = pair
        .map(|index| sorted_nodes(Verdict::Yes, index).map(|nodes| amount(nodes[nodes.len() / 2] as f64)));
    let (base, other) = (base.name(), other.name());
    let refuted = roots.zip(other_roots).map(|(before, after)| {
        format!("{other} refutes {after} of the no cases at the root, and {base} {before}.")
    });
    let found = median.zip(other_median).map(|(before, after)| {
        format!("On the median yes case {other} visits {after} nodes, and {base} {before}.")
    });
    refuted.into_iter().chain(found).collect()
}

fn at_the_limit(entrant: &Entrant) -> Option<String> {
    let (cases, decided) = (entrant.score().cases(), entrant.score().decided());
    (decided < cases).then(|| {
        format!(
            "{} leaves {} undecided, so its true cost is higher than the ratios say.",
            entrant.name,
            counted(cases - decided, "case"),
        )
    })
}

/// Where the cost along one variable is highest, if that is clearly above both its ends.
fn peak(comparison: &Comparison, entrant: usize) -> Option<String> {
    let [by] = &comparison.by[..] else { return None };
    let costs = comparison.groups.iter().filter(|(group, _)| group.0[0].number().is_some());
    let costs: Vec<_> = costs
        .filter_map(|(group, tally)| Some((group, tally.splits[0].ran.mean(Cost::Nodes, entrant)?)))
        .collect();
    let [first, last] = [costs.first()?, costs.last()?].map(|(_, nodes)| nodes.interval);
    let (group, most) = costs.iter().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    most.is_above(first?[1].max(last?[1])).then(|| {
        let (name, nodes) = (comparison.entrants()[entrant].name(), amount(most.value));
        format!("{name} works harder inside the range of {by} than at either end: {nodes} nodes a case at {group}.")
    })
}

fn techniques(comparison: &Comparison) -> Vec<String> {
    let mut findings = Vec::new();
    for (lead, effects) in [
        ("Added to textbook, these cut the nodes", effects::savings(comparison)),
        ("Left out of full, these raise the nodes", effects::costs(comparison)),
    ] {
        let supported = effects.iter().filter_map(|effect| {
            effect
                .nodes
                .filter(|nodes| nodes.among(2 * effects.len()).is_above(1.0))
                .map(|nodes| format!("{} {}", effect.label, ratio(nodes)))
        });
        let top: Vec<String> = supported.take(3).collect();
        findings.extend((!top.is_empty()).then(|| format!("{lead}: {}.", top.join("; "))));
    }
    let hit_rate = |config| {
        let memo = comparison.entrants()[comparison.position(config)?].score().stats().memo();
        (memo.probes > 0).then(|| percent(memo.hit_rate()))
    };
    if let (Some(plain), Some(by_region)) = (hit_rate(left_out(Technique::Region)), hit_rate(FULL)) {
        findings.push(format!(
            "In full, {by_region} of memo probes hit. Keyed by the visited cells and not by the usable ones, {plain} do."
        ));
    }
    findings
}

pub fn start_up(comparison: &Comparison) -> Option<String> {
    let outside = comparison.entrants().iter().filter(|entrant| entrant.is_outside);
    let names: Vec<&str> = outside.map(Entrant::name).collect();
    (!names.is_empty()).then(|| {
        format!("The times of {} include start-up and waiting if a program was started for each case; those of exactpath do not.", names.join(", "))
    })
}
