//! What the benchmarks share.

#![allow(dead_code)]

#[path = "../../tests/driver/device.rs"]
pub mod device;

/// Times each variant in turn, `rounds` times over, and gives for each the median of its time
/// over the first variant's in the same round, and the first one's median time. Taking turns
/// cancels a machine's drift.
pub fn ratios(
    rounds: usize,
    variants: usize,
    mut seconds: impl FnMut(usize) -> f64,
) -> (Vec<f64>, f64) {
    let mut round = |number: usize| {
        let mut times = vec![0.0; variants];
        for variant in (0..variants).map(|step| (step + number) % variants) {
            times[variant] = seconds(variant);
        }
        times
    };
    round(0);
    let times: Vec<Vec<f64>> = (0..rounds).map(round).collect();
    let median = |of: &dyn Fn(&Vec<f64>) -> f64| {
        let mut values: Vec<f64> = times.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values[rounds / 2]
    };
    (
        (0..variants).map(|variant| median(&|round| round[variant] / round[0])).collect(),
        median(&|round| round[0]),
    )
}

pub fn timed(action: impl FnOnce()) -> f64 {
    let start = std::time::Instant::now();
    action();
    start.elapsed().as_secs_f64()
}
