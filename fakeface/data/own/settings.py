"""An entry of the `folder` table in params.yaml."""

import re
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, field_validator

from fakeface.data.own.listing import Place
from fakeface.data.video.extraction import Sampling


class OwnFolder(Sampling, Place):
    model_config = ConfigDict(extra="forbid")

    # The class that counts as fake. YAML reads a bare 1 or true as no text.
    positive: Annotated[str, BeforeValidator(str)] | None = None
    group_by: str = "auto"  # auto, folder, none, or a regular expression

    @field_validator("group_by")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"Give auto, folder, none or a regular expression ({error})") from None
        return pattern
