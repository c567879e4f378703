"""python -m tests.harness.stored NAME: keeps what this checkout stores, in tests/stored/NAME.

It is put straight into etcd again, since the API server would give new UIDs, and names and keys derive from those.
"""

import asyncio
import base64
import json
import shutil
import sys
import tempfile
from pathlib import Path

from kubeyarn.client import Launch
from kubeyarn.hadoop.security import tokens
from kubeyarn.kube.backend import keys
from tests.harness.checkout import ROOT
from tests.harness.control_plane import installed
from tests.harness.files import file_sizes
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.manifests import group, launch
from tests.harness.waiting import until
from tests.harness.web_site import WebSite, call

STORED = ROOT / "tests/stored"
FOREVER = "sleep", "3600"
# Long enough that nothing in a fixture ever expires.
SETTINGS = {"hadoop": {"tokenSeconds": 2**31, "ttlAfterFinishedSeconds": 2**31 - 1}}
_PLACES = {"Pod": "pods", "Secret": "secrets", "ConfigMap": "configmaps"}


class StoredSite(WebSite):
    """Its name is fixed, because the stored objects have it as their namespace."""

    name = "stored"


def etcd_key(body):
    metadata, kind = body["metadata"], body["kind"]
    place = _PLACES.get(kind, f"kubeyarn.io/{kind.lower()}s")
    return "/".join(filter(None, ["/registry", place, metadata.get("namespace"), metadata["name"]]))


def restore(site, folder):
    """Gives the tokens that were held."""
    for body in json.loads((folder / "objects.json").read_text()):
        if body["metadata"]["name"] == keys.NAME:  # A private key does not belong in a repository.
            body["data"] = keys._encoded(keys._new()) | body["data"]
        pair = {"key": etcd_key(body).encode(), "value": json.dumps(body).encode()}
        encoded = {name: base64.b64encode(value).decode() for name, value in pair.items()}
        call("POST", f"{site.plane.etcd}/v3/kv/put", json=encoded).raise_for_status()
    shutil.copytree(folder / "logs", site.store, copy_function=shutil.copyfile)
    return {name: tokens.from_text(text) for name, text in json.loads((folder / "tokens.json").read_text()).items()}


async def _live(site):
    site.add_queue("small", maximum={"memory": "128Mi"}, image="any")
    site.submit("ended", groups=[group("sh", "-c", "echo last words; exit 3")])
    site.application("ended", finalStatus="FAILED")
    work = group("sh", "-c", "[ $KUBEYARN_INDEX = 0 ] || exec sleep 3600", count=4)
    site.submit("members", queue="small", groups=[work])
    site.application("members", containers={"succeeded": 1, "running": 2, "pending": 1})
    site.submit("mastered", master=launch(*FOREVER))
    site.request("worker", *FOREVER, application="mastered")
    site.container("worker", state="RUNNING")
    async with site.targeting() as target:
        master = await target.registered(keep_containers=True, name="unmanaged")
        await master.run()
        [unheard] = await master.get()
        await master.nodes.start(unheard, Launch("echo to a file ><LOG_DIR>/stdout; exit 7"))
        until(
            lambda: [each for each in site.api.list("YarnContainer") if each.get("status", {}).get("exitStatus") == 7]
        )
        site.add_queue(
            "full", maximum={"memory": "1Gi"}, maxParallelApplications=0, submissions={"podTemplate": TEMPLATE}
        )
        await target.submit(
            name="waiting", queue="full", master=Launch("echo launched from its Secret"), max_attempts=1
        )
        return {"client": target.yarn.channel.caller, "master": master.channel.caller}


def _objects(site):
    home = site.api.within(site.home)
    kinds = [(site.api, kind) for kind in ("YarnQueue", "YarnApplication", "YarnContainer", "Pod")]
    for api, kind in [*kinds, (home, "Secret"), (home, "ConfigMap")]:
        for body in api.list(kind):
            for field in ("managedFields", "resourceVersion"):
                del body["metadata"][field]
            if body["metadata"]["name"] == keys.NAME:
                body["data"] = {"root": body["data"]["root"]}
            yield {"apiVersion": "v1", "kind": kind} | body


def keep(folder):
    with (
        tempfile.TemporaryDirectory() as top,
        installed(Path(top)) as plane,
        StoredSite(plane, Path(top)).open() as site,
    ):
        site.operator.start(**SETTINGS)
        with site.keeping_logs():
            held = asyncio.run(_live(site))
            until(lambda: len(file_sizes(site.store, "console")) == 3 and file_sizes(site.store, "stdout"))
        site.operator.kill()
        folder.mkdir(parents=True)
        (folder / "objects.json").write_text("[\n" + ",\n".join(map(json.dumps, _objects(site))) + "\n]\n")
        (folder / "tokens.json").write_text(
            json.dumps({name: tokens.to_text(each) for name, each in held.items()}) + "\n"
        )
        shutil.copytree(site.store, folder / "logs")


if __name__ == "__main__":
    keep(STORED / sys.argv[1])
