"""Defines `settings.nodeManagers`."""

from typing import Annotated

from pydantic import Field, IPvAnyNetwork

from kubeyarn.hadoop.ipc import login
from kubeyarn.runtime.section import Authority, Section


class NodeManagers(Section):
    """Who may join as a stock NodeManager, and how the operator reads its logs."""

    addresses: Annotated[list[IPvAnyNetwork], Field(min_length=1)]
    """The networks from which NodeManagers may call, such as 10.1.2.0/24. Without Kerberos, whatever calls from one is
    [trusted](../design/security.md#stock-nodemanagers), so list nothing but their machines."""
    host: Annotated[str, Field(pattern="^[A-Za-z0-9][-A-Za-z0-9.]{0,252}$")] | None = None
    """Their `yarn.resourcemanager.hostname`, for which the masters on them get tokens. The chart sets it to its Service
    `kubeyarn-node-managers`, so set it if they call a load balancer."""
    principal: Annotated[str, Field(pattern=f"^[^/@ ]+/{login.ANY_HOST}@[^/@ ]+$")] | None = None
    """Their Kerberos principal, such as `nm/_HOST@EXAMPLE.COM`. It is needed if `kerberos` is set."""
    web_authority: Authority = ""
    """The certificates to trust for their web servers, as PEM. If this is empty, those are called without TLS."""
