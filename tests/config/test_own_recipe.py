import pytest

from hitachi_mrp.config.overlay import Overlay
from hitachi_mrp.config.own_recipe import OwnRecipe
from hitachi_mrp.settings import FeatureSources
from hitachi_mrp.text.sentence import Example


def amr_settings(count, system="improved", size="small", **overlay):
    examples = [Example(None, {"amr": None})] * count + [Example(None, {"dm": None})] * 7
    return OwnRecipe(system, size, [Overlay(**overlay)]).recipe(examples).untuned("amr")


@pytest.mark.parametrize(("count", "epochs"), [(5, 150), (1000, 30), (4000, 15), (50_000, 5)])
def test_more_graphs_get_fewer_epochs(count, epochs):
    settings = amr_settings(count)
    assert (settings.annealing, settings.epochs) == (True, epochs)


@pytest.mark.parametrize(("trained", "epochs"), [(["dm", "psd"], 4), (["dm"], 30)])
def test_fine_tuning_is_short_unless_a_head_is_new(trained, epochs):
    choices = OwnRecipe("improved", "small", [], FeatureSources(), trained)
    recipe = choices.recipe([Example(None, {"dm": None, "psd": None})] * 1000)
    assert recipe.untuned("sdp", "dm").epochs == epochs


def test_the_papers_system_and_size_keep_their_schedules():
    paper = amr_settings(1000, system="paper")
    assert (paper.annealing, paper.epochs, paper.patience) == (False, 200, 15)
    assert amr_settings(1000, size="paper").epochs == 50


def test_a_patience_of_the_users_is_never_ignored():
    assert not amr_settings(1000, amr={"patience": 3}).annealing
    assert not amr_settings(1000, improved={"amr": {"min_updates": 9}}).annealing
    assert amr_settings(1000, eds={"patience": 3}).annealing
    assert amr_settings(1000, all={"patience": None}).epochs == 30
    assert amr_settings(1000, amr={"epochs": 3}).epochs == 3
