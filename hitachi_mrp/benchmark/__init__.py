"""Speed and memory at the paper's size, beside stock Chainer, SuPar and transformers."""
