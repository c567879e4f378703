"""Chooses the checks, runs them in turn, and prints what they find."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import typer
from rich.text import Text

from kubeyarn.cli import terminal
from kubeyarn.cli.doctor import cluster, installation, name_nodes
from kubeyarn.cli.doctor.finding import Finding, Result, failed, ok, skipped
from kubeyarn.cli.doctor.trials import Trials
from kubeyarn.cli.options import Format
from kubeyarn.cli.session import Session
from kubeyarn.kube.client.api import ApiError
from kubeyarn.text import inert

_COLOURS = {Result.OK: "green", Result.SKIPPED: "dim", Result.WARNING: "yellow", Result.FAILED: "red"}


@dataclass(frozen=True)
class Options:
    """The command-line options of `kubeyarn doctor`."""

    home: str
    namespace: str | None
    image: str | None
    pull_secrets: list[str]
    base: Path | None
    name_nodes: list[str]
    queue: str
    seconds: int
    output: Format


async def run(session: Session, options: Options) -> None:
    """Exits with status 1 if any check has failed."""
    found: list[tuple[str, Finding]] = []

    def note(name: str, finding: Finding) -> None:
        found.append((name, finding))
        if options.output in (Format.TEXT, Format.WIDE):
            result = f"{finding.result:8}", _COLOURS[finding.result]
            mend = f"\n{'':8}{finding.mend}" if finding.mend else ""
            terminal.show(Text.assemble(result, (f"{name}: ", "bold"), inert(finding.seen + mend)))

    async for name, check in _checks(session, options):
        try:
            async for finding in check:
                note(name, finding)
        except ApiError as error:
            if error.status == HTTPStatus.FORBIDDEN and " cannot " in error.message:
                note(name, skipped(error.message, "Run this as an administrator."))
            else:
                note(name, failed(error.message, ""))
    terminal.as_data(
        [{"check": name, **each._asdict(), "result": each.result.value} for name, each in found], options.output
    )
    if any(each.result is Result.FAILED for _, each in found):
        raise typer.Exit(1)


async def _checks(session: Session, options: Options) -> AsyncIterator[tuple[str, AsyncIterator[Finding]]]:
    home, hdfs = options.home, name_nodes.addresses(options.base, options.name_nodes)
    try:
        installed = await installation.Installation.find(session, home)
    except ApiError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        installed = None  # The check of rights then says what is lacking.
    served = installed.values_of("--namespace") if installed else [session.namespace]
    namespaces = [options.namespace] if options.namespace else served
    settings = installed.settings if installed else {}
    given = {"agentImage": options.image, "agentPullSecrets": options.pull_secrets}
    hadoop = settings.get("hadoop", {}) | {name: value for name, value in given.items() if value}

    yield "version", cluster.version(session)
    if installed:
        yield "rights", cluster.operator_rights(session, home, namespaces)
        yield "servers", installation.servers(session, home)
    else:
        yield "servers", _only(ok(f'no kubeyarn is to be seen in "{home}", so these checks are for before the install'))
        yield "rights", cluster.installer_rights(session, home, namespaces)
    yield "storage", installation.storage(session, home, is_installed=installed is not None)
    for namespace in namespaces:
        trials = Trials(session, namespace, settings | {"hadoop": hadoop}, options.seconds)
        yield f"policies in {namespace}", cluster.policies(session, namespace)
        if "agentImage" in hadoop:
            yield f"a pod in {namespace}", trials.network(installed.addresses if installed else [], hdfs)
        else:
            untried = skipped("image pull, DNS and NameNodes were not tried", "Give --image.")
            yield f"a pod in {namespace}", _only(untried)
        if installed:
            yield f"a container in {namespace}", trials.first_container(options.queue, serves_rpc=installed.serves_rpc)


async def _only(finding: Finding) -> AsyncIterator[Finding]:
    yield finding
