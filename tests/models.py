"""Model folders of tiny random networks."""

from hitachi_mrp.graphs.graph import FRAMEWORKS
from hitachi_mrp.training.checkpoint import save_network
from hitachi_mrp.training.model_folder import save_model
from tests.networks import NO_FEATURES, network_for


def add_to_model(folder, framework, networks, notes=None):
    checkpoints = [folder.with_name(f"checkpoint-{framework}-{n}") for n in range(len(networks))]
    for network, checkpoint in zip(networks, checkpoints, strict=True):
        save_network(network, checkpoint, [framework])
    save_model(folder, framework, checkpoints, networks[0].pretrained, notes or {})
    return folder


def tiny_model(folder, frameworks=FRAMEWORKS, pretrained=NO_FEATURES):
    for name in frameworks:
        add_to_model(folder, name, [network_for(name, pretrained=pretrained)])
    return folder
