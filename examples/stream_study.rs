//! Compares the refresh policies over many workloads. It prints the tables of docs/stream.md, and
//! writes their plot to the file that it is given.
#![allow(clippy::disallowed_macros, clippy::disallowed_methods, reason = "an example prints")]

use rayon::prelude::*;
use rdfq::stream::internal::{Losses, Trend, Workload};
use rdfq::stream::{Engine, Policy};

const SEEDS: u64 = 3;
const BUDGETS: [usize; 7] = [1, 2, 3, 4, 5, 6, 7];
const PLOTTED: [(Policy, &str); 5] = [
    (Policy::Rnd, "#999999"),
    (Policy::Lru, "#e69f00"),
    (Policy::Wbm, "#009e73"),
    (Policy::LruFPlus, "#cc79a7"),
    (Policy::TopK, "#0072b2"),
];

/// The mean loss over the trends, the seeds and these selectivities.
fn mean(engine: &Engine, selectivities: &[f64], measure: fn(&Losses) -> f64) -> f64 {
    let trends = [Trend::Rising, Trend::Falling, Trend::Mixed];
    let cases =
        trends.iter().flat_map(|&trend| selectivities.iter().map(move |&share| (trend, share)));
    let cases: Vec<_> =
        cases.flat_map(|case| (0..SEEDS).map(move |seed| (case, 100 + seed))).collect();
    let loss = |&((trend, share), seed)| {
        Workload::new(trend, share, seed)?.evaluate(engine).map(|it| measure(&it))
    };
    let losses: Result<Vec<_>, _> = cases.par_iter().map(loss).collect();
    losses.expect("the options are valid").iter().sum::<f64>() / cases.len() as f64
}

fn table(title: &str, columns: &[String], digits: usize, rows: &[(Policy, Vec<f64>)]) {
    println!("\n| {title} | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
    for (policy, losses) in rows {
        let cells: Vec<_> = losses.iter().map(|loss| format!("{loss:.digits$}")).collect();
        println!("| {} | {} |", policy.to_string().replace('*', "\\*"), cells.join(" | "));
    }
}

fn sweep<T: Copy>(
    policies: &[Policy],
    settings: &[T],
    loss: impl Fn(Engine, T) -> f64,
) -> Vec<(Policy, Vec<f64>)> {
    let engine = |policy| Engine::new().with_policy(policy).with_budget(3);
    policies
        .iter()
        .map(|&policy| (policy, settings.iter().map(|&it| loss(engine(policy), it)).collect()))
        .collect()
}

fn plot(rows: &[(Policy, Vec<f64>)]) -> String {
    let most = (rows.iter().flat_map(|(_, losses)| losses).fold(0.0, |a: f64, &b| a.max(b)) * 20.0)
        .ceil()
        / 20.0;
    let (x, y) = (|budget: usize| 70 * budget, |loss: f64| 280.0 - 240.0 * loss / most);
    let mut svg = "<svg xmlns='http://www.w3.org/2000/svg' width='600' height='330' font-family='sans-serif' font-size='13'>\n\
        <rect width='600' height='330' fill='white'/><path d='M70 40V280H490' fill='none' stroke='black'/>\n\
        <text x='20' y='22'>nDCG lost</text><text x='220' y='320'>refreshes per step</text>\n"
        .to_owned();
    svg.extend(
        BUDGETS.map(|budget| format!("<text x='{}' y='298'>{budget}</text>\n", x(budget) - 4)),
    );
    svg.extend(
        [0.0, most / 2.0, most]
            .map(|loss| format!("<text x='25' y='{:.0}'>{loss:.3}</text>\n", y(loss) + 4.0)),
    );
    for (line, (policy, colour)) in PLOTTED.into_iter().enumerate() {
        let losses = rows.iter().filter(|row| row.0 == policy).flat_map(|row| &row.1);
        let points: String = BUDGETS
            .iter()
            .zip(losses)
            .map(|(&budget, &loss)| format!("{},{:.0} ", x(budget), y(loss)))
            .collect();
        svg += &format!(
            "<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='2'/>\n"
        );
        svg += &format!("<text x='510' y='{}' fill='{colour}'>{policy}</text>\n", 60 + 20 * line);
    }
    svg + "</svg>\n"
}

fn main() -> std::io::Result<()> {
    let all: Vec<_> = Policy::all().collect();
    let mut by_budget = sweep(&all, &BUDGETS, |engine, it| {
        mean(&engine.with_budget(it), &[0.4, 0.7], Losses::ndcg)
    });
    std::env::args().nth(1).map_or(Ok(()), |file| std::fs::write(file, plot(&by_budget)))?;
    by_budget
        .iter_mut()
        .for_each(|(_, losses)| losses.push(losses.iter().sum::<f64>() / losses.len() as f64));
    table(
        "nDCG lost, by budget",
        &[&BUDGETS.map(|it| it.to_string())[..], &["Mean".into()]].concat(),
        3,
        &by_budget,
    );

    let cases = [(0.1, 3), (0.4, 3), (0.7, 3), (0.9, 3), (0.7, 1), (0.7, 5), (0.7, 7)];
    let by_case = sweep(&all, &cases, |engine, (share, budget)| {
        mean(&engine.with_budget(budget), &[share], Losses::jaccard)
    });
    let columns = cases.map(|(share, budget)| format!("{:.0}%, {budget}", 100.0 * share));
    table("Jaccard distance, by selectivity and budget", &columns, 1, &by_case);

    let (summing, alphas) =
        ([Policy::LruFPlus, Policy::WbmFPlus, Policy::WbmFStar], [0.167, 0.333, 0.5, 0.667, 0.833]);
    let by_alpha = sweep(&summing, &alphas, |engine, alpha| {
        mean(&engine.with_alpha(alpha), &[0.7], Losses::jaccard)
    });
    table("Jaccard distance, by α", &alphas.map(|alpha| alpha.to_string()), 1, &by_alpha);
    Ok(())
}
