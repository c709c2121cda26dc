use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run: few enough for the quick loop, unless `PROPERTY_SCALE` multiplies them, as `npm test` does.
pub fn seeded(cases: u32) -> Config {
    let cases = cases * std::env::var("PROPERTY_SCALE").map_or(1, |scale| scale.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

/// Text put together from `parts`.
pub fn text_of(
    parts: &'static [&'static str],
    length: std::ops::Range<usize>,
) -> impl Strategy<Value = String> + Clone {
    prop::collection::vec(prop::sample::select(parts), length).prop_map(|parts| parts.concat())
}
