//! Turns bindgen's output into the items that `src/sys` expects.

use crate::constants;
use crate::items::{is_word, Item};
use std::collections::HashSet;

/// What every library since OpenCL 1.2 exports. Feature `linked` leaves only these to the
/// linker, so that no other function can be a link error.
const LINKED: &str = "GetPlatformIDs GetPlatformInfo GetDeviceIDs GetDeviceInfo CreateSubDevices \
    RetainDevice ReleaseDevice CreateContext CreateContextFromType RetainContext ReleaseContext \
    GetContextInfo CreateCommandQueue RetainCommandQueue ReleaseCommandQueue GetCommandQueueInfo \
    CreateBuffer CreateSubBuffer CreateImage CreateImage2D CreateImage3D RetainMemObject \
    ReleaseMemObject GetSupportedImageFormats GetMemObjectInfo GetImageInfo \
    SetMemObjectDestructorCallback CreateSampler RetainSampler ReleaseSampler GetSamplerInfo \
    CreateProgramWithSource CreateProgramWithBinary CreateProgramWithBuiltInKernels RetainProgram \
    ReleaseProgram BuildProgram CompileProgram LinkProgram UnloadCompiler UnloadPlatformCompiler \
    GetProgramInfo GetProgramBuildInfo CreateKernel CreateKernelsInProgram RetainKernel \
    ReleaseKernel SetKernelArg GetKernelInfo GetKernelArgInfo GetKernelWorkGroupInfo \
    WaitForEvents GetEventInfo CreateUserEvent RetainEvent ReleaseEvent SetUserEventStatus \
    SetEventCallback GetEventProfilingInfo Flush Finish EnqueueReadBuffer EnqueueReadBufferRect \
    EnqueueWriteBuffer EnqueueWriteBufferRect EnqueueFillBuffer EnqueueCopyBuffer \
    EnqueueCopyBufferRect EnqueueReadImage EnqueueWriteImage EnqueueFillImage EnqueueCopyImage \
    EnqueueCopyImageToBuffer EnqueueCopyBufferToImage EnqueueMapBuffer EnqueueMapImage \
    EnqueueUnmapMemObject EnqueueMigrateMemObjects EnqueueNDRangeKernel EnqueueTask \
    EnqueueNativeKernel EnqueueMarker EnqueueMarkerWithWaitList EnqueueBarrier \
    EnqueueBarrierWithWaitList EnqueueWaitForEvents GetExtensionFunctionAddress \
    GetExtensionFunctionAddressForPlatform";

/// `shifted` names the macros that are written as a shift.
pub fn to_items(bindgen_output: &str, shifted: &HashSet<String>) -> Vec<Item> {
    let text = respace(bindgen_output)
        .replace("::core::ffi::", "")
        .replace("::core::option::", "")
        .replace("extern \"C\"", "extern \"system\"");
    let declarations = split_declarations(&text);
    let mut lines: Vec<String> = constants::HANDWRITTEN
        .iter()
        .map(|(name, ty, value)| format!("pub const {name}: {ty} = {value};"))
        .collect();
    lines.extend(declarations.into_iter().filter_map(|line| convert(line, shifted)));
    lines.into_iter().filter_map(Item::new).collect()
}

fn convert(line: &str, shifted: &HashSet<String>) -> Option<String> {
    if let Some(rest) = line.strip_prefix("pub const ") {
        let (name, _) = rest.split_once(':')?;
        let value = rest.split_once(" = ")?.1.strip_suffix(';')?;
        let (ty, value) = constants::retype(name, value, shifted.contains(name))?;
        return Some(format!("pub const {name}: {ty} = {value};"));
    }
    if let Some((_, block)) = line.split_once("extern \"system\" { ") {
        return function(block.strip_suffix("; }")?);
    }
    match ["pub struct ", "pub union "].iter().find_map(|keyword| line.split_once(keyword)) {
        Some((_, rest)) => record(line, rest.split(' ').next()?),
        None => Some(line.to_owned()),
    }
}

/// `linked pub fn name(parameters) -> type [errcode_ret];`
fn function(declaration: &str) -> Option<String> {
    let name = declaration.strip_prefix("pub fn cl")?.split('(').next()?;
    if declaration.contains("...") {
        return None;
    }
    let binding = match LINKED.split_whitespace().any(|linked| linked == name) {
        true => "linked",
        false => "loaded",
    };
    let unit = if declaration.ends_with(')') { " -> ()" } else { "" };
    let errcode = match declaration.contains("errcode_ret: *mut cl_int") {
        true => " [errcode_ret]",
        false => "",
    };
    Some(format!("{binding} {declaration}{unit}{errcode};"))
}

fn record(line: &str, name: &str) -> Option<String> {
    if let Some((owner, _)) = name.split_once("__bindgen_ty_") {
        if owner == "_cl_image_desc" || vector_shape(owner).is_some() {
            return None;
        }
    }
    if let Some((element, length, size)) = vector_shape(name) {
        let three = if length == 4 { ", also 3" } else { "" };
        return Some(format!("vector!({name}, {element}, {length}, align {size}{three});"));
    }
    if line.contains("_unused: [u8; 0]") {
        return Some(line.to_owned());
    }
    let mut line = line.to_owned();
    if name == "_cl_image_desc" {
        // src/sys/image_desc.rs supplies the union's other name.
        line = line
            .replace("__bindgen_anon_1: _cl_image_desc__bindgen_ty_1", "buffer: cl_mem")
            .replace("derive(Copy", "derive(Debug, Copy");
    }
    Some(format!("{line} zero_by_default!({name});"))
}

/// The element type, length and size in bytes of `cl_float4` and its like.
fn vector_shape(name: &str) -> Option<(&str, usize, usize)> {
    let element = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let length: usize = name[element.len()..].parse().ok()?;
    let element_size = match element {
        "cl_char" | "cl_uchar" => 1,
        "cl_short" | "cl_ushort" | "cl_half" => 2,
        "cl_int" | "cl_uint" | "cl_float" => 4,
        "cl_long" | "cl_ulong" | "cl_double" => 8,
        _ => return None,
    };
    Some((element, length, element_size * length))
}

/// Spaces tokens the usual way, whatever spacing bindgen's dependencies chose.
fn respace(source: &str) -> String {
    let tokens = tokens(source);
    let mut text = String::new();
    let mut previous = "";
    for (index, &token) in tokens.iter().enumerate() {
        if token == "," && matches!(tokens.get(index + 1), Some(&")")) {
            continue;
        }
        let is_word = |token: &str| token.starts_with(|c| is_word(c) || c == '"');
        let is_spaced = |token| matches!(token, "=" | "->" | "{" | "}");
        if is_spaced(previous)
            || is_spaced(token)
            || matches!(previous, "," | ":" | ";" | "mut" | "const")
            || (previous == "]" && matches!(token, "#" | "pub"))
            || (is_word(previous) && is_word(token) && previous != "b")
        {
            text.push(' ');
        }
        text += token;
        previous = token;
    }
    text
}

fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => string_length(rest),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ if rest.starts_with("::") || rest.starts_with("->") => 2,
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let close = text.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    close.map_or(text.len(), |index| index + 2)
}

/// A declaration ends at a `;` or `}` outside all brackets.
fn split_declarations(text: &str) -> Vec<&str> {
    let mut declarations = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for token in tokens(text) {
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 && matches!(token, ";" | "}") {
            let end = token.as_ptr() as usize - text.as_ptr() as usize + 1;
            declarations.push(text[start..end].trim());
            start = end;
        }
    }
    declarations
}
