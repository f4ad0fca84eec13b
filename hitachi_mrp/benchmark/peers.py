"""The PyTorch peers: SuPar 1.1.4's biaffine semantic dependency model, and BERT in transformers."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
import transformers
from supar.models import BiaffineSemanticDependencyModel

from hitachi_mrp.benchmark.stock import Padded
from hitachi_mrp.frameworks.sdp.settings import SdpSettings
from hitachi_mrp.training.network import Network

_BERT_BATCH = {"cpu": 16, "cuda": 256}  # of sentences sorted by length


class SuParDm:
    """SuPar at the sizes of `like`. It does less: it predicts no frames, and builds no graphs."""

    def __init__(self, like: Network, device: str, bfloat16: bool = False) -> None:
        assert isinstance(like.settings, SdpSettings)
        self.settings, self.device, self.bfloat16 = like.settings, device, bfloat16
        settings, known = like.settings, like.vocabularies
        self.model = BiaffineSemanticDependencyModel(
            n_words=len(known.form) + 1,  # SuPar pads with id 0
            n_lemmas=len(known.lemma) + 1,
            n_tags=len(known.xpos) + 1,
            n_labels=len(like["dm"].codec.edge_labels),
            feat=["tag", "lemma"],
            n_embed=settings.word_size,
            n_pretrained=settings.glove_mlp,
            # Two features stand for our lemma, two tags and entity, so that the biLSTMs are as wide.
            n_feat_embed=(settings.lemma_size + 2 * settings.pos_size + settings.entity_size) // 2,
            n_lstm_hidden=settings.encoder_size,
            n_lstm_layers=settings.encoder_layers,
            n_edge_mlp=settings.edge_mlp,
            n_label_mlp=settings.label_mlp,
            interpolation=settings.lambda_label,
            device=device,
        )
        self.model.load_pretrained(
            torch.randn(len(known.form) + 1, like.encoder.features.glove.linear.in_size)
        ).to(device)
        # SuPar swallows unknown arguments, and their names vary by version.
        lstm = self.model.encoder
        built = lstm.num_layers, lstm.input_size, lstm.hidden_size, self.model.label_attn.n_in
        if built != (
            settings.encoder_layers,
            like.encoder.features.size,
            settings.encoder_size,
            settings.label_mlp,
        ):
            raise RuntimeError(f"SuPar built other sizes than it was asked for: {built}")
        self.optimizer = torch.optim.Adam(
            self.model.parameters(), settings.learning_rate, settings.adam_betas, fused=True
        )
        # To parse, bfloat16 weights are faster than autocast, which converts them for each batch.
        self.parser = copy.deepcopy(self.model).to(torch.bfloat16 if bfloat16 else torch.float32).eval()

    def learn(self, batch: Padded) -> None:
        labels = np.where((batch.edges == 1) & (batch.labels < 0), 0, batch.labels)  # a top needs some label
        with torch.autocast(torch.device(self.device).type, torch.bfloat16, enabled=self.bfloat16):
            scores = self._scores(self.model, batch)
            loss = self.model.loss(*scores, self._tensor(labels), self._tensor(batch.edges) >= 0)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), self.settings.max_gradient_norm)
        self.optimizer.step()
        self.optimizer.zero_grad()

    def parse(self, batch: Padded) -> torch.Tensor:
        with torch.inference_mode():
            return self.parser.decode(*self._scores(self.parser, batch)).cpu()

    def _scores(self, model: torch.nn.Module, batch: Padded) -> tuple[torch.Tensor, torch.Tensor]:
        words, lemmas, tags = (self._tensor(batch.ids[field] + 1) for field in ("form", "lemma", "xpos"))
        return model(words, [lemmas, tags])

    def _tensor(self, values: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(values, dtype=torch.long, device=self.device)


class TransformersBert:
    """BERT in transformers. It gives the word pieces' vectors, and leaves out their averaging."""

    def __init__(self, name: str, device: str, bfloat16: bool = False) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        self.model = transformers.AutoModel.from_pretrained(name).eval()
        self.model.to(device, torch.bfloat16 if bfloat16 else torch.float32)

    def embed(self, sentences: Sequence[Sequence[str]]) -> None:
        pieces = self.tokenizer([list(words) for words in sentences], is_split_into_words=True)["input_ids"]
        pieces.sort(key=len)
        size = _BERT_BATCH[self.model.device.type]
        with torch.inference_mode():
            for start in range(0, len(pieces), size):
                batch = self.tokenizer.pad({"input_ids": pieces[start:][:size]}, return_tensors="pt")
                self.model(**batch.to(self.model.device)).last_hidden_state.cpu()
