"""Builds what an agent is told of the container that it is to run."""

from dataclasses import dataclass

from kubeyarn.api.values import megabytes
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.records import logs
from kubeyarn.core.records.endings import invalid
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto import own_pb2 as own
from kubeyarn.hadoop.security import timeline_tokens, tokens
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.logs.paths import container_folder
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings

# A pod keeps this much of the files that only its earlier containers used, or this share of its queue's localDirSize.
CACHE_MEGABYTES, CACHE_SHARE = 2048, 1 / 4


@dataclass(eq=False)
class Assignments:
    """An assignment has the container's id, size and user, where its logs go, and for a master what to launch."""

    cluster: Cluster
    backend: Backend
    keyring: Keyring
    settings: RpcSettings

    def of(self, container: Container) -> own.Assignment:
        """Builds what an agent needs to know to run its container."""
        assert container.id is not None
        application = container.application
        assignment = own.Assignment(
            container_id=convert.from_container_id(container.id),
            resource=convert.from_resource(container.resizing.fallback or container.capability),
            user=application.profile.user_name,
            image=self.backend.image_of(container),
            addresses=self.settings.addresses,
            variables=self.backend.variables_of(container),
            stop_grace_seconds=self.settings.stop_grace,
            linger_seconds=self.settings.linger,
            is_reusable=self.backend.is_pod_reusable(container),
            cache_bytes=self._cache_bytes(application),
            may_use_node_managers=self.cluster.may_use_node_managers(application),
            kms_authority=self.settings.kms_authority or None,
        )
        if server := self.settings.log_server:
            log_folder, path = assignment.log_folder, container_folder(container)
            log_folder.path = path
            log_folder.upload_token = logs.upload_token(self.keyring.log_key, path)
            log_folder.bytes = self.settings.log_bytes
            log_folder.authority = self.settings.log_authority()
            log_folder.server.CopyFrom(convert.from_node_id(server))
        return assignment

    async def add_launch(self, master: Container, assignment: own.Assignment) -> None:
        """Adds a master's launch context and tokens. Other containers get theirs from the master that starts them."""
        application = master.application
        spec = self.backend.spec_of(application.key).master
        command = spec.command if spec else None
        submission = own.Submission() if command else await self.backend.submission_of(application.key)
        addresses = await self.settings.resolved()
        others = await self.settings.services_for_node_managers() if master.is_on_node_manager else []
        if submission is None:
            self.cluster.stop(master, invalid("Could not start: the Secret that held its launch context is gone."))
        # The attempt may have ended meanwhile, and the tokens below would be its successor's.
        if submission is None or master.stopping or master.ending:
            return
        assignment.arguments.extend(command or ())
        launch = assignment.launch
        launch.CopyFrom(submission.launch)
        credentials = tokens.Credentials.parse(launch.tokens).add(self.keyring.master_token(application))
        # A client takes the first token that fits, so a job that has brought a delegation token gets no narrow one.
        if delegated := credentials.find(tokens.CLIENT_KIND):
            delegated.service = site.service(addresses, [*filter(None, delegated.service.split(",")), *others])
        else:
            credentials.add(self.keyring.narrow_token(application, site.service(addresses, others)))
        if addresses.HasField("collector"):
            token = timeline_tokens.for_master(application, self.keyring.log_key)
            credentials.add_for(site.collector_services(addresses), token)
        launch.tokens = bytes(credentials)
        launch.environment.update(
            APPLICATION_WEB_PROXY_BASE=f"/proxy/{application.id}",
            APP_SUBMIT_TIME_ENV=str(convert.milliseconds(application.submitted_at)),
            MAX_APP_ATTEMPTS=str(application.context.max_attempts),
        )

    def _cache_bytes(self, application: Application) -> int:
        queue = self.backend.queues.get(application.queue)
        share = megabytes(queue.local_dir_size) * CACHE_SHARE if queue and queue.local_dir_size else CACHE_MEGABYTES
        return int(min(share, CACHE_MEGABYTES) * 2**20)
