"""Makes the clients for S3, Google Cloud Storage and Azure, from the settings of Hadoop's connector for each.

Where those have no keys, the client uses the pod's own identity in its cloud.
"""

import functools
import json
import os
import re
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from obstore.store import AzureStore, GCSStore, ObjectStore, S3Store

from kubeyarn import s3
from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.mounted import Mounted

if TYPE_CHECKING:
    from obstore.store import ClientConfig

_CLIENT: "ClientConfig" = {"allow_http": True, "timeout": timedelta(days=1), "read_timeout": timedelta(minutes=2)}
_REGION = re.compile(r"[.-]([a-z]{2}(?:-[a-z]+)+-[0-9]+)\.(?:vpce\.)?amazonaws\.com")
_S3_OPTIONS = {
    "access.key": "access_key_id",
    "secret.key": "secret_access_key",
    "session.token": "session_token",
    "endpoint.region": "region",
}
# These are the options that each value of fs.azure.account.auth.type takes from the settings.
_AZURE_OPTIONS = {
    "SharedKey": {"account.key": "account_key"},
    "SAS": {"sas.fixed.token": "sas_key"},
    "OAuth": {
        "account.oauth2.client.id": "client_id",
        "account.oauth2.client.secret": "client_secret",
        "account.oauth2.msi.tenant": "tenant_id",
    },
}
MAX_KEY_FILE_BYTES = 2**16
# obstore would look for the file at the path that it has in `main`.
_GOOGLE_KEY_FILE = os.environ.pop("GOOGLE_APPLICATION_CREDENTIALS", "")


@functools.cache
def store_of(scheme: str, container: str, host: str, configuration: Configuration) -> ObjectStore:
    """Gives the client for a URL that begins with SCHEME://CONTAINER@HOST. Only Azure's have a container."""
    if scheme.startswith("abfs"):
        return _azure(scheme, container, host, configuration)
    return _google(host, configuration) if scheme == "gs" else _s3(host, configuration)


def _s3(bucket: str, configuration: Configuration) -> S3Store:
    """As in S3A, a setting for the bucket overrides the general one."""

    def setting(name: str) -> str:
        properties = configuration.file_systems
        return properties.get(f"fs.s3a.bucket.{bucket}.{name}", properties.get(f"fs.s3a.{name}", ""))

    options: dict[str, Any] = {option: setting(name) for name, option in _S3_OPTIONS.items() if setting(name)}
    if "AnonymousAWSCredentialsProvider" in setting("aws.credentials.provider"):
        options["skip_signature"] = True
    url, endpoint = None, setting("endpoint").rstrip("/")
    scheme, _, host = endpoint.rpartition("://")
    if host not in ("", "s3.amazonaws.com"):  # That one only redirects to the bucket's region.
        if (found := _REGION.search(host)) and "AWS_REGION" not in os.environ:
            options.setdefault("region", found[1])
        scheme = scheme or ("http" if setting("connection.ssl.enabled").lower() == "false" else "https")
        is_by_host = options["virtual_hosted_style_request"] = setting("path.style.access").lower() != "true"
        options["endpoint"] = f"{scheme}://{f'{bucket}.' if is_by_host else ''}{host}"
        url = options["endpoint"] + ("/" if is_by_host else f"/{bucket}")
    if "region" not in options and (region := s3.region_of(bucket, url)):
        options["region"] = region
    return S3Store(bucket, client_options=_CLIENT, **options)


def _google(bucket: str, configuration: Configuration) -> GCSStore:
    def setting(name: str) -> str:
        properties = configuration.file_systems
        return properties.get(f"fs.gs.{name}", properties.get(f"google.cloud.{name}", ""))

    options: dict[str, Any] = {"base_url": url.rstrip("/")} if (url := setting("storage.root.url")) else {}
    if setting("auth.type") == "UNAUTHENTICATED" or setting("auth.null.enable").lower() == "true":
        options["skip_signature"] = True
    elif path := setting("auth.service.account.json.keyfile") or _GOOGLE_KEY_FILE:
        with Mounted(configuration.mounts, Path("/", path)).open() as file:
            options["service_account_key"] = json.dumps(json.loads(file.read(MAX_KEY_FILE_BYTES)))
    return GCSStore(bucket, client_options=_CLIENT, **options)


def _azure(scheme: str, container: str, host: str, configuration: Configuration) -> AzureStore:
    """As in ABFS, a setting whose name ends with the account's host overrides the general one."""

    def setting(name: str) -> str:
        properties = configuration.file_systems
        return properties.get(f"fs.azure.{name}.{host}", properties.get(f"fs.azure.{name}", ""))

    if not container:
        raise ValueError(f"it names no container; write {scheme}://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH")
    if (names := _AZURE_OPTIONS.get(kind := setting("account.auth.type") or "SharedKey")) is None:
        raise ValueError(f"fs.azure.account.auth.type={kind} is not supported; use {', '.join(_AZURE_OPTIONS)}")
    options: dict[str, Any] = {option: setting(name) for name, option in names.items() if setting(name)}
    if kind == "OAuth" and (login := urlsplit(setting("account.oauth2.client.endpoint"))).netloc:
        options |= {"authority_host": f"{login.scheme}://{login.netloc}", "tenant_id": login.path.split("/")[1]}
    account, is_plain = host.partition(".")[0], scheme == "abfs" and setting("always.use.https").lower() == "false"
    # obstore speaks to an account's Blob service, which has the same files as its Data Lake service.
    endpoint = f"{own}/{account}" if (own := setting("abfs.endpoint")) else host.replace(".dfs.", ".blob.", 1)
    options["endpoint"] = f"{'http' if is_plain else 'https'}://{endpoint}"
    return AzureStore(container, account_name=account, client_options=_CLIENT, **options)
