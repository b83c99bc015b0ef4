//! The line that shows a long job's progress in a terminal.

use std::cell::RefCell;
use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A job that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

thread_local! {
    static BAR: RefCell<Option<ProgressBar>> = const { RefCell::new(None) };
}

/// Does a job, and shows that it is at work once it has taken a while.
pub fn during<T>(job: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return job();
    }
    let bar = ProgressBar::hidden();
    BAR.set(Some(bar.clone()));
    doing("working");
    let result = std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        let bar = &bar;
        scope.spawn(move || {
            let outlasts = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if outlasts(PATIENCE) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while outlasts(TICK) {
                    bar.tick();
                }
            }
        });
        job()
    });
    BAR.set(None);
    bar.finish_and_clear();
    result
}

/// Names the stage that the job has reached.
pub fn doing(what: &str) {
    show("{spinner} {msg}, {elapsed}", what, 0);
}

/// Names a stage of `count` steps, which [`reached`] then counts.
pub fn counting(what: &str, count: u64) {
    show(
        "{spinner} {msg} [{bar:30}] {pos}/{len}, {elapsed}",
        what,
        count,
    );
}

/// Says how many steps are done.
pub fn reached(count: u64) {
    BAR.with_borrow(|bar| bar.iter().for_each(|bar| bar.set_position(count)));
}

/// Prints something else with the line out of the way.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    BAR.with_borrow(|bar| match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    })
}

fn show(template: &str, what: &str, count: u64) {
    BAR.with_borrow(|bar| {
        let Some(bar) = bar else { return };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        bar.set_style(style.tick_chars("|/-\\ ").progress_chars("=> "));
        bar.set_message(what.to_owned());
        bar.set_length(count);
        bar.set_position(0);
    });
}
