//! Creating and transferring images.

use super::buffers::KERNEL_ACCESS;
use super::transfers::{empty_region, past_the_end};
use super::words::{listed, name_of, named, shape};
use super::{found, Evidence, Explanation, Rule};
use crate::sys::*;

const CREATE: &str = "clCreateImage clCreateImageWithProperties clCreateImage2D clCreateImage3D";
const TRANSFERS: &str =
    "clEnqueueReadImage clEnqueueWriteImage clEnqueueFillImage clEnqueueMapImage \
    clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage";

pub(super) const RULES: &[Rule] = &[
    Rule(CREATE, &[CL_INVALID_OPERATION], no_image_support),
    // PoCL 3.1 gives CL_INVALID_OPERATION for both of these.
    Rule(
        CREATE,
        &[CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_OPERATION],
        unsupported_format,
    ),
    Rule(
        CREATE,
        &[
            CL_INVALID_IMAGE_SIZE,
            CL_INVALID_IMAGE_DESCRIPTOR,
            CL_INVALID_VALUE,
            CL_INVALID_BUFFER_SIZE,
            CL_INVALID_OPERATION,
        ],
        bad_size,
    ),
    Rule(CREATE, &[CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR], pitch_without_data),
    Rule(TRANSFERS, &[CL_INVALID_VALUE], region_out_of_range),
    Rule(
        "clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage",
        &[CL_INVALID_VALUE],
        buffer_too_short,
    ),
    Rule("clEnqueueCopyImage", &[CL_IMAGE_FORMAT_MISMATCH], different_formats),
];

const ORDERS: &[(u32, &str)] = named![
    CL_R,
    CL_A,
    CL_RG,
    CL_RA,
    CL_RGB,
    CL_RGBA,
    CL_BGRA,
    CL_ARGB,
    CL_ABGR,
    CL_INTENSITY,
    CL_LUMINANCE,
    CL_Rx,
    CL_RGx,
    CL_RGBx,
    CL_DEPTH,
    CL_DEPTH_STENCIL,
    CL_sRGB,
    CL_sRGBx,
    CL_sRGBA,
    CL_sBGRA,
];

const TYPES: &[(u32, &str)] = named![
    CL_SNORM_INT8,
    CL_SNORM_INT16,
    CL_UNORM_INT8,
    CL_UNORM_INT16,
    CL_UNORM_SHORT_565,
    CL_UNORM_SHORT_555,
    CL_UNORM_INT_101010,
    CL_UNORM_INT_101010_2,
    CL_UNORM_INT24,
    CL_SIGNED_INT8,
    CL_SIGNED_INT16,
    CL_SIGNED_INT32,
    CL_UNSIGNED_INT8,
    CL_UNSIGNED_INT16,
    CL_UNSIGNED_INT32,
    CL_HALF_FLOAT,
    CL_FLOAT,
];

fn format_name(format: cl_image_format) -> String {
    format!(
        "{} with {}",
        name_of(format.image_channel_order, ORDERS),
        name_of(format.image_channel_data_type, TYPES)
    )
}

/// The image that was asked for, in the same form for the functions of OpenCL 1.1.
fn description(call: &Evidence<'_>) -> Option<cl_image_desc> {
    let size = |name| call.number(name).map(|size| size as usize);
    match call.function {
        "clCreateImage2D" | "clCreateImage3D" => Some(cl_image_desc {
            image_type: size("image_depth")
                .map_or(CL_MEM_OBJECT_IMAGE2D, |_| CL_MEM_OBJECT_IMAGE3D),
            image_width: size("image_width")?,
            image_height: size("image_height")?,
            image_depth: size("image_depth").unwrap_or(0),
            image_row_pitch: size("image_row_pitch")?,
            ..Default::default()
        }),
        // SAFETY: the other two functions read one description.
        _ => unsafe { call.elements("image_desc", 1) }?.next(),
    }
}

fn no_image_support(call: &Evidence<'_>) -> Option<Explanation> {
    let devices = call.context()?.devices().ok().filter(|devices| !devices.is_empty())?;
    devices
        .iter()
        .all(|device| device.value(CL_DEVICE_IMAGE_SUPPORT) == Ok(CL_FALSE))
        .then_some(())?;
    found("no device of the context supports images", "use a buffer instead")
}

fn unsupported_format(call: &Evidence<'_>) -> Option<Explanation> {
    // SAFETY: the function reads one format.
    let format: cl_image_format = unsafe { call.elements("image_format", 1) }?.next()?;
    let access = Some(call.number("flags")? & KERNEL_ACCESS)
        .filter(|&access| access != 0)
        .unwrap_or(CL_MEM_READ_WRITE);
    let mut offered = call.context()?.image_formats(access, description(call)?.image_type).ok()?;
    offered.retain(|other| other.image_channel_order == format.image_channel_order);
    if offered.iter().any(|other| other.image_channel_data_type == format.image_channel_data_type) {
        return None;
    }
    let order = name_of(format.image_channel_order, ORDERS);
    let help = match offered.is_empty() {
        true => format!("it offers nothing with {order}; CL_RGBA is the most widely offered order"),
        false => format!(
            "with {order} it offers {}",
            listed(offered.iter().map(|other| name_of(other.image_channel_data_type, TYPES)))
        ),
    };
    found(
        format!(
            "the context does not support the format {} for this type of image",
            format_name(format)
        ),
        help,
    )
}

fn bad_size(call: &Evidence<'_>) -> Option<Explanation> {
    let image = description(call)?;
    let width = |limit| ("width", image.image_width, limit);
    let height = |limit| ("height", image.image_height, limit);
    let layers = ("array size", image.image_array_size, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    let sides = match image.image_type {
        CL_MEM_OBJECT_IMAGE1D => vec![width(CL_DEVICE_IMAGE2D_MAX_WIDTH)],
        CL_MEM_OBJECT_IMAGE1D_BUFFER => vec![width(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => vec![width(CL_DEVICE_IMAGE2D_MAX_WIDTH), layers],
        CL_MEM_OBJECT_IMAGE2D => {
            vec![width(CL_DEVICE_IMAGE2D_MAX_WIDTH), height(CL_DEVICE_IMAGE2D_MAX_HEIGHT)]
        }
        CL_MEM_OBJECT_IMAGE2D_ARRAY => {
            vec![width(CL_DEVICE_IMAGE2D_MAX_WIDTH), height(CL_DEVICE_IMAGE2D_MAX_HEIGHT), layers]
        }
        CL_MEM_OBJECT_IMAGE3D => vec![
            width(CL_DEVICE_IMAGE3D_MAX_WIDTH),
            height(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            ("depth", image.image_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH),
        ],
        other => {
            return found(
                format!("`image_type` is {other:#x}, which is no type of image"),
                "set it to a CL_MEM_OBJECT_IMAGE constant",
            )
        }
    };
    let devices = call.context()?.devices().ok()?;
    sides.into_iter().find_map(|(side, size, query)| {
        if size == 0 {
            return found(
                format!("the image's {side} is 0"),
                "give each dimension of this type of image a size",
            );
        }
        let limits: Option<Vec<usize>> =
            devices.iter().map(|device| device.value(query).ok()).collect();
        let limit = limits?.into_iter().max().filter(|&limit| size > limit)?;
        found(
            format!("the image's {side}, {size}, is over the device's limit of {limit}"),
            "split the image into tiles, or use a buffer",
        )
    })
}

fn pitch_without_data(call: &Evidence<'_>) -> Option<Explanation> {
    let image = description(call).filter(|image| {
        call.is_null("host_ptr") && image.buffer.is_null() && image.image_row_pitch != 0
    })?;
    found(
        format!("`image_row_pitch` is {}, but `host_ptr` is null", image.image_row_pitch),
        "a pitch describes the host's data: without data, pass 0",
    )
}

fn region_out_of_range(call: &Evidence<'_>) -> Option<Explanation> {
    let region = call.triple("region")?;
    if region.contains(&0) {
        return empty_region(&region);
    }
    let sides = [("image", "origin"), ("src_image", "src_origin"), ("dst_image", "dst_origin")];
    sides.into_iter().find_map(|(name, origin)| {
        let (memory, origin) = (call.memory(name)?, call.triple(origin)?);
        let side =
            |query| memory.image().value::<usize>(query).ok().map(|size| size.max(1) as u128);
        // With mipmaps, an origin's last used element is the level.
        memory
            .image()
            .value::<cl_uint>(CL_IMAGE_NUM_MIP_LEVELS)
            .ok()
            .filter(|&levels| levels <= 1)?;
        let queries = match memory.value(CL_MEM_TYPE).ok()? {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE, CL_IMAGE_DEPTH],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => [CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE],
            _ => [CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH],
        };
        let size = [side(queries[0])?, side(queries[1])?, side(queries[2])?];
        let axis = (0..3).find(|&axis| origin[axis] + region[axis] > size[axis])?;
        found(
            format!(
                "origin {} plus region {} in dimension {axis} is out of range for \
                `{name}`, which is {}",
                origin[axis],
                region[axis],
                shape(&size)
            ),
            "origins and regions count pixels, not bytes",
        )
    })
}

fn buffer_too_short(call: &Evidence<'_>) -> Option<Explanation> {
    let (image, buffer, offset) = match call.function {
        "clEnqueueCopyImageToBuffer" => ("src_image", "dst_buffer", "dst_offset"),
        _ => ("dst_image", "src_buffer", "src_offset"),
    };
    let pixel: usize = call.memory(image)?.image().value(CL_IMAGE_ELEMENT_SIZE).ok()?;
    let size = call.triple("region")?.into_iter().try_fold(pixel as u128, u128::checked_mul)?;
    past_the_end(call, buffer, call.number(offset)?.into(), size)
}

fn different_formats(call: &Evidence<'_>) -> Option<Explanation> {
    let format_of = |name| call.memory(name)?.image().value(CL_IMAGE_FORMAT).ok().map(format_name);
    let (source, destination) = (format_of("src_image")?, format_of("dst_image")?);
    (source != destination).then_some(())?;
    found(
        format!("`src_image` has the format {source}, but `dst_image` has {destination}"),
        "a copy converts nothing: convert in a kernel",
    )
}
