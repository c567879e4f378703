import pytest
import yaml
from typer.testing import CliRunner

from kubeyarn.cli.main import app


class Imported:
    def __init__(self, result):
        self.exit_code, self.stdout, self.stderr = result.exit_code, result.stdout, result.stderr
        self.specs = {body["metadata"]["name"]: body["spec"] for body in yaml.safe_load_all(result.stdout)}


@pytest.fixture
def imported(tmp_path):
    def imported(content):
        path = tmp_path / "scheduler.xml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Imported(CliRunner().invoke(app, ["import", str(path)], catch_exceptions=False))

    return imported
