"""Acts as the master of an application that has groups."""

from collections.abc import Callable

from kubeyarn.core.lifecycle.attempts import Attempts
from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, Member, Request
from kubeyarn.core.model.group import Group
from kubeyarn.core.records.endings import Verdict, aborted, describe_exit
from kubeyarn.core.records.states import ApplicationState, FinalStatus, Phase


class Members:
    """Asks for the members of groups, retries those that fail, and ends the application when all have succeeded."""

    def __init__(self, containers: Containers, attempts: Attempts, clock: Callable[[], float]) -> None:
        self._containers = containers
        self._attempts = attempts
        self._clock = clock

    def recount(self, application: Application) -> None:
        """Stops or adds members to match the groups' counts."""
        for group in application.groups.values():
            for index, container in list(group.current.items()):
                if index >= group.count:
                    why = aborted(f'Released because the count of group "{group.name}" fell to {group.count}.')
                    self._containers.stop(container, why)
                    if not container.wanted_in_store:
                        del group.current[index]
            group.recount()
        self.advance(application)

    def advance(self, application: Application) -> None:
        """Asks for each group's next member unless one waits already, and ends the application if none is left."""
        if application.ended or not application.groups:
            return
        for group in application.groups.values():
            if group.idle and (group.next_up is None or group.next_up.phase is not Phase.REQUESTED):
                group.next_up = self._ask(application, group, group.successor(group.take_idle()))
        if all(group.finished for group in application.groups.values()):
            self._attempts.end(application, ApplicationState.FINISHED, FinalStatus.SUCCEEDED, "")

    def ended(self, member: Member, container: Container) -> None:
        """Takes a member's stored ending. It notes a success, runs the index again, or fails the application."""
        application, ending = container.application, container.ending
        assert ending is not None
        group = application.groups[member.group]
        if not group.close(member, container):
            return
        if ending.verdict is Verdict.SUCCEEDED:
            group.succeeded.add(member.index)
        if application.ended or not group.wants(member.index):
            return
        successor = group.successor(member.index)
        if ending.verdict is Verdict.FAILED and successor.failures > group.retries:
            times = "once" if successor.failures == 1 else f"{successor.failures} times"
            why = (
                f'Member {member.index} of group "{group.name}" failed {times}, and retries is {group.retries}. '
                f"Its exit status was {describe_exit(ending.exit_status)}. {ending.diagnostics}"
            )
            self._attempts.end(application, ApplicationState.FINISHED, FinalStatus.FAILED, why)
        else:
            self._ask(application, group, successor, container.backoff(successor.retry, self._clock()))

    def _ask(self, application: Application, group: Group, member: Member, not_before: float = 0) -> Container:
        request = Request(placement=group.placement, not_before=not_before)
        container = Container(application, group.size, application.attempt_number, member, request)
        group.add(member, container)
        self._containers.add(container)
        return container
