"""Says where an application's and a container's logs are in the store."""

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container


def application_folder(application: Application) -> str:
    """The path includes the UID, because an id can be used again once its application is deleted."""
    return f"{application.id}/{application.key}"


def node_folder(container: Container) -> str:
    """Gives its node's name, or the host of its NodeManager."""
    return (container.node or "unknown").partition(":")[0]


def container_folder(container: Container) -> str:
    return f"{application_folder(container.application)}/{container.id}/{node_folder(container)}"
