"""The operator's settings that shape every pod."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import Resource
from kubeyarn.kube.pods.agent import AgentDefaults
from kubeyarn.kube.pods.policy import NO_POLICY, Policy


@dataclass(frozen=True)
class OwnImage:
    """The image of placeholders, which is also that of agents."""

    name: str = ""
    pull_policy: str = "IfNotPresent"
    pull_secrets: Sequence[str] = ()


@dataclass(frozen=True)
class PodDefaults:
    """All that shapes a pod besides its application: the operator's settings, and the policy of its namespace."""

    millicores_per_vcore: int
    stop_grace_seconds: int
    master_service_account: str | None
    node_selector: Mapping[str, str]
    tolerated_taints: Sequence[str]
    agent_size: Resource
    requests_cpu: bool = True
    own_image: OwnImage = OwnImage()
    agent: AgentDefaults | None = None  # It is None if Hadoop RPC is not served.
    policy: Policy = NO_POLICY
    runtime_classes: Mapping[str, Json] = field(default_factory=dict)

    def runtime_class_of(self, template: Json | None) -> Json:
        """Gives the RuntimeClass that the template names, or an empty dict if there is no such class."""
        return self.runtime_classes.get((template or {}).get("spec", {}).get("runtimeClassName"), {})
