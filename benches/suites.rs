//! Criterion benchmarks of reading and solving, without the process around them.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use exactpath::{Case, ReadOptions, Reader, Solver};

const SUITES: [&str; 8] = [
    "judge",
    "stride8",
    "stride8-edge",
    "exact8",
    "exact64-edge",
    "exact-mid",
    "slowest-length",
    "slowest-stride",
];

fn suites(criterion: &mut Criterion) {
    for name in SUITES {
        let bytes =
            std::fs::read(format!("{}/suites/{name}.in", env!("CARGO_MANIFEST_DIR"))).expect("a suite");
        let read =
            || Reader::new(black_box(&bytes[..]), ReadOptions::default()).map(|case| case.expect("a case"));
        let cases: Vec<Case> = read().collect();
        let mut solver = Solver::default();

        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(cases.len() as u64)).sample_size(20);
        group.bench_function("read", |bencher| bencher.iter(|| read().count()));
        group.bench_function("solve", |bencher| {
            bencher
                .iter(|| cases.iter().filter_map(|case| solver.solve(&case.board, &case.rule).path).count());
        });
        group.finish();
    }
}

criterion_group!(benches, suites);
criterion_main!(benches);
