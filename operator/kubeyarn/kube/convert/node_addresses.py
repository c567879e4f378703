"""Finds the addresses from which a node's own processes reach pods."""

from contextlib import suppress
from ipaddress import ip_address, ip_network

from kubeyarn.api.model import Json

# Calico notes here the address of a node's tunnel to the others.
_TUNNELS = tuple(f"projectcalico.org/{name}TunnelAddr" for name in ("IPv4IPIP", "IPv4VXLAN", "IPv6VXLAN"))


def addresses_of(node: Json) -> list[str]:
    """Gives the node's own addresses, and those of its bridge and its tunnel, from which it calls through an overlay.

    Most networks give a bridge or a tunnel one of the first two addresses of the node's range for pods.
    """
    annotations, found = node["metadata"].get("annotations", {}), []
    own = [each["address"] for each in node.get("status", {}).get("addresses", ()) if each["type"] == "InternalIP"]
    for text in (*own, *(annotations[each] for each in _TUNNELS if each in annotations)):
        with suppress(ValueError):  # Kubernetes checks neither of these.
            found.append(ip_address(text))
    # Calico does not go by those ranges, so there any pod could have such an address.
    is_calicos = any(name.startswith("projectcalico.org/") for name in annotations)
    for text in () if is_calicos else node.get("spec", {}).get("podCIDRs", ()):
        pods = ip_network(text, strict=False)
        found += pods.network_address, pods.network_address + 1
    return [*map(str, found)]
