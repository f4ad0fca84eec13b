# The demo corpus: validation set (i), for early stopping. README.md explains the notation.
# Invented and model-labelled, so it says nothing about accuracy. The PSD frame ids are invented too.

- text: Omar sells fresh cheese in Lisbon.
  tokens: Omar/PROPN/NNP/B-PERSON sells=sell/VERB/VBZ fresh/ADJ/JJ cheese/NOUN/NN in/ADP/IN
    Lisbon/PROPN/NNP/B-GPE ./PUNCT/.
  dm: Omar named:x-c; ^sells v:e-i-p ARG1>Omar ARG2>cheese; fresh a:e-p ARG1>cheese; cheese n:x;
    in p:e-u-i ARG1>sells ARG2>Lisbon; Lisbon named:x-c
  psd: Omar; ^sells ev-w9001f1 ACT-arg>Omar PAT-arg>cheese LOC>Lisbon; fresh; cheese RSTR>fresh; Lisbon
  eds: named(Omar)@Omar; proper_q@Omar BV>Omar; ^_sell_v_1@sells ARG1>Omar ARG2>cheese;
    udef_q@fresh..cheese BV>cheese; _fresh_a_1@fresh ARG1>cheese; _cheese_n_1@cheese;
    _in_p@in ARG1>sells ARG2>Lisbon; named(Lisbon)@Lisbon; proper_q@Lisbon BV>Lisbon
  ucca: H[A:Omar P:sells A[E[S:fresh A*cheese] C:cheese] A[R:in C:Lisbon U:.]]
  amr: |-
    (s / sell-01
      :ARG0 (p / person
        :name (n / name :op1 "Omar"))
      :ARG1 (c / cheese
        :ARG1-of (f / fresh-04))
      :location (c2 / city
        :name (n2 / name :op1 "Lisbon")))

- text: The farmer didn't paint the door.
  tokens: The/DET/DT farmer/NOUN/NN did=do/AUX/VBD n't=not/PART/RB paint/VERB/VB the/DET/DT door/NOUN/NN
    ./PUNCT/.
  dm: The q:i-h-h BV>farmer; farmer n:x; ^n't=didn’t neg:e-h neg>paint; paint v:e-i-p ARG1>farmer ARG2>door;
    the q:i-h-h BV>door; door n:x
  psd: farmer; n't=#Neg; ^paint ev-w9006f1 ACT-arg>farmer RHEM>n't PAT-arg>door; door
  eds: _the_q@The BV>farmer; _farmer_n_1@farmer; ^neg@did..n't ARG1>paint;
    _paint_v_1@paint ARG1>farmer ARG2>door; _the_q@the BV>door; _door_n_1@door
  ucca: H[A[F:The C[P:farmer A:farmer]] F:did D:n't P:paint A[F:the C:door U:.]]
  amr: |-
    (p / paint-03 :polarity -
      :ARG0 (p2 / person
        :ARG0-of (f / farm-01))
      :ARG1 (d / door))

- text: Zoë wants to open a shop.
  tokens: Zoë/PROPN/NNP/B-PERSON wants=want/VERB/VBZ to/PART/TO open/VERB/VB a/DET/DT shop/NOUN/NN ./PUNCT/.
  dm: Zoë named:x-c; ^wants v:e-i-h ARG1>Zoë ARG2>open; open v_cause:e-i-p ARG1>Zoë ARG2>shop;
    a q:i-h-h BV>shop; shop n_of:x-i
  psd: Zoë; ^wants ev-w9008f1 ACT-arg>Zoë PAT-arg>open; open ev-w9003f2 ACT-arg>Zoë PAT-arg>shop; shop
  eds: named(Zoë)@Zoë; proper_q@Zoë BV>Zoë; ^_want_v_1@wants ARG1>Zoë ARG2>open;
    _open_v_cause@open ARG1>Zoë ARG2>shop; _a_q@a BV>shop; _shop_n_of@shop
  ucca: H[A:Zoë D:wants F:to P:open A[F:a C:shop U:.]]
  amr: |-
    (w / want-01
      :ARG0 (p / person
        :name (n / name :op1 "Zoë"))
      :ARG1 (o / open-01
        :ARG0 p
        :ARG1 (s / shop)))

- text: She bought four maps on Monday.
  tokens: She/PRON/PRP bought=buy/VERB/VBD four/NUM/CD/B-CARDINAL maps=map/NOUN/NNS on/ADP/IN
    Monday/PROPN/NNP/B-DATE ./PUNCT/.
  dm: She pron:x; ^bought v:e-i-p ARG1>She ARG2>maps; four card:i-i-c ARG1>maps; maps n_of:x-i;
    on p:e-u-i ARG1>bought ARG2>Monday; Monday dofw:x-c
  psd: She=#PersPron; ^bought ev-w9002f1 ACT-arg>She PAT-arg>maps TWHEN>Monday; four; maps RSTR>four; Monday
  eds: pron@She; pronoun_q@She BV>She; ^_buy_v_1@bought ARG1>She ARG2>maps; card(4)@four ARG1>maps;
    udef_q@four BV>maps; _map_n_of@maps; _on_p_temp@on ARG1>bought ARG2>Monday; dofw(Mon)@Monday;
    proper_q@Monday BV>Monday
  ucca: H[A:She P:bought A[Q:four C:maps] T[R:on C:Monday U:.]]
  amr: |-
    (b / buy-01
      :ARG0 (s / she)
      :ARG1 (m / map :quant 4)
      :time (d / date-entity
        :weekday (m2 / monday)))
