use crate::common::child::{has_returned, Child, Ending};
use crate::common::{assert_contains, random::Random, stderr, stdout};
use crate::device::Cl;
use crate::faults::fail_each_query;
use crate::mistakes::{Instead, Mistake, MISTAKES};
use crate::mock::{self, Mock};
use clcheck::{sys::*, try_check, Error};
use std::io::Write;
use std::ptr::{null, null_mut};

/// The report from its `cause:` line on, so that no fact is found in the call's text.
fn explanation(error: &Error) -> String {
    format!("{error:#}").split_once("\n  cause: ").map_or("", |(_, rest)| rest).to_owned()
}

fn make(cl: &Cl, mistake: &Mistake) {
    (mistake.make)(cl, &|facts, attempt| match (attempt(), mistake.on(cl.driver)) {
        (Ok(()), Some(Instead::Accepts)) => {}
        (Ok(()), _) => panic!("the driver accepts the mistake"),
        (Err(error), Some(Instead::Unexplained)) => assert_eq!(error.explanation(), None),
        (Err(error), Some(_)) => panic!("the driver refuses the mistake: {error:#}"),
        (Err(error), None) => {
            let text = explanation(&error);
            assert!(
                facts.iter().all(|fact| text.contains(fact)),
                "{facts:?} are not all in:\n{error:#}"
            );
        }
    });
}

/// Each in its own process, because a driver that accepts a mistake may not survive it.
#[test]
fn each_mistake_is_explained() {
    let child = Child::new(|name| {
        let (cl, mistake) =
            (Cl::open(), MISTAKES.iter().find(|mistake| mistake.name == name).unwrap());
        unsafe {
            libc::alarm(if mistake.on(cl.driver) == Some(Instead::Crashes) { 5 } else { 30 })
        };
        make(&cl, mistake);
    });
    let driver = Cl::open().driver;
    let judge = |mistake: &Mistake| {
        let output = child.command(mistake.name).output().unwrap();
        let crashed = output.status.code().is_none();
        let as_listed = if mistake.on(driver) == Some(Instead::Crashes) {
            crashed
        } else {
            has_returned(&output)
        };
        (!as_listed).then(|| {
            format!("# {}: {}\n{}{}", mistake.name, output.status, stdout(&output), stderr(&output))
        })
    };
    let wrong: Vec<String> = std::thread::scope(|scope| {
        let parts = Vec::from_iter(
            MISTAKES
                .chunks(25)
                .map(|part| scope.spawn(|| Vec::from_iter(part.iter().filter_map(judge)))),
        );
        parts.into_iter().flat_map(|part| part.join().unwrap()).collect()
    });
    assert!(wrong.is_empty(), "on {driver:?}:\n{}", wrong.concat());
    let count = |instead| MISTAKES.iter().filter(|mistake| mistake.on(driver) == instead).count();
    let counts = [None, Some(Instead::Accepts), Some(Instead::Crashes), Some(Instead::Unexplained)]
        .map(count);
    println!("{driver:?}: explained, accepted, crashing, unexplained: {counts:?}");
}

/// The table in one process, for valgrind.
#[test]
#[ignore = "repeats each_mistake_is_explained"]
fn all_mistakes_in_one_process() {
    let cl = Cl::open();
    MISTAKES
        .iter()
        .filter(|mistake| mistake.on(cl.driver).is_none())
        .for_each(|mistake| make(&cl, mistake));
}

#[test]
fn no_failed_query_hides_the_first_error_or_leaks() {
    let child = Child::new(|_| {
        let (cl, queries) = (Cl::open(), std::cell::Cell::new(0));
        for mistake in MISTAKES.iter().filter(|mistake| mistake.on(cl.driver).is_none()) {
            // Past the harness's capture, so that a crash shows its row.
            std::io::stderr().write_all(format!("{}\n", mistake.name).as_bytes()).unwrap();
            (mistake.make)(&cl, &|_, attempt| {
                queries.set(queries.get() + fail_each_query(attempt))
            });
        }
        assert!(queries.get() > 150, "only {queries:?} queries were failed");
    });
    Mock::faulty().under(&child, "").returns();
}

#[test]
fn late_failures_point_to_clcheck_sync_and_others_get_no_guess() {
    let child = Child::new(|_| {
        let cl = Cl::open();
        let finish = |code| {
            (mock::finish_with(code), unsafe { try_check!(clFinish(cl.queue)) }.unwrap_err()).1
        };
        for code in [-5, -36, -4, -9999] {
            assert_contains(
                &explanation(&finish(code)),
                &["an earlier command may be at fault", "CLCHECK_SYNC"],
            );
        }
        let error = finish(CL_OUT_OF_HOST_MEMORY);
        assert_eq!(error.explanation(), None);
        assert_contains(&format!("{error:#}"), &["meaning: the driver ran short of memory"]);
    });
    Mock::faulty().under(&child, "").returns();
}

/// Every driver here has `double`, so the mock gives the answers of a device without it.
#[test]
fn double_on_a_device_without_it() {
    let child = Child::new(|_| {
        let cl = Cl::open();
        mock::answer(
            CL_PROGRAM_BUILD_LOG,
            b"input.cl:1:1: error: use of type 'double' requires cl_khr_fp64 support",
        );
        assert_eq!(cl.build(cl.program("oops"), "").unwrap_err().explanation(), None);
        mock::answer(CL_DEVICE_EXTENSIONS, b"cl_khr_icd");
        assert_contains(
            &explanation(&cl.build(cl.program("oops"), "").unwrap_err()),
            &["uses `double`", "lacks cl_khr_fp64"],
        );
    });
    Mock::faulty().under(&child, "").returns();
}

/// The CPU drivers let every kernel use the device's whole limit.
#[test]
fn local_size_over_the_kernels_own_limit() {
    let child = Child::new(|_| {
        let cl = Cl::open();
        let kernel = cl.kernel("kernel void k() {}");
        mock::refuse_launches(CL_INVALID_WORK_GROUP_SIZE);
        assert_eq!(cl.launch(kernel, &[128], &[128]).unwrap_err().explanation(), None);
        mock::answer(CL_KERNEL_WORK_GROUP_SIZE, &64_usize.to_ne_bytes());
        let error = cl.launch(kernel, &[128], &[128]).unwrap_err();
        assert_contains(&explanation(&error), &["128 work-items, over this kernel's limit of 64"]);
    });
    Mock::faulty().under(&child, "").returns();
}

#[test]
fn explaining_changes_no_reference_count() {
    let cl = Cl::open();
    let (buffer, kernel) = (cl.buffer(16), cl.kernel("kernel void k() {}"));
    let counts = || unsafe {
        let mut counts = [0_u32; 3];
        clGetContextInfo(
            cl.context,
            CL_CONTEXT_REFERENCE_COUNT,
            4,
            (&raw mut counts[0]).cast(),
            null_mut(),
        );
        clGetMemObjectInfo(
            buffer,
            CL_MEM_REFERENCE_COUNT,
            4,
            (&raw mut counts[1]).cast(),
            null_mut(),
        );
        clGetKernelInfo(
            kernel,
            CL_KERNEL_REFERENCE_COUNT,
            4,
            (&raw mut counts[2]).cast(),
            null_mut(),
        );
        counts
    };
    let before = counts();
    assert!(cl.read_range(buffer, 8, 16).unwrap_err().explanation().is_some());
    assert!(cl.launch(kernel, &[7], &[2]).unwrap_err().explanation().is_some());
    assert!(counts() == before && !before.contains(&0));
}

fn numbers(text: &str) -> Vec<u128> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

#[test]
fn the_stated_cause_of_a_random_launch_is_true() {
    let cl = Cl::open();
    let kernel = cl.kernel("kernel void k() {}");
    let (most, limits) = (
        cl.limit::<usize>(CL_DEVICE_MAX_WORK_GROUP_SIZE),
        cl.limit::<[usize; 3]>(CL_DEVICE_MAX_WORK_ITEM_SIZES),
    );
    let (mut random, mut kinds) = (Random(0x5EED), std::collections::HashSet::new());
    for _ in 0..2000 {
        let dimensions = 1 + random.below(3);
        let local: Vec<usize> = (0..dimensions)
            .map(|axis| random.pick(&[1, 2, 3, 8, 64, most, limits[axis] + 1]))
            .collect();
        let global: Vec<usize> = local
            .iter()
            .map(|size| size * (1 + random.below(2)) + random.pick(&[0, 0, 1, 5]))
            .collect();
        let items: u128 = local.iter().map(|&size| size as u128).product();
        let is_valid = items <= most as u128
            && (0..dimensions)
                .all(|axis| local[axis] <= limits[axis] && global[axis] % local[axis] == 0);
        // A valid shape has no cause to check, and PoCL would compile the kernel anew for it.
        let Some(Err(error)) = (!is_valid).then(|| cl.launch(kernel, &global, &local)) else {
            continue;
        };
        let cause = error.explanation().unwrap_or_else(|| panic!("{global:?} {local:?} {error:#}"));
        let kind = ["not a multiple", "for that dimension", "makes groups of"]
            .into_iter()
            .find(|kind| cause.contains(kind))
            .unwrap();
        let is_true = match (
            kind,
            &numbers(cause).iter().map(|&number| number as usize).collect::<Vec<_>>()[..],
        ) {
            ("not a multiple", &[g, l, axis]) => {
                (g, l) == (global[axis], local[axis]) && g % l != 0
            }
            ("for that dimension", &[l, axis, limit]) => {
                (l, limit) == (local[axis], limits[axis]) && l > limit
            }
            ("makes groups of", [shape @ .., total, limit]) => {
                shape == local && (*total as u128, *limit) == (items, most) && total > limit
            }
            _ => false,
        };
        assert!(is_true, "{global:?} {local:?}: {cause}");
        kinds.insert(kind);
    }
    assert_eq!(kinds.len(), 3);
}

#[test]
fn the_stated_cause_of_a_random_range_is_true() {
    let cl = Cl::open();
    let buffers = [100, 1000, 4096].map(|length| (cl.buffer(length), length));
    let (mut random, mut kinds) = (Random(0xB0FF), std::collections::HashSet::new());
    for _ in 0..2000 {
        let [(source, source_length), (target, target_length)] =
            [(); 2].map(|()| random.pick(&buffers));
        let [from, to, size] =
            [(); 3].map(|()| 1 + random.below(1100) * random.pick(&[0, 1, 1, 4]));
        // Far, but not so far that a driver's own sum wraps around and it copies wildly.
        let from = if random.below(10) == 0 { usize::MAX / 2 - from } else { from };
        let is_read = random.below(2) == 0;
        let result = match is_read {
            true => cl.read_range(source, from, size),
            false => unsafe {
                try_check!(clEnqueueCopyBuffer(
                    cl.queue,
                    source,
                    target,
                    from,
                    to,
                    size,
                    0,
                    null(),
                    null_mut()
                ))
            },
        };
        let Err(error) = result else { continue };
        let cause = error.explanation().unwrap_or_else(|| panic!("{from} {to} {size} {error:#}"));
        let kind = ["`buffer`", "`src_buffer`", "`dst_buffer`", "overlap"]
            .into_iter()
            .find(|kind| cause.contains(kind))
            .unwrap();
        let [from, to, size, source_length, target_length] =
            [from, to, size, source_length, target_length].map(|n| n as u128);
        let is_true = match kind {
            "overlap" => {
                numbers(cause) == [from, from + size, to, to + size]
                    && source == target
                    && from < to + size
                    && to < from + size
            }
            "`dst_buffer`" => {
                numbers(cause) == [to, size, target_length] && to + size > target_length
            }
            _ => numbers(cause) == [from, size, source_length] && from + size > source_length,
        };
        assert!(is_true, "{from} {to} {size}: {cause}");
        kinds.insert(kind);
    }
    assert_eq!(kinds.len(), 4);
}
