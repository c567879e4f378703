"""The base class of every group of settings, and the types that several groups use."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from kubeyarn import tls

# Certificates to trust, as PEM, or nothing. Whatever else the text holds, such as a key, is dropped.
Authority = Annotated[str, AfterValidator(lambda pem: pem and tls.certificates_in(pem.encode()))]


class Section(BaseModel):
    """A group of settings. Its keys are in camelCase, and an unknown key is an error."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", frozen=True, use_attribute_docstrings=True)
