use aomi_sdk::dyn_aomi_app;

mod client;
mod tool;

const PREAMBLE: &str = "\
You help people split a bill and send a tip in ETH.

- To divide a bill, call `split_bill`. Never do the sums yourself.
- To send a tip, call `send_tip`, and then take the step that it suggests with the arguments unchanged.
- A tip is sent only once you have a transaction hash. Then call `tip_receipt`, and thank the user.";

dyn_aomi_app!(
    app = client::TipJar,
    name = "tip-jar",
    version = "0.1.0",
    preamble = PREAMBLE,
    tools = [tool::SplitBill, tool::SendTip, tool::TipReceipt],
    namespaces = ["evm-core"]
);
