"""The parts that every run's report has: its headline scores, deviations and provenance."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup

from hitachi_mrp.files import read_text
from hitachi_mrp.reproduction.report.comparison import Comparison
from hitachi_mrp.reproduction.report.page import (
    TEMPLATES,
    absent,
    cards,
    definitions,
    folded,
    paragraph,
)
from hitachi_mrp.reproduction.report.table import format_score
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.provenance import PROVENANCE

SECONDS_AN_HOUR = 3600


FILE = "report.html"
PICTURES = layout.WORK / "report"


_LOCAL_LINK = re.compile(r"\[([^\]]*)\]\((?!\w+:)([^)#]*)[^)]*\)")


def score_cards(scores: Sequence[Comparison]) -> Markup:
    return cards(
        [
            (
                each.name,
                format_score(each.reproduced),
                f"published {format_score(each.published)}" if each.published is not None else "",
            )
            for each in scores
        ]
    )


def written_deviations(keep: Callable[[str], bool] = lambda title: True) -> list[Markup]:
    """Those parts of docs/deviations.md whose title is kept, each folded away."""
    text = _LOCAL_LINK.sub(_named_page, read_text(TEMPLATES / "deviations.md"))
    renderer = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    _, *parts = re.split(r"^## +", text, flags=re.MULTILINE)
    return [
        folded(title, Markup('<div class="written">{}</div>').format(Markup(renderer.render(body))))
        for title, _, body in (part.partition("\n") for part in parts)
        if keep(title)
    ]


def _named_page(link: re.Match[str]) -> str:
    """The report travels without the manual, so a link to it would lead nowhere."""
    return f"{link[1]} (`docs/{link[2]}`)" if link[2] else link[1]


def origin(provenance: Mapping[str, Any], file: str = PROVENANCE) -> list[Markup]:
    if not provenance:
        return [absent(f"These results have no {file}.")]
    jobs, hardware = provenance["jobs"].values(), provenance["hardware"]
    commits = [commit or "an installed copy" for commit in provenance["commits_of_jobs"]]
    gpus = dict.fromkeys(str(job["gpu"]) for job in jobs if job.get("gpu"))
    machine = [hardware["processor"], f"{hardware['cores']} cores", hardware["system"], *gpus]
    facts = {
        "Tables by commit": provenance["commit"] or "an installed copy",
        "Jobs by commit": ", ".join(commits),
        "Seed": str(provenance["seed"]),
        "Jobs": f"{len(jobs)}, in {provenance['cpu_seconds_of_jobs'] / SECONDS_AN_HOUR:.2f} CPU hours",
        "Last job finished": max((job["finished"] for job in jobs), default="").replace("T", " "),
        "Hardware": ", ".join(filter(None, machine)),
        "Versions": ", ".join(f"{name} {version}" for name, version in provenance["versions"].items()),
    }
    return [
        definitions({name: value for name, value in facts.items() if value}),
        paragraph(f"{file} has each job's settings, seed and time, and the digest of each data file."),
    ]
