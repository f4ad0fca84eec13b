"""The manual's examples run, and the links, commands, options and names that it shows exist."""

import inspect
import pkgutil
import re
import shutil
from functools import cache
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt
from typer.main import get_command

import hitachi_mrp
from hitachi_mrp.cli.main import app
from hitachi_mrp.config.tasks import task_settings
from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.graphs.mrp import write_mrp
from hitachi_mrp.reproduction.hitachi.ablations.declaration import BUILT_IN, read_ablations
from tests.models import blank_tagger

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
MODEL_CARD = ROOT / "resources" / "models" / "README.md"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", MODEL_CARD, *sorted(DOCS.glob("*.md"))]
EXCERPT = re.compile(r"# (\S+\.py)\n")  # a block that starts so quotes that file
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
CLI = get_command(app)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def code_blocks(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


def inline_code(page):
    return [token.content for token in tokens(page) if token.type == "code_inline"]


def examples(page):
    return [block for block in code_blocks(page, "python") if not EXCERPT.match(block)]


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    found = tokens(page)
    titles = (found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def options(command):
    return {name for parameter in command.params for name in parameter.opts if name[0] == "-"} | {"--help"}


def all_options(command):
    return options(command).union(*map(all_options, getattr(command, "commands", {}).values()))


def command_lines(page):
    """What follows `hitachi-mrp` in each command of a page. A script stands for the command that it runs."""
    blocks = (re.sub(r"\\\n|\n(?= +\[)", " ", block) for block in code_blocks(page, ""))
    for line in [*inline_code(page), *"\n".join(blocks).splitlines()]:
        if script := re.search(r"(?:^|reproduce/)(\w+\.sh)\b(.*)", line):
            source = (ROOT / "reproduce" / script[1]).read_text(encoding="utf-8")
            runs = re.search(r'-m hitachi_mrp (.*) "\$@"', source)
            line = f"hitachi-mrp {runs[1]}{script[2]}" if runs else ""
        yield from re.findall(r"(?:^|[ /])hitachi-mrp ([^#>]*)", line)


def unknown_words(line):
    command, words = CLI, line.split()
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        if (name := words.pop(0)) not in command.commands:
            return [name]
        command = command.commands[name]
    return [name for name in OPTION.findall(line) if name not in options(command)]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    """Each runs alone, beside small stand-ins for the shipped parser and for the tutorial's files."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests" / "released" / "model", "my-model")
    monkeypatch.setattr("hitachi_mrp.parsing.model_folder.SHIPPED", tmp_path / "my-model")
    graphs = [graph for example in demo_examples("test")[:2] for graph in example.graphs.values()]
    write_mrp("gold.mrp", graphs)
    write_mrp("system.mrp", graphs[:5])
    with blank_tagger(tmp_path / "cache"):
        for example in examples(page):
            exec(compile(example, page.name, "exec"), {})


def test_the_excerpts_are_in_the_files_that_they_name():
    excerpts = [EXCERPT.split(block, 1)[1:] for block in code_blocks(DOCS / "development.md", "python")]
    assert excerpts
    for name, text in excerpts:
        assert text in (ROOT / name).read_text(encoding="utf-8"), name


def test_the_example_ablation_is_valid(tmp_path):
    [example] = code_blocks(DOCS / "development.md", "yaml")
    (tmp_path / "mine.yaml").write_text(example)
    assert read_ablations(tmp_path / "mine.yaml")["one-layer"].applies_to == ["ucca", "amr"]


def test_the_reference_lists_names_that_exist_with_their_parameters():
    listed = [
        re.fullmatch(r"(hitachi_mrp[\w.]+)(?:\((.*)\))?", each) for each in inline_code(DOCS / "python.md")
    ]
    assert any(listed)
    for name, arguments in (match.groups() for match in listed if match):
        found = pkgutil.resolve_name(name)
        if arguments:
            shown = set(re.findall(r"(?:^|, )(\w+)", arguments))
            assert shown <= inspect.signature(found).parameters.keys(), name


@each_page
def test_the_relative_links_resolve(page):
    links = [token.attrGet("href") or token.attrGet("src") for token in tokens(page)]
    assert [link for link in links if link and "://" not in link and not resolves(link, page)] == []


def test_the_pages_that_the_code_and_the_resources_name_exist():
    files = [*ROOT.glob("hitachi_mrp/**/*.py"), *ROOT.glob("resources/**/*.yaml"), *ROOT.glob("reproduce/*")]
    named = {name for file in files for name in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8"))}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_the_readme_links_to_every_page():
    linked = {token.attrGet("href") for token in tokens(ROOT / "README.md")}
    assert {f"docs/{page.name}" for page in DOCS.glob("*.md")} <= linked


@each_page
def test_the_commands_and_options_exist(page):
    assert {line: unknown for line in command_lines(page) if (unknown := unknown_words(line))} == {}
    alone = {name for code in inline_code(page) if code.startswith("--") for name in OPTION.findall(code)}
    assert alone <= all_options(CLI)


def test_an_unknown_command_option_or_anchor_is_noticed():
    assert "reproduce gcn-sem --corpus demo" in map(str.strip, command_lines(DOCS / "gcn-sem.md"))
    assert unknown_words("reproduce table4") == ["table4"]
    assert unknown_words("reproduce table3 [--check] --only glove") == ["--only"]
    assert not resolves("corpora.md#closed", DOCS / "paper.md")


def test_every_option_switch_and_built_in_ablation_is_described():
    manual = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    assert all_options(CLI) - {"--help"} <= set(OPTION.findall(manual))
    fields = (item for kind in task_settings().values() for item in kind.model_fields.items())
    switches = {name for name, field in fields if not field.is_required()} - {"task"}
    assert switches <= set(inline_code(DOCS / "settings.md"))
    assert read_ablations(BUILT_IN).keys() <= set(inline_code(DOCS / "ablations.md"))


def test_the_citation_has_this_version_and_the_papers_that_the_readme_names():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    assert citation["version"] == hitachi_mrp.__version__
    assert [f"[{paper['title']}]({paper['url']})" in readme for paper in citation["references"]] == [
        True,
        True,
    ]
