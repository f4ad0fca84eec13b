# The demo corpus: test sentences. README.md explains the notation.
# Invented and model-labelled, so it says nothing about accuracy. The PSD frame ids are invented too.

- text: Ines Holt opened a cheese shop in Bergen.
  tokens: Ines/PROPN/NNP/B-PERSON Holt/PROPN/NNP/I-PERSON opened=open/VERB/VBD a/DET/DT cheese/NOUN/NN
    shop/NOUN/NN in/ADP/IN Bergen/PROPN/NNP/B-GPE ./PUNCT/.
  dm: Ines named:x-c compound>Holt; Holt named:x-c; ^opened v_cause:e-i-p ARG1>Holt ARG2>shop;
    a q:i-h-h BV>shop; cheese n:x compound>shop; shop n_of:x-i; in p:e-u-i ARG1>opened ARG2>Bergen;
    Bergen named:x-c
  psd: Ines=Ines; Holt NE>Ines; ^opened ev-w9003f2 ACT-arg>Holt PAT-arg>shop LOC>Bergen; cheese;
    shop RSTR>cheese; Bergen
  eds: proper_q@Ines..Holt BV>Holt; compound@Ines..Holt ARG1>Holt ARG2>Ines; named(Ines)@Ines;
    proper_q@Ines BV>Ines; named(Holt)@Holt; ^_open_v_cause@opened ARG1>Holt ARG2>shop; _a_q@a BV>shop;
    compound@cheese..shop ARG1>shop ARG2>cheese; _cheese_n_1@cheese; udef_q@cheese BV>cheese; _shop_n_of@shop;
    _in_p@in ARG1>opened ARG2>Bergen; named(Bergen)@Bergen; proper_q@Bergen BV>Bergen
  ucca: H[A:Ines+Holt P:opened A[F:a E:cheese C:shop] A[R:in C:Bergen U:.]]
  amr: |-
    (o / open-01
      :ARG0 (p / person
        :name (n / name :op1 "Ines" :op2 "Holt"))
      :ARG1 (s / shop
        :mod (c / cheese))
      :location (c2 / city
        :name (n2 / name :op1 "Bergen")))

- text: The baker didn't sell the old lamp.
  tokens: The/DET/DT baker/NOUN/NN did=do/AUX/VBD n't=not/PART/RB sell/VERB/VB the/DET/DT old/ADJ/JJ
    lamp/NOUN/NN ./PUNCT/.
  dm: The q:i-h-h BV>baker; baker n:x; ^n't=didn’t neg:e-h neg>sell; sell v:e-i-p ARG1>baker ARG2>lamp;
    the q:i-h-h BV>lamp; old a:e-p ARG1>lamp; lamp n:x
  psd: baker; n't=#Neg; ^sell ev-w9001f1 ACT-arg>baker RHEM>n't PAT-arg>lamp; old; lamp RSTR>old
  eds: _the_q@The BV>baker; _baker_n_1@baker; ^neg@did..n't ARG1>sell; _sell_v_1@sell ARG1>baker ARG2>lamp;
    _the_q@the BV>lamp; _old_a_1@old ARG1>lamp; _lamp_n_1@lamp
  ucca: H[A[F:The C[P:baker A:baker]] F:did D:n't P:sell A[F:the E[S:old A*lamp] C:lamp U:.]]
  amr: |-
    (s / sell-01 :polarity -
      :ARG0 (p / person
        :ARG0-of (b / bake-01))
      :ARG1 (l / lamp
        :mod (o / old)))

- text: Omar buys bread, honey and tea.
  tokens: Omar/PROPN/NNP/B-PERSON buys=buy/VERB/VBZ bread/NOUN/NN ,/PUNCT/, honey/NOUN/NN and/CCONJ/CC
    tea/NOUN/NN ./PUNCT/.
  dm: Omar named:x-c; ^buys v:e-i-p ARG1>Omar ARG2>bread; bread n:x conj>honey; honey n:x _and_c>tea; tea n:x
  psd: Omar; ^buys ev-w9002f1 ACT-arg>Omar PAT-arg>bread PAT-arg>honey PAT-arg>tea; bread; honey;
    and CONJ.member>bread CONJ.member>honey CONJ.member>tea; tea
  eds: named(Omar)@Omar; proper_q@Omar BV>Omar; ^_buy_v_1@buys ARG1>Omar ARG2>honey..tea;
    udef_q@bread..tea BV>honey..tea; _bread_n_1@bread; udef_q@bread BV>bread;
    implicit_conj@honey..tea L-INDEX>bread R-INDEX>and; udef_q@honey..tea BV>and; _honey_n_1@honey;
    udef_q@honey BV>honey; _and_c@and L-INDEX>honey R-INDEX>tea; _tea_n_1@tea; udef_q@tea BV>tea
  ucca: H[A:Omar P:buys A[C:bread U:, C:honey N:and C:tea U:.]]
  amr: |-
    (b / buy-01
      :ARG0 (p / person
        :name (n / name :op1 "Omar"))
      :ARG1 (a / and
        :op1 (b2 / bread)
        :op2 (h / honey)
        :op3 (t / tea)))

- text: She wants to paint her boat.
  tokens: She/PRON/PRP wants=want/VERB/VBZ to/PART/TO paint/VERB/VB her/PRON/PRP$ boat/NOUN/NN ./PUNCT/.
  dm: She pron:x; ^wants v:e-i-h ARG1>She ARG2>paint; paint v:e-i-p ARG1>She ARG2>boat; her q:i-h-h poss>boat;
    boat n:x
  psd: She=#PersPron; ^wants ev-w9008f1 ACT-arg>She PAT-arg>paint; paint ev-w9006f1 ACT-arg>She PAT-arg>boat;
    her=#PersPron; boat APP>her
  eds: pron@She; pronoun_q@She BV>She; ^_want_v_1@wants ARG1>She ARG2>paint;
    _paint_v_1@paint ARG1>She ARG2>boat; pron@her; pronoun_q@her BV>her; def_explicit_q@her BV>boat;
    poss@her ARG1>boat ARG2>her; _boat_n_1@boat
  ucca: H[A:She D:wants F:to P:paint A[E[S:her A*boat] C:boat U:.]]
  amr: |-
    (w / want-01
      :ARG0 (s / she)
      :ARG1 (p / paint-03
        :ARG0 s
        :ARG1 (b / boat
          :poss s)))

- text: The shop closed on June 9.
  tokens: The/DET/DT shop/NOUN/NN closed=close/VERB/VBD on/ADP/IN June/PROPN/NNP/B-DATE 9/NUM/CD/I-DATE
    ./PUNCT/.
  dm: The q:i-h-h BV>shop; shop n_of:x-i; ^closed v:e-i ARG1>shop; on p:e-u-i ARG1>closed ARG2>9;
    June mofy:x-c of>9; 9 dofm:x-c
  psd: shop; ^closed ev-w9016f1 ACT-arg>shop TWHEN>June; June RSTR>9; 9
  eds: _the_q@The BV>shop; _shop_n_of@shop; ^_close_v_1@closed ARG1>shop; _on_p_temp@on ARG1>closed ARG2>9;
    mofy(Jun)@June; def_explicit_q@June BV>9; of_p@June ARG1>9 ARG2>June; def_implicit_q@June BV>June;
    dofm(9)@9
  ucca: H[A[F:The C:shop] P:closed T[R:on C:June E:9 U:.]]
  amr: |-
    (c / close-01
      :ARG1 (s / shop)
      :time (d / date-entity :month 6 :day 9))

- text: Zoë, the farmer, bought five pears.
  tokens: Zoë/PROPN/NNP/B-PERSON ,/PUNCT/, the/DET/DT farmer/NOUN/NN ,/PUNCT/, bought=buy/VERB/VBD
    five/NUM/CD/B-CARDINAL pears=pear/NOUN/NNS ./PUNCT/.
  dm: Zoë named:x-c; the q:i-h-h BV>farmer; farmer n:x appos>Zoë; ^bought v:e-i-p ARG1>Zoë ARG2>pears;
    five card:i-i-c ARG1>pears; pears n:x
  psd: Zoë; ,=#Comma APPS.member>Zoë APPS.member>farmer; farmer;
    ^bought ev-w9002f1 ACT-arg>Zoë ACT-arg>farmer PAT-arg>pears; five; pears RSTR>five
  eds: appos@Zoë..farmer ARG1>Zoë ARG2>farmer; named(Zoë)@Zoë; proper_q@Zoë BV>Zoë; _the_q@the BV>farmer;
    _farmer_n_1@farmer; ^_buy_v_1@bought ARG1>Zoë ARG2>pears; card(5)@five ARG1>pears; udef_q@five BV>pears;
    _pear_n_1@pears
  ucca: H[A[C:Zoë U:, E[F:the C[P:farmer A:farmer]]] U:,~2 P:bought A[Q:five C:pears U:.]]
  amr: |-
    (b / buy-01
      :ARG0 (p / person
        :name (n / name :op1 "Zoë")
        :ARG0-of (f / farm-01))
      :ARG1 (p2 / pear :quant 5))

- text: '"The boat is old," Omar said.'
  tokens: >-
    "/PUNCT/`` The/DET/DT boat/NOUN/NN is=be/AUX/VBZ old/ADJ/JJ ,/PUNCT/, "/PUNCT/'' Omar/PROPN/NNP/B-PERSON
    said=say/VERB/VBD ./PUNCT/.
  dm: The q:i-h-h BV>boat; boat n:x; old a:e-p ARG1>boat; Omar named:x-c;
    ^said v_to:e-i-h-i ARG1>Omar ARG2>old
  psd: boat; is ev-w9012f1 ACT-arg>boat PAT-arg>old; old; Omar; ^said ev-w9011f1 ACT-arg>Omar EFF-arg>is
  eds: _the_q@The BV>boat; _boat_n_1@boat; _old_a_1@old ARG1>boat; named(Omar)@Omar; proper_q@Omar BV>Omar;
    ^_say_v_to@said ARG1>Omar ARG2>old
  ucca: H[U:" A[A[F:The C:boat] F:is S:old] U:, U:"~2 A:Omar P:said U:.]
  amr: |-
    (s / say-01
      :ARG0 (p / person
        :name (n / name :op1 "Omar"))
      :ARG1 (o / old
        :domain (b / boat)))

- text: Mira picked the map up and left.
  tokens: Mira/PROPN/NNP/B-PERSON picked=pick/VERB/VBD the/DET/DT map/NOUN/NN up/ADP/RP and/CCONJ/CC
    left=leave/VERB/VBD ./PUNCT/.
  dm: Mira named:x-c; ^picked v_up:e-i-i ARG1>Mira ARG2>map _and_c>left; the q:i-h-h BV>map; map n_of:x-i;
    left v:e-i-p ARG1>Mira
  psd: Mira; ^picked=pick_up ev-w9015f1 ACT-arg>Mira PAT-arg>map; map;
    and CONJ.member>picked CONJ.member>left; ^left ev-w9009f1 ACT-arg>Mira
  eds: named(Mira)@Mira; proper_q@Mira BV>Mira; _pick_v_up@picked ARG1>Mira ARG2>map; _the_q@the BV>map;
    _map_n_of@map; ^_and_c@and L-HNDL>picked R-HNDL>left; _leave_v_1@left ARG1>Mira
  ucca: H[A:Mira P:picked+up A[F:the C:map]] L:and H[A*Mira P:left U:.]
  amr: |-
    (a / and
      :op1 (p / pick-up-04
        :ARG0 (p2 / person
          :name (n / name :op1 "Mira"))
        :ARG1 (m / map))
      :op2 (l / leave-11
        :ARG0 p2))
