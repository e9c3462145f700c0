//! A kernel's arguments.

use super::words::listed;
use super::{found, Evidence, Explanation, Rule};
use crate::explain::ASSERT_PARAMETER;
use crate::query::Live;
use crate::sys::*;
use crate::text::counted;

pub(super) const RULES: &[Rule] = &[
    Rule("clSetKernelArg* clGetKernelArgInfo", &[CL_INVALID_ARG_INDEX], index_past_count),
    Rule(
        "clSetKernelArg",
        &[CL_INVALID_ARG_VALUE, CL_INVALID_ARG_SIZE, CL_INVALID_MEM_OBJECT],
        value_or_size,
    ),
    Rule("clEnqueueNDRangeKernel clEnqueueTask", &[CL_INVALID_KERNEL_ARGS], unset),
    Rule("clGetKernelArgInfo", &[CL_KERNEL_ARG_INFO_NOT_AVAILABLE], no_argument_info),
];

const FOR_NAMES: &str =
    "build with `-cl-kernel-arg-info` to see the arguments' names and types here";

/// A parameter, as far as the driver describes it.
struct Declaration {
    space: cl_kernel_arg_address_qualifier,
    ty: String,
    name: String,
}

impl Declaration {
    fn of(kernel: Live<cl_kernel>, index: cl_uint) -> Option<Declaration> {
        let argument = kernel.argument(index);
        Some(Declaration {
            space: argument.value(CL_KERNEL_ARG_ADDRESS_QUALIFIER).ok()?,
            ty: argument.label(CL_KERNEL_ARG_TYPE_NAME).ok()?,
            name: argument.label(CL_KERNEL_ARG_NAME).ok().filter(|name| !name.is_empty())?,
        })
    }

    fn text(&self) -> String {
        let space = match self.space {
            _ if !self.ty.ends_with('*') => "",
            CL_KERNEL_ARG_ADDRESS_GLOBAL => "__global ",
            CL_KERNEL_ARG_ADDRESS_LOCAL => "__local ",
            CL_KERNEL_ARG_ADDRESS_CONSTANT => "__constant ",
            _ => "",
        };
        format!("`{space}{} {}`", self.ty, self.name)
    }

    /// The host's type for the parameter, and its size. Unknown for structs and typedefs.
    fn host_type(&self) -> Option<(String, usize)> {
        if self.ty == "sampler_t" {
            return Some(("cl_sampler".into(), size_of::<cl_sampler>()));
        }
        if matches!(self.space, CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT) {
            return Some(("cl_mem".into(), size_of::<cl_mem>()));
        }
        let element = self.ty.trim_end_matches(|c: char| c.is_ascii_digit());
        let element_size = match element {
            "char" | "uchar" => 1,
            "short" | "ushort" | "half" => 2,
            "int" | "uint" | "float" => 4,
            "long" | "ulong" | "double" => 8,
            _ => return None,
        };
        let length = match &self.ty[element.len()..] {
            "" => 1,
            "2" => 2,
            "3" | "4" => 4,
            "8" => 8,
            "16" => 16,
            _ => return None,
        };
        Some((format!("cl_{}", self.ty), element_size * length))
    }
}

/// All the parameters with their indices, or `None` if the driver does not describe them.
fn signature(kernel: Live<cl_kernel>, count: cl_uint) -> Option<String> {
    Declaration::of(kernel, 0)?;
    let describe = |index| {
        format!(
            "{index} {}",
            Declaration::of(kernel, index).map_or("unknown".into(), |known| known.text())
        )
    };
    Some(listed((0..count).map(describe)))
}

fn index_past_count(call: &Evidence<'_>) -> Option<Explanation> {
    let (kernel, index) =
        (call.kernel()?, call.number("arg_index").or_else(|| call.number("arg_indx"))?);
    let count: cl_uint =
        kernel.value(CL_KERNEL_NUM_ARGS).ok().filter(|&count| index >= u64::from(count))?;
    let cause = format!(
        "{} has {}, so there is no index {index}",
        kernel.title(),
        counted(count as usize, "argument")
    );
    match count {
        0 => found(cause, "set none"),
        _ => found(
            cause,
            format!(
                "indices start at 0: {}",
                signature(kernel, count)
                    .unwrap_or(format!("the last is {}; {FOR_NAMES}", count - 1))
            ),
        ),
    }
}

fn value_or_size(call: &Evidence<'_>) -> Option<Explanation> {
    let (kernel, index) = (call.kernel()?, call.number("arg_index")? as cl_uint);
    let (size, is_null) = (call.number("arg_size")? as usize, call.is_null("arg_value"));
    let bytes = counted(size, "byte");
    let Some(declared) = Declaration::of(kernel, index) else {
        // The code says which of the two the driver refused, though not what it wants instead.
        let refused = match call.code {
            CL_INVALID_ARG_SIZE => format!("a size of {bytes}"),
            CL_INVALID_ARG_VALUE if is_null => "a null value".into(),
            CL_INVALID_ARG_VALUE => "this non-null value".into(),
            _ => return None,
        };
        return found(
            format!("{}: argument {index} does not take {refused}", kernel.title()),
            format!(
                "a `__local` argument takes a size and null, any other a pointer to \
                a value of its size; {FOR_NAMES}"
            ),
        );
    };

    let subject = format!("{}: argument {index}, {},", kernel.title(), declared.text());
    let local_help = "pass the number of bytes to set aside, and a null value";
    match (declared.space, declared.host_type()) {
        (CL_KERNEL_ARG_ADDRESS_LOCAL, _) if !is_null => {
            found(format!("{subject} is local memory, but the value is not null"), local_help)
        }
        (CL_KERNEL_ARG_ADDRESS_LOCAL, _) if size == 0 => {
            found(format!("{subject} is local memory, but the size is 0"), local_help)
        }
        (CL_KERNEL_ARG_ADDRESS_LOCAL, _) => None,
        (CL_KERNEL_ARG_ADDRESS_PRIVATE, _) if is_null => found(
            format!("{subject} is not `__local`, but the value is null"),
            "pass a pointer to the value",
        ),
        (_, Some((ty, expected))) if expected != size => found(
            format!("{subject} takes {}, but the size is {size}", counted(expected, "byte")),
            format!("pass size_of::<{ty}>() and a pointer to a {ty}"),
        ),
        (_, None) if call.code == CL_INVALID_ARG_SIZE => found(
            format!("{subject} does not take a size of {bytes}"),
            format!(
                "pass a host type with the size of `{}`; a struct needs #[repr(C)]",
                declared.ty
            ),
        ),
        _ => None,
    }
}

/// OpenCL has no query for which arguments are set, and tracking them would cost every success.
fn unset(call: &Evidence<'_>) -> Option<Explanation> {
    let kernel = call.kernel()?;
    let count: cl_uint = kernel.value(CL_KERNEL_NUM_ARGS).ok().filter(|&count| count > 0)?;
    let which = match count {
        1 => "its one argument is not set".into(),
        _ => format!("at least one of its {count} arguments is not set"),
    };
    let (cause, help) = (
        format!("{}: {which}", kernel.title()),
        format!("call clSetKernelArg for each index below {count}"),
    );
    match signature(kernel, count) {
        Some(signature) if signature.contains(ASSERT_PARAMETER) => found(
            format!("{cause}: {signature}"),
            help + "; `AssertBuffer::bind` sets the one for assertions",
        ),
        Some(signature) => found(format!("{cause}: {signature}"), help),
        None => found(cause, format!("{help}; {FOR_NAMES}")),
    }
}

fn no_argument_info(call: &Evidence<'_>) -> Option<Explanation> {
    let (kernel, program) = (call.kernel()?, call.program()?);
    let options =
        program.build_on(*program.devices().ok()?.first()?).text(CL_PROGRAM_BUILD_OPTIONS).ok()?;
    (!options.contains("-cl-kernel-arg-info")).then_some(())?;
    found(
        format!("the program of {} was built without `-cl-kernel-arg-info`", kernel.title()),
        "add that option, and build from source",
    )
}
