from kubeyarn.kube.cache.shuffle_servers import ShuffleServers


async def test_while_a_node_has_two_servers_the_newer_one_counts():
    servers = ShuffleServers(None, "home", "cluster.local")
    for version, (name, day, phase) in enumerate(
        [("old", 1, "Running"), ("new", 2, "Running"), ("old", 1, "Running"), ("old", 1, "Succeeded")]
    ):
        metadata = {"namespace": "home", "name": name, "uid": name, "resourceVersion": version}
        spec = {
            "nodeName": "node",
            "containers": [{"name": "istio-proxy"}, {"name": "shuffle", "ports": [{"containerPort": 1}]}],
        }
        pod = {"metadata": metadata | {"creationTimestamp": f"2030-01-0{day}T00:00:00Z"}, "spec": spec}
        await servers.watch.receive("MODIFIED", pod | {"status": {"phase": phase, "podIP": name}})
        assert servers.by_node["node"].host == ("new" if version else "old")
