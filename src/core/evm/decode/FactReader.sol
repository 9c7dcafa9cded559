// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Never deployed. It asks everything in one eth_call, so that a failure of the RPC fails the whole
/// of it and cannot pass for a contract that has no answer.
contract FactReader {
    struct Sheet {
        address at;
        uint256 codeSize;
        bytes3 codeStart;
        bytes symbol;
        bytes decimals;
        address asset;
        bool isNft;
        bool isRouter;
    }

    uint256 private constant PROBE_GAS = 200_000;
    // The code of Uniswap's published Router02 with its two built-in addresses zeroed, and of its factory.
    bytes32 private constant ROUTER = 0x309e403331e84c15ac3797595653f15bb240a8b43d186da5ffddaa8540ec4d94;
    bytes32 private constant FACTORY = 0xbab145d02e7005f0d84c6c1639d39b799b0ea16df99ebbdaf5a14d9da820b4e0;

    /// Each address, and after a vault its underlying token.
    function read(address[] calldata addresses) external view returns (Sheet[] memory sheets) {
        sheets = new Sheet[](2 * addresses.length);
        uint256 count;
        for (uint256 i; i < addresses.length; i++) {
            Sheet memory sheet = sheets[count++] = readOne(addresses[i]);
            if (sheet.asset != address(0)) sheets[count++] = readOne(sheet.asset);
        }
        assembly ("memory-safe") { mstore(sheets, count) }
    }

    function readOne(address at) private view returns (Sheet memory sheet) {
        bytes memory code = at.code;
        (sheet.at, sheet.codeSize, sheet.codeStart) = (at, code.length, bytes3(code));
        if (code.length == 0) return sheet;
        sheet.symbol = ask(at, abi.encodeWithSignature("symbol()"), 96);
        sheet.decimals = ask(at, abi.encodeWithSignature("decimals()"), 32);
        if (sheet.decimals.length == 32 && uint256(bytes32(sheet.decimals)) < 256) {
            sheet.asset = askAddress(at, "asset()");
        } else {
            sheet.isNft = hasInterface(at, 0x80ac58cd) || hasInterface(at, 0xd9b67a26);
            sheet.isRouter = isRouter(at, code);
        }
    }

    function isRouter(address at, bytes memory code) private view returns (bool) {
        address factory = askAddress(at, "factory()");
        if (factory.codehash != FACTORY) return false;
        address weth = askAddress(at, "WETH()");
        assembly ("memory-safe") {
            let end := add(add(code, 13), mload(code))
            for { let p := add(code, 32) } lt(p, end) { p := add(p, 1) } {
                let found := shr(96, mload(p))
                if or(eq(found, factory), eq(found, weth)) { mstore(p, shr(160, shl(160, mload(p)))) }
            }
        }
        return keccak256(code) == ROUTER;
    }

    function hasInterface(address at, bytes4 id) private view returns (bool) {
        return uint256(bytes32(ask(at, abi.encodeWithSignature("supportsInterface(bytes4)", id), 32))) == 1;
    }

    function askAddress(address at, string memory signature) private view returns (address) {
        uint256 word = uint256(bytes32(ask(at, abi.encodeWithSignature(signature), 32)));
        return word >> 160 == 0 ? address(uint160(word)) : address(0);
    }

    /// At most `limit` bytes of the answer, and none if the call fails.
    function ask(address at, bytes memory data, uint256 limit) private view returns (bytes memory answer) {
        // A starved probe would look like a contract that has no answer.
        require(gasleft() > 2 * PROBE_GAS);
        answer = new bytes(limit);
        assembly ("memory-safe") {
            let ok := staticcall(PROBE_GAS, at, add(data, 32), mload(data), add(answer, 32), limit)
            if lt(returndatasize(), limit) { mstore(answer, returndatasize()) }
            if iszero(ok) { mstore(answer, 0) }
        }
    }
}
