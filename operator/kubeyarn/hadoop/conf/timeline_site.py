"""Leads a configuration's timeline service to kubeyarn. Whether jobs use the service stays as their files say."""

from collections.abc import Mapping

from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto.own_pb2 import Addresses

PREFIX = "yarn.timeline-service."
HISTORY_ADDRESS = PREFIX + "address"
READER_ADDRESSES = PREFIX + "reader.webapp.address", PREFIX + "reader.webapp.https.address"
_COLLECTOR, _VERSIONS = PREFIX + "webapp.address", (PREFIX + "version", PREFIX + "versions")
# These say what a client does, and nothing about the old server.
_OF_CLIENTS = PREFIX + "enabled", PREFIX + "version", PREFIX + "client.", PREFIX + "generic-application-history.enabled"
_TEZ_LOGGING = "tez.history.logging.service.class"


def properties(addresses: Addresses) -> dict[str, str]:
    """Gives the addresses. Writes go to the log server, and reads to the operator."""
    if not addresses.HasField("collector"):
        return {}
    collector = site.address(addresses.collector.host, addresses.collector.port)
    return {
        _COLLECTOR: collector,
        PREFIX + "webapp.https.address": collector,
        HISTORY_ADDRESS: site.address(addresses.host, addresses.client_port),
        **dict.fromkeys(READER_ADDRESSES, site.address(addresses.host, addresses.web_port)),
        **({PREFIX + "principal": addresses.principal} if addresses.principal else {}),
    }


def stays(key: str, ours: Mapping[str, str]) -> bool:
    """Whether a setting of the old timeline service still applies. With no collector, none does."""
    return _COLLECTOR in ours and key.startswith(_OF_CLIENTS)


def adapted(key: str, value: str) -> str:
    """Turns version 1.5 into 1.0, since that leaves its entities on HDFS for the old server to read."""
    if key in _VERSIONS:
        return value.replace("1.5", "1.0")
    return value.replace("ATSV15HistoryLoggingService", "ATSHistoryLoggingService") if key == _TEZ_LOGGING else value


def sign_in(theirs: Mapping[str, str], ours: Mapping[str, str]) -> dict[str, str]:
    """Gives the property that makes version 2's reader show its Kerberos ticket.

    Under version 1 it is left out, since each submission would then ask for a token that masters are given anyway.
    """
    versions = theirs.get(_VERSIONS[1]) or theirs.get(_VERSIONS[0], "1")
    is_only_2 = all(each.strip().startswith("2") for each in versions.split(","))
    has_tickets = _COLLECTOR in ours and theirs.get(site.AUTHENTICATION, "").strip().lower() == "kerberos"
    if is_only_2 and has_tickets and site.PRINCIPAL in ours:
        return {PREFIX + "http-authentication.type": "kerberos"}
    return {}
