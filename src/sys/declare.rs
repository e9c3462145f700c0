//! The macros in which the generated bindings are written.

macro_rules! functions {
    ($($binding:ident pub fn $name:ident $parameters:tt -> $result:ty $([$errcode:ident])?;)*) => {
        $(function! {
            $binding
            #[doc = concat!(
                "The C function `", stringify!($name), "`.\n\n# Safety\n\n",
                "Each handle is live or null, and each pointer is valid for every access that ",
                "the OpenCL specification allows the function, for as long as it allows it."
            )]
            $name $parameters -> $result $([$errcode])?
        })*

        /// Each function's pointer type, under the function's name.
        #[doc(hidden)]
        pub mod __pointer_types {
            use super::*;
            $(pub type $name = unsafe extern "system" fn $parameters -> $result;)*
        }
    };
}

macro_rules! function {
    (linked #[$doc:meta] $name:ident $parameters:tt -> $result:ty $([$errcode:ident])?) => {
        #[cfg(feature = "linked")]
        extern "system" {
            #[$doc]
            pub fn $name $parameters -> $result;
        }
        #[cfg(not(feature = "linked"))]
        function! { loaded #[$doc] $name $parameters -> $result $([$errcode])? }
    };
    (loaded #[$doc:meta] $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty $([$errcode:ident])?) => {
        #[$doc]
        #[inline]
        pub unsafe extern "system" fn $name($($parameter: $ty),*) -> $result {
            // The slot starts out at `first_call`, so later calls need no "is it loaded?" test.
            static SLOT: super::loader::Slot = super::loader::Slot::new(first_call as *mut c_void);

            /// # Safety
            /// As for the function that it stands in for.
            unsafe extern "system" fn first_call($($parameter: $ty),*) -> $result {
                let function = super::loader::resolve(&SLOT, stringify!($name));
                match core::mem::transmute::<*mut c_void, Option<__pointer_types::$name>>(function) {
                    Some(function) => function($($parameter),*),
                    None => super::loader::refuse(($($errcode,)? 0 as *mut cl_int,).0),
                }
            }

            core::mem::transmute::<*mut c_void, __pointer_types::$name>(super::loader::target(&SLOT))(
                $($parameter),*
            )
        }
    };
}

macro_rules! zero_by_default {
    ($name:ident) => {
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: C's records hold numbers, raw pointers and optional function pointers.
                unsafe { core::mem::zeroed() }
            }
        }
    };
}

macro_rules! vector {
    ($name:ident, $element:ident, 4, align $align:tt, also 3) => {
        vector!($name, $element, 4, align $align);

        /// As in C, the three-element type is this one. The fourth element becomes zero.
        impl From<[$element; 3]> for $name {
            #[inline]
            fn from([x, y, z]: [$element; 3]) -> Self {
                Self { s: [x, y, z, 0 as $element] }
            }
        }

        impl From<$name> for [$element; 3] {
            #[inline]
            fn from($name { s: [x, y, z, _] }: $name) -> Self {
                [x, y, z]
            }
        }
    };
    ($name:ident, $element:ident, $length:tt, align $align:tt) => {
        /// An OpenCL vector. It is aligned to its size, and converts to and from an array.
        #[repr(C, align($align))]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            /// The elements.
            pub s: [$element; $length],
        }

        impl From<[$element; $length]> for $name {
            #[inline]
            fn from(s: [$element; $length]) -> Self {
                Self { s }
            }
        }

        impl From<$name> for [$element; $length] {
            #[inline]
            fn from(vector: $name) -> Self {
                vector.s
            }
        }
    };
}
