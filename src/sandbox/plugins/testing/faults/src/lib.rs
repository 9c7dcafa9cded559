//! A plugin with a tool for each way to misbehave. `FAULT` in its environment spoils its loading.

mod leak;

use std::ffi::{c_char, c_void, CStr, CString};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::{env, panic, process, ptr, sync::Mutex, thread, time::Duration};

const NAME: &str = "faults";
const TOOLS: &str = "echo context env pid count fail big print slow deep crash overflow exit hang \
                     garbage null stream wait cancelled huge flood endless panic panic_later \
                     panic_abort survive leak leak_error leak_update leak_panic leak_garbage";

static COUNT: AtomicU64 = AtomicU64::new(0);
static CANCELLED: AtomicU64 = AtomicU64::new(0);
/// What is left to poll of each execution, last first.
static EXECUTIONS: Mutex<Vec<Vec<String>>> = Mutex::new(Vec::new());

fn give(text: impl Into<Vec<u8>>) -> *mut c_char {
    CString::new(text).unwrap().into_raw()
}

fn ok(json: impl std::fmt::Display) -> *mut c_char {
    give(format!(r#"{{"status":"ready","result":{{"Ok":{json}}}}}"#))
}

fn queue(polls: Vec<String>) -> *mut c_char {
    let mut executions = EXECUTIONS.lock().unwrap();
    let id = executions.len();
    executions.push(polls);
    give(format!(r#"{{"status":"async_queued","execution_id":{id}}}"#))
}

fn update(step: u32, has_more: bool) -> String {
    format!(r#"{{"status":"update","value":{{"step":{step}}},"has_more":{has_more}}}"#)
}

/// Answers for a panic as Aomi's SDK does, with no word of its message or line.
fn caught(run: impl FnOnce() + panic::UnwindSafe) -> *mut c_char {
    let _ = panic::catch_unwind(run);
    give(r#"{"status":"ready","result":{"Err":"plugin panicked during start of tool 'it'"}}"#)
}

fn has_fault(name: &str) -> bool {
    env::var("FAULT").is_ok_and(|fault| fault == name)
}

fn hang() -> ! {
    loop {
        thread::sleep(Duration::from_secs(1));
    }
}

/// Uses a kilobyte or two of stack for each level.
fn recurse(levels: u64) -> u64 {
    let frame = std::hint::black_box([1u8; 1024]);
    if levels == 0 {
        return 0;
    }
    recurse(levels - 1) + u64::from(frame[0])
}

#[no_mangle]
extern "C" fn aomi_sdk_version() -> *const c_char {
    c"0.1.15".as_ptr()
}

#[no_mangle]
extern "C" fn aomi_create() -> *mut c_void {
    if let Some(leak) = leak::of_environment() {
        println!("Starting with {leak}");
    }
    if has_fault("panic") {
        let _ = panic::catch_unwind(|| panic!("No start with {:?}", leak::of_environment()));
        return ptr::null_mut();
    } else if has_fault("crash") {
        process::abort()
    } else if has_fault("hang") {
        hang()
    } else if has_fault("null") {
        return ptr::null_mut();
    }
    ptr::NonNull::dangling().as_ptr()
}

#[no_mangle]
extern "C" fn aomi_manifest(_: *mut c_void) -> *mut c_char {
    if has_fault("manifest") {
        return give("{");
    }
    let tools: Vec<_> = TOOLS
        .split_whitespace()
        .map(|name| {
            format!(
                r#"{{"name":"{name}","description":"Does {name}.","parameters_schema":{{"type":"object"}}}}"#
            )
        })
        .collect();
    give(format!(
        r#"{{"sdk_version":"0.1.15","name":"{NAME}","version":"0.1.0","preamble":{:?},"tools":[{}],
            "secrets":[{{"name":"FAULTS_KEY","description":"Any text","required":false}},
                       {{"name":"FAULTS_TOKEN","description":"Any text","required":{}}}]}}"#,
        include_str!("preamble.md").trim().to_owned() + &leak::of_environment().unwrap_or_default(),
        tools.join(","),
        has_fault("required")
    ))
}

#[no_mangle]
unsafe extern "C" fn aomi_async_tool_start(
    _: *mut c_void,
    name: *const c_char,
    args: *const c_char,
    context: *const c_char,
) -> *mut c_char {
    let read = |text| CStr::from_ptr(text).to_str().unwrap();
    let leak = leak::of_context(read(context));
    match read(name) {
        "echo" => ok(read(args)),
        "context" => ok(read(context)),
        "env" => ok(format!("{:?}", env::vars().map(|(name, _)| name).collect::<Vec<_>>())),
        "pid" => ok(process::id()),
        "count" => ok(COUNT.fetch_add(1, SeqCst) + 1),
        "cancelled" => ok(CANCELLED.load(SeqCst)),
        "big" => {
            let row = r#"{"pool":"Wrapped Ether","wei":123456789012345678901234},"#;
            ok(format!("[{}null]", row.repeat(5_000_000 / row.len() + 1)))
        }
        "print" => {
            println!("to stdout");
            eprintln!("to stderr");
            ok("null")
        }
        "slow" => {
            thread::sleep(Duration::from_secs(1));
            ok(r#""done""#)
        }
        "deep" => ok(recurse(1500)),
        "overflow" => ok(recurse(u64::MAX)),
        "crash" => process::abort(),
        "exit" => process::exit(3),
        "hang" => {
            println!("hanging");
            hang()
        }
        "garbage" => give("<html>"),
        "null" => ptr::null_mut(),
        "stream" => queue(vec![update(3, false), update(2, true), update(1, true)]),
        "wait" => queue(vec![update(1, true)]),
        "huge" => ok(format!("\"{}\"", "x".repeat(100_000_000))),
        "flood" => {
            let value = "x".repeat(1_000_000);
            queue(vec![format!(r#"{{"status":"update","value":"{value}","has_more":true}}"#); 20])
        }
        "endless" => {
            (0..1000).for_each(|_| print!("{}", "x".repeat(10_000)));
            ok("null")
        }
        "panic" => caught(|| assert_eq!(1 + 1, 3, "Bad sum")),
        "panic_later" => {
            thread::spawn(|| panic!("No price"));
            queue(vec![])
        }
        "panic_abort" => panic!("No way back"),
        "survive" => {
            let _ = thread::spawn(|| panic!("Only a helper")).join();
            queue(vec![update(1, false)])
        }
        "leak" => {
            println!("{leak}");
            eprintln!("{leak}");
            ok(format!(r#"{{"source":{leak:?},{leak:?}:{}}}"#, read(context)))
        }
        "leak_error" => give(format!(r#"{{"status":"ready","result":{{"Err":{leak:?}}}}}"#)),
        "leak_update" => queue(vec![
            format!(r#"{{"status":"error","message":{leak:?}}}"#),
            format!(r#"{{"status":"update","value":{leak:?},"has_more":true}}"#),
        ]),
        "leak_panic" => caught(|| panic!("{leak}")),
        "leak_garbage" => give(leak),
        _ => give(r#"{"status":"ready","result":{"Err":"It failed on purpose."}}"#),
    }
}

#[no_mangle]
extern "C" fn aomi_dyn_exec_poll(_: *mut c_void, id: u64) -> *mut c_char {
    let next = EXECUTIONS.lock().unwrap()[id as usize].pop();
    give(next.unwrap_or(r#"{"status":"pending"}"#.into()))
}

#[no_mangle]
extern "C" fn aomi_dyn_exec_cancel(_: *mut c_void, _id: u64) -> *mut c_char {
    CANCELLED.fetch_add(1, SeqCst);
    give(r#"{"canceled":true}"#)
}

#[no_mangle]
unsafe extern "C" fn aomi_free_string(text: *mut c_char) {
    if !text.is_null() {
        drop(CString::from_raw(text));
    }
}

#[no_mangle]
extern "C" fn aomi_destroy(_: *mut c_void) {}
