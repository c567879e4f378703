import time

import pytest

from kubeyarn.hadoop.errors import InvalidToken, Retriable
from kubeyarn.kube.backend.delegation_tokens import DelegationTokenStore


async def test_a_renewal_that_arrives_late_does_not_bring_back_a_cancelled_token(idle_site, client):
    store, tomorrow = DelegationTokenStore(client, idle_site.name), time.time() + 86_400
    await store.add(b"token", "ann", tomorrow)
    idle_site.proxy.stalls = lambda method, path: method == "PATCH"
    with pytest.raises(Retriable):
        await store.extend(b"token", tomorrow + 1)
    await store.remove(b"token")
    idle_site.proxy.let_one_through()

    await (restarted := DelegationTokenStore(client, idle_site.name)).load()
    with pytest.raises(InvalidToken):
        restarted.check(b"token")
