"""Builders for the resources, with the least that each needs."""

SMALL = {"memory": "64Mi", "vcores": 1}


def resource(kind, name, spec, **metadata):
    return {"apiVersion": "kubeyarn.io/v1alpha1", "kind": kind, "metadata": {"name": name, **metadata}, "spec": spec}


def launch(*command, memory=None, **fields):
    return {"resources": SMALL | ({"memory": memory} if memory else {}), "command": list(command), **fields}


def group(*command, name="work", **fields):
    return {"name": name, **launch(*command, **fields)}


def application(name, **spec):
    return resource("YarnApplication", name, spec)


def container(name, application, *command, **fields):
    return resource("YarnContainer", name, {"application": application, **launch(*command, **fields)})


def queue(name, **spec):
    return resource("YarnQueue", name, spec)
