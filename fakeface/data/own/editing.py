"""Changes values in YAML text, and leaves every other character as it is.

Loading and dumping would keep the comments, but fold long lines and respell values.
"""

import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode
from ruamel.yaml.representer import RoundTripRepresenter


def with_entry(text: str, table: str, name: str, value: dict[str, Any]) -> str:
    """`text` in which the top-level `table` has `name: value`."""
    key, node = _child(_root(text), table)
    if name in (child.value for child, _ in node.value):
        return _replaced(text, *_child(node, name), value)
    entry = _inline({name: value})[1:-1]
    if not node.flow_style:
        return _line_after(text, node, entry)
    if node.value:
        return f"{text[: _end(node.value[-1][1])]}, {entry}{text[_end(node.value[-1][1]) :]}"
    line_end = _line_end(text, _end(node))  # `{}` goes, and its comment stays
    head = text[: key.end_mark.index] + ":" + text[_end(node) : line_end]
    return f"{head}{_newline(text)}  {entry}{text[line_end:]}"


def with_list(text: str, name: str, items: list[str]) -> str:
    """`text` in which the top-level `name` is `items`: some of its old ones, then new ones."""
    key, node = _child(_root(text), name)
    if node.flow_style:
        return _replaced(text, key, node, items)
    for item in reversed([item for item in items if item not in (old.value for old in node.value)]):
        text = _line_after(text, node, f"- {_inline([item])[1:-1]}")
    for old in reversed([old for old in node.value if old.value not in items]):
        start = text.rfind("\n", 0, old.start_mark.index) + 1
        end = text.index("\n", _end(old)) + 1
        rest = text[_end(old) : end].lstrip(" ")
        text = text[:start] + (" " * node.start_mark.column + rest) * ("#" in rest) + text[end:]
    return text


def _root(text: str) -> MappingNode:
    return YAML(pure=True).compose(text)


def _child(mapping: MappingNode, name: str) -> tuple[Node, Any]:
    return next((key, node) for key, node in mapping.value if key.value == name)


def _replaced(text: str, key: Node, node: Node, value: object) -> str:
    start, end = key.end_mark.index, _end(node)
    between = text[start:end]
    for leaf in _leaves(node):  # a # in a value starts no comment
        between = between.replace(
            text[leaf.start_mark.index : leaf.end_mark.index], "", "#" in leaf.value
        )
    indent = _newline(text) + " " * key.start_mark.column
    comments = "".join(indent + comment for comment in re.findall(r"#[^\r\n]*", between))
    line_end = _line_end(text, end)
    return f"{text[:start]}: {_inline(value)}{text[end:line_end]}{comments}{text[line_end:]}"


def _line_after(text: str, block: Node, line: str) -> str:
    at = _line_end(text, _end(block))
    return f"{text[:at]}{_newline(text)}{' ' * block.start_mark.column}{line}{text[at:]}"


def _children(node: Node) -> list[Node]:
    return [child for _, child in node.value] if isinstance(node, MappingNode) else node.value


def _leaves(node: Node) -> list[Node]:
    if isinstance(node, ScalarNode):
        return [node]
    return [leaf for child in _children(node) for leaf in _leaves(child)]


def _end(node: Any) -> int:
    """A block's own end mark lies after the comments that follow it."""
    if isinstance(node, ScalarNode) or node.flow_style:
        return node.end_mark.index
    return _end(_children(node)[-1])


def _line_end(text: str, at: int) -> int:
    return at + len(re.split(r"\r?\n", text[at:], maxsplit=1)[0])


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


class _Quoting(RoundTripRepresenter):
    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> Any:
        """Where ruamel's C parser is installed, DVC refuses a bare colon between braces."""
        return super().represent_scalar(tag, value, "'" if ":" in value else style, anchor)


def _inline(value: object) -> str:
    yaml, stream = YAML(pure=True), io.StringIO()
    yaml.Representer = _Quoting
    yaml.default_flow_style, yaml.width = True, 1 << 20
    yaml.dump(value, stream)
    return stream.getvalue().strip()
