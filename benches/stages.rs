//! The speed of each stage, on one thread.
//!
//! `cargo bench`

#[allow(dead_code)]
mod markets;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fairodds::{
    study::{self, Input, Settings},
    unstable::Probe,
};
use markets::Market;

fn prices(moves: usize) -> Input {
    // Without its drift the price stays in range for centuries.
    Input::bytes("market", Market::Drift.prices(1, moves, |_| -0.00035))
}

fn short_mondays() -> Settings {
    Settings::new().with("short", "mon").unwrap().with("threads", 1).unwrap()
}

fn stages(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let (long, short, settings) = (prices(69_999), prices(5_030), short_mondays());
    let mut group = criterion.benchmark_group("bars");
    group.throughput(Throughput::Elements(70_000));
    group.bench_function("load", |timer| timer.iter(|| Probe::load(&long, &settings).unwrap()));
    let probe = Probe::load(&long, &settings).unwrap();
    probe.engine(|replay| _ = group.bench_function("engine", |timer| timer.iter(|| replay().unwrap()))).unwrap();
    group.finish();

    let mut group = criterion.benchmark_group("5,030 days, 9,999 permutations");
    group.sample_size(10);
    let probe = Probe::load(&short, &settings).unwrap();
    probe.kernel(500, |_, test| _ = group.bench_function("500 rules", |timer| timer.iter(|| test().unwrap()))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    group.bench_function("run and report", |timer| {
        timer.iter(|| study::run(std::slice::from_ref(&short), &settings).unwrap().save(folder.path()).unwrap())
    });
    group.finish();
}

criterion_group!(benches, stages);
criterion_main!(benches);
