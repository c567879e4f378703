"""The commands. Each imports the runtime only when it runs, so that help is quick."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="YARN's semantics on Kubernetes.", no_args_is_help=True, pretty_exceptions_enable=False)

Kubeconfig = Annotated[Path | None, typer.Option(help="Else KUBECONFIG, the pod's own account or ~/.kube/config.")]
Context = Annotated[str | None, typer.Option(help="The kubeconfig's context; else its current one.")]


def _exit_on(failure: str | None) -> None:
    if failure:
        typer.echo(f"kubeyarn: {failure}", err=True)
        raise typer.Exit(1)


@app.command()
def operator(
    namespace: Annotated[
        list[str] | None,
        typer.Option("--namespace", "-n", help="A namespace to serve; repeat it for more.", show_default="default"),
    ] = None,
    home_namespace: Annotated[str, typer.Option(help="Where the Lease and the epoch are kept.")] = "kubeyarn-system",
    config: Annotated[Path | None, typer.Option(help="A YAML file like the chart's settings value.")] = None,
    identity: Annotated[
        str | None,
        typer.Option(help="Its name in the Lease. No two processes that run at once may share one."),
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Serve /healthz and /readyz on this port.")] = None,
    address: Annotated[str, typer.Option(help="The address of that port; empty for all.")] = "127.0.0.1",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Run the operator."""
    from kubeyarn.runtime import tasks
    from kubeyarn.runtime.operator import Post

    namespaces = list(dict.fromkeys(namespace or ["default"]))
    post = Post(namespaces, home_namespace, identity or tasks.own_identity(), (address, port) if port else None)
    _exit_on(tasks.run(tasks.operate(kubeconfig, context, config, post)))


@app.command()
def install_crds(kubeconfig: Kubeconfig = None, context: Context = None) -> None:
    """Install this version's CRDs, or upgrade to them."""
    from kubeyarn.runtime import tasks

    _exit_on(tasks.run(tasks.install_crds(kubeconfig, context)))


@app.command()
def lift_finalizers(
    namespace: Annotated[list[str], typer.Option("--namespace", "-n", help="A namespace; repeat it for more.")],
    home_namespace: Annotated[
        str | None, typer.Option(help="First wait until no operator holds the Lease in this namespace.")
    ] = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Let go of the pods and YarnContainers in namespaces that no operator serves any more."""
    from kubeyarn.runtime import tasks

    _exit_on(tasks.run(tasks.lift_finalizers(kubeconfig, context, namespace, home_namespace)))
