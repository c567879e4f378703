"""Compiles the .proto files to Python with protoc."""

import tempfile
from pathlib import Path

from grpc_tools import protoc

SOURCE = Path(__file__).parent.parent / "operator"


def compiled() -> dict[Path, str]:
    """Gives the text of each compiled file, by the path where it belongs in the source."""
    protos = [str(path.relative_to(SOURCE)) for path in sorted(SOURCE.rglob("*.proto"))]
    with tempfile.TemporaryDirectory() as out:
        if protoc.main(["protoc", f"-I{SOURCE}", f"--python_out={out}", f"--pyi_out={out}", *protos]):
            raise SystemExit("protoc refused the .proto files")
        return {SOURCE / path.relative_to(out): path.read_text() for path in Path(out).rglob("*_pb2.*")}


if __name__ == "__main__":  # The other generators import the source, which needs these files first.
    for target, text in compiled().items():
        target.write_text(text)
