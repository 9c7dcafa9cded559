//! The App's state and its helpers. An App with an API would keep its HTTP client here.

#[derive(Clone, Default)]
pub struct TipJar;

const DECIMALS: usize = 18;
const WEI_PER_ETH: u128 = 10u128.pow(DECIMALS as u32);

/// Reads an amount such as "0.01". It never passes through a float, which would round it.
pub fn to_wei(eth: &str) -> Result<u128, String> {
    let (whole, fraction) = eth.split_once('.').unwrap_or((eth, ""));
    let digits = format!("{whole}{fraction:0<DECIMALS$}");
    match digits.parse() {
        Ok(wei) if wei > 0 && fraction.len() <= DECIMALS => Ok(wei),
        _ => Err(format!(
            "{eth:?} is not an amount of ETH above zero, such as \"0.01\"."
        )),
    }
}

pub fn to_eth(wei: u128) -> String {
    let text = format!("{}.{:0DECIMALS$}", wei / WEI_PER_ETH, wei % WEI_PER_ETH);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn check_address(address: &str) -> Result<(), String> {
    match address.strip_prefix("0x") {
        Some(hex) if hex.len() == 40 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()) => Ok(()),
        _ => Err(format!(
            "{address:?} is not an address: 0x and 40 hex digits."
        )),
    }
}
