"""The entry point of `kubeyarn`, and the subcommands for administrators. commands.py has those for users.

Each command's docstring is its `--help` text. Each imports the runtime only when it runs, so that help is quick.
"""

from pathlib import Path
from typing import Annotated

import typer

from kubeyarn.cli import commands
from kubeyarn.cli.connecting import run_in_session
from kubeyarn.cli.options import HOME, Context, Format, Home, Hours, Kubeconfig, Namespace, Output, exit_on
from kubeyarn.logger import LEVEL_VARIABLE, Level

# Help is plain, since loading rich would double the time that it takes.
app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
app.registered_commands += commands.app.registered_commands
_WITH_SEVERAL_NAMESPACES = ("operator", "lift-finalizers")
_WITH_NO_NAMESPACE = ("env", "import", "install-crds")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"kubeyarn {version('kubeyarn')}")
        raise typer.Exit


@app.callback()
def _shared(
    group: typer.Context,
    namespace: Namespace = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """YARN's semantics on Kubernetes."""
    # As with kubectl, these options may also come before the subcommand. They then become its defaults.
    if namespace and group.invoked_subcommand in _WITH_NO_NAMESPACE:
        raise typer.BadParameter(f"{group.invoked_subcommand} takes none", param_hint="--namespace")
    if namespace and group.invoked_subcommand in _WITH_SEVERAL_NAMESPACES:
        raise typer.BadParameter(f"give it after {group.invoked_subcommand}", param_hint="--namespace")
    given = {"namespace": namespace, "kubeconfig": kubeconfig, "context": context}
    group.default_map = {group.invoked_subcommand or "": {name: value for name, value in given.items() if value}}


@app.command()
def operator(
    namespace: Annotated[
        list[str] | None,
        typer.Option("--namespace", "-n", help="A namespace to serve; repeat it for more.", show_default="default"),
    ] = None,
    home_namespace: Annotated[str, typer.Option(help="Where the Lease and the epoch are kept.")] = HOME,
    config: Annotated[Path | None, typer.Option(help="A YAML file like the chart's settings value.")] = None,
    identity: Annotated[
        str | None,
        typer.Option(help="Its name in the Lease. No two processes that run at once may share one."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="Serve the probes here and, with --rpc-host, REST and the pages."),
    ] = None,
    metrics_port: Annotated[int | None, typer.Option(min=1, max=65535, help="Serve /metrics on this port.")] = None,
    address: Annotated[str, typer.Option(help="The address of every port; empty for all.")] = "127.0.0.1",
    rpc_host: Annotated[
        str | None, typer.Option(help="Serve Hadoop RPC. Pods reach the operator by this name.")
    ] = None,
    client_port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the client protocol.")] = 8032,
    scheduler_port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the AM protocol.")] = 8030,
    tracker_port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the agents' channel.")] = 8031,
    node_manager_port: Annotated[
        int, typer.Option(min=1, max=65535, help="The port for stock NodeManagers, if settings.nodeManagers is set.")
    ] = 8025,
    proxy_host: Annotated[
        str | None, typer.Option(help="A name that resolves to this pod itself, if --rpc-host names a Service.")
    ] = None,
    log_server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="The log store's server. It needs --rpc-host.")
    ] = None,
    standby: Annotated[
        bool, typer.Option(help="Run as one of several pods. The pod named by --identity is labelled while it serves.")
    ] = False,
    log_megabytes: Annotated[int, typer.Option(min=1, help="How much of one container's <LOG_DIR> is kept.")] = 128,
    log_spool: Annotated[
        Path | None,
        typer.Option(help="A folder for consoles that the log store does not have yet; else a temporary one."),
    ] = None,
    tls: Annotated[
        Path | None,
        typer.Option(help="A folder with tls.crt and tls.key. --port then has TLS, and so must the log server."),
    ] = None,
    log_level: Annotated[
        Level, typer.Option(envvar=LEVEL_VARIABLE, case_sensitive=False, help="The log level of it and its agents.")
    ] = Level.INFO,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Run the operator."""
    from kubeyarn.core.records.ids import NodeId
    from kubeyarn.runtime import failures, tasks
    from kubeyarn.runtime.hadoop import HadoopOptions
    from kubeyarn.runtime.operator import OperatorOptions

    namespaces = list(dict.fromkeys(namespace or ["default"]))
    store = _host_and_port(log_server, "--log-server")
    if store and not rpc_host:
        raise typer.BadParameter("logs are read with tokens, so it needs --rpc-host", param_hint="--log-server")
    rpc = None
    if rpc_host:
        rpc = HadoopOptions(
            host=rpc_host,
            address=address,
            client=client_port,
            scheduler=scheduler_port,
            tracker=tracker_port,
            node_manager=node_manager_port,
            web=port or 8088,
            proxy_host=proxy_host,
            log_server=NodeId(*store) if store else None,
            log_megabytes=log_megabytes,
            agent_log_level=log_level,
            spool=log_spool,
        )
    web, metrics = ((address, each) if each else None for each in (port, metrics_port))
    options = OperatorOptions(
        namespaces, home_namespace, identity or tasks.own_identity(), web, rpc, metrics, standby, tls
    )
    exit_on(failures.run(tasks.operate(kubeconfig, context, config, options), log_level))


def _host_and_port(text: str | None, flag: str) -> tuple[str, int] | None:
    """Parses an option of the form [HOST:]PORT. The host is loopback unless one is given."""
    if text is None:
        return None
    host, _, port = text.strip().rpartition(":")
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 2**16):
        raise typer.BadParameter(f"{text!r} is not PORT or HOST:PORT", param_hint=flag)
    return host.strip("[]") or "127.0.0.1", int(port)


@app.command()
def env(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Where to write the files.", show_default="kubeyarn/hadoop in your config folder"),
    ] = None,
    base: Annotated[
        Path | None, typer.Option(help="Your YARN cluster's configuration folder. All of it is kept but the addresses.")
    ] = None,
    user_name: Annotated[
        str | None,
        typer.Option(
            envvar="HADOOP_USER_NAME",
            help="Your and your jobs' user name on HDFS.",
            show_default="the end of your name",
        ),
    ] = None,
    forward: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST:]PORT", help="Where you forward the client port to. Unset, it is dialled in the cluster."
        ),
    ] = None,
    forward_web: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Where you forward the web port to, for `yarn logs`.")
    ] = None,
    kerberos: Annotated[
        bool, typer.Option("--kerberos", help="Write no token, but a configuration for all who have a Kerberos ticket.")
    ] = False,
    hours: Hours = None,
    home_namespace: Home = HOME,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Write a Hadoop configuration and a token for stock tools. Use it as: eval "$(kubeyarn env)"."""
    dialled = _host_and_port(forward, "--forward"), _host_and_port(forward_web, "--forward-web")
    from kubeyarn.runtime import environment, failures, tasks

    folder = folder or Path(typer.get_app_dir("kubeyarn")) / "hadoop"
    options = environment.EnvironmentOptions(folder, base, *dialled, hours, user_name, kerberos)
    exit_on(failures.run(tasks.write_environment(kubeconfig, context, home_namespace, options)))


@app.command()
def doctor(
    namespace: Annotated[
        str | None,
        typer.Option("--namespace", "-n", help="Check only this one. By default, all served ones, or the context's."),
    ] = None,
    image: Annotated[str | None, typer.Option(help="kubeyarn's image. By default, the one that is installed.")] = None,
    pull_secret: Annotated[
        list[str] | None, typer.Option(help="A pull secret of that image; repeat it for more.")
    ] = None,
    base: Annotated[Path | None, typer.Option(help="Your Hadoop configuration folder, whose NameNodes to try.")] = None,
    name_node: Annotated[
        list[str] | None, typer.Option(metavar="HOST[:PORT]", help="A NameNode to try; repeat it for more.")
    ] = None,
    queue: Annotated[str, typer.Option("--queue", "-q", help="The YarnQueue of the first container.")] = "default",
    timeout: Annotated[int, typer.Option(min=1, max=3600, help="How many seconds each pod may take.")] = 180,
    output: Output = Format.TEXT,
    home_namespace: Home = HOME,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Check a cluster before or after the install, and say what to mend. It runs small pods, and deletes them."""
    from kubeyarn.cli.doctor import checkup

    options = checkup.Options(
        home_namespace, namespace, image, pull_secret or [], base, name_node or [], queue, timeout, output
    )
    run_in_session(
        lambda session: checkup.run(session, options),
        namespace=namespace,
        home_namespace=home_namespace,
        kubeconfig=kubeconfig,
        context=context,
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
        return exit_on(str(error))
    for note in notes:
        typer.echo(note, err=True)
    return typer.echo(manifests.encode(), nl=False)


@app.command()
def install_crds(kubeconfig: Kubeconfig = None, context: Context = None) -> None:
    """Install this version's CRDs, or upgrade to them."""
    from kubeyarn.runtime import failures, tasks

    exit_on(failures.run(tasks.install_crds(kubeconfig, context)))


@app.command()
def lift_finalizers(
    namespace: Annotated[list[str], typer.Option("--namespace", "-n", help="A namespace; repeat it for more.")],
    home_namespace: Annotated[
        str | None, typer.Option(help="First wait until no operator holds the Lease in this namespace.")
    ] = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Remove kubeyarn's finalizers from pods and its own resources in namespaces that no operator serves any more."""
    from kubeyarn.runtime import failures, tasks

    exit_on(failures.run(tasks.lift_finalizers(kubeconfig, context, namespace, home_namespace)))
