# The built-in ablations. docs/ablations.md explains the keys, and how to add your own.

# Section 3.1: all frameworks
word-feature:
  title: No word embedding
  change: {word_feature: false}
lemma-feature:
  title: No lemma embedding
  change: {lemma_feature: false}
pos-feature:
  title: No POS embedding
  change: {pos_feature: false}
entity-feature:
  title: No entity embedding
  change: {entity_feature: false}
glove:
  title: No GloVe
  baseline: {glove: true}
  change: {glove: false}
elmo:
  title: No ELMo
  baseline: {elmo: true}
  change: {elmo: false}
bert:
  title: No BERT
  baseline: {bert: true}
  change: {bert: false}
  note: The baseline here is the same trials with BERT added.
feature-dropout:
  title: No feature dropout
  change: {word_drop: 0, pos_drop: 0, lemma_drop: 0}

# Section 4: DM and PSD
joint-training:
  title: Separate training
  change: {joint_training: false}
  note: The schedule is the same, so a framework with few graphs also gets fewer updates.
semi-filter:
  title: No SEM-I filter
  frameworks: [dm]
  change: {semi_filter: false}
  note: Frequency scaling stays on, and it too favours the frames that were seen with the lemma.
frequency-scaling:
  title: No frequency scaling
  frameworks: [dm]
  change: {frequency_scaling: false}
  note: Frames that differ only in the first argument then tie, as it is not predicted. The first listed wins.
frame-lexicon:
  title: No frame lexicon
  frameworks: [psd]
  change: {frame_lexicon: false}
  scored_on: validation  # LPPS has no PSD frames
special-labels:
  title: No special labels
  frameworks: [psd]
  change: {special_labels: false}

# Section 5: EDS
gold-dm:
  title: From gold DM
  change: {gold_dm: true}
rules-alone:
  title: Rules alone
  change: {regressions: false, anchor_network: false}
  note: No regressions and no anchor network. Surface labels keep their corrections from training.
anchor-network:
  title: No anchor network
  change: {anchor_network: false}

# Section 6: UCCA
ct-edges:
  title: No CT edges
  change: {ct_edges: false}
  note: Each token is then a unit, so a gold unit of several tokens cannot be matched.
positional-encoding:
  title: No positional encoding
  change: {positional_encoding: false}
order-lstm:
  title: No extra biLSTM
  change: {order_lstm: false}
tree-decoding:
  title: Tree decoding
  baseline: {tree_decoding: false}
  change: {tree_decoding: true}
  note: The baseline is the paper's threshold.
voting:
  title: No voting
  frameworks: [ucca]
  baseline: {ensemble: true}
  change: {ensemble: false}
  note: The baseline is the vote of all the seeds' trials, and at least three. A tie goes to the seed's own.

# Section 7: AMR
anonymisation:
  title: No anonymisation
  change: {anonymisation: false}
  note: The encoder's entity feature keeps its anonymised labels.
source-copy:
  title: No source copy
  change: {source_copy: false}
  note: The decoder also loses the POS tags of its nodes, which only a copied token gives.
target-copy:
  title: No target copy
  change: {target_copy: false}
coverage:
  title: No coverage loss
  change: {coverage: false}
  note: Attention does not read the coverage vector, with the loss or without.
beam-width:
  title: Beam width 1
  change: {beam_width: 1}
decoder-type:
  title: Shallow wide decoder
  baseline: {decoder_type: deep small}
  change: {decoder_type: shallow wide}
  note: The baseline is the deep small decoder, whichever type a trial drew.

little-prince:
  title: With the Little Prince
  frameworks: [amr]
  corpus: open-ablations
  change: {extra_data: true}
  note: The rest of the book trains too. LPPS does not, but nearly each of its sentences has a neighbour there.

# Section 8 and Table 3
multi-task:
  title: BERT+MTL
  baseline: {variant: bert-sfl}
  change: {variant: bert-mtl}
  note: The baseline is BERT+SFL (NT).
multi-task-fine-tuned:
  title: BERT+MTL+FT
  baseline: {variant: bert-sfl}
  change: {variant: bert-mtl-ft}
  note: The baseline is BERT+SFL (NT).

# Table 5. Its values for UCCA and AMR are Table 4's.
fine-tuning-values:
  title: Table 4's fine-tuning
  frameworks: [dm, psd]
  baseline: {fine_tuning: table5}
  change: {fine_tuning: table4}
  note: The baseline is BERT+MTL+FT with Table 5 as printed.
