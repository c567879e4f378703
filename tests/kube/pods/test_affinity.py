import json

from kubeyarn.core.model.node import Node
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState
from kubeyarn.kube.pods import affinity

LONG = "a-node-whose-name-no-label-can-hold." * 2 + "example"
NODES = {LONG: Node(LONG, "/east", NodeState.RUNNING, Resource(), labels={"kubernetes.io/hostname": "short"})}


def placed(placement, have_labels=False):
    affinity.place(spec := {}, placement, {}, affinity.Nodes(NODES, have_labels))
    return spec


def required(spec):
    terms = spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]
    return [[tuple(each.values()) for each in term["matchExpressions"]] for term in terms]


def test_a_pod_names_our_own_key_only_where_node_labels_are_in_use():
    assert placed(Placement()) == {}
    assert required(placed(Placement(), have_labels=True)) == [[("kubeyarn.io/node-label", "DoesNotExist")]]


def test_a_node_is_named_by_its_host_name_and_a_name_that_is_no_label_is_left_out():
    spec = placed(Placement(places=(LONG, "not valid", "/west"), is_strict=True, avoid=frozenset({"other"})))
    avoided = "kubernetes.io/hostname", "NotIn", ["other"]
    assert required(spec) == [
        [avoided, ("kubernetes.io/hostname", "In", ["short"])],
        [avoided, ("topology.kubernetes.io/zone", "In", ["west"])],
    ]
    assert "matchFields" not in json.dumps(spec)
