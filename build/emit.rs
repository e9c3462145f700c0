//! The tables that the error layer derives from the bindings' functions.

/// One line a function: `clFinish command_queue:cl_command_queue`.
/// A parameter's type is given only if it is a plain name.
pub fn signatures(bindings: &str) -> String {
    let mut table = String::new();
    for (name, parameters) in functions(bindings) {
        table += name;
        for parameter in parameters {
            let (name, ty) = parameter.split_once(": ").unwrap_or((parameter, ""));
            let ty = if ty.contains([' ', '<']) { "" } else { ty };
            table += &format!(" {name}:{ty}");
        }
        table += "\n";
    }
    table
}

/// The macro that tells a call with an OpenCL name and argument count from any other call.
/// Only the former has its arguments kept; it numbers them for that purpose.
pub fn dispatch_macro(bindings: &str) -> String {
    let mut text = String::from("#[doc(hidden)]\n#[macro_export]\nmacro_rules! __dispatch {\n");
    for (name, parameters) in functions(bindings) {
        // `Arguments` in src/macros has this many fields.
        if parameters.len() > 16 {
            continue;
        }
        let (mut pattern, mut numbered) = (String::new(), String::new());
        for index in 0..parameters.len() {
            pattern += &format!(" $a{index}:tt");
            numbered += &format!(" {index} $a{index}");
        }
        text += &format!(
            "    ({name} $check:tt{pattern}) => {{ $crate::__opencl_call!($check{numbered}) }};\n"
        );
    }
    text + "    ($name:tt $($rest:tt)*) => { $crate::__other_call!($($rest)*) };\n}\n"
}

/// Each function's name and its `name: type` parameters. The core API comes first, because
/// the compiler tries a macro's rules in order.
fn functions(bindings: &str) -> Vec<(&str, Vec<&str>)> {
    let mut functions = Vec::new();
    for prefix in ["linked pub fn ", "loaded pub fn "] {
        for line in bindings.lines() {
            if let Some((name, rest)) = line.strip_prefix(prefix).and_then(|f| f.split_once('(')) {
                functions.push((name, parameters(rest)));
            }
        }
    }
    functions
}

/// `list` starts behind the opening parenthesis. A callback has commas of its own.
fn parameters(list: &str) -> Vec<&str> {
    let mut parameters = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for (index, byte) in list.bytes().enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b',' | b')' if depth == 0 => {
                if index > start {
                    parameters.push(list[start..index].trim());
                }
                if byte == b')' {
                    break;
                }
                start = index + 1;
            }
            _ => {}
        }
    }
    parameters
}
