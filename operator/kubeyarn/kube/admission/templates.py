"""Checks a pod template against an allow-list.

The operator creates the pods with its own rights, so without this check a tenant could borrow those rights through a
template. A field is either always allowed, allowed only if the queue sets it under `spec.allow`, or never allowed. Any
field that is not listed here is refused, so a new Kubernetes feature is closed until someone has reviewed it.
"""

from collections.abc import Iterator

from kubeyarn.api import GROUP
from kubeyarn.api.launch import OWN_PREFIX, YARN_VARIABLES
from kubeyarn.api.model import Json
from kubeyarn.api.queue import Allow
from kubeyarn.api.values import megabytes
from kubeyarn.kube.pods.requests import is_sidecar
from kubeyarn.kube.pods.spec import MAIN

HOST_NETWORK, HOST_ACCESS, PRIVILEGED = "hostNetwork", "hostAccess", "privileged"
# A process that ignores SIGTERM outlives a kill or a lifetime by this much.
MAX_GRACE_SECONDS = 600


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_POD_FIELDS = _words("""
    activeDeadlineSeconds affinity automountServiceAccountToken containers dnsConfig dnsPolicy enableServiceLinks
    hostAliases hostUsers hostname imagePullSecrets initContainers nodeSelector priorityClassName securityContext
    serviceAccountName subdomain terminationGracePeriodSeconds tolerations topologySpreadConstraints volumes
""")
# Each of these fields needs the named setting in the queue's `spec.allow`.
_GUARDED_POD_FIELDS = {
    "hostNetwork": HOST_NETWORK,
    "hostPID": HOST_ACCESS,
    "hostIPC": HOST_ACCESS,
    "runtimeClassName": PRIVILEGED,
}
_MAIN_FIELDS = _words("""
    env envFrom imagePullPolicy lifecycle livenessProbe name ports readinessProbe resources securityContext
    startupProbe volumeDevices volumeMounts workingDir
""")
_OTHER_FIELDS = _MAIN_FIELDS | {"image", "command", "args"}
_VOLUMES = _words("name configMap downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret")
_HOST_VOLUMES = _words("hostPath nfs csi")
_SECURITY_FIELDS = _words("""
    allowPrivilegeEscalation fsGroup fsGroupChangePolicy readOnlyRootFilesystem runAsGroup runAsNonRoot runAsUser
    supplementalGroups supplementalGroupsPolicy
""")
# These are the capabilities that the baseline profile of the Pod Security Standards allows.
_CAPABILITIES = _words("""
    AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT
""")
# A label or an annotation with one of these prefixes needs the named setting too.
_GUARDED_PREFIXES = {
    "container.apparmor.security.beta.kubernetes.io/": PRIVILEGED,
    "k8s.v1.cni.cncf.io/": HOST_ACCESS,
    "v1.multus-cni.io/": HOST_ACCESS,
}

# A finding is a field's path, with either the `spec.allow` setting that it needs or the reason why it is never allowed.
Finding = tuple[str, str]
_UNLISTED = "is not on the allow-list; remove it"


def refusal(template: Json, queue: str, allow: Allow, master_account: str | None = None) -> str:
    """Says why the queue does not allow pods from this template, or gives "" if it does."""
    granted = {
        HOST_NETWORK: allow.host_network or allow.host_access,
        HOST_ACCESS: allow.host_access,
        PRIVILEGED: allow.privileged,
    }
    for path, need in _findings(template):
        if need not in granted:
            return f"spec.podTemplate.{path} {need}"
        if not granted[need]:
            return f'spec.podTemplate.{path} is not allowed by queue "{queue}"; remove it or set its spec.allow.{need}'
    spec, accounts = template.get("spec", {}), ["default", *(allow.service_accounts or ())]
    for path, name, allowed, field in (
        ("podTemplate.spec.serviceAccountName", spec.get("serviceAccountName"), accounts, "serviceAccounts"),
        ("master.serviceAccountName", master_account, accounts, "serviceAccounts"),
        (
            "podTemplate.spec.priorityClassName",
            spec.get("priorityClassName"),
            allow.priority_classes,
            "priorityClasses",
        ),
    ):
        if name and name not in (allowed or ()):
            return (
                f'spec.{path} "{name[:253]}" is not allowed by queue "{queue}"; '
                f"remove it or add it to its spec.allow.{field}"
            )
    return ""


def _findings(template: Json) -> Iterator[Finding]:
    """Yields each part of the template that is not always allowed."""
    for part in ("labels", "annotations"):
        for key in template.get("metadata", {}).get(part, {}):
            path = f"metadata.{part}[{key[:317]}]"
            if key.startswith(f"{GROUP}/"):
                yield path, "is the operator's own; choose another prefix"
            yield from ((path, need) for prefix, need in _GUARDED_PREFIXES.items() if key.startswith(prefix))
    spec = template.get("spec", {})
    for field, value in spec.items():
        if field in _GUARDED_POD_FIELDS:
            if value:
                yield f"spec.{field}", _GUARDED_POD_FIELDS[field]
        elif field not in _POD_FIELDS and (field, value) != ("restartPolicy", "Never"):
            yield f"spec.{field}", _UNLISTED
    if spec.get("terminationGracePeriodSeconds", 0) > MAX_GRACE_SECONDS:
        yield "spec.terminationGracePeriodSeconds", f"may be at most {MAX_GRACE_SECONDS}; lower it"
    yield from _security("spec", spec)
    for index, volume in enumerate(spec.get("volumes", ())):
        for source in sorted(volume.keys() - _VOLUMES):
            yield f"spec.volumes[{index}].{source}", HOST_ACCESS if source in _HOST_VOLUMES else _UNLISTED
    for part in ("initContainers", "containers"):
        names = [container["name"] for container in spec.get(part, ())]
        if names.count(MAIN) > (part == "containers"):
            yield f"spec.{part}", f'may not have another container named "{MAIN}"; rename it'
        for index, container in enumerate(spec.get(part, ())):
            yield from _container(f"spec.{part}[{index}]", container, init=part == "initContainers")


def _container(path: str, container: Json, *, init: bool) -> Iterator[Finding]:
    """Yields the findings for one container or init container."""
    is_main, resources = container["name"] == MAIN, container.get("resources", {})
    for field in sorted(container.keys() - (_MAIN_FIELDS if is_main else _OTHER_FIELDS)):
        if is_main and field in _OTHER_FIELDS:
            yield f"{path}.{field}", "comes from the application or its YarnContainer; set it there"
        elif not (field == "restartPolicy" and init and is_sidecar(container)):
            yield f"{path}.{field}", _UNLISTED
    if "claims" in resources:
        yield f"{path}.resources.claims", _UNLISTED
    gets_mains_limit = init and not resources and not is_sidecar(container)
    if is_main:
        yield from _main(path, container)
    elif not gets_mains_limit and not megabytes(resources.get("limits", {}).get("memory", 0)):
        yield f"{path}.resources.limits.memory", "must be set and above 0, because the queue is charged for it"
    if any(port.get("hostPort") for port in container.get("ports", ())):
        yield f"{path}.ports[].hostPort", HOST_NETWORK
    # The kubelet sends these from the node's own network, to any host that they name.
    handlers = {name: container.get(name, {}) for name in ("livenessProbe", "readinessProbe", "startupProbe")}
    handlers |= {f"lifecycle.{name}": container.get("lifecycle", {}).get(name, {}) for name in ("postStart", "preStop")}
    for name, handler in handlers.items():
        for action in ("httpGet", "tcpSocket"):
            if handler.get(action, {}).get("host"):
                yield f"{path}.{name}.{action}.host", HOST_ACCESS
    yield from _security(path, container)


def _main(path: str, container: Json) -> Iterator[Finding]:
    """Yields the settings of `main` that would clash with what the operator sets there."""
    for part, quantities in container.get("resources", {}).items():
        if set(quantities) - {"ephemeral-storage"}:
            yield f"{path}.resources.{part}", "may hold only ephemeral-storage; the rest comes from `resources`"
    for variable in container.get("env", ()):
        if (name := variable["name"]) in YARN_VARIABLES or name.startswith(OWN_PREFIX):
            yield f"{path}.env[{name[:256]}]", "is set by kubeyarn for every container; choose another name"


def _security(path: str, holder: Json) -> Iterator[Finding]:
    """Yields the fields of a pod's or a container's securityContext that need `privileged`."""
    for field, value in holder.get("securityContext", {}).items():
        if field == "capabilities":
            harmless = set(value.get("add", ())) <= _CAPABILITIES
        elif field in ("seccompProfile", "appArmorProfile"):
            harmless = value["type"] in ("RuntimeDefault", "Localhost")
        else:
            harmless = field in _SECURITY_FIELDS or not value or (field, value) == ("procMount", "Default")
        if not harmless:
            yield f"{path}.securityContext.{field}", PRIVILEGED
