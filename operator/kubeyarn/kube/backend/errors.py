"""Gives a failure of Kubernetes the form that Hadoop's clients understand."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from kubeyarn.hadoop.errors import Retriable, YarnError
from kubeyarn.kube.client.api import FAILURES, ApiError, LeaseLost, is_transient
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.pods.outcomes import quote


@asynccontextmanager
async def as_yarn_errors() -> AsyncIterator[None]:
    """Whatever may pass becomes Retriable, on which stock clients call again by themselves."""
    try:
        yield
    except LeaseLost as error:
        raise Retriable(f"this operator is about to exit: {error}") from error
    except (*FAILURES, Later) as error:
        if isinstance(error, ApiError) and not is_transient(error):
            raise YarnError(f"Kubernetes refused: {quote(error.message)}") from error
        raise Retriable(f"the Kubernetes API server did not answer in time: {error!r}") from error
