"""The policies that admit nodes, under faults. e2e/test_network_policy.py shows that they let traffic through."""

from tests.harness.waiting import until


def test_nodes_are_shut_out_again_after_a_write_whose_answer_was_lost(idle_hadoop):
    site, requests = idle_hadoop, []
    path = f"/apis/networking.k8s.io/v1/namespaces/{site.name}/networkpolicies"

    def policies():
        return {each["metadata"]["name"] for each in site.api.call("GET", path)["items"]}

    site.api.call("POST", path, json={"metadata": {"name": "kubeyarn-agents"}, "spec": {"podSelector": {}}})
    addresses = [{"type": "InternalIP", "address": "127.0.0.1"}]
    site.api.patch("Node", site.kubelet.node, {"status": {"addresses": addresses}}, "status")
    for name in ("POLL_SECONDS", "RETRY_SECONDS"):
        site.operator.constants[f"kubeyarn.kube.controllers.node_policies.{name}"] = 0.05
    site.proxy.before = lambda method, asked: requests.append(asked)
    site.operator.start()
    until(lambda: f"{path}/kubeyarn-agents-nodes" in requests)  # The first round finds nothing to remove.

    site.proxy.after_write = lambda method, asked: method == "PATCH" and asked.startswith(path)
    site.edit_queue(allow={"hostNetwork": True})
    until(lambda: "kubeyarn-agents-nodes" in policies())
    site.edit_queue(allow=None)
    until(lambda: policies() == {"kubeyarn-agents"})
