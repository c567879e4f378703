"""The options that commands share. They are kubectl's where it has one."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

HOME = "kubeyarn-system"


class Format(StrEnum):
    TEXT = "text"
    WIDE = "wide"
    JSON = "json"
    YAML = "yaml"


Kubeconfig = Annotated[Path | None, typer.Option(help="Else KUBECONFIG, the pod's own account or ~/.kube/config.")]
Context = Annotated[str | None, typer.Option(help="The kubeconfig's context; else its current one.")]
Namespace = Annotated[str | None, typer.Option("--namespace", "-n", help="Else that of the context.")]
Everywhere = Annotated[bool, typer.Option("--all-namespaces", "-A", help="In every namespace.")]
Output = Annotated[Format, typer.Option("--output", "-o", help="The format.")]
Home = Annotated[str, typer.Option(envvar="KUBEYARN_HOME_NAMESPACE", help="The operator's namespace.")]
Server = Annotated[
    str | None,
    typer.Option(
        envvar="KUBEYARN_URL", help="The URL of the operator's web port; else the API server is the way there."
    ),
]
Hours = Annotated[
    int | None, typer.Option(min=1, max=100_000, help="How long the token lasts; else as long as may be.")
]
Target = Annotated[
    str, typer.Argument(metavar="APPLICATION", help="Its name, or its YARN id, or that of one of its containers.")
]


def exit_on(failure: str | None) -> None:
    if failure:
        from kubeyarn.text import inert

        typer.echo(f"kubeyarn: {inert(failure)}", err=True)
        raise typer.Exit(1)
