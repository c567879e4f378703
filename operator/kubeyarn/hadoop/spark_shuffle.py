"""Reads what an executor's launch context says of Spark's external shuffle service."""

import json
import re

from kubeyarn.hadoop.errors import InvalidAuxService
from kubeyarn.hadoop.proto.records_pb2 import LaunchContext

PORT_PROPERTY, DEFAULT_PORT = "spark.shuffle.service.port", "7337"
MAX_SERVICE_DATA = 4096
# Spark would fall back from some of these to plain text without a word, so they are refused before it starts.
_ENCRYPTION = "spark.network.crypto.enabled", "spark.authenticate.enableSaslEncryption", "spark.ssl.rpc.enabled"


def is_service(name: str) -> bool:
    """A cluster that has several versions of Spark names their services spark2_shuffle, spark3_shuffle and so on."""
    return name.startswith("spark")


def secret_in(launch: LaunchContext) -> bytes | None:
    """Gives the job's secret, which is empty without spark.authenticate, or None if the service is not asked for."""
    data = next((data for name, data in launch.service_data.items() if is_service(name)), None)
    if data is None:
        return None
    if len(data) > MAX_SERVICE_DATA:
        raise InvalidAuxService(f"the data for Spark's shuffle service may have at most {MAX_SERVICE_DATA} bytes")
    # The secret comes in JSON if the job sets spark.yarn.shuffle.server.recovery.disabled.
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError):
        return data
    return str(payload.get("secret", "")).encode(errors="replace") if isinstance(payload, dict) else data


def property_in(launch: LaunchContext, name: str) -> str | None:
    """Gives a Spark property from the executor's command, which has those for ports, authentication and encryption."""
    values: list[str] = re.findall(rf"-D{re.escape(name)}=([^'\"\s]*)", " ".join(launch.command))
    return values[-1] if values else None


def check(launch: LaunchContext) -> None:
    """Refuses a launch that needs more of the service than an agent has."""
    if secret_in(launch) is None:
        return
    for name in _ENCRYPTION:
        if (property_in(launch, name) or "").lower() == "true":
            raise InvalidAuxService(
                f"Spark's shuffle service cannot encrypt here, and {name} is true; set spark.shuffle.service.enabled="
                "false, and for dynamic allocation spark.dynamicAllocation.shuffleTracking.enabled=true"
            )
