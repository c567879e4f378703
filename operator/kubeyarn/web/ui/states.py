"""Sums up an application's state and final status in one word."""

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.states import ApplicationState, FinalStatus
from kubeyarn.hadoop import reports

NOT_ENDED = "running", "waiting"
ENDED = {FinalStatus.SUCCEEDED: "succeeded", FinalStatus.FAILED: "failed", FinalStatus.KILLED: "killed"}


def display_state(application: Application) -> str:
    if not application.end_stored:
        return "running" if reports.shown_state(application) is ApplicationState.RUNNING else "waiting"
    return ENDED.get(application.final_status, "failed")
