"""What the chart decides by looking at the cluster, which `helm template` alone cannot show."""

import subprocess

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
