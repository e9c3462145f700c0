//! Conversions between cl-sys's structs and ours. Handles convert with `.cast()`.

use crate::sys;

macro_rules! convert_both_ways {
    ($name:ident { $($field:ident $(.$cast:ident())?),* }) => {
        convert_both_ways!(cl_sys::$name => sys::$name { $($field $(.$cast())?),* });
        convert_both_ways!(sys::$name => cl_sys::$name { $($field $(.$cast())?),* });
    };
    ($from:ty => $to:ty { $($field:ident $(.$cast:ident())?),* }) => {
        impl From<$from> for $to {
            fn from(other: $from) -> Self {
                Self { $($field: other.$field $(.$cast())?),* }
            }
        }
    };
}

convert_both_ways!(cl_buffer_region { origin, size });
convert_both_ways!(cl_image_format { image_channel_order, image_channel_data_type });
convert_both_ways!(cl_image_desc {
    image_type, image_width, image_height, image_depth, image_array_size, image_row_pitch,
    image_slice_pitch, num_mip_levels, num_samples, buffer.cast()
});
