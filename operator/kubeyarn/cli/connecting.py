"""Gives a command its session, and the options that say which cluster to connect to.

The session's modules are imported only when a command runs, so that help is quick.
"""

from collections.abc import Awaitable, Callable
from inspect import Signature, signature
from typing import TYPE_CHECKING, Any, Literal

from kubeyarn.cli.options import HOME, Context, Home, Kubeconfig, Namespace, Server, exit_on

if TYPE_CHECKING:
    from kubeyarn.cli.session import Session

Work = Callable[..., Awaitable[None]]


def run_in_session(
    work: "Callable[[Session], Awaitable[None]]",
    *,
    namespace: Namespace = None,
    home_namespace: Home = HOME,
    url: Server = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Connects to the cluster and does a command's work. A failure ends the program with a message."""
    from kubeyarn.cli.session import opened
    from kubeyarn.runtime.failures import run

    async def task() -> None:
        async with opened(kubeconfig, context, namespace, home_namespace, url) as session:
            await work(session)

    exit_on(run(task()))


def in_session(*options: Literal["namespace", "home_namespace", "url"]) -> Callable[[Work], Callable[..., None]]:
    """Turns an async function whose first parameter is a Session into a command.

    Besides its own parameters, the command gets --kubeconfig, --context, and these options of `run_in_session`.
    """
    names = (*options, "kubeconfig", "context")

    def decorate(work: Work) -> Callable[..., None]:
        def command(**given: Any) -> None:
            connection = {name: given.pop(name) for name in names}
            run_in_session(lambda session: work(session, **given), **connection)

        # Typer reads a command's name, its help and its options from these three attributes.
        _, *own = signature(work).parameters.values()
        shared = [signature(run_in_session).parameters[name] for name in names]
        command.__name__, command.__doc__ = work.__name__, work.__doc__
        command.__signature__ = Signature([*own, *shared])  # type: ignore[attr-defined]
        return command

    return decorate
