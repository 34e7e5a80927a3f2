//! The one place that knows about the `parallel` feature.
//!
//! Results are only collected in order, never summed, so the number of threads cannot change them.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Maps a few large jobs.
pub(crate) fn map_jobs<T: Send, R: Send>(
    jobs: Vec<T>,
    run: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    let jobs = jobs.into_par_iter();
    #[cfg(not(feature = "parallel"))]
    let jobs = jobs.into_iter();
    jobs.map(run).collect()
}

/// Maps many small items. A short list stays on this thread, as handing it out would cost more.
pub(crate) fn map_items<T: Sync, R: Send>(
    items: &[T],
    map: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    let items = items.par_iter().with_min_len(4096);
    #[cfg(not(feature = "parallel"))]
    let items = items.iter();
    items.map(map).collect()
}
