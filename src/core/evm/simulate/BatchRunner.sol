// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Never deployed. A state override puts it on the chain for the length of one simulation.
contract BatchRunner {
    struct Call { address to; uint256 value; bytes data; }
    struct CallResult { bool ok; uint256 gasUsed; bytes data; }
    /// With no data, it asks for the native balance of `to`.
    struct Probe { address to; bytes data; }
    struct Reading { bool ok; uint256 value; }

    uint256 private constant PROBE_GAS = 200_000;

    /// Static calls, so that looking at a contract cannot change what the next step does.
    function read(Probe[] calldata probes) public view returns (Reading[] memory readings) {
        readings = new Reading[](probes.length);
        for (uint256 i; i < probes.length; i++) {
            // A starved probe would look like a contract that is not a token.
            require(gasleft() > 2 * PROBE_GAS);
            readings[i] = readOne(probes[i].to, probes[i].data);
        }
    }

    /// Runs at the account's own address. Reads before the first call and after each that passes.
    function run(Call[] calldata calls, Probe[] calldata probes)
        external
        returns (CallResult[] memory results, Reading[][] memory readings)
    {
        results = new CallResult[](calls.length);
        readings = new Reading[][](calls.length + 1);
        readings[0] = read(probes);
        for (uint256 i; i < calls.length; i++) {
            uint256 gasBefore = gasleft();
            (bool ok, bytes memory data) = calls[i].to.call{value: calls[i].value}(calls[i].data);
            results[i] = CallResult(ok, gasBefore - gasleft(), data);
            if (!ok) break;
            readings[i + 1] = read(probes);
        }
    }

    function readOne(address to, bytes memory data) private view returns (Reading memory) {
        if (data.length == 0) return Reading(true, to.balance);
        // Nobody holds a token that a later step has yet to create.
        if (to.code.length == 0) return Reading(true, 0);
        bool ok;
        uint256 value;
        assembly ("memory-safe") {
            ok := staticcall(PROBE_GAS, to, add(data, 32), mload(data), 0, 32)
            ok := and(ok, gt(returndatasize(), 31))
            value := mload(0)
        }
        return Reading(ok, value);
    }

    /// Seeing code here, Permit2 and others ask this in place of recovering the signer (ERC-1271).
    function isValidSignature(bytes32 hash, bytes calldata signature) external view returns (bytes4) {
        if (signature.length != 64 && signature.length != 65) return 0xffffffff;
        (bytes32 r, uint256 s) = abi.decode(signature, (bytes32, uint256));
        // The short form keeps v in the top bit of s (ERC-2098).
        (uint8 v, uint256 plainS) =
            signature.length == 65 ? (uint8(signature[64]), s) : (27 + uint8(s >> 255), (s << 1) >> 1);
        return ecrecover(hash, v, r, bytes32(plainS)) == address(this) ? msg.sig : bytes4(0xffffffff);
    }

    receive() external payable {}

    /// ERC-721 and ERC-1155 take a hook's own selector as consent, which a plain account need not give.
    fallback(bytes calldata) external payable returns (bytes memory) {
        bool isHook = msg.sig == 0x150b7a02 || msg.sig == 0xf23a6e61 || msg.sig == 0xbc197c81;
        return isHook ? abi.encode(msg.sig) : bytes("");
    }
}
