"""The parts that every run's report has: its headline scores, deviations and provenance."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup

from hitachi_mrp.files import read_text
from hitachi_mrp.reproduction.report.page import (
    TEMPLATES,
    Card,
    absent,
    definitions,
    folded,
    paragraph,
)
from hitachi_mrp.reproduction.report.table import format_score, span
from hitachi_mrp.reproduction.workflow import layout
from hitachi_mrp.reproduction.workflow.provenance import KEPT_FROM, PROVENANCE
from hitachi_mrp.scoring.significance import Interval

FILE = "report.html"
PICTURES = layout.WORK / "report"  # the error browser's cache
SECONDS_AN_HOUR = 3600

_LOCAL_LINK = re.compile(r"\[([^\]]*)\]\((?!\w+:)([^)#]*)[^)]*\)")


def score_card(
    name: str,
    ours: float | None,
    interval: Interval | None,
    published: float | None,
    verdict: str,
    caveats: Sequence[str],
) -> Card:
    """`published` is None if the paper has no score on these sentences."""
    details = [f"95% interval {span(interval)}"] if interval else []
    if published is None or ours is None:
        details.append("No published score is on this test set.")
    else:
        details.append(
            f"published {format_score(published)}, difference {format_score(ours - published, '+')}"
        )
    return Card(name, format_score(ours), verdict, details, caveats)


def subtitle(corpus: str, size: str) -> str:
    return f"Our results beside the paper's, on the {corpus} corpus, size {size}"


def written_deviations(keep: Callable[[str], bool] = lambda title: True) -> list[Markup]:
    """The parts of docs/deviations.md whose titles `keep` accepts, each folded away."""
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
    """A provenance in brief."""
    if not provenance:
        return [absent(f"These results have no {file}.")]
    jobs, hardware = provenance["jobs"].values(), provenance["hardware"]
    commits = [commit or "an installed copy" for commit in provenance["commits_of_jobs"]]
    gpus = dict.fromkeys(str(job["gpu"]) for job in jobs if job.get("gpu"))
    machine = [hardware["processor"], f"{hardware['cores']} cores", hardware["system"], *gpus]
    kept = sum(KEPT_FROM in job for job in jobs)
    facts = {
        "Tables by commit": provenance["commit"] or "an installed copy",
        "Jobs by commit": ", ".join(commits),
        "Seed": str(provenance["seed"]),
        "Jobs": f"{len(jobs)}, in {provenance['cpu_seconds_of_jobs'] / SECONDS_AN_HOUR:.2f} CPU hours",
        "From an earlier run": f"{kept} jobs, which name their own hardware and versions" if kept else "",
        "Last job finished": max((job["finished"] for job in jobs), default="").replace("T", " "),
        "Hardware": ", ".join(filter(None, machine)),
        "Versions": ", ".join(f"{name} {version}" for name, version in provenance["versions"].items()),
    }
    return [
        definitions({name: value for name, value in facts.items() if value}),
        paragraph(f"{file} has each job's settings, seed and time, and the digest of each data file."),
    ]
