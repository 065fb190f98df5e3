//! The clock of every budget: the thread's CPU time, so that a busy machine changes no verdict.

use std::cell::Cell;
use std::ops::{Add, Sub};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// Reading the CPU time is a system call, so for this long after one the wall clock stands in.
const TRUSTED: Duration = Duration::from_millis(1);

thread_local! {
    static LAST_READING: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
    static WAITED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// A reading of this thread's clock. It means nothing on another thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(Duration);

impl Moment {
    pub fn now() -> Moment {
        let wall = Instant::now();
        let (then, used) =
            LAST_READING.get().filter(|&(then, _)| wall - then < TRUSTED).unwrap_or_else(|| {
                let reading = (wall, clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default());
                LAST_READING.set(Some(reading));
                reading
            });
        Moment(used + (wall - then) + WAITED.get())
    }

    pub fn is_past(self) -> bool {
        Moment::now() > self
    }

    /// Counts the time for which this thread waits on another process as its own.
    pub(crate) fn waiting<R>(wait: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = wait();
        WAITED.set(WAITED.get() + start.elapsed());
        result
    }
}

impl Add<Duration> for Moment {
    type Output = Moment;

    fn add(self, time: Duration) -> Moment {
        Moment(self.0.saturating_add(time))
    }
}

/// Zero if the second is the later.
impl Sub for Moment {
    type Output = Duration;

    fn sub(self, earlier: Moment) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sleep_counts_only_while_another_process_works() {
        const NAP: Duration = Duration::from_millis(60);
        let deadline = Moment::now() + NAP / 2;
        std::thread::sleep(NAP);
        assert!(!deadline.is_past());
        Moment::waiting(|| std::thread::sleep(NAP));
        assert!(deadline.is_past());
    }
}
