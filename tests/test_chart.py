"""What the chart decides by looking at the cluster, or at the files that it is given."""

import json
import re
import subprocess

import pytest
import yaml

from tests.harness.checkout import ROOT, tool
from tests.harness.control_plane import write_kubeconfig

CHART = ROOT / "charts/kubeyarn"


def test_with_no_default_storage_class_the_installer_must_say_where_logs_go(plane, tmp_path):
    kubeconfig = write_kubeconfig(tmp_path / "kubeconfig", plane.server, plane.token, plane.authority)

    def render(*flags):
        command = [tool("helm"), "template", CHART, "-n", "kubeyarn-system", "--dry-run=server", *flags]
        return subprocess.run([*command, "--kubeconfig", kubeconfig], capture_output=True, text=True)

    assert "no default StorageClass" in render().stderr
    assert "emptyDir" in render("--set-json", 'logs.volume={"emptyDir":{}}', "-s", "templates/logs.yaml").stdout
    assert 'storageClassName: "slow"' in render("--set", "logs.storageClass=slow").stdout
    # Argo CD renders with `helm template`, which cannot see the cluster.
    assert (
        render("--set", "logs.storageClass=slow").stdout
        == render("--set", "logs.storageClass=slow", "--dry-run=client").stdout
    )


def test_each_crd_fits_the_annotation_of_a_client_side_apply_which_argo_cd_makes():
    for path in (CHART / "crds").iterdir():
        assert len(json.dumps(yaml.safe_load(path.read_text()), separators=(",", ":"))) < 256 * 1024


@pytest.mark.parametrize(
    ("flags", "groups"),
    [
        ((), ["10001"]),
        (("--set", "logs.fsGroup=2000000000"), ["2000000000"]),
        (("--set", "logs.fsGroup=0"), []),
        (("--api-versions", "security.openshift.io/v1"), []),
    ],
)
def test_the_chart_names_no_uid_and_only_the_group_that_the_log_volume_needs(flags, groups):
    rendered = subprocess.check_output([tool("helm"), "template", CHART, "-n", "kubeyarn-system", *flags], text=True)
    assert re.findall(r"(?:fsGroup|runAsUser|runAsGroup)\W+(\S+)\n", rendered) == groups


def test_the_uninstall_hook_may_delete_warm_pods():
    """The hook ignores a refused deletion, so without this right the pods would silently stay."""
    command = [tool("helm"), "template", CHART, "-n", "kubeyarn-system", "-s", "templates/hooks.yaml"]
    made = filter(None, yaml.safe_load_all(subprocess.check_output(command)))
    [role] = [each for each in made if (each["kind"], each["metadata"].get("namespace")) == ("Role", "default")]
    assert [rule for rule in role["rules"] if "pods" in rule["resources"] and "delete" in rule["verbs"]]


KRB5_CONF = "[libdefaults]\n  default_realm = EXAMPLE.COM # {{ text }}\n"
KERBEROS = "--set", "kerberos.keytabSecret=keytab,settings.kerberos.principal=rm/host@EXAMPLE.COM"


def render_with(tmp_path, krb5_conf, *flags):
    (path := tmp_path / "krb5.conf").write_bytes(krb5_conf)
    command = [tool("helm"), "template", CHART, "-n", "kubeyarn-system", "--set-file", f"kerberos.krb5Conf={path}"]
    return subprocess.run([*command, "--set", "namespaces={red,blue}", *flags], capture_output=True, text=True)


@pytest.mark.parametrize("saved", [KRB5_CONF.encode(), KRB5_CONF.replace("\n", "\r\n").encode("utf-8-sig")])
def test_each_namespace_gets_krb5_conf_and_only_the_operator_gets_the_keytab(tmp_path, saved):
    made = [each for each in yaml.safe_load_all(render_with(tmp_path, saved, *KERBEROS).stdout) if each]
    texts = {each["metadata"]["namespace"]: each["data"].get("krb5.conf") for each in made if "data" in each}
    assert texts == dict.fromkeys(("kubeyarn-system", "red", "blue"), KRB5_CONF)
    mounting = [(each["kind"], each["metadata"]["name"]) for each in made if "'secretName': 'keytab'" in str(each)]
    assert mounting == [("Deployment", "kubeyarn")]


@pytest.mark.parametrize(
    ("saved", "flags", "words"),
    [
        (b"includedir /etc/krb5.conf.d/\n" + KRB5_CONF.encode(), (), "includes other files"),
        (KRB5_CONF.encode("utf-16"), (), "in UTF-8"),
        (b"", KERBEROS, "need all of"),
        (KRB5_CONF.encode(), ("--set", "kerberos.keytabSecret=keytab"), "need all of"),
        (KRB5_CONF.encode(), (*KERBEROS, "--set", "settings.kerberos.principal=rm@EXAMPLE.COM"), "principal"),
    ],
)
def test_the_chart_refuses_a_kerberos_setup_that_could_not_work(tmp_path, saved, flags, words):
    assert words in render_with(tmp_path, saved, *flags).stderr
