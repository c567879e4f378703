import pytest

from kubeyarn.renewal.services import _Hosts


@pytest.mark.parametrize(
    ("service", "is_known"), [("[::1]:8020", True), ("0:0:0:0:0:0:0:1:8020", True), ("0:0:0:0:0:0:0:1:8021", False)]
)
def test_a_token_may_name_an_ipv6_name_node_as_java_writes_it(service, is_known):
    assert _Hosts([("::1", 8020)]).include(service) is is_known
