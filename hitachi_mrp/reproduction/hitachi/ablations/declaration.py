"""Ablations as data: those of `resources/ablations.yaml`, and the user's own."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from hitachi_mrp.config.tasks import fixes_a_shape, keys_of
from hitachi_mrp.corpora.catalogue import CORPORA
from hitachi_mrp.errors import UserError, first_problem
from hitachi_mrp.files import RESOURCES, read_yaml
from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.registry import REGISTRY, foundations_of, frameworks_of
from hitachi_mrp.reproduction.hitachi.ablations.results import ScoredOn
from hitachi_mrp.settings import Strict

BUILT_IN = RESOURCES / "ablations.yaml"


class Arm(Strict):
    """One side of a comparison. By default it is a trial of the search without BERT."""

    variant: Literal["bert-sfl", "bert-mtl", "bert-mtl-ft"] | None = None  # that row of Table 3 instead
    glove: bool | None = None  # None leaves it as the settings have it
    elmo: bool | None = None
    bert: bool | None = None  # by default only in the variants that have it
    joint_training: bool = True
    gold_dm: bool = False
    ensemble: bool = False
    fine_tuning: Literal["table5", "table4"] | None = None  # `bert-mtl-ft`, with these values
    settings: dict[str, Any] = {}

    @classmethod
    def of(cls, written: dict[str, Any]) -> Self:
        """In a file, the settings stand among the other keys."""
        own = {key: value for key, value in written.items() if key in _ARM_KEYS}
        return cls(**own, settings={key: value for key, value in written.items() if key not in own})

    @property
    def features(self) -> dict[str, bool]:
        """The pretrained features that it turns on or off."""
        return self.model_dump(include={"glove", "elmo", "bert"}, exclude_none=True)

    @property
    def row(self) -> str | None:
        return "bert-mtl-ft" if self.fine_tuning else self.variant

    @model_validator(mode="after")
    def _keeps_the_multitask_network(self) -> Self:
        if self.variant not in (None, self.row):
            raise ValueError(f"the variant {self.variant} has no fine-tuning")
        # Without fine-tuning, EDS is still transferred from the multi-task model.
        if self.row in ("bert-mtl", "bert-mtl-ft") and (
            fixed := [*self.features, *filter(fixes_a_shape, self.settings)]
        ):
            raise ValueError(f"fine-tuning takes `{fixed[0]}` from the multi-task model")
        return self


_ARM_KEYS = Arm.model_fields.keys() - {"settings"}


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class Ablation(Strict):
    title: str | None = None  # by default its name
    frameworks: Annotated[list[str], BeforeValidator(_as_list)] = []  # by default all that have its keys
    baseline: dict[str, Any] = {}  # for both arms
    change: dict[str, Any] = Field(min_length=1)
    scored_on: ScoredOn = "test"
    corpus: str | None = None  # the only one on which it means what its title says
    note: str | None = None

    @property
    def arms(self) -> tuple[Arm, Arm]:
        return Arm.of(self.baseline), Arm.of(self.baseline | self.change)

    @property
    def applies_to(self) -> list[str]:
        if self.frameworks:
            return [name for name in FRAMEWORKS if name in self.frameworks]
        return [name for name in FRAMEWORKS if _keys(name).issuperset(self.baseline | self.change)]

    @model_validator(mode="after")
    def _fits_its_frameworks(self) -> Self:
        for name in self.frameworks:
            if name not in FRAMEWORKS:
                raise ValueError(f"`{name}` is not one of the frameworks: {', '.join(FRAMEWORKS)}")
        if self.corpus not in (None, *CORPORA):
            raise ValueError(f"`{self.corpus}` is not one of the corpora: {', '.join(CORPORA)}")
        known = _keys(*FRAMEWORKS)
        for key in self.baseline | self.change:
            if key not in known:
                guesses = get_close_matches(key, known, n=1)
                raise ValueError(f"there is no setting `{key}`" + "".join(f". Is it `{g}`?" for g in guesses))
            for name in self.frameworks:
                if key not in _keys(name, *foundations_of(name)):
                    raise ValueError(f"{name} has no setting `{key}`")
        if not self.applies_to:
            raise ValueError("no framework has all of its settings")
        return self


def _keys(*frameworks: str) -> set[str]:
    """What an ablation of these frameworks can set."""
    keys: set[str] = set()
    for name in frameworks:
        framework = REGISTRY[name]
        has = {
            "joint_training": len(frameworks_of(framework.task)) > 1,
            "gold_dm": framework.builds_on == "dm",
            "ensemble": framework.ensembles,
        }
        keys |= keys_of(framework.task) | {key for key in _ARM_KEYS if has.get(key, True)}
    return keys


def read_ablations(path: Path) -> dict[str, Ablation]:
    """By name."""
    written = read_yaml(path)
    if not (isinstance(written, dict) and written):
        raise UserError(f"{path}: an ablation is written as `NAME:`, with `change:` indented below it")
    ablations = {}
    for name, fields in written.items():
        try:
            ablations[name] = _parse(name, fields)
        except ValidationError as error:
            raise UserError(f"{path}: `{name}`: {first_problem(error)}") from None
        except UserError as error:
            raise UserError(f"{path}: `{name}`: {error}") from None
    return ablations


def _parse(name: object, fields: object) -> Ablation:
    if not isinstance(name, str):
        raise UserError("YAML does not read this name as text. Put it in quotes.")
    if not isinstance(fields, dict):
        raise UserError("a name is followed by indented `key: value` lines, with `change:` among them")
    for key in fields:
        if key not in Ablation.model_fields:
            raise UserError(f"`{key}` is not one of an ablation's keys: {', '.join(Ablation.model_fields)}")
    ablation = Ablation.model_validate({key: value for key, value in fields.items() if value is not None})
    baseline, ablated = ablation.arms
    if baseline == ablated and not ablation.baseline.keys().isdisjoint(ablation.change):
        raise UserError("`change` only repeats `baseline`")
    return ablation
