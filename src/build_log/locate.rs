//! Finds the place in the user's own file that a line of a build log refers to.

use std::rc::Rc;

/// What a program that no `#line` directive names is called.
const UNNAMED: &str = "<source>";

/// A place in the source, as the user knows it.
#[derive(Debug, PartialEq)]
pub(super) struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub text: &'a str,
}

#[derive(Debug, PartialEq)]
pub(super) struct Diagnostic<'a> {
    pub place: Place<'a>,
    /// From the severity on: "error: use of undeclared identifier".
    pub message: String,
}

/// The lines from one `#line` directive to the next.
struct Section<'a> {
    /// Index of the first line.
    start: usize,
    /// The number that the directive gives that line.
    number: usize,
    file: Option<Rc<FileName<'a>>>,
}

struct FileName<'a> {
    /// With its escapes, which Intel's compiler leaves as they are.
    spelling: &'a str,
    name: String,
}

impl Section<'_> {
    fn is_called(&self, file: Option<&str>) -> bool {
        match (&self.file, file) {
            (Some(own), Some(file)) => own.name == file || own.spelling == file,
            (own, file) => own.is_none() && file.is_none(),
        }
    }
}

pub(super) struct SourceMap<'a> {
    source: &'a str,
    line_starts: Vec<u32>,
    sections: Vec<Section<'a>>,
}

impl<'a> SourceMap<'a> {
    /// `source` has LF line ends.
    pub fn new(source: &'a str) -> Self {
        let mut line_starts = Vec::new();
        let mut sections = vec![Section { start: 0, number: 1, file: None }];
        let mut offset = 0;
        for line in source.split_inclusive('\n') {
            // Without memory for the index, the log is printed as it is.
            let (Ok(start), Ok(())) = (u32::try_from(offset), line_starts.try_reserve(1)) else {
                break;
            };
            line_starts.push(start);
            offset += line.len();
            if let Some((number, file)) = line_directive(line) {
                let file = file.map(Rc::new).or_else(|| sections.last()?.file.clone());
                sections.push(Section { start: line_starts.len(), number, file });
            }
        }
        SourceMap { source, line_starts, sections }
    }

    /// `None` if `entry` has no location, or one outside the program's own source.
    pub fn diagnostic(&self, entry: &str, device: &str) -> Option<Diagnostic<'_>> {
        // PoCL puts the severity first.
        let leading =
            ["error: ", "warning: ", "note: "].into_iter().find(|word| entry.starts_with(word));
        [leading, Some("")].into_iter().flatten().find_map(|severity| {
            let entry = &entry[severity.len()..];
            // A file's name can hold colons, so each one may be its end.
            entry.match_indices(':').take(64).find_map(|(end, _)| {
                let (line, column, message) = position(&entry[end..])?;
                let place = self.place(self.index(&entry[..end], line, device)?, column)?;
                Some(Diagnostic { place, message: format!("{severity}{message}") })
            })
        })
    }

    /// Which line of the source the driver means.
    fn index(&self, file: &str, line: usize, device: &str) -> Option<usize> {
        let physical = line.checked_sub(1);
        // NVIDIA and Oclgrind count lines as if there were no `#line`.
        if file == "<kernel>" || (file == "input.cl" && device.contains("Oclgrind")) {
            return physical;
        }
        if self.sections.iter().any(|section| section.is_called(Some(file))) {
            return self.numbered(Some(file), line);
        }
        is_drivers_name(file).then(|| self.numbered(None, line).or(physical))?
    }

    fn numbered(&self, file: Option<&str>, line: usize) -> Option<usize> {
        // A section's last line is the next one's directive.
        let ends =
            self.sections[1..].iter().map(|next| next.start - 1).chain([self.line_starts.len()]);
        self.sections.iter().zip(ends).find_map(|(section, end)| {
            let index = section.start.checked_add(line.checked_sub(section.number)?)?;
            (section.is_called(file) && index < end).then_some(index)
        })
    }

    fn place(&self, index: usize, byte_column: usize) -> Option<Place<'_>> {
        let text = self.source[*self.line_starts.get(index)? as usize..].split('\n').next()?;
        let section = self.sections.iter().rfind(|section| section.start <= index)?;
        let before = byte_column.checked_sub(1).filter(|&bytes| bytes <= text.len() + 1)?;
        Some(Place {
            file: section.file.as_ref().map_or(UNNAMED, |file| &file.name),
            line: section.number.checked_add(index - section.start)?,
            column: text.char_indices().take_while(|&(start, _)| start < before).count() + 1,
            text,
        })
    }
}

/// The names that drivers make up for the source that they were handed.
fn is_drivers_name(file: &str) -> bool {
    let base = file.rsplit(['/', '\\']).next().unwrap_or(file);
    matches!(file, "input.cl" | "<source>" | "<stdin>" | "<program source>")
        || (!file.is_empty() && file.bytes().all(|byte| byte.is_ascii_digit()))
        || (base.starts_with("tempfile_") && base.ends_with(".cl"))
}

/// Parses `:line:column: message`.
fn position(text: &str) -> Option<(usize, usize, &str)> {
    let (line, rest) = leading_number(text.strip_prefix(':')?)?;
    let (column, rest) = leading_number(rest.strip_prefix(':')?)?;
    // PoCL adds where a macro was written.
    let message = match rest.strip_prefix(" <Spelling=") {
        Some(spelling) => spelling.split_once(">:")?.1,
        None => rest.strip_prefix(':')?,
    };
    Some((line, column, message.trim_start()))
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    Some((digits.parse().ok()?, rest))
}

/// Parses `#line number` and `#line number "file"`.
fn line_directive(line: &str) -> Option<(usize, Option<FileName<'_>>)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("line")?;
    let (number, rest) = leading_number(rest.trim_start())?;
    let Some(quoted) = rest.trim_start().strip_prefix('"') else {
        return Some((number, None));
    };
    let (mut name, mut chars) = (String::new(), quoted.chars());
    loop {
        let rest = chars.as_str();
        match chars.next()? {
            '"' => {
                return Some((
                    number,
                    Some(FileName { spelling: &quoted[..quoted.len() - rest.len()], name }),
                ))
            }
            '\\' if rest.starts_with("\\042") => name.extend(chars.nth(2).map(|_| '"')),
            '\\' => name.push(chars.next()?),
            other => name.push(other),
        }
    }
}
