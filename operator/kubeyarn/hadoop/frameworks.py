"""What particular frameworks need in their variables, and what they are advised."""

from collections.abc import Iterable

from kubeyarn.core.records.ids import ContainerId

# These are set to the pod's address. Without them a framework would advertise the pod's host name, which need not
# resolve, or inherit its master's address.
ADDRESS_VARIABLES = ("SPARK_LOCAL_HOSTNAME", "SPARK_LOCAL_IP")

WITHOUT_TEZ_SERVICE = "remove tez.am.shuffle.auxiliary-service.id, so that Tez uses MapReduce's service"


def shuffle_variables(command: Iterable[str], container: ContainerId, server_host: str) -> dict[str, str]:
    """Gives the variables that lead a framework's tasks to their node's shuffle server.

    A Tez task tells its readers to fetch from http://NM_HOST:PORT/, so that has to name the server. But a reader whose
    own NM_HOST is the same text reads the files from its disk, which here is another pod's. So the text is made unique
    with the container's id, in the place of a URL's user name, which is not sent.
    """
    if not any("org.apache.tez.runtime.task.TezChild" in word for word in command):
        return {}
    return {"NM_HOST": f"{container}@{server_host}"}
