"""YARN's name for GPUs stands for the kind that the cluster has."""

import pytest

from kubeyarn.core.records.resources import Resource
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.conf import site_files
from kubeyarn.hadoop.errors import InvalidResourceRequest
from kubeyarn.rpc.asks import resource_of
from tests.harness.java import facts, java


@pytest.mark.parametrize(
    ("has", "meant"),
    [([], "nvidia.com/gpu"), (["amd.com/gpu", "a.b/fpga"], "amd.com/gpu"), (["yarn.io/gpu"], "yarn.io/gpu")],
)
def test_an_ask_means_the_clusters_kind_and_may_repeat_a_containers_size(has, meant):
    most, wanted = Resource({"gone.io/gpu": 0} | dict.fromkeys(has, 8)), Resource({meant: 2}, memory=1, vcores=1)
    for asked in (Resource({"yarn.io/gpu": 2}, memory=1, vcores=1), wanted):
        assert resource_of(convert.from_resource(asked), most) == wanted


def test_it_is_refused_where_the_cluster_has_two_kinds():
    with pytest.raises(InvalidResourceRequest, match=r"amd\.com/gpu or nvidia\.com/gpu"):
        resource_of(
            convert.from_resource(Resource({"yarn.io/gpu": 1})), Resource({"amd.com/gpu": 1, "nvidia.com/gpu": 1})
        )


def test_a_stock_client_with_the_estates_resource_types_gets_a_gpu(hadoop):
    size = {"amd.com/gpu": "4"}
    hadoop.api.patch("Node", hadoop.kubelet.node, {"status": {"capacity": size, "allocatable": size}}, "status")
    hadoop.queue(maximum={"extended": {"amd.com/gpu": 4}})
    environment = hadoop.environment("owner", "create")
    site_files.write(hadoop.folder / "owner/resource-types.xml", {"yarn.resource-types": "yarn.io/gpu"})
    assert facts(java("GpuClient.java", hadoop.name, environment=environment)) == {"maximum": "4", "granted": "2"}
    [pod] = hadoop.api.list("Pod")
    assert pod["spec"]["containers"][0]["resources"]["limits"]["amd.com/gpu"] == "2"
