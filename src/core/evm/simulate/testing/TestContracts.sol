// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {SignatureChecker} from "@openzeppelin/contracts/utils/cryptography/SignatureChecker.sol";

/// Returns no data, as USDT does, and emits Approval on a spend, as older OpenZeppelin tokens do.
contract QuietToken {
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);

    constructor() { balanceOf[msg.sender] = 1000; }

    function approve(address spender, uint256 value) external { allow(msg.sender, spender, value); }

    function transfer(address to, uint256 value) external { move(msg.sender, to, value); }

    function transferFrom(address from, address to, uint256 value) external {
        allow(from, msg.sender, allowance[from][msg.sender] - value);
        move(from, to, value);
    }

    function allow(address owner, address spender, uint256 value) private {
        allowance[owner][spender] = value;
        emit Approval(owner, spender, value);
    }

    function move(address from, address to, uint256 value) private {
        balanceOf[from] -= value;
        balanceOf[to] += value;
        emit Transfer(from, to, value);
    }
}

/// Answers false where others revert, as ZRX does. `transferFrom` says false though it works, as XAUt's `transfer` does.
contract FalseToken {
    mapping(address => uint256) public balanceOf;

    constructor() { balanceOf[msg.sender] = 40; }

    function transfer(address to, uint256 value) public returns (bool) {
        if (balanceOf[msg.sender] < value) return false;
        balanceOf[msg.sender] -= value;
        balanceOf[to] += value;
        return true;
    }

    function transferFrom(address, address to, uint256 value) external returns (bool) {
        return !transfer(to, value);
    }
}

/// Its balances grow by the second, as Aave's do.
contract GrowingToken {
    function balanceOf(address) external view returns (uint256) { return 5000e18 + block.timestamp * 1e9; }

    function approve(address, uint256) external pure returns (bool) { return true; }
}

/// The native coin as a token of six decimals, as USDC is on Arc.
contract NativeFace {
    function balanceOf(address owner) external view returns (uint256) { return owner.balance / 1e12; }
}

/// Stands in for the OP stack's oracle, at a gwei for each byte.
contract FeeOracle {
    function getL1Fee(bytes calldata data) external pure returns (uint256) { return data.length * 1 gwei; }
}

contract Art is ERC721("Art", "ART") {
    function mint(uint256 id) external { _safeMint(msg.sender, id); }
}

contract Items is ERC1155("") {
    function mint(uint256[] calldata ids, uint256[] calldata amounts) external {
        _mintBatch(msg.sender, ids, amounts, "");
    }
}

contract Quirks {
    error OffchainLookup(address sender, string[] urls, bytes data, bytes4 callback, bytes extra);

    function pull(QuietToken token, uint256 value) external {
        token.transferFrom(msg.sender, address(this), value);
    }

    /// Keeps the payment: the refund is undone by a revert that this call survives.
    function undoRefund() external payable {
        try this.refundAndRevert(payable(msg.sender), msg.value) {} catch {}
    }

    function refundAndRevert(address payable to, uint256 value) external {
        (bool sent,) = to.call{value: value}("");
        require(!sent);
    }

    /// As Permit2 does, it asks a signer that has code.
    function checkSignature(bytes32 hash, bytes calldata signature) external view {
        require(SignatureChecker.isValidSignatureNow(msg.sender, hash, signature), "bad signature");
    }

    function refuseContracts() external view { require(msg.sender.code.length == 0, "no contracts"); }

    function burnGas() external pure {
        assembly { invalid() }
    }

    function lookUp(string[] memory urls) external view {
        revert OffchainLookup(address(this), urls, "", this.burnGas.selector, "");
    }
}
