"""An audit in short: its metrics file, and its lines for the terminal."""

from pathlib import Path
from typing import Any

EXAMPLES = 3  # of copies with opposite labels, named in the terminal


def headline(audit: dict[str, Any]) -> dict[str, Any]:
    """No lists, because DVC leaves them out of its tables."""
    return {
        "marks": ", ".join(audit["marks"]),
        "majority_accuracy": round(audit["majority_accuracy"], 4),
        "shortcuts": {
            name: {
                "accuracy": round(probe["accuracy"], 4),
                "interval": "{:.4f} to {:.4f}".format(*probe["interval"]),
                "flagged": probe["flagged"],
            }
            for name, probe in audit["shortcuts"].items()
        },
        "leaks": {name: count for name, count in audit["leaks"].items() if name != "files"},
    }


def describe(title: str, audit: dict[str, Any], details: Path) -> str:
    lines = [
        f"Audit of {title}: always guessing one class scores {audit['majority_accuracy']:.1%}."
    ]
    for name, probe in audit["shortcuts"].items():
        low, high = probe["interval"]
        line = f"  {name:<10}{probe['accuracy']:>7.1%}  ({low:.1%} to {high:.1%})"
        if probe["flagged"]:
            line += "  SHORTCUT"
        if part := probe["marked_part"]:
            line += (
                f": picks out {part['share']:.0%} of the {part['label']} images "
                f"and {part['share_of_other_class']:.0%} of the others"
            )
        lines.append(line)

    leaks = audit["leaks"]
    lines.append(
        f"  Copies: {leaks['identical_copies']} identical and {leaks['near_copies']} near "
        f"were grouped; {leaks['copies_removed']} images were removed."
    )
    if leaks["groups_across_splits"]:
        lines.append(f"  LEAK: {leaks['groups_across_splits']} groups lie in more than one split.")
    if conflicts := leaks["files"]["opposite_labels"]:
        lines.append(f"  Pictures labelled both real and fake: {len(conflicts)}. See {details}.")
        lines += [f"    {', '.join(paths[:EXAMPLES])}" for paths in conflicts[:EXAMPLES]]
    return "\n".join(lines)
