use crate::common::{assert_contains, stderr, stdout, succeed};
use crate::Project;

const EMPTY: &str = "fn main() {}";

#[test]
fn a_folder_without_headers_is_an_error_that_names_it() {
    let project = Project::new("");
    let output = project
        .cargo("check", EMPTY)
        .env("OPENCL_INCLUDE_DIR", &project.folder.0)
        .output()
        .unwrap();
    assert!(!output.status.success());
    assert_contains(
        &stderr(&output),
        &["OPENCL_INCLUDE_DIR", project.folder.0.to_str().unwrap(), "no CL/cl.h"],
    );
}

#[test]
fn without_libclang_the_snapshot_serves_with_a_warning() {
    let project = Project::new("");
    let main = "fn main() { print!(\"{}\", clcheck::sys::CL_UUID_SIZE) }";
    let output = succeed(project.cargo("run", main).env("LIBCLANG_PATH", &project.folder.0));
    assert_eq!(stdout(&output), "16");
    assert_contains(&stderr(&output), &["warning", "using the bindings' snapshot", "libclang"]);
}

#[test]
fn old_local_headers_add_to_the_api_and_never_shrink_it() {
    let header = "#include <stddef.h>\n#include <stdint.h>\n#define CL_API_CALL\n\
        typedef int32_t cl_int; typedef uint32_t cl_uint; typedef cl_uint cl_bool; typedef uint64_t cl_bitfield;\n\
        typedef struct _cl_command_queue *cl_command_queue; typedef struct _cl_kernel *cl_kernel;\n\
        cl_int clFinish(void *another_type);\n\
        #define CL_DEVICE_NOVELTY_ACME 0x4F00\n#define CL_MEM_NOVEL_ACME ((cl_bitfield)1 << 40)\n#define CL_BROKEN_ACME -1500\n\
        typedef struct _cl_novelty_acme { size_t size; } cl_novelty_acme;\n\
        cl_int clNoveltyACME(const cl_novelty_acme *novelty);\n";
    let project = Project::new("");
    let path = project.folder.write("old headers/CL/cl.h", header);
    let name_of = |line: &'static str| {
        ["pub const ", "pub type ", "pub fn ", "vector!("]
            .iter()
            .find_map(|keyword| line.split_once(keyword))?
            .1
            .split([':', ' ', '(', ','])
            .next()
    };
    let names: Vec<&str> =
        include_str!("../../src/sys/snapshot.rs").lines().filter_map(name_of).collect();
    assert!(names.len() > 1500);
    let main = format!(
        r#"#![allow(unused_imports)]
        use clcheck::sys::{{*, {}}};
        fn main() {{
            let _: unsafe extern "system" fn(cl_command_queue) -> cl_int = clFinish;
            let added: (cl_device_info, cl_mem_flags, cl_int) = (CL_DEVICE_NOVELTY_ACME, CL_MEM_NOVEL_ACME, CL_BROKEN_ACME);
            println!("{{added:?}} {{:?}}", unsafe {{ clcheck::try_check!(clNoveltyACME(&Default::default())) }});
        }}"#,
        names.join(", ")
    );
    let run = || {
        succeed(
            project
                .cargo("run", &main)
                .env("OPENCL_INCLUDE_DIR", project.folder.0.join("old headers"))
                .env("CPATH", "/usr/include"),
        )
    };
    assert_contains(
        &stdout(&run()),
        &["(20224, 1099511627776, -1500)", "has no function `clNoveltyACME`"],
    );

    assert!(!stderr(&run()).contains("Compiling clcheck"), "build.rs ran again with no change");
    std::fs::write(path, header.replace("0x4F00", "1")).unwrap();
    assert_contains(&stdout(&run()), &["(1, "]);
}

#[test]
fn provisional_extensions_come_on_request() {
    let project = Project::new("");
    let main = "use clcheck::sys::*; fn main() { let _ = (clCreateCommandBufferKHR, CL_COMMAND_BUFFER_FLAGS_KHR); }";
    succeed(
        project.cargo("check", main).env("BINDGEN_EXTRA_CLANG_ARGS", "-DCL_ENABLE_BETA_EXTENSIONS"),
    );
    assert_contains(
        &stderr(&project.cargo("check", main).output().unwrap()),
        &["cannot find value `clCreateCommandBufferKHR`"],
    );
}
