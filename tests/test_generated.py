import yaml

from tests.harness.checkout import ROOT
from tools import generate
from tools.chart_values import Values


def test_generated_files_have_not_drifted_from_the_models():
    files = generate.files()
    drifted = [str(path.relative_to(ROOT)) for path, text in files.items() if path.read_text() != text]
    assert not drifted, "run make generate"
    assert {*ROOT.glob("crds/*"), *ROOT.glob("charts/kubeyarn/crds/*")} <= files.keys()


def test_the_charts_defaults_are_the_documented_ones():
    values = yaml.safe_load((ROOT / "charts/kubeyarn/values.yaml").read_text())
    assert Values.model_validate(values).model_dump() == Values().model_dump()
