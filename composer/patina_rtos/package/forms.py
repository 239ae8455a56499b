"""The forms that a manifest can ask of a string. Each gives the one spelling that the package's C reads."""

import re
from collections.abc import Callable
from ipaddress import IPv4Address, IPv4Interface
from typing import Literal, NamedTuple

FormName = Literal["address", "subnet", "endpoint", "mac", "name"]


def _address(text: str) -> str:
    return str(IPv4Address(text))


def _subnet(text: str) -> str:
    own = IPv4Interface(text)
    is_edge = own.network.prefixlen < 31 and own.ip in (own.network[0], own.network[-1])
    if "/" not in text or is_edge or own.ip.is_loopback or own.ip.is_multicast or not own.network.prefixlen:
        raise ValueError
    return own.with_prefixlen


def _endpoint(text: str) -> str:
    address, port = (part.strip() for part in ("*:*" if text == "*" else text).split(":"))
    if port != "*" and not (port.isdecimal() and 0 < int(port) < 1 << 16):
        raise ValueError
    return f"{address if address == '*' else _address(address)}:{port if port == '*' else int(port)}"


def _mac(text: str) -> str:
    octets = bytes.fromhex(re.sub("[:-]", " ", text))
    if len(octets) != 6 or octets[0] & 1 or not any(octets):
        raise ValueError
    return octets.hex(":")


def _name(text: str) -> str:
    if not re.fullmatch(r"[\w-][\w.-]{0,30}", text, re.ASCII):
        raise ValueError
    return text


class Form(NamedTuple):
    spell: Callable[[str], str]  # raises ValueError
    description: str


FORMS: dict[FormName, Form] = {
    "address": Form(_address, 'an IPv4 address, such as "192.0.2.1"'),
    "subnet": Form(_subnet, 'a host\'s address and the length of its prefix, such as "192.0.2.7/24"'),
    "endpoint": Form(_endpoint, 'an IPv4 address and a port, such as "192.0.2.1:80", with * for any'),
    "mac": Form(_mac, 'the Ethernet address of one station, such as "02:00:00:00:00:01"'),
    "name": Form(_name, "a name of up to 31 letters, digits, '_', '-' and '.', with no '.' first"),
}
