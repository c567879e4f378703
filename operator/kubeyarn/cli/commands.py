"""The subcommands for people who run applications and watch over them.

Each docstring here is the command's `--help` text. Each command imports its module only when it runs, so that help is
quick.
"""

from typing import TYPE_CHECKING, Annotated

import typer

from kubeyarn.cli.connecting import in_session
from kubeyarn.cli.options import Everywhere, Format, Hours, Output, ReportFormat, Target

if TYPE_CHECKING:
    from kubeyarn.cli.session import Session

app = typer.Typer()

_TIME = "this time, such as 3d ago as 3d, or 2031-05-30T18:00 in UTC"
Raw = Annotated[bool, typer.Option("--raw", help="Write control characters as they are, instead of escaped.")]


def _check_variables(given: list[str] | None) -> list[str] | None:
    if wrong := [each for each in given or () if "=" not in each]:
        raise typer.BadParameter(f"{wrong[0]!r} is not NAME=VALUE", param_hint="--env")
    return given


@app.command(context_settings={"allow_interspersed_args": False})
@in_session("namespace")
async def run(
    session: "Session",
    command: Annotated[list[str], typer.Argument(help="The program and its arguments. No shell reads them.")],
    count: Annotated[int, typer.Option("--count", "-c", min=1, help="How many containers run it.")] = 1,
    memory: Annotated[str, typer.Option(help="The memory of each container.")] = "256Mi",
    vcores: Annotated[int, typer.Option(min=1, help="The vcores of each container.")] = 1,
    image: Annotated[str | None, typer.Option(help="The image. By default, the queue's.")] = None,
    queue: Annotated[str, typer.Option("--queue", "-q", help="The YarnQueue to run in.")] = "default",
    name: Annotated[str | None, typer.Option(help="The YarnApplication's name. By default, a new one.")] = None,
    env: Annotated[
        list[str] | None,
        typer.Option(
            "--env", "-e", metavar="NAME=VALUE", callback=_check_variables, help="A variable; repeat it for more."
        ),
    ] = None,
    retries: Annotated[int, typer.Option(min=0, help="How often a container that fails is run again.")] = 0,
    gang: Annotated[bool, typer.Option("--gang", help="Start them all together, or none.")] = False,
    ttl: Annotated[str, typer.Option(help="How long after its end the YarnApplication is deleted.")] = "1h",
    detach: Annotated[bool, typer.Option("--detach", "-d", help="Print its name, and do not wait.")] = False,
    raw: Raw = False,
) -> None:
    """Run a command in containers, show its output, and exit with its exit code."""
    from kubeyarn.cli import running

    variables = [{"name": key, "value": value} for key, _, value in (each.partition("=") for each in env or ())]
    group = {"name": "run", "count": count, "retries": retries, "command": command, "env": variables, "gang": gang}
    group["resources"] = {"memory": memory, "vcores": vcores}
    spec = {"queue": queue, "ttlAfterFinished": ttl, "groups": [group], **({"image": image} if image else {})}
    await running.run(session, name, spec, detach=detach, raw=raw)


@app.command()
@in_session("namespace", "home_namespace", "url")
async def apps(
    session: "Session",
    state: Annotated[
        list[str] | None, typer.Option(help="Only in this state or final status; repeat it for more.")
    ] = None,
    queue: Annotated[str | None, typer.Option("--queue", "-q", help="Only in this YarnQueue.")] = None,
    user: Annotated[str | None, typer.Option(help="Only this user's applications.")] = None,
    past: Annotated[bool, typer.Option("--past", help="Also those whose resources have gone.")] = False,
    name: Annotated[str | None, typer.Option(help="Only with this name. It implies --past.")] = None,
    since: Annotated[str | None, typer.Option(help=f"Only if it had not ended by {_TIME}. It implies --past.")] = None,
    until: Annotated[str | None, typer.Option(help="Only if it had ended by this time. It implies --past.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many to list from the history.")] = 100,
    everywhere: Everywhere = False,
    output: Output = Format.TEXT,
) -> None:
    """List applications."""
    from kubeyarn.cli import applications

    wanted = applications.Filter(state or [], queue, user, everywhere, name, since, until, past, limit)
    await applications.show_all(session, wanted, output)


@app.command()
@in_session("namespace", "home_namespace", "url")
async def status(session: "Session", target: Target, output: Output = Format.TEXT) -> None:
    """Show an application and its containers."""
    from kubeyarn.cli import applications

    await applications.show(session, target, output)


@app.command()
@in_session("namespace", "home_namespace", "url")
async def why(session: "Session", target: Target, output: Output = Format.TEXT) -> None:
    """Say why an application waits, or why it ended."""
    from kubeyarn.cli import reasons

    await reasons.show(session, target, output)


@app.command()
@in_session("namespace", "home_namespace", "url")
async def logs(
    session: "Session",
    target: Target,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Keep printing until it has ended, new containers included.")
    ] = False,
    file: Annotated[str, typer.Option(help="A file of <LOG_DIR>, such as stderr, or ALL.")] = "console",
    tail: Annotated[int, typer.Option(min=-1, help="Print only this many last lines of each log; -1 for all.")] = -1,
    raw: Raw = False,
) -> None:
    """Print the logs of an application, or of one container. Their pods need not exist."""
    from kubeyarn.cli import logs

    wanted = logs.Selection(file, None if tail < 0 else tail, follow, raw)
    await logs.show(session, target, wanted)


@app.command()
@in_session("namespace")
async def kill(
    session: "Session",
    targets: Annotated[list[str], typer.Argument(metavar="APPLICATION...", help="Names or YARN ids.")],
    wait: Annotated[bool, typer.Option(help="Wait until each has ended.")] = True,
) -> None:
    """Kill applications."""
    from kubeyarn.cli import applications

    await applications.kill(session, targets, wait=wait)


@app.command()
@in_session("home_namespace", "url")
async def usage(
    session: "Session",
    by: Annotated[
        list[str] | None, typer.Option(help="user, queue or namespace; repeat it for more.", show_default="user")
    ] = None,
    since: Annotated[str, typer.Option(help=f"From {_TIME}.")] = "30d",
    until: Annotated[str | None, typer.Option(help="Until this time.", show_default="now")] = None,
    output: Annotated[ReportFormat, typer.Option("--output", "-o", help="The output format.")] = ReportFormat.TEXT,
) -> None:
    """Show who has used how much over a period, in all namespaces that you may see."""
    from kubeyarn.cli import usage

    await usage.show(session, by or ["user"], since, until, output)


@app.command()
@in_session("home_namespace", "url")
async def queues(session: "Session", output: Output = Format.TEXT) -> None:
    """Show the tree of queues, and the usage of each."""
    from kubeyarn.cli import cluster

    await cluster.queues(session, output)


@app.command()
@in_session()
async def decommission(
    session: "Session",
    targets: Annotated[list[str], typer.Argument(metavar="NODE...", help="The hosts or NodeIds of NodeManagers.")],
    seconds: Annotated[
        int | None, typer.Option(min=-1, max=2**31 - 1, help="End its containers after this long, or never with -1.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Let it run containers again.")] = False,
) -> None:
    """Shut stock NodeManagers down, once the applications that have run on them have ended."""
    from kubeyarn.cli import nodes

    await nodes.decommission(session, targets, seconds, undo=undo)


@app.command()
@in_session("home_namespace", "url")
async def nodes(session: "Session", output: Output = Format.TEXT) -> None:
    """List the nodes, and the usage of each."""
    from kubeyarn.cli import cluster

    await cluster.nodes(session, output)


@app.command()
@in_session("home_namespace", "url")
async def top(
    session: "Session",
    watch: Annotated[bool, typer.Option("--watch", "-w", help="Keep it up to date.")] = False,
    output: Output = Format.TEXT,
) -> None:
    """Show which users and applications use the cluster most."""
    from kubeyarn.cli import cluster

    await cluster.top(session, output, watch=watch)


@app.command()
@in_session("namespace", "home_namespace", "url")
async def ui(
    session: "Session",
    target: Annotated[str | None, typer.Argument(metavar="[APPLICATION]", help="Open this one's page.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The local port to serve on; 0 for a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the link in a browser.")] = True,
) -> None:
    """Open the web pages, signed in as you."""
    from kubeyarn.cli import ui

    await ui.serve(session, target, port, browser=browser)


@app.command()
@in_session("home_namespace")
async def token(session: "Session", hours: Hours = None) -> None:
    """Print a token for the REST API and the web pages."""
    typer.echo((await session.new_token(hours and hours * 3600))[0])
