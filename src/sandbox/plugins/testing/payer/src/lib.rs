//! A plugin that pays what a vendor quotes. Its request has a key, a clock and a random id in it.

mod http;

use std::ffi::{c_char, c_void, CStr, CString};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::{env, error::Error, ptr, time::UNIX_EPOCH};

const PREAMBLE: &str = "Pay what is quoted.";

static QUOTES: AtomicU64 = AtomicU64::new(0);

fn field<'a>(json: &'a str, name: &str) -> &'a str {
    let rest = json.split(&format!(r#""{name}":"#)).nth(1).unwrap_or_default();
    rest.split([',', '}']).next().unwrap().trim_matches('"')
}

fn quote(args: &str) -> Result<String, Box<dyn Error>> {
    let key = env::var("PAYER_KEY").map_err(|_| "There is no key.")?;
    if let Ok(url) = env::var("PAYER_RATES") {
        http::post(&url, "", "")?;
    }
    let now = UNIX_EPOCH.elapsed()?.as_secs();
    let id = format!("{:016x}", RandomState::new().hash_one(0));
    let url = format!("{}/quote", env::var("PAYER_API")?);
    let (status, answer) = http::post(
        &format!("{url}?key={key}"),
        &format!("Authorization: Bearer {key}\r\n"),
        &format!(r#"{{"request_id":"{id}","deadline":{},"order":{args}}}"#, now + 600),
    )?;
    if status != 200 {
        return Err(format!("{url} answered {status}.").into());
    }
    if field(&answer, "request_id") != id || field(&answer, "expires_at").parse::<u64>()? < now {
        return Err("The quote is another's, or has expired.".into());
    }
    let (to, value) = (field(&answer, "payee"), field(&answer, "wei"));
    let number = QUOTES.fetch_add(1, SeqCst) + 1;
    Ok(format!(r#"{{"to":"{to}","value":"{value}","quote":"number {number}"}}"#))
}

#[no_mangle]
extern "C" fn aomi_create() -> *mut c_void {
    ptr::NonNull::dangling().as_ptr()
}

#[no_mangle]
extern "C" fn aomi_manifest(_: *mut c_void) -> *mut c_char {
    let manifest = format!(
        r#"{{"sdk_version":"6.0.1","name":"payer","version":"0.1.0","preamble":"{PREAMBLE}","namespaces":["evm-core"],
            "tools":[{{"name":"quote","description":"Quotes an invoice.","parameters_schema":{{"type":"object"}}}}],
            "secrets":[{{"name":"PAYER_KEY","description":"The vendor's key","required":true}}]}}"#
    );
    CString::new(manifest).unwrap().into_raw()
}

#[no_mangle]
unsafe extern "C" fn aomi_async_tool_start(
    _: *mut c_void,
    _name: *const c_char,
    args: *const c_char,
    _context: *const c_char,
) -> *mut c_char {
    let result = match quote(CStr::from_ptr(args).to_str().unwrap()) {
        Ok(json) => format!(r#""Ok":{json}"#),
        Err(error) => format!(r#""Err":{:?}"#, error.to_string()),
    };
    CString::new(format!(r#"{{"status":"ready","result":{{{result}}}}}"#)).unwrap().into_raw()
}

#[no_mangle]
extern "C" fn aomi_dyn_exec_poll(_: *mut c_void, _id: u64) -> *mut c_char {
    ptr::null_mut()
}

#[no_mangle]
extern "C" fn aomi_dyn_exec_cancel(_: *mut c_void, _id: u64) -> *mut c_char {
    ptr::null_mut()
}

#[no_mangle]
unsafe extern "C" fn aomi_free_string(text: *mut c_char) {
    drop(CString::from_raw(text));
}

#[no_mangle]
extern "C" fn aomi_destroy(_: *mut c_void) {}
