"""The resources of kubeyarn.io/v1alpha1. crds/ is generated from these models."""

GROUP = "kubeyarn.io"
VERSION = "v1alpha1"
API_VERSION = f"{GROUP}/{VERSION}"
