"""What each rank runs in `test_ranks`: `python -m tests.training.ranked SCENARIO FOLDER`."""

import os
import signal
import sys
from dataclasses import replace
from pathlib import Path

import h5py

from hitachi_mrp.errors import UserError
from hitachi_mrp.training.ranks import current_ranks
from hitachi_mrp.training.trainer import Training, Updater
from tests.networks import NO_DROPOUT, NO_FEATURES, demo_corpus, only, tiny_network, tiny_settings

EXAMPLES = demo_corpus().train[:5]
CORPUS = replace(demo_corpus(), train=EXAMPLES, stopping=demo_corpus().stopping[:2])
BATCHES = {
    "shared out": EXAMPLES,
    "no AMR on one rank and no UCCA on either": [
        only(EXAMPLES[0], "dm", "amr"),
        only(EXAMPLES[1], "dm", "psd"),
    ],
    "nothing on one rank": EXAMPLES[:1],
}
# Five sentences in batches of two leave the second rank nothing in each epoch's last update.
SCHEDULE = {"epochs": 3, "batch_size": 2, "learning_rate": 0.01}
WITHOUT_DROPOUT = Training(tiny_settings("multitask", **NO_DROPOUT, **SCHEDULE), seed=0)
WITH_DROPOUT = Training(tiny_settings("multitask", **SCHEDULE), seed=0)


def one_update(batch, ranks):
    network = tiny_network("multitask", learning_rate=0.01)
    instances, _ = network.instances(BATCHES[batch])
    loss = Updater(network, instances, 0, ranks).learn(instances)
    return loss, network


def updates(folder):
    ranks = current_ranks()
    with h5py.File(folder / f"{ranks.rank}.h5", "w") as file:
        for batch in BATCHES:
            file[f"{batch}/loss"], network = one_update(batch, ranks)
            for name, parameter in network.namedparams():
                file[f"{batch}/gradient{name}"], file[f"{batch}/weight{name}"] = (
                    parameter.grad,
                    parameter.array,
                )


def runs(folder):
    """Each rank is given a folder of its own, to show who writes."""
    own = folder / str(current_ranks().rank)
    WITHOUT_DROPOUT.run(CORPUS, NO_FEATURES, own / "plain")
    WITH_DROPOUT.run(CORPUS, NO_FEATURES, own / "unbroken")
    WITH_DROPOUT.run(CORPUS, NO_FEATURES, own / "broken", lambda share: print(f"reached {share:.2f}"))


def killed(folder):
    WITH_DROPOUT.run(
        CORPUS, NO_FEATURES, folder / "0" / "broken", lambda _: os.kill(os.getpid(), signal.SIGKILL)
    )


def failing(folder):
    def learn(*_):
        raise UserError("only the second rank fails")

    if current_ranks().rank == 1:
        Updater.learn = learn
    WITH_DROPOUT.run(CORPUS, NO_FEATURES, folder / "run")


def disagreeing(folder):
    replace(WITH_DROPOUT, seed=current_ranks().rank).run(CORPUS, NO_FEATURES, folder / "run")


if __name__ == "__main__":
    try:
        globals()[sys.argv[1]](Path(sys.argv[2]))
    except UserError as error:
        sys.exit(str(error))
