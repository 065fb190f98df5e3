//! Working through many functions on all cores, with a progress bar.

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// As much as the main thread usually has, so that the number of functions changes no verdict.
pub(super) const STACK_BYTES: usize = 8 << 20;

/// Does `work` on each item, on `jobs` threads or else one for each core, and hands the results to `take`
/// in the order of the items. The bar shows only on a terminal.
pub fn for_each<T: Sync, R: Send>(
    items: &[T],
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R) -> Result<()>,
) -> Result<()> {
    if let [only] = items {
        return take(only, work(only));
    }
    let jobs = jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed}")?;
    let bar = ProgressBar::new(items.len() as u64).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    let next = AtomicUsize::new(0);
    let result = thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; jobs.min(items.len())] {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut claimed = indices.map_while(|index| Some((index, items.get(index)?)));
            let work = &work;
            // A worker stops once no one takes its results.
            let worker = move || claimed.all(|(index, item)| sender.send((index, work(item))).is_ok());
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker)
                .context("cannot start a thread; try fewer --jobs")?;
        }
        let (mut waiting, mut taken) = (BTreeMap::new(), 0);
        for (index, result) in results {
            bar.inc(1);
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&taken) {
                bar.suspend(|| take(&items[taken], result))?;
                taken += 1;
            }
        }
        Ok(())
    });
    bar.finish_and_clear();
    result
}
