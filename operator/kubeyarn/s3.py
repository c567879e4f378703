"""Finds the region of an S3 bucket. obstore would take it for us-east-1, and a bucket elsewhere refuses that."""

import os
import urllib.error
import urllib.request

SECONDS = 20
_AWS = "https://s3.amazonaws.com"


def region_of(bucket: str, url: str | None = None) -> str | None:
    """Gives the region that the environment sets, or else asks the bucket at `url`. By default that is at AWS.

    Even a refusal names the region, so this needs no credentials.
    """
    if region := os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"):
        return region
    endpoint = os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT") or _AWS
    request = urllib.request.Request(url or f"{endpoint.rstrip('/')}/{bucket}", method="HEAD")
    try:
        answer = urllib.request.urlopen(request, timeout=SECONDS)
    except urllib.error.HTTPError as refusal:
        answer = refusal
    except OSError:
        if url is None and endpoint == _AWS:
            raise
        return None  # Other stores seldom mind the region, and obstore has its own settings for their certificates.
    with answer:
        found: str | None = answer.headers.get("x-amz-bucket-region")
        return found
