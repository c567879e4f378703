"""Runs a command, and turns its expected failures into a sentence for the user."""

from collections.abc import Coroutine
from typing import Any

import uvloop

from kubeyarn import logger
from kubeyarn.kube.client.api import FAILURES, ApiError, LeaseLost
from kubeyarn.kube.client.connection import StartError


def run(task: Coroutine[Any, Any, None], level: logger.Level = logger.Level.INFO) -> str | None:
    """Runs a task and returns why it failed, if it did."""
    logger.configure(level)
    try:
        uvloop.run(task)
    except (StartError, LeaseLost) as error:
        return str(error)
    except ApiError as error:
        return f"the API server refused: {error.message}"
    except FAILURES as error:
        return f"the API server cannot be reached: {str(error) or 'it did not answer in time'}"
    except BrokenPipeError:
        raise  # Whatever read the output has closed it, and typer then exits quietly.
    except OSError as error:
        return str(error)
    return None
