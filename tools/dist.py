"""Builds a release's wheel and chart: python -m tools.dist VERSION IMAGE FOLDER."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
CHART = ROOT / "charts/kubeyarn"


def main(version: str, image: str, folder: Path) -> None:
    """Builds both into the folder. The chart names this image by default, so that it installs with no values."""
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    if {project["version"], chart["version"], chart["appVersion"]} != {version}:
        sys.exit(f"set the versions in pyproject.toml and in Chart.yaml to {version!r} first")
    if not image:
        sys.exit("name the image's repository, as in: make dist VERSION=0.1.0 IMAGE=REGISTRY/kubeyarn")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder.resolve()], cwd=ROOT, check=True
    )
    helm = subprocess.run([ROOT / "e2e/tools", "helm"], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    with tempfile.TemporaryDirectory() as scratch:
        values = Path(shutil.copytree(CHART, Path(scratch, CHART.name)), "values.yaml")
        given = yaml.safe_load(values.read_text())
        given["image"] |= {"repository": image, "tag": version}
        values.write_text(yaml.safe_dump(given, sort_keys=False))
        subprocess.run([helm, "package", values.parent, "--destination", folder], check=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
