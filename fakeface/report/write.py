"""Writes the report: Markdown, one self-contained HTML page, LaTeX, CSV and figures."""

import base64
import shutil
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from jinja2 import StrictUndefined, Template

from fakeface.evaluation.style import save_figure
from fakeface.files import write_text
from fakeface.report.findings import Cells, read_findings
from fakeface.report.sections import Section, sections
from fakeface.report.table import latex, markdown, one_line

TITLE = "Fake-face detection results"
LATEX_HEADER = r"% Needs \usepackage[T1]{fontenc} and \usepackage{booktabs,graphicx}."


def write_report(
    cells: Cells,
    folder: Path,
    not_run: Mapping[str, str] = {},
    root: Path = Path(),
) -> str:
    """Reports on `cells` of the pipeline at `root`. Returns a terminal's summary.

    `not_run` gives the reason why a model, or a `dataset/model`, is absent. In `folder`, tables/
    and figures/ are replaced whole, and files of other names are left alone.
    """
    report = sections(read_findings(cells, root), not_run)
    for earlier in (folder / "tables", folder / "figures"):
        if earlier.exists():
            shutil.rmtree(earlier)
    for section in report:
        for picture in section.pictures:
            save_figure(picture.draw(), folder / picture.path)
        for table in section.tables:
            write_text(folder / "tables" / section.folder / f"{table.name}.csv", table.csv())
    write_text(folder / "tables/tables.tex", _latex(report))
    write_text(folder / "report.md", _markdown(report))
    write_text(folder / "report.html", _html(report, folder))
    summary = report[0]
    return "\n".join([summary.tables[0].text(), "", *map(one_line, summary.warnings)]).rstrip()


def _markdown(report: Sequence[Section]) -> str:
    blocks = [f"# {TITLE}"]
    for section in report:
        blocks += [f"## {markdown(section.title)}", *map(markdown, section.paragraphs)]
        for picture in section.pictures:
            blocks += [f"![{picture.caption}]({quote(picture.path)})", picture.caption]
        blocks += [f"> {markdown(warning)}" for warning in section.warnings]
        blocks += [table.markdown() for table in section.tables]
    return "\n\n".join(blocks) + "\n"


def _latex(report: Sequence[Section]) -> str:
    blocks = [LATEX_HEADER]
    for section in report:
        blocks += [rf"\section*{{{latex(section.title)}}}"]
        blocks += map(latex, section.paragraphs + section.warnings)
        # LaTeX holds back only so many floats.
        blocks += [*(table.latex() for table in section.tables), r"\clearpage"]
    return "\n\n".join(blocks) + "\n"


def _html(report: Sequence[Section], folder: Path) -> str:
    source = files("fakeface.report").joinpath("page.html").read_text(encoding="utf-8")
    page = Template(
        source, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    images = {
        picture.path: base64.b64encode((folder / picture.path).read_bytes()).decode()
        for section in report
        for picture in section.pictures
    }
    return page.render(title=TITLE, sections=report, images=images) + "\n"
