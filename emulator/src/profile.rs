//! Where the cycles went.

use std::fmt;

use crate::Location;

/// The figures of one routine, in cycles. Time in HALT and in interrupt handlers is never a
/// routine's.
#[derive(Clone, Debug, Default)]
pub struct Routine {
    /// Its label, or else its address.
    pub name: String,
    pub(crate) location: Location,
    /// How often it was called.
    pub calls: u64,
    /// Spent in it, but not in what it called.
    pub own: u64,
    /// Spent in it and in what it called.
    pub total: u64,
    /// The part of `own` that was lost to contention.
    pub contention: u64,
    /// Its longest call, from its first instruction through its return.
    pub worst_call: u64,
    /// The most that `total` grew in one frame.
    pub worst_frame: u64,
    /// Its part, with what it called, of the [worst work](FrameWork::worst) between two waits.
    pub in_worst_work: u64,
}

/// The work from one wait for a frame to the next, interrupt handlers included. A wait is a call of
/// `frame_wait`, or a HALT.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FrameWork {
    /// How many such stretches ended.
    pub count: u64,
    /// Their cycles in all.
    pub total: u64,
    /// The cycles of the longest, or of the one in progress if that is longer.
    pub worst: u64,
    /// The frame in which it ended.
    pub worst_at: u64,
}

/// The drawings that had to wait for the sprite cache to compile their frame.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CacheMisses {
    /// How many there were.
    pub count: u64,
    /// Their cycles in all, which also count among those of the routines that drew.
    pub total: u64,
    /// The most of those in one frame.
    pub worst_frame: u64,
}

/// What [`Machine::profile`](crate::Machine::profile) measured. It displays as a table.
#[derive(Clone, Debug)]
pub struct Profile {
    /// How long it ran.
    pub cycles: u64,
    /// Cycles spent waiting for a frame.
    pub idle: u64,
    /// The cycles in one of the machine's frames.
    pub frame_cycles: u32,
    /// Largest total first.
    pub routines: Vec<Routine>,
    /// The work of each frame, if the program ever waited for one.
    pub work: Option<FrameWork>,
    /// The sprite cache's misses, if the program has a `cached` sprite.
    pub misses: Option<CacheMisses>,
    pub(crate) stacks: Vec<(String, u64)>,
}

impl Profile {
    /// The routine of this name, if it ran.
    pub fn routine(&self, name: &str) -> Option<&Routine> {
        self.routines.iter().find(|routine| routine.name == name)
    }

    /// A line for each chain of calls, as `outer;inner cycles`: what flame graph tools read.
    pub fn folded(&self) -> String {
        self.stacks
            .iter()
            .map(|(chain, cycles)| format!("{chain} {cycles}\n"))
            .collect()
    }
}

/// A number with commas between its thousands.
pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent =
            |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64);
        let mut rows = vec![
            [
                "routine",
                "calls",
                "own",
                "total",
                "contention",
                "of a frame",
                "worst call",
                "worst frame",
            ]
            .map(String::from),
        ];
        rows.extend(
            self.routines
                .iter()
                .filter(|routine| routine.total > 0)
                .map(|routine| {
                    let Routine {
                        calls,
                        own,
                        total,
                        contention,
                        worst_call,
                        worst_frame,
                        ..
                    } = *routine;
                    let [calls, own, sum, contention, worst_call, worst_frame] =
                        [calls, own, total, contention, worst_call, worst_frame].map(thousands);
                    [
                        routine.name.clone(),
                        calls,
                        own,
                        sum,
                        contention,
                        percent(total, self.cycles),
                        worst_call,
                        worst_frame,
                    ]
                }),
        );
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: [usize; 8] = std::array::from_fn(width);
        for row in &rows {
            write!(f, "{:<1$}", row[0], widths[0])?;
            for (text, width) in row.iter().zip(widths).skip(1) {
                write!(f, "  {text:>width$}")?;
            }
            writeln!(f)?;
        }
        write!(
            f,
            "\n{} cycles, {} of them waiting",
            thousands(self.cycles),
            percent(self.idle, self.cycles)
        )?;
        if let Some(work) = self.work.filter(|work| work.count > 0) {
            let share = |cycles| {
                format!(
                    "{} ({} of a frame)",
                    thousands(cycles),
                    percent(cycles, self.frame_cycles.into())
                )
            };
            let mean = share(work.total / work.count);
            let worst = share(work.worst);
            write!(
                f,
                "\nwork between waits: mean {mean}, worst {worst} in frame {}",
                work.worst_at
            )?;
        }
        if let Some(misses) = self.misses {
            write!(
                f,
                "\nmisses of the sprite cache: {}",
                thousands(misses.count)
            )?;
            if misses.count > 0 {
                let [total, worst] = [misses.total, misses.worst_frame].map(thousands);
                write!(f, ", taking {total} cycles, and at most {worst} in a frame")?;
            }
        }
        Ok(())
    }
}
