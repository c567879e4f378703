"""A master that runs a command in N containers. Usage: master.py N COMMAND..."""

import os
import sys

from kubernetes import client, config, watch

# ABORTED, DISKS_FAILED, PREEMPTED and KILLED_BY_RESOURCEMANAGER are not the task's fault, so it is run again.
BLAMELESS = {-100, -101, -102, -106}
APPLICATION, ATTEMPT = os.environ["KUBEYARN_APPLICATION"], int(os.environ["KUBEYARN_ATTEMPT"])
SCOPE = ("kubeyarn.io", "v1alpha1", os.environ["KUBEYARN_NAMESPACE"])
TASKS = f"kubeyarn.io/application-id={os.environ['APPLICATION_ID']},task"

count, command = int(sys.argv[1]), sys.argv[2:]
config.load_incluster_config()
api = client.CustomObjectsApi()


def request(task):
    """Asks for a container that runs this task, and gives the name of its YarnContainer."""
    metadata = {
        "generateName": f"task-{task}-",
        # The operator adds this label too, but a next attempt must find even a request that it has not seen yet.
        "labels": {"task": task, "kubeyarn.io/application-id": os.environ["APPLICATION_ID"]},
    }
    spec = {
        "application": APPLICATION,
        "attempt": ATTEMPT,
        "resources": {"memory": "64Mi", "vcores": 1},
        "command": command,
        "env": [{"name": "TASK", "value": task}],
    }
    body = {"apiVersion": "kubeyarn.io/v1alpha1", "kind": "YarnContainer", "metadata": metadata, "spec": spec}
    return api.create_namespaced_custom_object(*SCOPE, "yarncontainers", body)["metadata"]["name"]


def tell(spec):
    """Reports to the operator, by patching the spec of this master's YarnApplication."""
    api.patch_namespaced_custom_object(
        *SCOPE, "yarnapplications", APPLICATION, {"spec": spec}, _content_type="application/merge-patch+json"
    )


def changes():
    """Yields watch events for this application's tasks, for ever."""
    # From version 0 a watch begins with every container that the API server has cached, so no ending is missed.
    # With a timeout the library does not resume it from its last version, which an upgrade can make too old.
    options = {"label_selector": TASKS, "resource_version": "0", "timeout_seconds": 300}
    while True:
        yield from watch.Watch().stream(api.list_namespaced_custom_object, *SCOPE, "yarncontainers", **options)


# Adopt the containers of earlier attempts, and ask for the rest. This maps each unfinished task to its YarnContainer.
current = {}
for found in api.list_namespaced_custom_object(*SCOPE, "yarncontainers", label_selector=TASKS)["items"]:
    status = found.get("status", {})
    if status.get("containerId") and status["exitStatus"] not in BLAMELESS:
        print("adopted", status["containerId"])
        current[found["metadata"]["labels"]["task"]] = found["metadata"]["name"]
for task in map(str, range(count)):
    current[task] = current.get(task) or request(task)

for event in changes():
    metadata, status = event["object"]["metadata"], event["object"].get("status", {})
    task = metadata["labels"]["task"]
    if current.get(task) != metadata["name"] or status.get("state") != "COMPLETE":
        continue
    print(f"task {task} completed with exit status {status['exitStatus']}")
    if status["exitStatus"] in BLAMELESS:
        current[task] = request(task)
    elif status["exitStatus"] != 0:
        tell({"finish": {"finalStatus": "FAILED", "diagnostics": f"Task {task} failed. {status['diagnostics']}"}})
        break
    else:
        del current[task]
        tell({"report": {"progress": 1 - len(current) / count}})
        if not current:
            break
