//! GraphML and GML, which hold names and attributes too.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::{BufWriter, Write};

use hgm_core::{Error, Result};

use super::edges::{self, Encoding, Ids, Line};
use super::{Contents, EdgeSource, Style};
use crate::Attribute;

/// A name or a value, for a format that holds only Unicode.
pub fn unicode(text: &[u8]) -> Result<&str> {
    str::from_utf8(text).map_err(|_| {
        let expected = format!(
            "given, such as windows-1252: {:?} is not UTF-8",
            String::from_utf8_lossy(text)
        );
        Error::parameter("encoding", "not given", expected)
    })
}

/// `text` with character references for whatever could be markup, and with `ascii` for all that
/// is not ASCII.
fn escaped(text: &[u8], ascii: bool) -> Result<String> {
    let mut plain = String::with_capacity(text.len());
    for letter in unicode(text)?.chars() {
        match letter {
            '&' => plain += "&amp;",
            '"' => plain += "&quot;",
            '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'
                if !ascii =>
            {
                let expected = format!(
                    "another: XML can't hold the control character in {:?}",
                    unicode(text)?
                );
                return Err(Error::parameter("format", "graphml", expected));
            }
            _ if letter.is_control() || "<>".contains(letter) || (ascii && !letter.is_ascii()) => {
                write!(plain, "&#{};", u32::from(letter)).expect("a String takes any text");
            }
            _ => plain.push(letter),
        }
    }
    Ok(plain)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Real,
    Text,
}

/// The narrowest type that gives every value back. `007` stays text.
fn kind(attribute: &Attribute) -> Kind {
    let all = |test: fn(&str) -> bool| {
        attribute.values().all(|value| str::from_utf8(value).is_ok_and(test))
    };
    fn is_whole(text: &str) -> bool {
        text.parse::<i64>()
            .is_ok_and(|number| number.unsigned_abs() < 1 << 53 && number.to_string() == text)
    }
    let is_real = |text: &str| {
        is_whole(text) || (text.contains(['.', 'e', 'E']) && text.parse().is_ok_and(f64::is_finite))
    };
    [(all(is_whole), Kind::Whole), (all(is_real), Kind::Real)]
        .into_iter()
        .find(|test| test.0)
        .map_or(Kind::Text, |test| test.1)
}

pub fn write_graphml(
    out: &mut (dyn Write + Send),
    style: &Style,
    contents: &Contents,
    source: &dyn EdgeSource,
) -> Result<u64> {
    let mut text = BufWriter::with_capacity(1 << 20, &mut *out);
    writeln!(
        text,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
    )?;
    if style.header && !contents.comments.is_empty() {
        writeln!(
            text,
            "<desc>{}</desc>",
            escaped(contents.comments.join("; ").replace(char::is_control, "?").as_bytes(), false)?
        )?;
    }
    for (index, attribute) in contents.attributes.iter().enumerate() {
        let (name, kind) = (
            escaped(attribute.name.as_bytes(), false)?,
            ["long", "double", "string"][kind(attribute) as usize],
        );
        writeln!(
            text,
            "<key id=\"d{index}\" for=\"node\" attr.name=\"{name}\" attr.type=\"{kind}\"/>"
        )?;
    }
    if style.weights.is_some() {
        writeln!(text, "<key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"int\"/>")?;
    }
    writeln!(
        text,
        "<graph edgedefault=\"{}directed\">",
        if contents.directed { "" } else { "un" }
    )?;
    let ids = Ids::of(contents, |name| escaped(name, false).map(String::into_bytes))?;
    let mut line = Vec::new();
    for node in 0..contents.nodes {
        line.clear();
        line.extend(b"<node id=\"");
        ids.put(node, &mut line);
        line.extend(if contents.attributes.is_empty() { &b"\"/>\n"[..] } else { b"\">" });
        for (index, attribute) in contents.attributes.iter().enumerate() {
            if let Some(value) = attribute.get(node) {
                write!(line, "<data key=\"d{index}\">{}</data>", escaped(value, false)?)?;
            }
        }
        line.extend(if contents.attributes.is_empty() { &b""[..] } else { b"</node>\n" });
        text.write_all(&line)?;
    }
    text.into_inner().map_err(|error| error.into_error())?;
    let end: &[u8] = if style.weights.is_some() { b"</data></edge>\n" } else { b"\"/>\n" };
    let line = Line {
        start: b"<edge source=\"",
        between: b"\" target=\"",
        before_weight: b"\"><data key=\"weight\">",
        end,
    };
    let edges = edges::write(out, style, contents, Encoding::Text(line, ids), source)?;
    out.write_all(b"</graph>\n</graphml>\n")?;
    Ok(edges)
}

pub fn write_gml(
    out: &mut (dyn Write + Send),
    style: &Style,
    contents: &Contents,
    source: &dyn EdgeSource,
) -> Result<u64> {
    let mut text = BufWriter::with_capacity(1 << 20, &mut *out);
    if style.header && !contents.comments.is_empty() {
        writeln!(text, "Creator \"{}\"", escaped(contents.comments.join("; ").as_bytes(), true)?)?;
    }
    writeln!(text, "graph [\n  directed {}", u8::from(contents.directed))?;
    // A key is a letter, then letters and digits.
    let mut taken = HashSet::from(["id".to_owned(), "label".to_owned()]);
    let key = |attribute: &Attribute| {
        let letters: String = attribute
            .name
            .chars()
            .filter(|&letter| letter.is_ascii_alphanumeric() || letter == '_')
            .collect();
        let stem = if letters.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            letters
        } else {
            format!("x{letters}")
        };
        let mut spellings =
            [stem.clone()].into_iter().chain((2..).map(|copy| format!("{stem}{copy}")));
        (spellings.find(|key| taken.insert(key.clone())).unwrap_or_default(), kind(attribute))
    };
    let keys: Vec<_> = contents.attributes.iter().map(key).collect();
    for node in 0..contents.nodes {
        write!(text, "  node [ id {node} label \"{}\"", escaped(&contents.names.get(node), true)?)?;
        for ((key, kind), attribute) in keys.iter().zip(contents.attributes) {
            match attribute.get(node).map(|value| escaped(value, true)).transpose()? {
                None => {}
                Some(value) if *kind == Kind::Text => write!(text, " {key} \"{value}\"")?,
                // GML's real numbers need a point before any exponent.
                Some(value) if !value.contains('.') => {
                    write!(text, " {key} {}", value.replacen(['e', 'E'], ".0e", 1))?
                }
                Some(value) => write!(text, " {key} {value}")?,
            }
        }
        writeln!(text, " ]")?;
    }
    text.into_inner().map_err(|error| error.into_error())?;
    let line = Line {
        start: b"  edge [ source ",
        between: b" target ",
        before_weight: b" weight ",
        end: b" ]\n",
    };
    let edges = edges::write(out, style, contents, Encoding::Text(line, Ids::From(0)), source)?;
    out.write_all(b"]\n")?;
    Ok(edges)
}
