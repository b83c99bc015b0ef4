//! Runs BASIC's statements, along one path.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use tapesmith_machine::Bank;
use tapesmith_machine::spectrum::{ROM, SCREEN};
use tapesmith_tape::basic::Word;

use super::expression::{NO_MEMORY, NONSENSE, Reader, State, Value};
use super::{
    Action, Delay, Ending, Event, Load, MAX_SECONDS, Outcome, Path, STOP, Spot, Statement, cost,
};
use crate::loader::spectrum::BANKM;

const OUT_OF_RANGE: &str = "B Integer out of range";
const MAX_EVENTS: usize = 1000;
const COLOURS: [&str; 6] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER"];

/// A FOR loop.
#[derive(Clone, Copy)]
struct Loop {
    limit: f64,
    step: f64,
    body: usize,
}

impl Loop {
    fn is_over(&self, count: f64) -> bool {
        if self.step < 0.0 {
            count < self.limit
        } else {
            count > self.limit
        }
    }
}

/// What is to be done after a statement.
enum Flow {
    On,
    /// To the statement with this index.
    Jump(usize),
    End(Ending),
}

pub(super) struct Run<'a> {
    statements: &'a [Statement],
    /// Whether each condition that cannot be known is taken to hold, by its statement's index.
    choices: &'a mut Vec<(usize, bool)>,
    state: State,
    /// The statement being run, and how many words have been.
    at: usize,
    pub words: usize,
    loops: HashMap<String, Loop>,
    returns: Vec<usize>,
    /// The next statement to look for DATA in, and what is left of the last.
    data: (usize, &'a [Word]),
    /// Counts what may end a loop. A GO TO that is reached twice at one count goes round for ever.
    changes: usize,
    changes_at: HashMap<usize, usize>,
    bank: Option<Bank>,
    needs_key: bool,
    sizes: HashMap<String, u32>,
    pokes: BTreeSet<u32>,
    events: Vec<Event>,
    delays: Vec<Delay>,
}

impl<'a> Run<'a> {
    pub fn new(statements: &'a [Statement], choices: &'a mut Vec<(usize, bool)>) -> Run<'a> {
        let definitions = statements.iter().filter(|statement| statement.is("DEF FN"));
        let word_cost = |word: &Word| match word {
            Word::Keyword(name) => cost::WORD + cost::operation(name),
            Word::Sign(sign) => cost::WORD + cost::operation(&sign.to_string()),
            _ => cost::WORD,
        };
        let bodies: f64 = definitions
            .flat_map(|statement| &statement.words)
            .map(word_cost)
            .sum();
        let size = statements.last().map_or(0, |last| last.spot.offset);
        Run {
            statements,
            choices,
            state: State {
                function_seconds: bodies + size as f64 * cost::BYTE,
                ..State::default()
            },
            at: 0,
            words: 0,
            loops: HashMap::new(),
            returns: Vec::new(),
            data: (0, &[]),
            changes: 0,
            changes_at: HashMap::new(),
            bank: Some(0),
            needs_key: false,
            sizes: HashMap::new(),
            pokes: BTreeSet::new(),
            events: Vec::new(),
            delays: Vec::new(),
        }
    }

    pub fn finish(&mut self) -> Path {
        let mut last = Spot::default();
        let ending = loop {
            let Some(statement) = self.statements.get(self.at) else {
                break Ending::Finished;
            };
            last = statement.spot;
            match self.step(statement) {
                Ok(Flow::On) => self.at += 1,
                Ok(Flow::Jump(to)) => self.jump(to),
                Ok(Flow::End(ending)) => break ending,
                Err(report) => break Ending::Report(report),
            }
            let earlier: f64 = self.delays.iter().map(|delay| delay.seconds).sum();
            if earlier + self.state.seconds > MAX_SECONDS || self.events.len() > MAX_EVENTS {
                break Ending::TooSlow;
            }
        };
        self.needs_key |= self.state.listens && matches!(ending, Ending::Never | Ending::TooSlow);
        self.end_delay();
        Path {
            events: std::mem::take(&mut self.events),
            delays: std::mem::take(&mut self.delays),
            ending,
            last,
            variables: self
                .sizes
                .values()
                .fold(0, |sum, size| (sum + size).min(0x10000)),
            pokes: self.pokes.iter().copied().collect(),
        }
    }

    fn jump(&mut self, to: usize) {
        if let Some(target) = self.statements.get(to) {
            self.state.seconds +=
                target.lines_before as f64 * cost::SEARCH + target.column as f64 * cost::BYTE;
        }
        self.at = to;
    }

    fn end_delay(&mut self) {
        self.state.listens = false;
        self.delays.push(Delay {
            seconds: std::mem::take(&mut self.state.seconds),
            needs_key: std::mem::take(&mut self.needs_key),
        });
    }

    fn note(&mut self, action: Action) {
        self.events.push(Event {
            spot: self.statements[self.at].spot,
            action,
            bank: self.bank,
        });
    }

    fn step(&mut self, statement: &'a Statement) -> Outcome<Flow> {
        self.words += statement.words.len() + 1;
        let mut state = std::mem::take(&mut self.state);
        let names = statement
            .words
            .iter()
            .filter(|word| matches!(word, Word::Name(_)));
        state.seconds += cost::STATEMENT
            + statement.words.len() as f64 * cost::WORD
            + (names.count() * self.sizes.len()) as f64 * cost::SEARCH;
        let flow = match statement.words.split_first() {
            None => Ok(Flow::On),
            Some((Word::Keyword(name), rest)) => {
                let mut reader = Reader::new(rest, &mut state);
                let flow = self.command(name, &mut reader);
                flow.and_then(|flow| reader.rest.is_empty().then_some(flow).ok_or(NONSENSE))
            }
            Some(_) => Err(NONSENSE),
        };
        self.state = state;
        if statement.is("LOAD") && matches!(flow, Ok(Flow::On)) {
            self.end_delay();
        }
        for address in std::mem::take(&mut self.state.calls) {
            let address = address.whole().map(|address| address as u32);
            if address == Some(0) {
                return Ok(Flow::End(Ending::Never));
            }
            self.call(address);
        }
        flow
    }

    fn call(&mut self, address: Option<u32>) {
        if address.is_some_and(|address| ROM.contains(&address)) {
            self.state.seconds += cost::ROM_CALL;
            return;
        }
        let is_poked = address.is_some_and(|address| self.pokes.contains(&address));
        self.note(Action::Call(address, is_poked));
        self.state.seconds += cost::CALL;
        // It may have paged.
        self.bank = None;
    }

    fn command(&mut self, name: &str, reader: &mut Reader) -> Outcome<Flow> {
        match name {
            "REM" | "DATA" | "DEF FN" => reader.rest = &[],
            "LET" => {
                let target = reader.target()?;
                reader.expect("=")?;
                let value = reader.value()?;
                self.assign(target, value, reader.state)?;
            }
            "DIM" => self.dimension(reader)?,
            "READ" => self.read(reader)?,
            "PRINT" | "LPRINT" => print(reader)?,
            "INPUT" => self.input(reader),
            "PLAY" => {
                let channels = reader.list()?.into_iter().filter_map(|value| value.text);
                reader.state.seconds += cost::tune(&channels.collect::<Vec<_>>());
            }
            "IF" => return self.condition(reader),
            "FOR" => return self.start_loop(reader),
            "NEXT" => return self.next(reader),
            "LOAD" => return self.load(reader),
            "MERGE" | "VERIFY" => {
                reader.rest = &[];
                return Ok(Flow::End(Ending::OtherFile));
            }
            "RETURN" => {
                return self
                    .returns
                    .pop()
                    .map(Flow::Jump)
                    .ok_or("7 RETURN without GOSUB");
            }
            "STOP" => return Err(STOP),
            "NEW" => return Ok(Flow::End(Ending::Never)),
            // These are for devices, whose syntax is their own.
            "SAVE" | "CAT" | "FORMAT" | "MOVE" | "ERASE" | "OPEN #" | "CLOSE #" | "LIST"
            | "LLIST" => {
                reader.rest = &[];
                reader.state.seconds += cost::command(name, &[]);
            }
            _ => return self.with_numbers(name, reader),
        }
        Ok(Flow::On)
    }

    /// A command that takes numbers alone.
    fn with_numbers(&mut self, name: &str, reader: &mut Reader) -> Outcome<Flow> {
        if matches!(name, "PLOT" | "DRAW" | "CIRCLE") {
            while colour(reader)? {
                _ = reader.takes(";") || reader.takes(",");
            }
        }
        let values = if reader.rest.is_empty() {
            Vec::new()
        } else {
            reader.list()?
        };
        check(name, &values)?;
        let numbers: Vec<f64> = values.iter().map(|value| value.number).collect();
        reader.state.seconds += cost::command(name, &numbers);
        let first = values
            .first()
            .and_then(Value::whole)
            .map(|first| first as u32);
        let line = numbers.first().map_or(0.0, |line| line.round());
        let start = self
            .statements
            .partition_point(|other| f64::from(other.spot.line) < line);
        if matches!(name, "CLEAR" | "RUN") {
            reader.state.variables.clear();
            self.returns.clear();
            self.data = (0, &[]);
        }
        match (name, first) {
            ("CLEAR", Some(address @ 1..)) => self.note(Action::Clear(address)),
            ("PAUSE", Some(0)) => self.needs_key = true,
            ("RESTORE", _) => self.data = (start, &[]),
            ("POKE", Some(address)) => {
                self.pokes.insert(address);
                // BASIC pages by this variable all the time, so an OUT alone does not last.
                if address == u32::from(BANKM) {
                    self.bank = values[1].whole().map(|port| (port & 7) as Bank);
                }
            }
            ("GO SUB", _) => {
                self.returns.push(self.at + 1);
                self.changes += 1;
                return Ok(Flow::Jump(start));
            }
            ("GO TO" | "RUN", _) => {
                let is_stuck = self.changes_at.insert(self.at, self.changes) == Some(self.changes);
                return Ok(if is_stuck {
                    Flow::End(Ending::Never)
                } else {
                    Flow::Jump(start)
                });
            }
            _ => {}
        }
        Ok(Flow::On)
    }

    fn assign(
        &mut self,
        target: (String, bool),
        mut value: Value,
        state: &mut State,
    ) -> Outcome<()> {
        let (name, is_whole) = target;
        if name.ends_with('$') != value.text.is_some() {
            return Err(NONSENSE);
        }
        let is_array = state.variables.contains_key(&format!("{name}("));
        if !is_whole || (is_array && name.ends_with('$')) {
            value = state.variables.get(&name).cloned().unwrap_or(value);
            value.is_sure = false;
        } else if !name.contains('(') {
            let size = name.len() + value.text.as_ref().map_or(5, |text| text.len() + 1);
            self.reserve(&name, size as u32);
        }
        if state.variables.get(&name) != Some(&value) {
            self.changes += 1;
        }
        state.variables.insert(name, value);
        Ok(())
    }

    fn reserve(&mut self, name: &str, size: u32) {
        let most = self.sizes.entry(name.to_owned()).or_default();
        *most = size.max(*most);
    }

    fn dimension(&mut self, reader: &mut Reader) -> Outcome<()> {
        let Word::Name(name) = reader.word()? else {
            return Err(NONSENSE);
        };
        reader.expect("(")?;
        let lengths = reader.subscripts()?;
        let is_text = name.ends_with('$');
        let elements: f64 = lengths
            .iter()
            .map(|length| length.number.max(1.0))
            .product();
        let size = elements * if is_text { 1.0 } else { 5.0 };
        if size > 65535.0 {
            return Err(NO_MEMORY);
        }
        let array = format!("{name}(");
        self.reserve(&array, size as u32 + 8);
        let state = &mut *reader.state;
        state.seconds += size * cost::BYTE + state.variables.len() as f64 * cost::BYTE;
        state.variables.retain(|key, _| !key.starts_with(&array));
        state.variables.insert(array, Value::number(0.0, true));
        if is_text {
            let row = lengths.last().map_or(0, |length| length.number as usize);
            let blanks = Value {
                text: Some(vec![b' '; row]),
                ..Value::default()
            };
            state.variables.insert(name.clone(), blanks);
        }
        Ok(())
    }

    fn read(&mut self, reader: &mut Reader) -> Outcome<()> {
        loop {
            let target = reader.target()?;
            while self.data.1.is_empty() {
                let statement = self.statements.get(self.data.0).ok_or("E Out of DATA")?;
                reader.state.seconds += statement.words.len() as f64 * 8.0 * cost::BYTE;
                let items = statement.words.get(1..).filter(|_| statement.is("DATA"));
                self.data = (self.data.0 + 1, items.unwrap_or_default());
            }
            let before = self.data.1.len();
            let mut item = Reader::new(self.data.1, reader.state);
            let value = item.value()?;
            item.takes(",");
            let read = before - item.rest.len();
            self.data.1 = &self.data.1[read..];
            reader.state.seconds += read as f64 * cost::WORD;
            self.changes += 1;
            self.assign(target, value, reader.state)?;
            if !reader.takes(",") {
                return Ok(());
            }
        }
    }

    fn input(&mut self, reader: &mut Reader) {
        for word in std::mem::take(&mut reader.rest) {
            if let Word::Name(name) = word {
                reader.state.variables.remove(name);
                reader.state.has_hidden_variables = true;
                self.needs_key = true;
            }
        }
        reader.state.seconds += cost::command("CLS", &[]);
    }

    fn condition(&mut self, reader: &mut Reader) -> Outcome<Flow> {
        let value = reader.number()?;
        reader.expect("THEN")?;
        let chosen = self.choices.iter().find(|(at, _)| *at == self.at);
        let holds = match chosen {
            _ if value.is_sure => value.number != 0.0,
            Some(&(_, holds)) => holds,
            None => {
                self.choices.push((self.at, true));
                true
            }
        };
        let line = self.statements[self.at].spot.line;
        let next_line = self
            .statements
            .partition_point(|other| other.spot.line <= line);
        Ok(if holds {
            Flow::On
        } else {
            Flow::Jump(next_line)
        })
    }

    fn start_loop(&mut self, reader: &mut Reader) -> Outcome<Flow> {
        let (name, _) = reader.target()?;
        reader.expect("=")?;
        let first = reader.number()?;
        reader.expect("TO")?;
        let limit = reader.number()?.number;
        let step = if reader.takes("STEP") {
            reader.number()?
        } else {
            Value::number(1.0, true)
        };
        let repeat = Loop {
            limit,
            step: step.number,
            body: self.at + 1,
        };
        self.loops.insert(name.clone(), repeat);
        self.reserve(&name, 19);
        let count = Value::number(first.number, first.is_sure && step.is_sure);
        self.assign((name.clone(), true), count, reader.state)?;
        if !repeat.is_over(first.number) {
            return Ok(Flow::On);
        }
        let next = [Word::Keyword("NEXT"), Word::Name(name)];
        let skipped = self.statements[self.at..]
            .iter()
            .position(|other| other.words == next);
        let skipped = skipped.ok_or("I FOR without NEXT")?;
        reader.state.seconds += skipped as f64 * cost::WORD;
        Ok(Flow::Jump(self.at + skipped + 1))
    }

    fn next(&mut self, reader: &mut Reader) -> Outcome<Flow> {
        let (name, _) = reader.target()?;
        let found = self
            .loops
            .get(&name)
            .zip(reader.state.variables.get_mut(&name));
        let (repeat, count) = found.ok_or("1 NEXT without FOR")?;
        count.number += repeat.step;
        reader.state.seconds += cost::command("NEXT", &[]);
        self.changes += 1;
        Ok(if repeat.is_over(count.number) {
            Flow::On
        } else {
            Flow::Jump(repeat.body)
        })
    }

    fn load(&mut self, reader: &mut Reader) -> Outcome<Flow> {
        let is_device = reader.takes("*") || reader.takes("!");
        let name = reader.value()?;
        let text = name.text.ok_or(NONSENSE)?;
        let numbers = if is_device || reader.rest.is_empty() || reader.takes("DATA") {
            reader.rest = &[];
            return Ok(Flow::End(Ending::OtherFile));
        } else if reader.takes("SCREEN$") {
            vec![Some(SCREEN.start), Some(SCREEN.len() as u32)]
        } else {
            reader.expect("CODE")?;
            let values = if reader.rest.is_empty() {
                Vec::new()
            } else {
                reader.list()?
            };
            check("CODE", &values)?;
            // To the ROM, zero is as good as no number.
            let known = |value: &Value| Some(value.whole()? as u32).filter(|&number| number > 0);
            values.iter().map(known).collect()
        };
        self.changes += 1;
        self.note(Action::Load(Load {
            name: Some(text).filter(|text| name.is_sure && !text.is_empty()),
            address: numbers.first().copied().flatten(),
            length: numbers.get(1).copied().flatten(),
        }));
        Ok(Flow::On)
    }
}

impl Statement {
    fn is(&self, command: &str) -> bool {
        matches!(self.words.first(), Some(Word::Keyword(keyword)) if *keyword == command)
    }
}

/// Stops as the ROM does on the wrong count of numbers, or on one that is sure to be out of range.
fn check(name: &str, values: &[Value]) -> Outcome<()> {
    const WORD: RangeInclusive<i64> = 0..=0xFFFF;
    const ANY: RangeInclusive<i64> = i64::MIN..=i64::MAX;
    const BAD_COLOUR: &str = "K Invalid colour";
    let (least, ranges, report): (usize, &[RangeInclusive<i64>], _) = match name {
        "BORDER" => (1, &[0..=7], BAD_COLOUR),
        "INK" | "PAPER" => (1, &[0..=9], BAD_COLOUR),
        "FLASH" | "BRIGHT" => (1, &[0..=8], BAD_COLOUR),
        "INVERSE" | "OVER" => (1, &[0..=1], BAD_COLOUR),
        "POKE" | "OUT" => (2, &[WORD, -255..=255], OUT_OF_RANGE),
        "PLOT" => (2, &[-255..=255, -175..=175], OUT_OF_RANGE),
        "DRAW" => (2, &[-255..=255, -175..=175, ANY], OUT_OF_RANGE),
        "CIRCLE" => (3, &[-255..=255, -175..=175, -88..=88], OUT_OF_RANGE),
        "BEEP" => (2, &[0..=11, -60..=70], OUT_OF_RANGE),
        "AT" => (2, &[-22..=22, -31..=31], OUT_OF_RANGE),
        "PAUSE" | "GO TO" | "GO SUB" => (1, &[WORD], OUT_OF_RANGE),
        "CLEAR" | "RUN" | "RESTORE" | "RANDOMIZE" => (0, &[WORD], OUT_OF_RANGE),
        "CODE" => (0, &[WORD, WORD], OUT_OF_RANGE),
        _ => (0, &[], NONSENSE),
    };
    let has_text = values.iter().any(|value| value.text.is_some());
    if has_text || !(least..=ranges.len()).contains(&values.len()) {
        return Err(NONSENSE);
    }
    let fits = |(value, range): (&Value, &RangeInclusive<i64>)| {
        value.whole().is_none_or(|number| range.contains(&number))
    };
    values
        .iter()
        .zip(ranges)
        .all(fits)
        .then_some(())
        .ok_or(report)
}

/// Takes an item such as `INK 2`, if one is next.
fn colour(reader: &mut Reader) -> Outcome<bool> {
    let Some(name) = COLOURS.into_iter().find(|name| reader.takes(name)) else {
        return Ok(false);
    };
    reader.state.seconds += 3.0 * cost::CHARACTER;
    check(name, &[reader.number()?]).map(|()| true)
}

fn print(reader: &mut Reader) -> Outcome<()> {
    let mut characters = 0;
    let mut seconds = 0.0;
    // Unless AT has placed it, its first line may scroll too.
    let mut lines = 1;
    while !reader.rest.is_empty() {
        if reader.takes(";") || colour(reader)? {
            continue;
        } else if reader.takes("'") {
            lines += 1;
        } else if reader.takes(",") {
            characters += 16;
        } else if reader.takes("TAB") {
            reader.number()?;
            characters += 32;
        } else if reader.takes("#") {
            reader.number()?;
        } else if reader.takes("AT") {
            lines = lines.max(1) - 1;
            let row = reader.number()?;
            reader.expect(",")?;
            check("AT", &[row, reader.number()?])?;
        } else {
            match reader.value()?.text {
                Some(text) => characters += text.len(),
                None => seconds += cost::NUMBER,
            }
        }
    }
    seconds += (lines + characters / 32) as f64 * cost::NEW_LINE;
    reader.state.seconds += seconds + characters as f64 * cost::CHARACTER;
    Ok(())
}
