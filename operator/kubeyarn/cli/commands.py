"""The commands for those who run applications and watch over them."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kubeyarn.cli.options import (
    HOME,
    Context,
    Everywhere,
    Format,
    Home,
    Hours,
    Kubeconfig,
    Namespace,
    Output,
    Server,
    Target,
    exit_on,
)

if TYPE_CHECKING:
    from kubeyarn.cli.session import Session

app = typer.Typer()

Raw = Annotated[bool, typer.Option("--raw", help="Write control characters as they are, and not spelled out.")]


def _do(
    work: "Callable[[Session], Awaitable[None]]",
    kubeconfig: Path | None,
    context: str | None,
    namespace: str | None = None,
    home: str = HOME,
    url: str | None = None,
) -> None:
    from kubeyarn.cli.session import opened
    from kubeyarn.runtime.failures import run

    async def task() -> None:
        async with opened(kubeconfig, context, namespace, home, url) as session:
            await work(session)

    exit_on(run(task()))


@app.command(context_settings={"allow_interspersed_args": False})
def run(
    command: Annotated[list[str], typer.Argument(help="The program and its arguments. No shell reads them.")],
    count: Annotated[int, typer.Option("--count", "-c", min=1, help="In how many containers.")] = 1,
    memory: Annotated[str, typer.Option(help="Of each.")] = "256Mi",
    vcores: Annotated[int, typer.Option(min=1, help="Of each.")] = 1,
    image: Annotated[str | None, typer.Option(help="Else the queue's.")] = None,
    queue: Annotated[str, typer.Option("--queue", "-q", help="The YarnQueue.")] = "default",
    name: Annotated[str | None, typer.Option(help="Of the YarnApplication; else one is made up.")] = None,
    env: Annotated[
        list[str] | None, typer.Option("--env", "-e", metavar="NAME=VALUE", help="Repeat it for more.")
    ] = None,
    retries: Annotated[int, typer.Option(min=0, help="How often a container that fails is run again.")] = 0,
    gang: Annotated[bool, typer.Option("--gang", help="Start them all together, or none.")] = False,
    ttl: Annotated[str, typer.Option(help="How long after its end the YarnApplication is deleted.")] = "1h",
    detach: Annotated[bool, typer.Option("--detach", "-d", help="Print its name, and do not wait.")] = False,
    raw: Raw = False,
    namespace: Namespace = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Run a command in containers, show its output, and exit as it does."""
    if wrong := [each for each in env or () if "=" not in each]:
        raise typer.BadParameter(f"{wrong[0]!r} is not NAME=VALUE", param_hint="--env")
    from kubeyarn.cli import running

    variables = [{"name": key, "value": value} for key, _, value in (each.partition("=") for each in env or ())]
    group = {"name": "run", "count": count, "retries": retries, "command": command, "env": variables, "gang": gang}
    group["resources"] = {"memory": memory, "vcores": vcores}
    spec = {"queue": queue, "ttlAfterFinished": ttl, "groups": [group], **({"image": image} if image else {})}
    _do(lambda session: running.run(session, name, spec, detach=detach, raw=raw), kubeconfig, context, namespace)


@app.command()
def apps(
    state: Annotated[
        list[str] | None, typer.Option(help="Only in this state or final status; repeat it for more.")
    ] = None,
    queue: Annotated[str | None, typer.Option("--queue", "-q", help="Only in this YarnQueue.")] = None,
    user: Annotated[str | None, typer.Option(help="Only this user's.")] = None,
    everywhere: Everywhere = False,
    output: Output = Format.TEXT,
    namespace: Namespace = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """List applications."""
    from kubeyarn.cli import applications

    wanted = applications.Wanted(state or [], queue, user, everywhere)
    _do(lambda session: applications.show_all(session, wanted, output), kubeconfig, context, namespace)


@app.command()
def status(
    target: Target,
    output: Output = Format.TEXT,
    namespace: Namespace = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Show an application and its containers."""
    from kubeyarn.cli import applications

    _do(lambda session: applications.show(session, target, output), kubeconfig, context, namespace)


@app.command()
def why(
    target: Target,
    output: Output = Format.TEXT,
    namespace: Namespace = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Say why an application waits, or why it ended."""
    from kubeyarn.cli import reasons

    _do(lambda session: reasons.show(session, target, output), kubeconfig, context, namespace)


@app.command()
def logs(
    target: Target,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Go on until it has ended, with new containers too.")
    ] = False,
    file: Annotated[str, typer.Option(help="A file of <LOG_DIR>, such as stderr, or ALL.")] = "console",
    tail: Annotated[int, typer.Option(min=-1, help="Only so many last lines of each; -1 for all.")] = -1,
    raw: Raw = False,
    namespace: Namespace = None,
    home_namespace: Home = HOME,
    url: Server = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Print the logs of an application, or of one container. Their pods need not exist."""
    from kubeyarn.cli import logs

    wanted = logs.Wanted(file, None if tail < 0 else tail, follow, raw)
    _do(lambda session: logs.show(session, target, wanted), kubeconfig, context, namespace, home_namespace, url)


@app.command()
def kill(
    targets: Annotated[list[str], typer.Argument(metavar="APPLICATION...", help="Names or YARN ids.")],
    wait: Annotated[bool, typer.Option(help="Until each has ended.")] = True,
    namespace: Namespace = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Kill applications."""
    from kubeyarn.cli import applications

    _do(lambda session: applications.kill(session, targets, wait=wait), kubeconfig, context, namespace)


@app.command()
def queues(
    output: Output = Format.TEXT,
    home_namespace: Home = HOME,
    url: Server = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Show the tree of queues, and what each holds."""
    from kubeyarn.cli import cluster

    _do(lambda session: cluster.queues(session, output), kubeconfig, context, None, home_namespace, url)


@app.command()
def nodes(
    output: Output = Format.TEXT,
    home_namespace: Home = HOME,
    url: Server = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """List the nodes, and what each holds."""
    from kubeyarn.cli import cluster

    _do(lambda session: cluster.nodes(session, output), kubeconfig, context, None, home_namespace, url)


@app.command()
def top(
    watch: Annotated[bool, typer.Option("--watch", "-w", help="Keep it up to date.")] = False,
    output: Output = Format.TEXT,
    home_namespace: Home = HOME,
    url: Server = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Show which users and applications hold the cluster."""
    from kubeyarn.cli import cluster

    _do(lambda session: cluster.top(session, output, watch=watch), kubeconfig, context, None, home_namespace, url)


@app.command()
def ui(
    target: Annotated[str | None, typer.Argument(metavar="[APPLICATION]", help="Whose page to open.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="On loopback; 0 for a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open one.")] = True,
    namespace: Namespace = None,
    home_namespace: Home = HOME,
    url: Server = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Open the web pages, signed in as you."""
    from kubeyarn.cli import ui

    _do(
        lambda session: ui.serve(session, target, port, browser=browser),
        kubeconfig,
        context,
        namespace,
        home_namespace,
        url,
    )


@app.command()
def token(
    hours: Hours = None, home_namespace: Home = HOME, kubeconfig: Kubeconfig = None, context: Context = None
) -> None:
    """Print a token for the REST API and the pages."""

    async def work(session: "Session") -> None:
        typer.echo((await session.new_token(hours and hours * 3600))[0])

    _do(work, kubeconfig, context, None, home_namespace)
