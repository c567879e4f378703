"""The options that several commands share. They have kubectl's names wherever kubectl has the same option."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

HOME = "kubeyarn-system"


class Format(StrEnum):
    """The values of `--output`."""

    TEXT = "text"
    WIDE = "wide"
    JSON = "json"
    YAML = "yaml"


class ReportFormat(StrEnum):
    """The values of `--output` for a report."""

    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    YAML = "yaml"


Kubeconfig = Annotated[
    Path | None, typer.Option(help="By default, KUBECONFIG, the pod's own service account or ~/.kube/config.")
]
Context = Annotated[str | None, typer.Option(help="The kubeconfig's context. By default, its current one.")]
Namespace = Annotated[str | None, typer.Option("--namespace", "-n", help="The namespace. By default, the context's.")]
Everywhere = Annotated[bool, typer.Option("--all-namespaces", "-A", help="In every namespace.")]
Output = Annotated[Format, typer.Option("--output", "-o", help="The output format.")]
Home = Annotated[str, typer.Option(envvar="KUBEYARN_HOME_NAMESPACE", help="The operator's namespace.")]
Server = Annotated[
    str | None,
    typer.Option(
        envvar="KUBEYARN_URL", help="The URL of the operator's web port. By default, go through the API server."
    ),
]
Hours = Annotated[
    int | None, typer.Option(min=1, max=100_000, help="How long the token lasts. By default, as long as allowed.")
]
Target = Annotated[
    str, typer.Argument(metavar="APPLICATION", help="Its name, or its YARN id, or that of one of its containers.")
]


def exit_on(failure: str | None) -> None:
    """If there is a failure, prints it and exits with status 1."""
    if failure:
        from kubeyarn.text import inert

        typer.echo(f"kubeyarn: {inert(failure)}", err=True)
        raise typer.Exit(1)
