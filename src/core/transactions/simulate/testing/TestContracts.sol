// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";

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

    function burnGas() external pure {
        assembly { invalid() }
    }

    function lookUp(string[] memory urls) external view {
        revert OffchainLookup(address(this), urls, "", this.burnGas.selector, "");
    }
}
