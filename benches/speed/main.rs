//! Field operations, ladder steps and whole schemes, on every backend that this CPU can run.
//!
//! Throughput counts results, so a vector operation counts once for each lane.

mod lanes;
mod schemes;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .sample_size(20)
        .configure_from_args();
    lanecurve::internals::visit::backends(&mut lanes::Benchmarks(&mut criterion));
    schemes::field_types(&mut criterion);
    schemes::x25519(&mut criterion);
    schemes::kummer(&mut criterion);
    criterion.final_summary();
}
