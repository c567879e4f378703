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
    address: Annotated[str, typer.Option(help="The address of every port; empty for all.")] = "127.0.0.1",
    rpc_host: Annotated[
        str | None, typer.Option(help="Serve Hadoop RPC. Pods reach the operator by this name.")
    ] = None,
    client_port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the client protocol.")] = 8032,
    scheduler_port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the AM protocol.")] = 8030,
    tracker_port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the agents' channel.")] = 8031,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Run the operator."""
    from kubeyarn.runtime import tasks
    from kubeyarn.runtime.hadoop import Ports
    from kubeyarn.runtime.operator import Post

    namespaces = list(dict.fromkeys(namespace or ["default"]))
    rpc = Ports(rpc_host, address, client_port, scheduler_port, tracker_port, port or 8088) if rpc_host else None
    post = Post(namespaces, home_namespace, identity or tasks.own_identity(), (address, port) if port else None, rpc)
    _exit_on(tasks.run(tasks.operate(kubeconfig, context, config, post)))


def _host_and_port(text: str) -> tuple[str, int]:
    host, _, port = text.strip().rpartition(":")
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 2**16):
        raise typer.BadParameter(f"{text!r} is not PORT or HOST:PORT", param_hint="--forward")
    return host.strip("[]") or "127.0.0.1", int(port)


@app.command()
def env(
    folder: Annotated[
        Path | None, typer.Argument(help="Where to write them.", show_default="kubeyarn/hadoop in your config folder")
    ] = None,
    base: Annotated[
        Path | None, typer.Option(help="Your YARN cluster's configuration folder. All of it is kept but the addresses.")
    ] = None,
    user_name: Annotated[
        str | None,
        typer.Option(
            envvar="HADOOP_USER_NAME", help="Who you and your jobs are to HDFS.", show_default="the end of your name"
        ),
    ] = None,
    forward: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST:]PORT", help="Where you forward the client port to. Unset, it is dialled in the cluster."
        ),
    ] = None,
    hours: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="How long the token lasts; else as long as may be.")
    ] = None,
    home_namespace: Annotated[str, typer.Option(help="The operator's namespace.")] = "kubeyarn-system",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Write a Hadoop configuration and a token for stock tools. Use it as: eval "$(kubeyarn env)"."""
    dialled = None if forward is None else _host_and_port(forward)
    from kubeyarn.runtime import environment, tasks

    folder = folder or Path(typer.get_app_dir("kubeyarn")) / "hadoop"
    _exit_on(
        tasks.run(
            tasks.write_environment(
                kubeconfig, context, home_namespace, environment.Wish(folder, base, dialled, hours, user_name)
            )
        )
    )


@app.command("import")
def import_queues(
    file: Annotated[Path, typer.Argument(help="capacity-scheduler.xml or fair-scheduler.xml.", readable=False)],
) -> None:
    """Write a scheduler's queues as YarnQueues, and list on standard error what they leave out."""
    from kubeyarn import importer

    try:
        manifests, notes = importer.convert(file)
    except importer.Unreadable as error:
        return _exit_on(str(error))
    for note in notes:
        typer.echo(note, err=True)
    return typer.echo(manifests.encode(), nl=False)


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
