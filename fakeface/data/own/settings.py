"""An entry of the `folder` table in params.yaml."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, field_validator

from fakeface.data.own.listing import Place
from fakeface.data.video.extraction import Sampling

Kind = Literal["photos", "oblong_photos", "videos"]


class OwnFolder(Sampling, Place):
    model_config = ConfigDict(extra="forbid")

    # The class that counts as fake. YAML reads a bare 1 or true as no text.
    positive: Annotated[str, BeforeValidator(str)] | None = None
    group_by: str = "auto"  # auto, folder, none, or a regular expression
    # What the folder held when `add` left `align` off. Another kind of file stops the import.
    framed_for: list[Kind] | None = None

    @field_validator("group_by")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"Give auto, folder, none or a regular expression ({error})") from None
        return pattern
