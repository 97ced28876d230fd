"""Names users' files in messages, as text whatever the names hold."""

import re
from collections.abc import Iterable, Mapping

from fakeface.errors import UserError

NAMED = 5  # of a long list, in a message


def as_text(name: str) -> str:
    """Safe in a terminal, a zip and a spreadsheet, and different for different names."""
    name = re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], name)
    return f"./{name}" if name.startswith(("=", "+", "-", "@")) else name


def some(names: Iterable[str]) -> str:
    names = list(names)
    rest = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
    return ", ".join(map(as_text, names[:NAMED])) + rest


def report_unreadable(
    place: object, reasons: Mapping[str, object], skip: bool, at_most: int | None = None
) -> None:
    """Names each file of `place` with its reason: in an error, or with `skip` in a note."""
    if not reasons:
        return
    lines = [as_text(f"{name}: {reasons[name]}") for name in sorted(reasons)[:at_most]]
    if len(lines) < len(reasons):
        lines.append(f"and {len(reasons) - len(lines):,} more")
    listing = "".join(f"\n    {line}" for line in lines)
    if not skip:
        raise UserError(
            f"These files in {as_text(str(place))} cannot be read:{listing}\nReplace or remove "
            "them, or set `skip_unreadable: true` in params.yaml to leave them out."
        )
    print(f"  Left out, as unreadable:{listing}")
