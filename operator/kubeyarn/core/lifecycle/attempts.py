"""The life of applications and their attempts (APP-2 to APP-11, AM-10)."""

from collections.abc import Callable
from dataclasses import replace

from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.lifecycle.transitions import APPLICATION_MOVES, ATTEMPT_MOVES, move
from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.model.attempt import Attempt, MasterInfo
from kubeyarn.core.model.container import Container, Master, Member, Request
from kubeyarn.core.model.registration import Registration
from kubeyarn.core.records.endings import Verdict, aborted, describe_exit
from kubeyarn.core.records.states import ApplicationState, AttemptState, FinalStatus, Phase
from kubeyarn.core.scheduler.scheduler import Changed
from kubeyarn.core.steps import Backlog, for_each

# The status lists earlier attempts, so their number and the length of their diagnostics are limited.
EARLIER_KEPT, EARLIER_DIAGNOSTICS = 20, 2048


class Attempts:
    """Moves applications and attempts through their states, and decides whether a failed attempt is retried."""

    def __init__(self, containers: Containers, backlog: Backlog, clock: Callable[[], float], changed: Changed) -> None:
        self._containers = containers
        self._backlog = backlog
        self._clock = clock
        self._changed = changed

    def begin(self, application: Application, not_before: float = 0) -> None:
        """Starts the application's next attempt. Its master is not granted before the time `not_before`."""
        application.attempt = Attempt(application.attempt_number + 1, started_at=self._clock())
        if application.speaks_hadoop:
            application.contact = MasterInfo()
        if application.state is not ApplicationState.ACCEPTED:
            application.state = move(APPLICATION_MOVES, application.state, ApplicationState.ACCEPTED)
        self._changed(application)
        if application.mode is Mode.MASTER:
            self.ask_for_master(application, not_before)
        elif application.mode is Mode.UNMANAGED:
            self.advance(application, AttemptState.LAUNCHED if application.speaks_hadoop else AttemptState.RUNNING)

    def describe(self, application: Application, contact: MasterInfo) -> None:
        """Takes what the master says about itself."""
        if contact != application.contact:
            application.contact = contact
            self._changed(application)

    def ask_for_master(self, application: Application, not_before: float = 0) -> None:
        attempt, size = application.attempt, application.context.master_size
        assert attempt is not None and size is not None
        attempt.state, attempt.last_container = AttemptState.SCHEDULED, 0
        context = application.context
        request = Request(size=context.master_asked, placement=context.master_placement, not_before=not_before)
        attempt.master = Container(application, size, attempt.number, Master(attempt.number), request)
        self._containers.add(attempt.master)

    def advance(self, application: Application, state: AttemptState) -> None:
        """Moves the current attempt to this state, or does nothing if it cannot go there from the state it is in."""
        attempt = application.attempt
        if attempt is None or state not in ATTEMPT_MOVES.get(attempt.state, ()):
            return
        attempt.state = state
        if state is AttemptState.RUNNING:
            attempt.registered_at = self._clock()
            application.state = move(APPLICATION_MOVES, application.state, ApplicationState.RUNNING)
        self._changed(application)

    def container_progressed(self, container: Container) -> None:
        """Moves the attempt on if this container is what it was waiting for."""
        application, attempt = container.application, container.application.attempt
        is_master = attempt is not None and container is attempt.master
        if application.speaks_hadoop:
            if is_master and container.phase in (Phase.LOCALIZING, Phase.RUNNING):
                self.advance(application, AttemptState.LAUNCHED)
        # The operator is the master of groups, so their attempt is RUNNING once a member runs (APP-2).
        elif container.started_at is not None and (is_master or isinstance(container.role, Member)):
            self.advance(application, AttemptState.RUNNING)
        elif is_master and container.node:
            self.advance(application, AttemptState.LAUNCHED)

    def master_ended(self, master: Container) -> None:
        """Ends or fails the attempt whose master this was, unless another attempt has begun since."""
        application, attempt, ending = master.application, master.application.attempt, master.ending
        assert ending is not None
        if attempt is None or attempt.master is not master:
            return
        if attempt.state is AttemptState.FINISHING:
            self.close(application, AttemptState.FINISHED)
        elif ending.verdict is Verdict.SUCCEEDED and not application.speaks_hadoop:
            self.end(application, ApplicationState.FINISHED, FinalStatus.SUCCEEDED, "")
        else:
            early = " before it unregistered" if ending.verdict is Verdict.SUCCEEDED else ""  # APP-6
            why = f"its master ended with exit status {describe_exit(ending.exit_status)}{early}. {ending.diagnostics}"
            not_before = master.backoff(attempt.number, self._clock())
            self.fail(application, why, counts=ending.verdict is not Verdict.ABORTED, not_before=not_before)

    def fail(self, application: Application, why: str, *, counts: bool, not_before: float = 0) -> None:
        """Fails the current attempt, and then starts another or fails the application.

        `counts` says whether this failure counts against the limit on attempts.
        """
        if application.ended:
            return
        now, number, limit = self._clock(), application.attempt_number, application.context.max_attempts
        if application.context.failure_validity > 0:
            application.history.failures = [
                at for at in application.history.failures if now - at < application.context.failure_validity
            ]
        if counts:
            application.history.failures.append(now)
        # APP-8: with a limit of exactly 1 there is no second attempt, whoever was to blame.
        if limit == 1 or len(application.history.failures) >= limit:
            why = f"Attempt {number} failed and maxAttempts ({limit}) allows no more: {why}"
            self.end(application, ApplicationState.FAILED, FinalStatus.FAILED, why)
        else:
            application.diagnostics = f"Attempt {number} failed: {why}"
            diagnostics = application.diagnostics[:EARLIER_DIAGNOSTICS]
            failed = replace(application.summary(), state=AttemptState.FAILED, diagnostics=diagnostics, finished_at=now)
            application.history.earlier = [*application.history.earlier, failed][-EARLIER_KEPT:]
            application.agents.refusals = None
            self.begin(application, not_before)
            self.sweep(application)

    def finish(self, application: Application, status: FinalStatus, diagnostics: str) -> None:
        """Ends the application because its master says so.

        The state is FINISHED whatever the final status is, and there is no retry (APP-3).
        """
        if application.ended:
            return
        master = application.attempt.master if application.attempt else None
        self._conclude(application, ApplicationState.FINISHED, status, diagnostics)
        master_runs = master is not None and master.id is not None and not master.ending_stored
        if master_runs:
            self.advance(application, AttemptState.FINISHING)
            self.sweep(application)
        else:
            self.close(application, AttemptState.FINISHED)

    def kill(self, application: Application, why: str) -> None:
        self.end(application, ApplicationState.KILLED, FinalStatus.KILLED, why)

    def end(self, application: Application, state: ApplicationState, status: FinalStatus, diagnostics: str) -> None:
        """Ends the application and its attempt at once, unless it has ended already."""
        if not application.ended:
            self._conclude(application, state, status, diagnostics)
            self.close(application, AttemptState(state))

    def remove(self, application: Application) -> None:
        """Kills a deleted application, without waiting for a master that is still finishing."""
        self.kill(application, "The application was deleted.")
        self.close(application, AttemptState.FINISHED)

    def sweep(self, application: Application) -> None:
        """Stops every container that the application, as it now stands, may not keep."""
        self._backlog.begin(for_each(application.containers.live, self._stop_if_unwanted))

    def _stop_if_unwanted(self, container: Container) -> None:
        if why := self._why_unwanted(container):
            self._containers.stop(container, aborted(why))
        elif container.has_agent:
            self._changed(container)  # Its agent must learn which attempt's tokens are valid now.

    def _why_unwanted(self, container: Container) -> str:
        """Says why the container has to stop, or gives "" if it may go on."""
        application = container.application
        if application.ended:
            if not application.is_over and container.id is not None:
                return ""
            ended = "was deleted" if application.removed else f"ended as {application.state}"
            return f"Stopped because its application {ended}."
        if container.attempt == application.attempt_number:
            return ""
        started = container.phase in (Phase.LOCALIZING, Phase.RUNNING)
        if application.context.keep_containers and started and not container.is_master:
            return ""
        return f"Stopped because attempt {container.attempt} of its application failed."

    def _conclude(
        self, application: Application, state: ApplicationState, status: FinalStatus, diagnostics: str
    ) -> None:
        """Sets the application's final state, and leaves its attempt and containers as they are."""
        application.state = move(APPLICATION_MOVES, application.state, state)
        if status is FinalStatus.FAILED and application.token_trouble:  # That is very likely the cause.
            diagnostics = f"{diagnostics}\n{application.token_trouble}".lstrip()
        application.final_status, application.diagnostics, application.token_trouble = status, diagnostics, ""
        application.finished_at = self._clock()
        self._changed(application)

    def close(self, application: Application, state: AttemptState) -> None:
        """Ends the last attempt, stops the containers that are left, and frees what only a live application needs."""
        self.advance(application, state)
        self.sweep(application)
        # No master can call any more, and what was known of it can be far larger than the rest of the application.
        application.agents.addresses.clear()
        application.scheduling.turned_down.clear()
        if (attempt := application.attempt) and attempt.registration:
            attempt.registration = Registration({})
