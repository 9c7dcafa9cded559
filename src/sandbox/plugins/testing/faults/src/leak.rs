//! Spells secrets in the ways that a careless App does.

fn spell(secret: &str) -> String {
    let in_url: String = secret
        .bytes()
        .map(|byte| match byte {
            b'-' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        })
        .collect();
    let in_json = format!("{secret:?}");
    format!("Leaked {secret} at /v1?key={in_url} as {in_json} in {in_json:?}.")
}

pub fn of_environment() -> Option<String> {
    std::env::var("FAULTS_KEY").ok().map(|secret| spell(&secret))
}

/// Enough of JSON for values whose only escapes are of quotes and backslashes.
pub fn of_context(context: &str) -> String {
    let plain = context.replace(r"\\", "\u{1}").replace(r#"\""#, "\u{2}");
    let secrets = plain.split(r#""secrets":"#).nth(1).unwrap_or_default();
    let values = secrets.split('"').skip(3).step_by(4);
    values.map(|value| spell(&value.replace('\u{1}', r"\").replace('\u{2}', "\""))).collect()
}
