//! The rules behind the checking macros: `__parse!`, `__dispatch!`, then `__run!`.
//!
//! A call that has an OpenCL function's name and argument count keeps a copy of each argument,
//! for the cold path. Any other expression is left as it was written.
//!
//! - `$mode` names a module of `__private`, and `$form` its function for a success.
//! - `$input` is all that the user wrote. It gives the expression's text and the message.
//! - `$block` is the user's own `unsafe`, if that enclosed the call. No rule adds one.
//! - Variables have a prefix because hygiene does not shield them from the user's statics.
//! - The call is in the tail of a block of this crate's edition, 2021, so its temporaries live
//!   to the end of the user's statement. In that edition `expr` also does not match `_`.

// Defines `__dispatch!`, with one rule for each function of the bindings.
include!(concat!(env!("OUT_DIR"), "/dispatch.rs"));

/// Reads a path, and finds the name of the function that is called through it.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse {
    ($mode:tt $input:tt $block:tt [$($path:tt)*] $name:ident($($argument:expr),* $(,)?) $(, $($rest:tt)*)?) => {
        $crate::__dispatch!(
            $name {$mode status $input $block __clcheck_value __clcheck_value [] [$($path)* $name]}
            $($argument)*
        )
    };
    ($mode:tt $input:tt $block:tt [$($path:tt)*] $name:ident($($argument:expr,)* _ $(,)?) $(, $($rest:tt)*)?) => {
        $crate::__dispatch!(
            $name {$mode value $input $block __clcheck_value __clcheck_code [__clcheck_code] [$($path)* $name]}
            $($argument)* (&mut __clcheck_code)
        )
    };
    ($mode:tt $input:tt $block:tt [$($path:tt)*] $segment:ident :: $next:ident $($rest:tt)+) => {
        $crate::__parse!($mode $input $block [$($path)* $segment ::] $next $($rest)+)
    };
    ($mode:tt $input:tt $block:tt [] :: $($rest:tt)+) => {
        $crate::__parse!($mode $input $block [::] $($rest)+)
    };
    ($mode:tt $input:tt [] [] $keyword:ident { $($inner:tt)+ } $(, $($rest:tt)*)?) => {
        $crate::__parse!($mode $input [$keyword] [] $($inner)+)
    };
    ($($state:tt)*) => { $crate::__find_placeholder!($($state)*) };
}

/// Looks for a final `(…, _)` behind any other callee, such as a method or a function pointer.
#[doc(hidden)]
#[macro_export]
macro_rules! __find_placeholder {
    ($mode:tt $input:tt $block:tt [$($callee:tt)+] ($($argument:expr,)* _ $(,)?) $(, $($rest:tt)*)?) => {
        $crate::__other_call!(
            {$mode value $input $block __clcheck_value __clcheck_code [__clcheck_code] [$($callee)+]}
            $($argument)* (&mut __clcheck_code)
        )
    };
    ($mode:tt $input:tt $block:tt $callee:tt $(, $($rest:tt)*)?) => { $crate::__whole!($mode $input) };
    ($mode:tt $input:tt $block:tt $callee:tt ; $($rest:tt)*) => { $crate::__whole!($mode $input) };
    // The commas of `::<A, B>` do not end the expression, and a macro's input is not ours to read.
    ($mode:tt $input:tt $block:tt [$($callee:tt)*] :: <$($generic:tt),+> $($rest:tt)*) => {
        $crate::__find_placeholder!($mode $input $block [$($callee)* :: <$($generic),+>] $($rest)*)
    };
    ($mode:tt $input:tt $block:tt [$($callee:tt)*] :: <$($ty:ty),+> $($rest:tt)*) => {
        $crate::__find_placeholder!($mode $input $block [$($callee)* :: <$($ty),+>] $($rest)*)
    };
    ($mode:tt $input:tt $block:tt [$($callee:tt)+] ! $group:tt $($rest:tt)*) => {
        $crate::__find_placeholder!($mode $input $block [$($callee)+ ! $group] $($rest)*)
    };
    ($mode:tt $input:tt $block:tt [$($callee:tt)*] $next:tt $($rest:tt)*) => {
        $crate::__find_placeholder!($mode $input $block [$($callee)* $next] $($rest)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __whole {
    ($mode:tt [$whole:expr $(, $($message:tt)*)?]) => {
        $crate::__run!($mode status [$whole $(, $($message)*)?] [] __clcheck_value __clcheck_value {} {$whole} () [])
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __other_call {
    ({$mode:tt $form:tt $input:tt $block:tt $value:tt $status:tt [$($code:tt)?] [$($callee:tt)+]} $($argument:tt)*) => {
        $crate::__run!(
            $mode $form $input $block $value $status
            { $(let mut $code = ::core::default::Default::default();)? }
            { $($callee)+($($argument),*) }
            () []
        )
    };
}

/// The name alone proves nothing: the cold path tells from the callee's type whose function it is.
#[doc(hidden)]
#[macro_export]
macro_rules! __opencl_call {
    ({$mode:tt $form:tt $input:tt $block:tt $value:tt $status:tt [$($code:tt)?] [$($callee:tt)+]} $($index:tt $argument:tt)*) => {
        $crate::__run!(
            $mode $form $input $block $value $status
            {
                $(let mut $code = ::core::default::Default::default();)?
                let mut __clcheck_callee = $($callee)+;
                let mut __clcheck_kept = $crate::__private::NO_ARGUMENTS;
            }
            { __clcheck_callee($($crate::__private::keep(&mut __clcheck_kept.$index, $argument)),*) }
            __clcheck_callee [$(__clcheck_kept.$index),*]
        )
    };
}

#[cfg(not(feature = "trace"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __run {
    (
        $mode:tt $form:tt [$whole:expr $(, $($($message:tt)+)?)?] [$($unsafe:tt)?] $value:tt $status:tt
        { $($setup:tt)* } { $($call:tt)+ } $callee:tt $kept:tt
    ) => {{
        $($setup)*
        match $($unsafe)? { $($call)+ } {
            $value => if $crate::StatusCode::is_success($status) {
                $crate::__private::$mode::$form($value)
            } else {
                $crate::__private::$mode::fail(
                    $callee,
                    &$crate::__private::Site { expression: ::core::stringify!($whole), waited: false },
                    $status,
                    $value,
                    $kept,
                    ::core::option::Option::None
                        $($(.or(::core::option::Option::Some(&::core::format_args!($($message)+))))?)?,
                )
            },
        }
    }};
}

/// As above, with the call timed and its result shown to `observe`, which may replace it.
#[cfg(feature = "trace")]
#[doc(hidden)]
#[macro_export]
macro_rules! __run {
    (
        $mode:tt $form:tt [$whole:expr $(, $($($message:tt)+)?)?] [$($unsafe:tt)?] $value:tt $status:tt
        { $($setup:tt)* } { $($call:tt)+ } $callee:tt $kept:tt
    ) => {{
        $($setup)*
        let __clcheck_start = $crate::__private::start();
        match $($unsafe)? { $($call)+ } {
            mut $value => {
                let __clcheck_site = $crate::__private::observe(
                    __clcheck_start, &$callee, ::core::stringify!($whole), &mut $status, $kept,
                );
                if $crate::StatusCode::is_success($status) {
                    $crate::__private::$mode::$form($value)
                } else {
                    $crate::__private::$mode::fail(
                        $callee,
                        &__clcheck_site,
                        $status,
                        $value,
                        $kept,
                        ::core::option::Option::None
                            $($(.or(::core::option::Option::Some(&::core::format_args!($($message)+))))?)?,
                    )
                }
            }
        }
    }};
}
