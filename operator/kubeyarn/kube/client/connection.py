"""Finds the credentials for the API server, and makes the HTTP sessions that kopf and our own client use."""

import os
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from urllib.request import getproxies

import aiohttp
import kopf
import yaml
from kubernetes import config
from kubernetes.client import Configuration
from kubernetes.config import kube_config
from requests.utils import should_bypass_proxies

from kubeyarn.copier.orders import Access
from kubeyarn.logs.archive import Archive

# A bearer token is cached this long, because asking for one reads all settings again. That is safe, since service
# account and exec tokens are renewed well before they expire.
TOKEN_SECONDS = 10
_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


class StartError(Exception):
    """A command cannot go on; the message says what to do."""


class Connection:
    """The API server's address and credentials, from the pod's service account or from a kubeconfig."""

    def __init__(self, kubeconfig: Path | None, context: str | None) -> None:
        self._config = Configuration()
        self._token: str | None = None
        self._token_until = 0.0
        self.on_watch_opened: Callable[[str, Mapping[str, str]], None] = lambda path, query: None
        self._in_pod = "KUBERNETES_SERVICE_HOST" in os.environ and not (
            kubeconfig or context or os.getenv("KUBECONFIG")
        )
        try:
            if self._in_pod:
                config.load_incluster_config(self._config)
                self.namespace = _OWN_NAMESPACE.read_text()
            else:
                config.load_kube_config(kubeconfig and str(kubeconfig), context, self._config, persist_config=False)
                files = kube_config.KubeConfigMerger(str(kubeconfig or kube_config.KUBE_CONFIG_DEFAULT_LOCATION))
                chosen = kube_config.KubeConfigLoader(files.config, context).current_context
                self.namespace = chosen["context"].get("namespace") or "default"
        except (config.ConfigException, yaml.YAMLError, OSError) as error:
            raise StartError(f"no usable kubeconfig: {error} Name one with --kubeconfig or KUBECONFIG.") from error
        self.server: str = self._config.host.rstrip("/")
        # As with kubectl, NO_PROXY may have networks, and does not apply to a kubeconfig's own `proxy-url`.
        is_exempt = self._config.proxy in getproxies().values() and should_bypass_proxies(self.server, None)
        self._proxy = None if is_exempt else self._config.proxy

    def session(self, *middlewares: aiohttp.ClientMiddlewareType) -> aiohttp.ClientSession:
        """Makes an HTTP session that adds the current token to each request."""
        tls = kopf.ConnectionInfo(
            server=self.server,
            ca_path=self._config.ssl_ca_cert,
            insecure=not self._config.verify_ssl,
            certificate_path=self._config.cert_file,
            private_key_path=self._config.key_file,
        )
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=tls.as_ssl_context()),
            headers={"User-Agent": f"kubeyarn/{version('kubeyarn')}"},
            proxy=self._proxy,
            cookie_jar=aiohttp.DummyCookieJar(),
            middlewares=[*middlewares, self._send],
        )

    def access(self, store: Archive, patience: float) -> Access:
        """Gives the same credentials for the copier, which must stay small and so cannot load Kubernetes' client."""
        given = self._config
        return Access(
            server=self.server,
            token=self._authorization(),
            authority=given.ssl_ca_cert,
            certificate=given.cert_file,
            key=given.key_file,
            is_verified=given.verify_ssl,
            proxy=self._proxy,
            tls_name=given.tls_server_name,
            store=store.address,
            upload_token=store.upload_token,
            store_authority=store.authority(),
            patience=patience,
        )

    def _authorization(self) -> str | None:
        if time.monotonic() >= self._token_until:
            self._token = self._config.get_api_key_with_prefix("BearerToken")
            self._token_until = time.monotonic() + TOKEN_SECONDS
        return self._token and self._token.strip()

    async def check_address(self, session: aiohttp.ClientSession) -> None:
        """Fails at once if a kubeconfig's server cannot be reached, since waiting would not mend a wrong address.

        In a pod nothing is checked. The address is right there, and the server may only be restarting.
        """
        if not self._in_pod:
            async with session.get(f"{self.server}/version", timeout=aiohttp.ClientTimeout(total=30)):
                pass

    async def _send(self, request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        if token := self._authorization():
            request.headers["Authorization"] = token
        request.server_hostname = self._config.tls_server_name
        response = await handler(request)
        # kopf does not report whether its watches are alive, but its requests go through here.
        if response.ok and "watch" in request.url.query:
            self.on_watch_opened(request.url.path, request.url.query)
        return response
