//! Turns bindings into assertions for the C compiler.

use crate::common::{stdout, succeed, Scratch};
use std::collections::{HashMap, HashSet};
use std::process::Command;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A C compiler, set up for wrapper.h and the headers that the build used.
pub fn c_compiler(program: &str) -> Command {
    let folder = std::env::var("OPENCL_INCLUDE_DIR").ok().filter(|folder| !folder.is_empty());
    let mut command = Command::new(program);
    command.args(["-w", "-ffreestanding", "-U__SSE__", "-U__SSE2__", "-U__MMX__", "-I", ROOT]);
    command.args(
        folder.map_or(["-idirafter".into(), "/usr/include".into()], |folder| ["-I".into(), folder]),
    );
    command
}

/// wrapper.h after the preprocessor, with its macros.
pub fn preprocessed() -> String {
    stdout(&succeed(c_compiler("cc").args(["-E", "-P", "-dD"]).arg(format!("{ROOT}/wrapper.h"))))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[derive(Default)]
pub struct Assertions {
    /// Types and signatures, which hold on every target.
    pub portable: String,
    /// Values, sizes, alignments and offsets, as rustc computes them for this machine.
    pub host: String,
    pub checked: Vec<String>,
    /// Items that these headers do not have.
    pub undeclared: Vec<String>,
}

pub fn assertions(bindings: &str) -> Assertions {
    let headers = preprocessed();
    let mut writer = Writer { declared: words(&headers).collect(), ..Default::default() };
    writer.aliases = bindings
        .lines()
        .filter_map(|line| line.strip_prefix("pub type ")?.strip_suffix(';')?.split_once(" = "))
        .collect();
    for line in bindings
        .lines()
        .filter(|line| !line.starts_with("//") && !["functions! {", "}"].contains(line))
    {
        writer.item(line);
    }

    let folder = Scratch::new();
    let program = format!(
        r#"#![allow(warnings)]
        use core::ffi::*;
        #[macro_use] #[path = "{ROOT}/src/sys/declare.rs"] mod declare;
        macro_rules! functions {{ ($($all:tt)*) => {{}} }}
        {bindings}
        fn holds(what: &str, test: String) {{ println!("_Static_assert({{test}}, \"{{what}}\");") }}
        fn main() {{ {} }}"#,
        writer.rust
    );
    succeed(
        Command::new("rustc")
            .args(["--edition=2021", "-o"])
            .arg(folder.0.join("print"))
            .arg(folder.write("print.rs", program)),
    );
    Assertions { host: stdout(&succeed(&mut Command::new(folder.0.join("print")))), ..writer.out }
}

#[derive(Default)]
struct Writer<'a> {
    declared: HashSet<&'a str>,
    aliases: HashMap<&'a str, &'a str>,
    /// How C refers to the types that it leaves unnamed.
    unnamed: HashMap<String, String>,
    /// Statements that print the assertions about this machine.
    rust: String,
    out: Assertions,
}

impl Writer<'_> {
    fn item(&mut self, line: &str) {
        let keywords =
            ["pub const ", "pub type ", "pub fn ", "pub struct ", "pub union ", "vector!("];
        let found =
            keywords.into_iter().find_map(|keyword| Some((keyword, line.split_once(keyword)?.1)));
        let (keyword, rest) =
            found.unwrap_or_else(|| panic!("this test does not know the item: {line}"));
        let name = words(rest).next().unwrap();
        let rest = &rest[name.len()..];
        if !self.declared.contains(name) && !self.unnamed.contains_key(name) {
            return self.out.undeclared.push(name.into());
        }
        self.out.checked.push(name.into());
        match keyword {
            "pub const " => self.constant(name, rest[2..].split(" = ").next().unwrap()),
            "pub type " => {
                // C's `_t` is the function's own type, which Rust can only point to.
                let pointer = if name.ends_with("_t") { " *" } else { "" };
                self.same_type(name, &format!("{name}{pointer}"), &rest[3..rest.len() - 1]);
                self.layout(name, &format!("{name}{pointer}"));
            }
            "pub fn " => {
                let signature = rest.trim_end_matches(';').trim_end_matches(" [errcode_ret]");
                self.same_type(
                    name,
                    &format!("__typeof__(&{name})"),
                    &format!("Option<unsafe extern \"system\" fn{signature}>"),
                );
            }
            "vector!(" => {
                let parts: Vec<&str> = words(rest).collect();
                self.record(name, &format!("pub s: [{}; {}]", parts[0], parts[1]));
            }
            _ if rest.contains("_unused: [u8; 0]") => {}
            _ => self.record(name, &rest[3..rest.find(", }").unwrap()]),
        }
    }

    fn constant(&mut self, name: &str, ty: &str) {
        let in_c = if ty == "&str" { String::new() } else { self.c_type(ty) };
        let test = match ty {
            "&str" => format!(r#"format!("__builtin_strcmp({name}, {{:?}}) == 0", {name})"#),
            "cl_float" | "cl_double" => format!(
                r#"match {name} as f64 {{
                    v if v.is_nan() => "__builtin_isnan({name})".into(),
                    v if v.is_infinite() => format!("__builtin_isinf_sign({name}) == {{}}", v.signum()),
                    v => format!("{name} == {{v:e}}"),
                }} + " && sizeof({name}) == sizeof({ty})""#
            ),
            // The same value, and the type does not cut it.
            _ => format!(
                r#"format!("({in_c})({name}) == ({in_c}){{}}ULL && (sizeof({name}) <= sizeof({in_c}) || ({name}) == ({in_c})({name}))", {name} as u64)"#
            ),
        };
        self.rust += &format!("holds(\"{name}\", {test});\n");
    }

    fn record(&mut self, name: &str, fields: &str) {
        let record = self.c_type(name);
        self.layout(name, &record);
        for (field, ty) in
            split(fields).into_iter().map(|field| field["pub ".len()..].split_once(": ").unwrap())
        {
            let in_c = field.trim_end_matches('_');
            let of_field = format!("__typeof__((({record} *)0)->{in_c})");
            if ty.contains("__bindgen_ty_") {
                self.unnamed.insert(ty.into(), of_field.clone());
            }
            self.same_type(name, &of_field, ty);
            let test = format!(
                r#"format!("offsetof({record}, {in_c}) == {{}}", core::mem::offset_of!({name}, {field}))"#
            );
            self.rust += &format!("holds(\"{name}\", {test});\n");
        }
    }

    fn layout(&mut self, name: &str, in_c: &str) {
        let test = format!(
            r#"format!("sizeof({in_c}) == {{}} && _Alignof({in_c}) == {{}}", size_of::<{name}>(), align_of::<{name}>())"#
        );
        self.rust += &format!("holds(\"{name}\", {test});\n");
    }

    fn same_type(&mut self, name: &str, in_c: &str, in_rust: &str) {
        self.out.portable += &format!(
            "_Static_assert(__builtin_types_compatible_p({in_c}, {}), \"{name}\");\n",
            self.c_type(in_rust)
        );
    }

    fn c_type(&self, rust: &str) -> String {
        if let Some(function) = rust.strip_prefix("Option<unsafe extern \"system\" fn(") {
            let function = function.strip_suffix('>').unwrap();
            let list = &function[..closing(function)];
            let result = function[list.len() + 1..].strip_prefix(" -> ").unwrap_or("()");
            let parameters: Vec<String> = split(list)
                .iter()
                .map(|named| self.c_type(named.split_once(": ").unwrap().1))
                .collect();
            let parameters =
                if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
            return format!("__typeof__({} (CL_API_CALL *)({parameters}))", self.c_type(result));
        }
        if let Some((element, length)) =
            rust.strip_prefix('[').and_then(|array| array.rsplit_once("; "))
        {
            return format!(
                "__typeof__({} [{}])",
                self.c_type(element),
                length.trim_end_matches(|c: char| !c.is_ascii_digit())
            );
        }
        match rust.split_once(' ') {
            Some(("*mut", target)) => return format!("__typeof__({} *)", self.c_type(target)),
            Some(("*const", target)) => {
                return format!("__typeof__({} const *)", self.c_type(target))
            }
            _ => {}
        }
        if let (false, Some(definition)) = (self.declared.contains(rust), self.aliases.get(rust)) {
            return self.c_type(definition);
        }
        match rust {
            "()" | "c_void" => "void".into(),
            "c_char" | "c_int" => rust[2..].into(),
            "c_uchar" | "c_uint" => format!("unsigned {}", &rust[3..]),
            "usize" => "size_t".into(),
            "isize" => "intptr_t".into(),
            "f32" => "float".into(),
            "f64" => "double".into(),
            "i8" | "i16" | "i32" | "i64" => format!("int{}_t", &rust[1..]),
            "u8" | "u16" | "u32" | "u64" => format!("uint{}_t", &rust[1..]),
            _ if rust.starts_with('_') => format!("struct {rust}"),
            _ if rust.ends_with("_t") => format!("__typeof__({rust} *)"),
            _ => self.unnamed.get(rust).cloned().unwrap_or(rust.into()),
        }
    }
}

/// Each character with the depth of parentheses after it.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, i32)> + '_ {
    text.char_indices().scan(0, |depth, (index, c)| {
        *depth += i32::from(c == '(') - i32::from(c == ')');
        Some((index, c, *depth))
    })
}

fn closing(text: &str) -> usize {
    depths(text).find(|(_, _, depth)| *depth < 0).unwrap().0
}

fn split(list: &str) -> Vec<&str> {
    let ends = depths(list)
        .filter(|&(_, c, depth)| c == ',' && depth == 0)
        .map(|(index, ..)| index)
        .chain([list.len()]);
    let parts =
        ends.scan(0, |start, end| Some(list[std::mem::replace(start, end + 1)..end].trim()));
    parts.filter(|part| !part.is_empty()).collect()
}
