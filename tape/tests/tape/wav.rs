use crate::noise;
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use tapesmith_tape::{Block, Data, OricFile, Tape, Timing};

fn spectrum() -> Tape {
    let timing = Timing {
        pilot: 1270,
        pilot_count: 1200,
        sync: [238; 2],
        zero: 238,
        one: 476,
    };
    let short = |data| Data { pause: 100, ..data };
    let blocks = [
        short(Data::new(0xFF, &noise(1, 60))),
        short(Data::new(0xFF, &[0xFF; 4])),
        short(Data {
            timing,
            ..Data::new(0xFF, &noise(2, 200))
        }),
    ];
    Tape::Spectrum(blocks.map(Block::Data).into())
}

fn oric() -> Tape {
    Tape::Oric(vec![
        OricFile::code("ONE", 0x600, noise(3, 100), true),
        OricFile::code("", 0xA000, vec![0x16; 30], false),
    ])
}

fn contents(tape: &Tape) -> Vec<Vec<u8>> {
    match tape {
        Tape::Spectrum(blocks) => blocks
            .iter()
            .map(|block| block.data().unwrap().bytes.clone())
            .collect(),
        Tape::Oric(_) => vec![tape.to_tap().unwrap()],
    }
}

/// As a sound card records it: upside down, quiet, dull, noisy, slow, off centre and on one side.
fn recorded(wav: &[u8]) -> Vec<u8> {
    let samples: Vec<f32> = WavReader::new(wav)
        .unwrap()
        .samples::<i8>()
        .map(|sample| sample.unwrap().into())
        .collect();
    let mut out = std::io::Cursor::new(Vec::new());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut level = 0.0;
    let spec = WavSpec {
        channels: 2,
        sample_rate: 48_000,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut writer = WavWriter::new(&mut out, spec).unwrap();
    for time in (0..)
        .map(|n| f64::from(n) * 0.9)
        .take_while(|&time| time < samples.len() as f64 - 1.0)
    {
        let at = time as usize;
        let part = time.fract() as f32;
        level += 0.6 * (samples[at] * (1.0 - part) + samples[at + 1] * part - level);
        writer.write_sample(0i16).unwrap();
        writer
            .write_sample((-40.0 * level) as i16 + 300 + rng.i16(-200..200))
            .unwrap();
    }
    writer.finalize().unwrap();
    out.into_inner()
}

#[test]
fn audio_decodes_to_the_same_bytes_even_when_recorded_badly() {
    for tape in [spectrum(), oric()] {
        let wav = tape.to_wav().unwrap();
        // The Oric's pulses of 208 us are each rounded up to 10 samples.
        let (rate, silence) = match tape {
            Tape::Spectrum(_) => (44_100.0, 0.5),
            Tape::Oric(_) => (10.0 / 208e-6, 3.25),
        };
        assert!((wav.len() as f64 / rate - tape.seconds() - silence).abs() < 0.01);
        assert_eq!(contents(&Tape::parse(&wav).unwrap()), contents(&tape));
        assert_eq!(
            contents(&Tape::parse(&recorded(&wav)).unwrap()),
            contents(&tape)
        );
    }
}

/// An 8-bit mono file.
fn audio(rate: u32, samples: &[u8]) -> Vec<u8> {
    let mut wav = Tape::Spectrum(Vec::new()).to_wav().unwrap();
    wav.truncate(40);
    wav[24..28].copy_from_slice(&rate.to_le_bytes());
    wav[28..32].copy_from_slice(&rate.to_le_bytes());
    [&wav, &(samples.len() as u32).to_le_bytes()[..], samples].concat()
}

#[test]
fn a_recording_that_is_too_long_noisy_or_cut_short_is_refused() {
    let refusal = |wav: &[u8]| Tape::parse(wav).unwrap_err();
    assert!(refusal(&audio(8000, &vec![128; 8000 * 3601])).contains("60 minutes"));
    assert!(refusal(&audio(96_000, &[0, 255].repeat(10_000_001))).contains("20 million pulses"));
    assert!(refusal(&audio(8000, &[128; 100])[..100]).contains("cut short"));
    assert!(refusal(&audio(8000, &[])).contains("can be heard"));
}

#[test]
fn every_kind_of_sample_is_read() {
    let tape = oric();
    let wav = tape.to_wav().unwrap();
    let kinds = [
        (24, SampleFormat::Int),
        (32, SampleFormat::Int),
        (32, SampleFormat::Float),
    ];
    for (bits_per_sample, sample_format) in kinds {
        let mut reader = WavReader::new(&wav[..]).unwrap();
        let spec = WavSpec {
            bits_per_sample,
            sample_format,
            ..reader.spec()
        };
        let mut out = std::io::Cursor::new(Vec::new());
        let mut writer = WavWriter::new(&mut out, spec).unwrap();
        for sample in reader.samples::<i32>().map(Result::unwrap) {
            match sample_format {
                SampleFormat::Int => writer.write_sample(sample << (bits_per_sample - 8)),
                SampleFormat::Float => writer.write_sample(sample as f32 / 128.0),
            }
            .unwrap();
        }
        writer.finalize().unwrap();
        assert_eq!(
            contents(&Tape::parse(&out.into_inner()).unwrap()),
            contents(&tape)
        );
    }
}

#[test]
fn silence_is_not_a_tape() {
    let wav = Tape::Spectrum(vec![Block::Pause(500)]).to_wav().unwrap();
    assert!(Tape::parse(&wav).unwrap_err().contains("can be heard"));
}
