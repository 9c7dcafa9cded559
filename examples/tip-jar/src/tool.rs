use aomi_sdk::{DynAomiTool, DynToolCallCtx, EnforcementPolicy, ToolReturn, host};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{TipJar, check_address, to_eth, to_wei};

pub struct SplitBill;

#[derive(Deserialize, JsonSchema)]
pub struct SplitBillArgs {
    /// The bill in ETH, such as "0.3".
    total_eth: String,
    /// How many people share it, such as 3.
    #[schemars(range(min = 1))]
    people: u32,
    /// The tip to add, in percent, such as 15. None by default.
    tip_percent: Option<u32>,
}

impl DynAomiTool for SplitBill {
    type App = TipJar;
    type Args = SplitBillArgs;
    const NAME: &'static str = "split_bill";
    const DESCRIPTION: &'static str = "Work out each person's share of a bill. Sends nothing.";

    fn run(_app: &TipJar, args: Self::Args, _ctx: DynToolCallCtx) -> Result<Value, String> {
        if args.people == 0 {
            return Err("A bill needs at least one person to pay it.".into());
        }
        let percent = 100 + u128::from(args.tip_percent.unwrap_or(0));
        let total = to_wei(&args.total_eth)?
            .checked_mul(percent)
            .ok_or("That bill is too large.")?
            / 100;
        // Rounded up, so that the shares cover the bill.
        let share = total.div_ceil(args.people.into());
        Ok(json!({ "total_eth": to_eth(total), "share_eth": to_eth(share) }))
    }
}

pub struct SendTip;

#[derive(Deserialize, JsonSchema)]
pub struct SendTipArgs {
    /// The address that gets the tip, such as "0x5555555555555555555555555555555555555555".
    to: String,
    /// The tip in ETH, such as "0.01".
    amount_eth: String,
}

impl DynAomiTool for SendTip {
    type App = TipJar;
    type Args = SendTipArgs;
    const NAME: &'static str = "send_tip";
    const DESCRIPTION: &'static str = "Prepare a tip in ETH for the user's wallet to send.";

    fn run_with_routes(
        _app: &TipJar,
        args: Self::Args,
        ctx: DynToolCallCtx,
    ) -> Result<ToolReturn, String> {
        check_address(&args.to)?;
        let wei = to_wei(&args.amount_eth)?;
        let tip = json!({ "to": args.to, "amount_eth": to_eth(wei) });
        let transfer = json!({
            "to": args.to,
            // Left unsaid, a small model makes one up.
            "chain_id": ctx.attribute_u64(&["domain", "evm", "chain_id"]),
            "value": wei.to_string(),
            "data": { "raw": "0x" },
            "kind": "native_transfer",
            "description": format!("Tip {} ETH", to_eth(wei)),
        });

        // The model stages the transfer. The host then simulates it and asks the wallet, and
        // hands the mined transaction's hash to `tip_receipt`.
        ToolReturn::route(tip.clone())
            .next(|next| {
                next.add::<host::StageTx>(transfer)
                    .note("Stage the tip with exactly these arguments.")
                    .enforce(EnforcementPolicy::Stop, |enforce| {
                        enforce.add::<host::SimulateBatch>(json!({}));
                        enforce
                            .add::<host::CommitTxs>(json!({}))
                            .bind_as("transaction_hash");
                    });
            })
            .after::<TipReceipt>(tip)
            .awaits("transaction_hash")
            .try_build()
    }
}

pub struct TipReceipt;

#[derive(Deserialize, JsonSchema)]
pub struct TipReceiptArgs {
    /// The address that got the tip, such as "0x5555555555555555555555555555555555555555".
    to: String,
    /// The tip in ETH, such as "0.01".
    amount_eth: String,
    /// The hash that the wallet reported, such as "0x3f…9c", in full.
    transaction_hash: String,
}

impl DynAomiTool for TipReceipt {
    type App = TipJar;
    type Args = TipReceiptArgs;
    const NAME: &'static str = "tip_receipt";
    const DESCRIPTION: &'static str = "Write the receipt for a tip that the wallet has sent.";

    fn run(_app: &TipJar, args: Self::Args, _ctx: DynToolCallCtx) -> Result<Value, String> {
        Ok(json!({
            "receipt": format!("Tipped {} ETH to {}.", args.amount_eth, args.to),
            "transaction_hash": args.transaction_hash,
        }))
    }
}
