"""A record of provenance, in brief."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from hitachi_mrp.reproduction.report.page import absent, definitions, paragraph
from hitachi_mrp.reproduction.workflow.provenance import PROVENANCE

SECONDS_AN_HOUR = 3600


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
