"""`hitachi-mrp train`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from hitachi_mrp.config.recipe import Recipe
    from hitachi_mrp.corpora.corpus import Corpus
    from hitachi_mrp.parsing.own_model import InitialModel, OwnModel

OFF, SHIPPED = "off", "shipped"
_UNUSED = {
    **dict.fromkeys(["multitask", "fine_tuning"], "`train` makes no multi-task model"),
    **dict.fromkeys(["redwoods", "czengvallex", "extra_data"], "`train` reads no data but its own files"),
    "held_out": "`train` takes its validation data from --validation, or holds out a tenth",
}


def train(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Gold graphs with their text, in a format that `convert` reads."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The new model folder.")],
    framework: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Such as dm or amr. Repeatable. Default: all that the files have."),
    ] = None,
    validation: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Graphs to validate on. Repeatable. Default: a tenth, held out."),
    ] = None,
    companion: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Tokens and tags: the task's udpipe.mrp or CoNLL-U.")
    ] = None,
    glove: Annotated[
        str | None, typer.Option(metavar="FILE", help="A GloVe text file, or off. Default: spaCy's vectors.")
    ] = None,
    elmo: Annotated[
        str | None, typer.Option(metavar="DIR", help="ELMo's weights and options. Default: off.")
    ] = None,
    bert: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A folder, or a name on the Hugging Face hub. Default: off."),
    ] = None,
    init: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help=f"Fine-tune this model folder, or with `{SHIPPED}` the shipped parser. "
            "It decides the layers and features.",
        ),
    ] = None,
    system: Annotated[
        Literal["improved", "paper"], typer.Option(help="With our additions, or the paper's system alone.")
    ] = "improved",
    size: Annotated[Literal["small", "paper"], typer.Option(help="The layers and the schedule.")] = "small",
    epochs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Passes over the data. Default: by its size.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="For all random draws. Default: 1.")
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A YAML overlay on the settings.")
    ] = None,
    gpu: Annotated[int | None, typer.Option(metavar="ID", help="Train on this GPU.")] = None,
) -> None:
    """Train a parser on your own graphs. If it is stopped, the same command continues."""
    from rich.console import Console

    from hitachi_mrp.config.overlay import Overlay
    from hitachi_mrp.config.own_recipe import OwnRecipe
    from hitachi_mrp.encoder.pretrained import Pretrained
    from hitachi_mrp.nn.device import select_device
    from hitachi_mrp.parsing.own_model import OwnModel, check_free
    from hitachi_mrp.registry import REGISTRY
    from hitachi_mrp.training.ranks import current_ranks

    if unknown := [name for name in framework or () if name not in REGISTRY]:
        raise typer.BadParameter(f"{unknown[0]} is none of {', '.join(REGISTRY)}", param_hint="--framework")
    ranks = current_ranks()
    console = Console(
        stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True, quiet=not ranks.leads
    )
    with ranks.failing_together():
        check_free(out)
        select_device(ranks.own_gpu(gpu))
        own = Overlay.read(settings) if settings else Overlay()
        own.require_used(settings, _UNUSED)
        options = {
            "glove": glove,
            "elmo": elmo,
            "bert": bert,
            "seed": seed,
            "all": epochs and {"epochs": epochs},
        }
        given = Overlay.model_validate({key: value for key, value in options.items() if value is not None})
        if epochs and own.improved:  # which is applied last
            given = given.model_copy(update={"improved": {name: {"epochs": epochs} for name in REGISTRY}})
        initial = None if init is None else _initial_model(init)
        inherited = (initial.features, initial.frameworks) if initial else (None, [])
        choices = OwnRecipe(system, size, [own, given.located(Path.cwd())], *inherited)
        recipe = choices.recipe()
        Pretrained(recipe.features)  # a wrong file shows before the corpus is tagged
        console.print(
            "Features: "
            + "; ".join(f"{name} {source or OFF}" for name, source in recipe.features.by_name.items())
        )
        corpus = _corpus(files, validation or [], framework or [], companion, console)
        recipe = choices.recipe(corpus.train)
        _add_semi(corpus, recipe, console)
        trials = {str(task): recipe.trials[task] for task in own.trials}
        model = OwnModel(corpus, recipe, [*files, *(validation or [])], trials, initial, choices.named)
        own.require_used(settings, _UNUSED, model.candidates)  # only now are the frameworks known
        logs = _train_watched(model, out, gpu, console)
    _summarise(logs, console)
    console.print(f"Saved the model and its learning curves (curves.png) in {out}")


def _initial_model(name: str) -> "InitialModel":
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.gcn_sem.text_parser import language_of
    from hitachi_mrp.parsing.model_folder import folder_of
    from hitachi_mrp.parsing.own_model import InitialModel

    folder = folder_of(None if name == SHIPPED else name)
    if language_of(folder):
        raise UserError(f"{folder} is a model of GCN-Sem, which cannot be fine-tuned")
    return InitialModel(folder)


def _corpus(
    files: list[Path],
    validation: list[Path],
    frameworks: Sequence[str],
    companion: Path | None,
    console: "Console",
) -> "Corpus":
    from hitachi_mrp.corpora.corpus import Corpus
    from hitachi_mrp.corpora.own import Discards, own_examples
    from hitachi_mrp.corpora.splits import hold_out
    from hitachi_mrp.errors import UserError
    from hitachi_mrp.registry import REGISTRY, with_foundations

    wanted, discards = with_foundations(frameworks), Discards()
    examples = own_examples(files, wanted, companion, discards, REGISTRY)
    present = {name for example in examples for name in example.graphs}
    held = own_examples(validation, present, companion, discards, REGISTRY) if validation and present else []
    for line in discards.lines():
        console.print(line)
    if absent := [name for name in wanted if name not in present]:
        raise UserError(f"the files have no usable {absent[0]} graph")
    if shared := {e.sentence.text for e in held} & {e.sentence.text for e in examples}:
        console.print(f"Left out of training, as validation has them too: {len(shared):,} sentences")
        examples = [example for example in examples if example.sentence.text not in shared]
    corpus = Corpus(*((examples, held) if validation else hold_out(examples)), tuning=[], test=[])
    console.print(f"Sentences: {len(corpus.train):,} for training, {len(corpus.stopping):,} for validation")
    return corpus


def _add_semi(corpus: "Corpus", recipe: "Recipe", console: "Console") -> None:
    from hitachi_mrp.corpora.lexicons import load_semi
    from hitachi_mrp.errors import UnavailableError
    from hitachi_mrp.text.sentence import frameworks_of

    present, amr = frameworks_of(corpus.train), recipe.improved_training("amr")
    if "dm" in present or ("amr" in present and amr.model_dump()["concept_lexicon"]):
        try:
            corpus.semi = load_semi()
        except UnavailableError as error:
            console.print(f"Without the SEM-I, so the lexicons come from the training graphs alone: {error}")


def _train_watched(model: "OwnModel", out: Path, gpu: int | None, console: "Console") -> dict[str, Any]:
    from rich.progress import Progress

    from hitachi_mrp.registry import REGISTRY

    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def reporter(run: str) -> Callable[[float], None]:
            names = " and ".join(
                REGISTRY[name].title for name, runs in model.candidates.items() if run in runs
            )
            if trial := run.partition(".")[2]:
                names += f", trial {trial}"
            schedule = model.runs[run].settings
            epochs, at_most = (
                schedule.epochs,
                "" if schedule.annealing or not schedule.patience else "at most ",
            )
            for finished in bars.task_ids:
                bars.remove_task(finished)
            bar = bars.add_task(names, total=1)

            def report(share: float) -> None:
                epoch = round(share * epochs)
                status = f"{names}: epoch {epoch} of {at_most}{epochs}"
                bars.update(bar, completed=share, description=status)
                if not console.is_terminal and (epoch == 1 or epoch % 10 == 0):
                    console.print(status)

            return report

        return model.train(out, gpu, reporter)


def _summarise(logs: dict[str, Any], console: "Console") -> None:
    from hitachi_mrp.registry import REGISTRY
    from hitachi_mrp.scoring.metrics import TITLES

    for run, log in logs.items():
        trial = run.partition(".")[2]
        for reason, count in log["discarded"].items():
            console.print(f"Discarded {count:,}: {reason}")
        for name, best in log["best"].items():
            score = best["score"]
            kept = f"epoch {best['epoch']}" + (f" of trial {trial}" if trial else "")
            console.print(
                f"{REGISTRY[name].title}: kept {kept}, with validation {TITLES[score['metric']]} F1 "
                f"{score['f1']:.3f} (graphs: {score['graphs']:,})"
            )
