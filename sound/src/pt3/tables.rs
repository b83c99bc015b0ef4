//! The periods of notes, and the scaling of volumes, in each version of the tracker.

/// Eight octaves from C-1.
pub const NOTES: usize = 96;

/// Tables 0 to 3 are Pro Tracker's, and 4 is Vortex Tracker's natural scale.
pub const TONE_TABLES: u8 = 5;

/// A table is an octave that is halved again and again, but for a few notes.
struct ToneTable {
    /// The octave below the first.
    octave: [u16; 12],
    rounds: bool,
    /// Notes, each with its period.
    exceptions: &'static [(usize, u16)],
}

#[rustfmt::skip]
const TABLES: [ToneTable; 8] = [
    // Pro Tracker, up to version 3.3 and from 3.4.
    ToneTable {
        octave: [6210, 5862, 5532, 5222, 4928, 4652, 4390, 4144, 3912, 3692, 3484, 3290],
        rounds: false,
        exceptions: &[],
    },
    ToneTable {
        octave: [6211, 5862, 5533, 5222, 4929, 4653, 4391, 4145, 3912, 3693, 3485, 3290],
        rounds: true,
        exceptions: &[(94, 13), (95, 12)],
    },
    // Sound Tracker.
    ToneTable {
        octave: [7664, 7200, 6848, 6400, 6064, 5712, 5392, 5088, 4800, 4544, 4272, 4032],
        rounds: false,
        exceptions: &[(23, 1021), (46, 266)],
    },
    // ASM, up to 3.3 and from 3.4.
    ToneTable {
        octave: [6779, 6399, 6039, 5699, 5380, 5079, 4792, 4524, 4271, 4032, 3804, 3591],
        rounds: true,
        exceptions: &[
            (65, 80), (70, 60), (78, 38), (79, 36), (80, 34),
            (83, 29), (84, 27), (85, 26), (86, 25), (87, 24),
        ],
    },
    ToneTable {
        octave: [6688, 6313, 5959, 5624, 5309, 5011, 4729, 4464, 4213, 3977, 3754, 3543],
        rounds: true,
        exceptions: &[(93, 15), (94, 14), (95, 13)],
    },
    // Real Sound, up to 3.3 and from 3.4.
    ToneTable {
        octave: [6580, 6211, 5862, 5533, 5222, 4929, 4653, 4392, 4145, 3912, 3693, 3485],
        rounds: true,
        exceptions: &[(95, 13)],
    },
    ToneTable {
        octave: [6580, 6211, 5862, 5533, 5222, 4929, 4653, 4391, 4145, 3912, 3693, 3485],
        rounds: true,
        exceptions: &[(95, 13)],
    },
    // Natural.
    ToneTable {
        octave: [5760, 5400, 5120, 4800, 4608, 4320, 4050, 3840, 3600, 3456, 3240, 3072],
        rounds: true,
        exceptions: &[],
    },
];

/// The period of each note.
pub fn periods(table: u8, version: u8) -> [u16; NOTES] {
    let is_new = usize::from(version > 3);
    let table = &TABLES[match table {
        0 => is_new,
        1 => 2,
        2 => 3 + is_new,
        3 => 5 + is_new,
        _ => 7,
    }];
    let mut periods = std::array::from_fn(|note| {
        let doubled = table.octave[note % 12] >> (note / 12);
        (doubled + u16::from(table.rounds)) / 2
    });
    for &(note, period) in table.exceptions {
        periods[note] = period;
    }
    periods
}

/// A sample's volume on a channel that has its own. Up to version 3.4 it rounds down.
pub fn volume(channel: u8, sample: u8, version: u8) -> u8 {
    if version <= 4 {
        (channel + 1) * sample / 16
    } else {
        (channel * sample + 7) / 15
    }
}
