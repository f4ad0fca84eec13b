"""Appendix A.1: early stopping, apart for each framework, on the early-stopping set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hitachi_mrp.errors import UserError
from hitachi_mrp.nn.layers import predicting
from hitachi_mrp.registry import REGISTRY
from hitachi_mrp.settings import Term
from hitachi_mrp.text.sentence import Example
from hitachi_mrp.training.batches import within_budget
from hitachi_mrp.training.ensemble import Ensemble
from hitachi_mrp.training.multitask import objective
from hitachi_mrp.training.network import Network

JOINT = "joint"
"""The criterion of the whole multi-task loss, beside those named after frameworks."""


class Validation:
    """Measures a network by each criterion: an F1, or a loss with its sign turned, so higher is better."""

    def __init__(self, network: Network, examples: Sequence[Example]) -> None:
        for name in network.heads:
            if not any(name in example.graphs for example in examples):
                raise UserError(f"the validation data for early stopping has no {name} graph")
        self.network, self.examples = network, examples
        self.multitask = network.settings.task in ("multitask", "shared")
        self.instances, self.discarded = network.instances(examples)

    def __call__(self) -> dict[str, float]:
        metrics = {
            name: None if self.multitask else REGISTRY[name].stopping_metric for name in self.network.heads
        }
        losses = {} if all(metrics.values()) else self._losses()
        values = {JOINT: -sum(losses.values())} if self.multitask else {}
        for name, metric in metrics.items():
            if metric is None:
                values[name] = -losses[name]
            else:
                examples = [example for example in self.examples if name in example.graphs]
                system = Ensemble(name, [self.network]).parse([example.sentence for example in examples])
                values[name] = metric([example.graphs[name] for example in examples], system).f
        return values

    def _losses(self) -> dict[str, float]:
        """Each framework's part of the training objective."""
        sums: dict[Term, float] = {}
        with predicting():
            for batch in within_budget(self.instances, lambda instance: instance.sentence):
                sums |= {
                    term: sums.get(term, 0) + float(loss.array) for term, loss in self.network(batch).items()
                }
        settings, sentences = self.network.settings, [instance.sentence for instance in self.instances]
        return {
            name: objective(
                settings, {term: total for term, total in sums.items() if term[0] == name}, sentences
            )
            for name in self.network.heads
        }


@dataclass(frozen=True)
class Best:
    epoch: int
    updates: int
    value: float


@dataclass
class EarlyStopping:
    patience: int | None
    best: dict[str, Best] = field(default_factory=dict)

    def improved(self, epoch: int, updates: int, values: Mapping[str, float]) -> list[str]:
        """Note an epoch's values, and return the criteria by which it is the best so far."""
        better = [
            name for name, value in values.items() if name not in self.best or value > self.best[name].value
        ]
        self.best |= {name: Best(epoch, updates, values[name]) for name in better}
        return better

    def exhausted(self, epoch: int) -> bool:
        """Whether no criterion has improved within the patience."""
        latest = max((best.epoch for best in self.best.values()), default=epoch)
        return self.patience is not None and epoch - latest >= self.patience
