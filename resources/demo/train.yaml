# The demo corpus: training sentences. README.md explains the notation.
# Invented and model-labelled, so it says nothing about accuracy. The PSD frame ids are invented too.

- text: Mira sells fresh bread in Oslo.
  tokens: Mira/PROPN/NNP/B-PERSON sells=sell/VERB/VBZ fresh/ADJ/JJ bread/NOUN/NN in/ADP/IN
    Oslo/PROPN/NNP/B-GPE ./PUNCT/.
  dm: Mira named:x-c; ^sells v:e-i-p ARG1>Mira ARG2>bread; fresh a:e-p ARG1>bread; bread n:x;
    in p:e-u-i ARG1>sells ARG2>Oslo; Oslo named:x-c
  psd: Mira; ^sells ev-w9001f1 ACT-arg>Mira PAT-arg>bread LOC>Oslo; fresh; bread RSTR>fresh; Oslo
  eds: named(Mira)@Mira; proper_q@Mira BV>Mira; ^_sell_v_1@sells ARG1>Mira ARG2>bread;
    udef_q@fresh..bread BV>bread; _fresh_a_1@fresh ARG1>bread; _bread_n_1@bread;
    _in_p@in ARG1>sells ARG2>Oslo; named(Oslo)@Oslo; proper_q@Oslo BV>Oslo
  ucca: H[A:Mira P:sells A[E[S:fresh A*bread] C:bread] A[R:in C:Oslo U:.]]
  amr: |-
    (s / sell-01
      :ARG0 (p / person
        :name (n / name :op1 "Mira"))
      :ARG1 (b / bread
        :ARG1-of (f / fresh-04))
      :location (c / city
        :name (n2 / name :op1 "Oslo")))

- text: The baker opened a small shop.
  tokens: The/DET/DT baker/NOUN/NN opened=open/VERB/VBD a/DET/DT small/ADJ/JJ shop/NOUN/NN ./PUNCT/.
  dm: The q:i-h-h BV>baker; baker n:x; ^opened v_cause:e-i-p ARG1>baker ARG2>shop; a q:i-h-h BV>shop;
    small a:e-p ARG1>shop; shop n_of:x-i
  psd: baker; ^opened ev-w9003f2 ACT-arg>baker PAT-arg>shop; small; shop RSTR>small
  eds: _the_q@The BV>baker; _baker_n_1@baker; ^_open_v_cause@opened ARG1>baker ARG2>shop; _a_q@a BV>shop;
    _small_a_1@small ARG1>shop; _shop_n_of@shop
  ucca: H[A[F:The C[P:baker A:baker]] P:opened A[F:a E[S:small A*shop] C:shop U:.]]
  amr: |-
    (o / open-01
      :ARG0 (p / person
        :ARG0-of (b / bake-01))
      :ARG1 (s / shop
        :mod (s2 / small)))

- text: The shop opened on Monday.
  tokens: The/DET/DT shop/NOUN/NN opened=open/VERB/VBD on/ADP/IN Monday/PROPN/NNP/B-DATE ./PUNCT/.
  dm: The q:i-h-h BV>shop; shop n_of:x-i; ^opened v:e-i ARG1>shop; on p:e-u-i ARG1>opened ARG2>Monday;
    Monday dofw:x-c
  psd: shop; ^opened ev-w9003f1 ACT-arg>shop TWHEN>Monday; Monday
  eds: _the_q@The BV>shop; _shop_n_of@shop; ^_open_v_1@opened ARG1>shop;
    _on_p_temp@on ARG1>opened ARG2>Monday; dofw(Mon)@Monday; proper_q@Monday BV>Monday
  ucca: H[A[F:The C:shop] P:opened T[R:on C:Monday U:.]]
  amr: |-
    (o / open-01
      :ARG1 (s / shop)
      :time (d / date-entity
        :weekday (m / monday)))

- text: Omar bought three apples and two pears.
  tokens: Omar/PROPN/NNP/B-PERSON bought=buy/VERB/VBD three/NUM/CD/B-CARDINAL apples=apple/NOUN/NNS
    and/CCONJ/CC two/NUM/CD/B-CARDINAL pears=pear/NOUN/NNS ./PUNCT/.
  dm: Omar named:x-c; ^bought v:e-i-p ARG1>Omar ARG2>apples; three card:i-i-c ARG1>apples;
    apples n:x _and_c>pears; two card:i-i-c ARG1>pears; pears n:x
  psd: Omar; ^bought ev-w9002f1 ACT-arg>Omar PAT-arg>apples PAT-arg>pears; three; apples RSTR>three;
    and CONJ.member>apples CONJ.member>pears; two; pears RSTR>two
  eds: named(Omar)@Omar; proper_q@Omar BV>Omar; ^_buy_v_1@bought ARG1>Omar ARG2>and;
    udef_q@three..pears BV>and; card(3)@three ARG1>apples; udef_q@three BV>apples; _apple_n_1@apples;
    _and_c@and L-INDEX>apples R-INDEX>pears; card(2)@two ARG1>pears; udef_q@two BV>pears; _pear_n_1@pears
  ucca: H[A:Omar P:bought A[C[Q:three C:apples] N:and C[Q:two C:pears U:.]]]
  amr: |-
    (b / buy-01
      :ARG0 (p / person
        :name (n / name :op1 "Omar"))
      :ARG1 (a / and
        :op1 (a2 / apple :quant 3)
        :op2 (p2 / pear :quant 2)))

- text: Mira Holt visited Lisbon in 2019.
  tokens: Mira/PROPN/NNP/B-PERSON Holt/PROPN/NNP/I-PERSON visited=visit/VERB/VBD Lisbon/PROPN/NNP/B-GPE
    in/ADP/IN 2019/NUM/CD/B-DATE ./PUNCT/.
  dm: Mira named:x-c compound>Holt; Holt named:x-c; ^visited v:e-i-p ARG1>Holt ARG2>Lisbon; Lisbon named:x-c;
    in p:e-u-i ARG1>visited ARG2>2019; 2019 yofc:x-c
  psd: Mira=Mira; Holt NE>Mira; ^visited ev-w9004f1 ACT-arg>Holt PAT-arg>Lisbon TWHEN>2019; Lisbon; 2019
  eds: proper_q@Mira..Holt BV>Holt; compound@Mira..Holt ARG1>Holt ARG2>Mira; named(Mira)@Mira;
    proper_q@Mira BV>Mira; named(Holt)@Holt; ^_visit_v_1@visited ARG1>Holt ARG2>Lisbon; named(Lisbon)@Lisbon;
    proper_q@Lisbon BV>Lisbon; _in_p_temp@in ARG1>visited ARG2>2019; yofc(2019)@2019; proper_q@2019 BV>2019
  ucca: H[A:Mira+Holt P:visited A:Lisbon T[R:in C:2019 U:.]]
  amr: |-
    (v / visit-01
      :ARG0 (p / person
        :name (n / name :op1 "Mira" :op2 "Holt"))
      :ARG1 (c / city
        :name (n2 / name :op1 "Lisbon"))
      :time (d / date-entity :year 2019))

- text: Zoë didn't buy the boat.
  tokens: Zoë/PROPN/NNP/B-PERSON did=do/AUX/VBD n't=not/PART/RB buy/VERB/VB the/DET/DT boat/NOUN/NN ./PUNCT/.
  dm: Zoë named:x-c; ^n't=didn’t neg:e-h neg>buy; buy v:e-i-p ARG1>Zoë ARG2>boat; the q:i-h-h BV>boat;
    boat n:x
  psd: Zoë; n't=#Neg; ^buy ev-w9002f1 ACT-arg>Zoë RHEM>n't PAT-arg>boat; boat
  eds: named(Zoë)@Zoë; proper_q@Zoë BV>Zoë; ^neg@did..n't ARG1>buy; _buy_v_1@buy ARG1>Zoë ARG2>boat;
    _the_q@the BV>boat; _boat_n_1@boat
  ucca: H[A:Zoë F:did D:n't P:buy A[F:the C:boat U:.]]
  amr: |-
    (b / buy-01 :polarity -
      :ARG0 (p / person
        :name (n / name :op1 "Zoë"))
      :ARG1 (b2 / boat))

- text: She does not like coffee.
  tokens: She/PRON/PRP does=do/AUX/VBZ not/PART/RB like/VERB/VB coffee/NOUN/NN ./PUNCT/.
  dm: She pron:x; ^not neg:e-h neg>like; like v:e-i-p ARG1>She ARG2>coffee; coffee n:x
  psd: She=#PersPron; not=#Neg; ^like ev-w9007f1 ACT-arg>She RHEM>not PAT-arg>coffee; coffee
  eds: pron@She; pronoun_q@She BV>She; ^neg@not ARG1>like; _like_v_1@like ARG1>She ARG2>coffee;
    _coffee_n_1@coffee; udef_q@coffee BV>coffee
  ucca: H[A:She F:does D:not S:like A:coffee U:.]
  amr: |-
    (l / like-01 :polarity -
      :ARG0 (s / she)
      :ARG1 (c / coffee))

- text: Omar's sister painted the garden door.
  tokens: Omar/PROPN/NNP/B-PERSON 's/PART/POS sister/NOUN/NN painted=paint/VERB/VBD the/DET/DT garden/NOUN/NN
    door/NOUN/NN ./PUNCT/.
  dm: Omar named:x-c poss>sister; sister n_of:x-i; ^painted v:e-i-p ARG1>sister ARG2>door;
    the q:i-h-h BV>door; garden n:x compound>door; door n:x
  psd: Omar; sister APP>Omar; ^painted ev-w9006f1 ACT-arg>sister PAT-arg>door; garden; door RSTR>garden
  eds: named(Omar)@Omar; proper_q@Omar BV>Omar; def_explicit_q@'s BV>sister; poss@'s ARG1>sister ARG2>Omar;
    _sister_n_of@sister; ^_paint_v_1@painted ARG1>sister ARG2>door; _the_q@the BV>door;
    compound@garden..door ARG1>door ARG2>garden; _garden_n_1@garden; udef_q@garden BV>garden; _door_n_1@door
  ucca: H[A[A[C:Omar R:'s] S:sister A:sister] P:painted A[F:the E:garden C:door U:.]]
  amr: |-
    (p / paint-03
      :ARG0 (p2 / person
        :ARG0-of (h / have-rel-role-91
          :ARG1 (p3 / person
            :name (n / name :op1 "Omar"))
          :ARG2 (s / sister)))
      :ARG1 (d / door
        :mod (g / garden)))

- text: They sell apples, pears and plums.
  tokens: They/PRON/PRP sell/VERB/VBP apples=apple/NOUN/NNS ,/PUNCT/, pears=pear/NOUN/NNS and/CCONJ/CC
    plums=plum/NOUN/NNS ./PUNCT/.
  dm: They pron:x; ^sell v:e-i-p ARG1>They ARG2>apples; apples n:x conj>pears; pears n:x _and_c>plums;
    plums n:x
  psd: They=#PersPron; ^sell ev-w9001f1 ACT-arg>They PAT-arg>apples PAT-arg>pears PAT-arg>plums; apples;
    pears; and CONJ.member>apples CONJ.member>pears CONJ.member>plums; plums
  eds: pron@They; pronoun_q@They BV>They; ^_sell_v_1@sell ARG1>They ARG2>pears..plums;
    udef_q@apples..plums BV>pears..plums; _apple_n_1@apples; udef_q@apples BV>apples;
    implicit_conj@pears..plums L-INDEX>apples R-INDEX>and; udef_q@pears..plums BV>and; _pear_n_1@pears;
    udef_q@pears BV>pears; _and_c@and L-INDEX>pears R-INDEX>plums; _plum_n_1@plums; udef_q@plums BV>plums
  ucca: H[A:They P:sell A[C:apples U:, C:pears N:and C:plums U:.]]
  amr: |-
    (s / sell-01
      :ARG0 (t / they)
      :ARG1 (a / and
        :op1 (a2 / apple)
        :op2 (p / pear)
        :op3 (p2 / plum)))

- text: Omar, the baker, likes tea.
  tokens: Omar/PROPN/NNP/B-PERSON ,/PUNCT/, the/DET/DT baker/NOUN/NN ,/PUNCT/, likes=like/VERB/VBZ tea/NOUN/NN
    ./PUNCT/.
  dm: Omar named:x-c; the q:i-h-h BV>baker; baker n:x appos>Omar; ^likes v:e-i-p ARG1>Omar ARG2>tea; tea n:x
  psd: Omar; ,=#Comma APPS.member>Omar APPS.member>baker; baker;
    ^likes ev-w9007f1 ACT-arg>Omar ACT-arg>baker PAT-arg>tea; tea
  eds: appos@Omar..baker ARG1>Omar ARG2>baker; named(Omar)@Omar; proper_q@Omar BV>Omar; _the_q@the BV>baker;
    _baker_n_1@baker; ^_like_v_1@likes ARG1>Omar ARG2>tea; _tea_n_1@tea; udef_q@tea BV>tea
  ucca: H[A[C:Omar U:, E[F:the C[P:baker A:baker]]] U:,~2 S:likes A:tea U:.]
  amr: |-
    (l / like-01
      :ARG0 (p / person
        :name (n / name :op1 "Omar")
        :ARG0-of (b / bake-01))
      :ARG1 (t / tea))

- text: Mira wants to visit Malmö.
  tokens: Mira/PROPN/NNP/B-PERSON wants=want/VERB/VBZ to/PART/TO visit/VERB/VB Malmö/PROPN/NNP/B-GPE ./PUNCT/.
  dm: Mira named:x-c; ^wants v:e-i-h ARG1>Mira ARG2>visit; visit v:e-i-p ARG1>Mira ARG2>Malmö; Malmö named:x-c
  psd: Mira; ^wants ev-w9008f1 ACT-arg>Mira PAT-arg>visit; visit ev-w9004f1 ACT-arg>Mira PAT-arg>Malmö; Malmö
  eds: named(Mira)@Mira; proper_q@Mira BV>Mira; ^_want_v_1@wants ARG1>Mira ARG2>visit;
    _visit_v_1@visit ARG1>Mira ARG2>Malmö; named(Malmö)@Malmö; proper_q@Malmö BV>Malmö
  ucca: H[A:Mira D:wants F:to P:visit A:Malmö U:.]
  amr: |-
    (w / want-01
      :ARG0 (p / person
        :name (n / name :op1 "Mira"))
      :ARG1 (v / visit-01
        :ARG0 p
        :ARG1 (c / city
          :name (n2 / name :op1 "Malmö"))))

- text: Omar baked bread and sold cheese.
  tokens: Omar/PROPN/NNP/B-PERSON baked=bake/VERB/VBD bread/NOUN/NN and/CCONJ/CC sold=sell/VERB/VBD
    cheese/NOUN/NN ./PUNCT/.
  dm: Omar named:x-c; ^baked v_cause:e-i-p ARG1>Omar ARG2>bread _and_c>sold; bread n:x;
    sold v:e-i-p ARG1>Omar ARG2>cheese; cheese n:x
  psd: Omar; ^baked ev-w9005f1 ACT-arg>Omar PAT-arg>bread; bread; and CONJ.member>baked CONJ.member>sold;
    ^sold ev-w9001f1 ACT-arg>Omar PAT-arg>cheese; cheese
  eds: named(Omar)@Omar; proper_q@Omar BV>Omar; _bake_v_cause@baked ARG1>Omar ARG2>bread; _bread_n_1@bread;
    udef_q@bread BV>bread; ^_and_c@and L-HNDL>baked R-HNDL>sold; _sell_v_1@sold ARG1>Omar ARG2>cheese;
    _cheese_n_1@cheese; udef_q@cheese BV>cheese
  ucca: H[A:Omar P:baked A:bread] L:and H[A*Omar P:sold A:cheese U:.]
  amr: |-
    (a / and
      :op1 (b / bake-01
        :ARG0 (p / person
          :name (n / name :op1 "Omar"))
        :ARG1 (b2 / bread))
      :op2 (s / sell-01
        :ARG0 p
        :ARG1 (c / cheese)))

- text: The children left because the shop closed.
  tokens: The/DET/DT children=child/NOUN/NNS left=leave/VERB/VBD because/SCONJ/IN the/DET/DT shop/NOUN/NN
    closed=close/VERB/VBD ./PUNCT/.
  dm: The q:i-h-h BV>children; children n:x; left v:e-i-p ARG1>children;
    ^because x:e-h-h ARG1>left ARG2>closed; the q:i-h-h BV>shop; shop n_of:x-i; closed v:e-i ARG1>shop
  psd: children; ^left ev-w9009f1 ACT-arg>children CAUS>closed; shop; closed ev-w9016f1 ACT-arg>shop
  eds: _the_q@The BV>children; _child_n_1@children; _leave_v_1@left ARG1>children;
    ^_because_x@because ARG1>left ARG2>closed; _the_q@the BV>shop; _shop_n_of@shop;
    _close_v_1@closed ARG1>shop
  ucca: H[A[F:The C:children] P:left] L:because H[A[F:the C:shop] P:closed U:.]
  amr: |-
    (l / leave-11
      :ARG0 (c / child)
      :ARG1-of (c2 / cause-01
        :ARG0 (c3 / close-01
          :ARG1 (s / shop))))

- text: '"The tea is fresh," Zoë said.'
  tokens: >-
    "/PUNCT/`` The/DET/DT tea/NOUN/NN is=be/AUX/VBZ fresh/ADJ/JJ ,/PUNCT/, "/PUNCT/'' Zoë/PROPN/NNP/B-PERSON
    said=say/VERB/VBD ./PUNCT/.
  dm: The q:i-h-h BV>tea; tea n:x; fresh a:e-p ARG1>tea; Zoë named:x-c; ^said v_to:e-i-h-i ARG1>Zoë ARG2>fresh
  psd: tea; is ev-w9012f1 ACT-arg>tea PAT-arg>fresh; fresh; Zoë; ^said ev-w9011f1 ACT-arg>Zoë EFF-arg>is
  eds: _the_q@The BV>tea; _tea_n_1@tea; _fresh_a_1@fresh ARG1>tea; named(Zoë)@Zoë; proper_q@Zoë BV>Zoë;
    ^_say_v_to@said ARG1>Zoë ARG2>fresh
  ucca: H[U:" A[A[F:The C:tea] F:is S:fresh] U:, U:"~2 A:Zoë P:said U:.]
  amr: |-
    (s / say-01
      :ARG0 (p / person
        :name (n / name :op1 "Zoë"))
      :ARG1 (f / fresh-04
        :ARG1 (t / tea)))

- text: Pick the red apples up.
  tokens: Pick/VERB/VB the/DET/DT red/ADJ/JJ apples=apple/NOUN/NNS up/ADP/RP ./PUNCT/.
  dm: ^Pick v_up:e-i-i ARG2>apples; the q:i-h-h BV>apples; red a:i-i ARG1>apples; apples n:x
  psd: ^Pick=pick_up ev-w9015f1 PAT-arg>apples; red; apples RSTR>red
  eds: pron@Pick..up; pronoun_q@Pick..up BV>Pick..up; ^_pick_v_up@Pick ARG1>Pick..up ARG2>apples;
    _the_q@the BV>apples; _red_a_1@red ARG1>apples; _apple_n_1@apples
  ucca: H[P:Pick+up A[F:the E[S:red A*apples] C:apples] U:.]
  amr: |-
    (p / pick-up-04 :mode imperative
      :ARG0 (y / you)
      :ARG1 (a / apple
        :ARG1-of (r / red-02)))

- text: The old-fashioned lamp costs $40.
  tokens: The/DET/DT old-fashioned/ADJ/JJ lamp/NOUN/NN costs=cost/VERB/VBZ $/SYM/$ 40/NUM/CD/B-MONEY ./PUNCT/.
  dm: The q:i-h-h BV>lamp; old-fashioned a:e-p ARG1>lamp; lamp n:x; ^costs v:e-i-i ARG1>lamp ARG2>$; $ n:x;
    40 card:i-i-c ARG1>$
  psd: old-fashioned; lamp RSTR>old-fashioned; ^costs ev-w9017f1 ACT-arg>lamp EXT-arg>$; $ RSTR>40; 40
  eds: _the_q@The BV>lamp; _old-fashioned_a_1@old-fashioned ARG1>lamp; _lamp_n_1@lamp;
    ^_cost_v_1@costs ARG1>lamp ARG2>$; udef_q@$..40 BV>$; _dollar_n_1@$; card(40)@40 ARG1>$
  ucca: H[A[F:The E[S:old-fashioned A*lamp] C:lamp] S:costs A[C:$ Q:40 U:.]]
  amr: |-
    (c / cost-01
      :ARG1 (l / lamp
        :mod (o / old-fashioned))
      :ARG2 (m / monetary-quantity :quant 40
        :unit (d / dollar)))

- text: Omar Reyes arrived on May 4.
  tokens: Omar/PROPN/NNP/B-PERSON Reyes/PROPN/NNP/I-PERSON arrived=arrive/VERB/VBD on/ADP/IN
    May/PROPN/NNP/B-DATE 4/NUM/CD/I-DATE ./PUNCT/.
  dm: Omar named:x-c compound>Reyes; Reyes named:x-c; ^arrived v:e-i ARG1>Reyes;
    on p:e-u-i ARG1>arrived ARG2>4; May mofy:x-c of>4; 4 dofm:x-c
  psd: Omar=Omar; Reyes NE>Omar; ^arrived ev-w9010f1 ACT-arg>Reyes TWHEN>May; May RSTR>4; 4
  eds: proper_q@Omar..Reyes BV>Reyes; compound@Omar..Reyes ARG1>Reyes ARG2>Omar; named(Omar)@Omar;
    proper_q@Omar BV>Omar; named(Reyes)@Reyes; ^_arrive_v_1@arrived ARG1>Reyes;
    _on_p_temp@on ARG1>arrived ARG2>4; mofy(May)@May; def_explicit_q@May BV>4; of_p@May ARG1>4 ARG2>May;
    def_implicit_q@May BV>May; dofm(4)@4
  ucca: H[A:Omar+Reyes P:arrived T[R:on C:May E:4 U:.]]
  amr: |-
    (a / arrive-01
      :ARG1 (p / person
        :name (n / name :op1 "Omar" :op2 "Reyes"))
      :time (d / date-entity :month 5 :day 4))

- text: Mira left her map in the boat.
  tokens: Mira/PROPN/NNP/B-PERSON left=leave/VERB/VBD her/PRON/PRP$ map/NOUN/NN in/ADP/IN the/DET/DT
    boat/NOUN/NN ./PUNCT/.
  dm: Mira named:x-c; ^left v:e-i-p ARG1>Mira ARG2>map; her q:i-h-h poss>map; map n_of:x-i;
    in p:e-u-i ARG1>left ARG2>boat; the q:i-h-h BV>boat; boat n:x
  psd: Mira; ^left ev-w9009f2 ACT-arg>Mira PAT-arg>map LOC-arg>boat; her=#PersPron; map APP>her; boat
  eds: named(Mira)@Mira; proper_q@Mira BV>Mira; ^_leave_v_1@left ARG1>Mira ARG2>map; pron@her;
    pronoun_q@her BV>her; def_explicit_q@her BV>map; poss@her ARG1>map ARG2>her; _map_n_of@map;
    _in_p@in ARG1>left ARG2>boat; _the_q@the BV>boat; _boat_n_1@boat
  ucca: H[A:Mira P:left A[E[S:her A*map] C:map] A[R:in F:the C:boat U:.]]
  amr: |-
    (l / leave-12
      :ARG0 (p / person
        :name (n / name :op1 "Mira"))
      :ARG1 (m / map
        :poss p)
      :location (b / boat))

- text: He left Oslo on Friday.
  tokens: He/PRON/PRP left=leave/VERB/VBD Oslo/PROPN/NNP/B-GPE on/ADP/IN Friday/PROPN/NNP/B-DATE ./PUNCT/.
  dm: He pron:x; ^left v:e-i-p ARG1>He ARG2>Oslo; Oslo named:x-c; on p:e-u-i ARG1>left ARG2>Friday;
    Friday dofw:x-c
  psd: He=#PersPron; ^left ev-w9009f1 ACT-arg>He DIR1-arg>Oslo TWHEN>Friday; Oslo; Friday
  eds: pron@He; pronoun_q@He BV>He; ^_leave_v_1@left ARG1>He ARG2>Oslo; named(Oslo)@Oslo;
    proper_q@Oslo BV>Oslo; _on_p_temp@on ARG1>left ARG2>Friday; dofw(Fri)@Friday; proper_q@Friday BV>Friday
  ucca: H[A:He P:left A:Oslo T[R:on C:Friday U:.]]
  amr: |-
    (l / leave-11
      :ARG0 (h / he)
      :ARG1 (c / city
        :name (n / name :op1 "Oslo"))
      :time (d / date-entity
        :weekday (f / friday)))

- text: Zoë can paint the old boat.
  tokens: Zoë/PROPN/NNP/B-PERSON can/AUX/MD paint/VERB/VB the/DET/DT old/ADJ/JJ boat/NOUN/NN ./PUNCT/.
  dm: Zoë named:x-c; ^can v_modal:e-h ARG1>paint; paint v:e-i-p ARG1>Zoë ARG2>boat; the q:i-h-h BV>boat;
    old a:e-p ARG1>boat; boat n:x
  psd: Zoë; ^paint ev-w9006f1 ACT-arg>Zoë PAT-arg>boat; old; boat RSTR>old
  eds: named(Zoë)@Zoë; proper_q@Zoë BV>Zoë; ^_can_v_modal@can ARG1>paint; _paint_v_1@paint ARG1>Zoë ARG2>boat;
    _the_q@the BV>boat; _old_a_1@old ARG1>boat; _boat_n_1@boat
  ucca: H[A:Zoë D:can P:paint A[F:the E[S:old A*boat] C:boat U:.]]
  amr: |-
    (p / possible-01
      :ARG1 (p2 / paint-03
        :ARG0 (p3 / person
          :name (n / name :op1 "Zoë"))
        :ARG1 (b / boat
          :mod (o / old))))

- text: Birch Mills sells coffee in Lisbon.
  tokens: Birch/PROPN/NNP/B-ORG Mills/PROPN/NNP/I-ORG sells=sell/VERB/VBZ coffee/NOUN/NN in/ADP/IN
    Lisbon/PROPN/NNP/B-GPE ./PUNCT/.
  dm: Birch named:x-c compound>Mills; Mills named:x-c; ^sells v:e-i-p ARG1>Mills ARG2>coffee; coffee n:x;
    in p:e-u-i ARG1>sells ARG2>Lisbon; Lisbon named:x-c
  psd: Birch=Birch; Mills NE>Birch; ^sells ev-w9001f1 ACT-arg>Mills PAT-arg>coffee LOC>Lisbon; coffee; Lisbon
  eds: proper_q@Birch..Mills BV>Mills; compound@Birch..Mills ARG1>Mills ARG2>Birch; named(Birch)@Birch;
    proper_q@Birch BV>Birch; named(Mills)@Mills; ^_sell_v_1@sells ARG1>Mills ARG2>coffee; _coffee_n_1@coffee;
    udef_q@coffee BV>coffee; _in_p@in ARG1>sells ARG2>Lisbon; named(Lisbon)@Lisbon; proper_q@Lisbon BV>Lisbon
  ucca: H[A:Birch+Mills P:sells A:coffee A[R:in C:Lisbon U:.]]
  amr: |-
    (s / sell-01
      :ARG0 (c / company
        :name (n / name :op1 "Birch" :op2 "Mills"))
      :ARG1 (c2 / coffee)
      :location (c3 / city
        :name (n2 / name :op1 "Lisbon")))

- text: Mira visited Omar in Malmö.
  tokens: Mira/PROPN/NNP/B-PERSON visited=visit/VERB/VBD Omar/PROPN/NNP/B-PERSON in/ADP/IN
    Malmö/PROPN/NNP/B-GPE ./PUNCT/.
  dm: Mira named:x-c; ^visited v:e-i-p ARG1>Mira ARG2>Omar; Omar named:x-c;
    in p:e-u-i ARG1>visited ARG2>Malmö; Malmö named:x-c
  psd: Mira; ^visited ev-w9004f1 ACT-arg>Mira PAT-arg>Omar LOC>Malmö; Omar; Malmö
  eds: named(Mira)@Mira; proper_q@Mira BV>Mira; ^_visit_v_1@visited ARG1>Mira ARG2>Omar; named(Omar)@Omar;
    proper_q@Omar BV>Omar; _in_p@in ARG1>visited ARG2>Malmö; named(Malmö)@Malmö; proper_q@Malmö BV>Malmö
  ucca: H[A:Mira P:visited A:Omar A[R:in C:Malmö U:.]]
  amr: |-
    (v / visit-01
      :ARG0 (p / person
        :name (n / name :op1 "Mira"))
      :ARG1 (p2 / person
        :name (n2 / name :op1 "Omar"))
      :location (c / city
        :name (n3 / name :op1 "Malmö")))

- text: The farmer is Mira's friend.
  tokens: The/DET/DT farmer/NOUN/NN is=be/AUX/VBZ Mira/PROPN/NNP/B-PERSON 's/PART/POS friend/NOUN/NN ./PUNCT/.
  dm: The q:i-h-h BV>farmer; farmer n:x; ^is=is v_id:e-p-i ARG1>farmer ARG2>friend;
    Mira named:x-c poss>friend; friend n:x
  psd: farmer; ^is ev-w9012f1 ACT-arg>farmer PAT-arg>friend; Mira; friend APP>Mira
  eds: _the_q@The BV>farmer; _farmer_n_1@farmer; ^_be_v_id@is ARG1>farmer ARG2>friend; named(Mira)@Mira;
    proper_q@Mira BV>Mira; def_explicit_q@'s BV>friend; poss@'s ARG1>friend ARG2>Mira; _friend_n_1@friend
  ucca: H[A[F:The C[P:farmer A:farmer]] F:is A[C:Mira R:'s] S:friend U:.]
  amr: |-
    (h / have-rel-role-91
      :ARG0 (p / person
        :ARG0-of (f / farm-01))
      :ARG1 (p2 / person
        :name (n / name :op1 "Mira"))
      :ARG2 (f2 / friend))

- text: Omar sang, but the children slept.
  tokens: Omar/PROPN/NNP/B-PERSON sang=sing/VERB/VBD ,/PUNCT/, but/CCONJ/CC the/DET/DT children=child/NOUN/NNS
    slept=sleep/VERB/VBD ./PUNCT/.
  dm: Omar named:x-c; ^sang v:e-i-p ARG1>Omar _but_c>slept; the q:i-h-h BV>children; children n:x;
    slept v:e-i ARG1>children
  psd: Omar; ^sang ev-w9014f1 ACT-arg>Omar; but ADVS.member>sang ADVS.member>slept; children;
    ^slept ev-w9013f1 ACT-arg>children
  eds: named(Omar)@Omar; proper_q@Omar BV>Omar; _sing_v_1@sang ARG1>Omar;
    ^_but_c@but L-HNDL>sang R-HNDL>slept; _the_q@the BV>children; _child_n_1@children;
    _sleep_v_1@slept ARG1>children
  ucca: H[A:Omar P:sang] U:, L:but H[A[F:the C:children] P:slept U:.]
  amr: |-
    (c / contrast-01
      :ARG1 (s / sing-01
        :ARG0 (p / person
          :name (n / name :op1 "Omar")))
      :ARG2 (s2 / sleep-01
        :ARG0 (c2 / child)))

- text: Did the farmer sell 12 boats?
  tokens: Did=do/AUX/VBD the/DET/DT farmer/NOUN/NN sell/VERB/VB 12/NUM/CD/B-CARDINAL boats=boat/NOUN/NNS
    ?/PUNCT/.
  dm: the q:i-h-h BV>farmer; farmer n:x; ^sell v:e-i-p ARG1>farmer ARG2>boats; 12 card:i-i-c ARG1>boats;
    boats n:x
  psd: farmer; ^sell ev-w9001f1 ACT-arg>farmer PAT-arg>boats; 12; boats RSTR>12
  eds: _the_q@the BV>farmer; _farmer_n_1@farmer; ^_sell_v_1@sell ARG1>farmer ARG2>boats;
    card(12)@12 ARG1>boats; udef_q@12 BV>boats; _boat_n_1@boats
  ucca: H[F:Did A[F:the C[P:farmer A:farmer]] P:sell A[Q:12 C:boats U:?]]
  amr: |-
    (s / sell-01
      :ARG0 (p / person
        :ARG0-of (f / farm-01))
      :ARG1 (b / boat :quant 12)
      :polarity (a / amr-unknown))

- text: The boat was painted by Zoë.
  tokens: The/DET/DT boat/NOUN/NN was=be/AUX/VBD painted=paint/VERB/VBN by/ADP/IN Zoë/PROPN/NNP/B-PERSON
    ./PUNCT/.
  dm: The q:i-h-h BV>boat; boat n:x; ^painted v:e-i-p ARG1>Zoë ARG2>boat; Zoë named:x-c
  psd: boat; ^painted ev-w9006f1 ACT-arg>Zoë PAT-arg>boat; Zoë
  eds: _the_q@The BV>boat; _boat_n_1@boat; ^_paint_v_1@painted ARG1>Zoë ARG2>boat; named(Zoë)@Zoë;
    proper_q@Zoë BV>Zoë
  ucca: H[A[F:The C:boat] F:was P:painted A[R:by C:Zoë U:.]]
  amr: |-
    (p / paint-03
      :ARG0 (p2 / person
        :name (n / name :op1 "Zoë"))
      :ARG1 (b / boat))

- text: She likes the bread that Omar baked.
  tokens: She/PRON/PRP likes=like/VERB/VBZ the/DET/DT bread/NOUN/NN that/PRON/WDT Omar/PROPN/NNP/B-PERSON
    baked=bake/VERB/VBD ./PUNCT/.
  dm: She pron:x; ^likes v:e-i-p ARG1>She ARG2>bread; the q:i-h-h BV>bread; bread n:x; Omar named:x-c;
    baked v_cause:e-i-p ARG1>Omar ARG2>bread
  psd: She=#PersPron; ^likes ev-w9007f1 ACT-arg>She PAT-arg>bread; bread RSTR>baked; that; Omar;
    baked ev-w9005f1 ACT-arg>Omar PAT-arg>that
  eds: pron@She; pronoun_q@She BV>She; ^_like_v_1@likes ARG1>She ARG2>bread; _the_q@the BV>bread;
    _bread_n_1@bread; named(Omar)@Omar; proper_q@Omar BV>Omar; _bake_v_cause@baked ARG1>Omar ARG2>bread
  ucca: H[A:She S:likes A[F:the C:bread E[R:that A:Omar P:baked A*bread U:.]]]
  amr: |-
    (l / like-01
      :ARG0 (s / she)
      :ARG1 (b / bread
        :ARG1-of (b2 / bake-01
          :ARG0 (p / person
            :name (n / name :op1 "Omar")))))

- text: They didn't open the tea shop today.
  tokens: They/PRON/PRP did=do/AUX/VBD n't=not/PART/RB open/VERB/VB the/DET/DT tea/NOUN/NN shop/NOUN/NN
    today/NOUN/NN/B-DATE ./PUNCT/.
  dm: They pron:x; ^n't=didn’t neg:e-h neg>open; open v_cause:e-i-p ARG1>They ARG2>shop; the q:i-h-h BV>shop;
    tea n:x compound>shop; shop n_of:x-i; today time_n:x loc>open
  psd: They=#PersPron; n't=#Neg; ^open ev-w9003f2 ACT-arg>They RHEM>n't PAT-arg>shop TWHEN>today; tea;
    shop RSTR>tea; today
  eds: pron@They; pronoun_q@They BV>They; ^neg@did..n't ARG1>open; _open_v_cause@open ARG1>They ARG2>shop;
    _the_q@the BV>shop; compound@tea..shop ARG1>shop ARG2>tea; _tea_n_1@tea; udef_q@tea BV>tea;
    _shop_n_of@shop; time_n@today; def_implicit_q@today BV>today; _today_a_1@today ARG1>today;
    loc_nonsp@today ARG1>open ARG2>today
  ucca: H[A:They F:did D:n't P:open A[F:the E:tea C:shop] T:today U:.]
  amr: |-
    (o / open-01 :polarity -
      :ARG0 (t / they)
      :ARG1 (s / shop
        :mod (t2 / tea))
      :time (t3 / today))

- text: The Danish farmer wants to buy two lamps.
  tokens: The/DET/DT Danish/ADJ/JJ/B-NORP farmer/NOUN/NN wants=want/VERB/VBZ to/PART/TO buy/VERB/VB
    two/NUM/CD/B-CARDINAL lamps=lamp/NOUN/NNS ./PUNCT/.
  dm: The q:i-h-h BV>farmer; Danish=Danish a:e-p ARG1>farmer; farmer n:x; ^wants v:e-i-h ARG1>farmer ARG2>buy;
    buy v:e-i-p ARG1>farmer ARG2>lamps; two card:i-i-c ARG1>lamps; lamps n:x
  psd: Danish; farmer RSTR>Danish; ^wants ev-w9008f1 ACT-arg>farmer PAT-arg>buy;
    buy ev-w9002f1 ACT-arg>farmer PAT-arg>lamps; two; lamps RSTR>two
  eds: _the_q@The BV>farmer; _danish_a_1@Danish ARG1>farmer; _farmer_n_1@farmer;
    ^_want_v_1@wants ARG1>farmer ARG2>buy; _buy_v_1@buy ARG1>farmer ARG2>lamps; card(2)@two ARG1>lamps;
    udef_q@two BV>lamps; _lamp_n_1@lamps
  ucca: H[A[F:The E[S:Danish A*farmer] C[P:farmer A:farmer]] D:wants F:to P:buy A[Q:two C:lamps U:.]]
  amr: |-
    (w / want-01
      :ARG0 (p / person
        :ARG0-of (f / farm-01)
        :mod (c / country
          :name (n / name :op1 "Denmark")))
      :ARG1 (b / buy-01
        :ARG0 p
        :ARG1 (l / lamp :quant 2)))

- text: Zoë smiled when her friend arrived.
  tokens: Zoë/PROPN/NNP/B-PERSON smiled=smile/VERB/VBD when/SCONJ/WRB her/PRON/PRP$ friend/NOUN/NN
    arrived=arrive/VERB/VBD ./PUNCT/.
  dm: Zoë named:x-c; smiled v:e-i-p ARG1>Zoë; ^when x:e-h-h ARG1>smiled ARG2>arrived; her q:i-h-h poss>friend;
    friend n:x; arrived v:e-i ARG1>friend
  psd: Zoë; ^smiled ev-w9018f1 ACT-arg>Zoë TWHEN>arrived; her=#PersPron; friend APP>her;
    arrived ev-w9010f1 ACT-arg>friend
  eds: named(Zoë)@Zoë; proper_q@Zoë BV>Zoë; _smile_v_1@smiled ARG1>Zoë;
    ^_when_x_subord@when ARG1>smiled ARG2>arrived; pron@her; pronoun_q@her BV>her;
    def_explicit_q@her BV>friend; poss@her ARG1>friend ARG2>her; _friend_n_1@friend;
    _arrive_v_1@arrived ARG1>friend
  ucca: H[A:Zoë P:smiled] L:when H[A[A:her S:friend A:friend] P:arrived U:.]
  amr: |-
    (s / smile-01
      :ARG0 (p / person
        :name (n / name :op1 "Zoë"))
      :time (a / arrive-01
        :ARG1 (p2 / person
          :ARG0-of (h / have-rel-role-91
            :ARG1 p
            :ARG2 (f / friend)))))

- text: The bread, Omar said, is old.
  tokens: The/DET/DT bread/NOUN/NN ,/PUNCT/, Omar/PROPN/NNP/B-PERSON said=say/VERB/VBD ,/PUNCT/, is=be/AUX/VBZ
    old/ADJ/JJ ./PUNCT/.
  dm: The q:i-h-h BV>bread; bread n:x; Omar named:x-c; ^said v_to:e-i-h-i ARG1>Omar ARG2>old;
    old a:e-p ARG1>bread
  psd: bread; Omar; ^said ev-w9011f1 ACT-arg>Omar EFF-arg>is; is ev-w9012f1 ACT-arg>bread PAT-arg>old; old
  eds: _the_q@The BV>bread; _bread_n_1@bread; named(Omar)@Omar; proper_q@Omar BV>Omar;
    ^_say_v_to@said ARG1>Omar ARG2>old; _old_a_1@old ARG1>bread
  ucca: H[A[A[F:The C:bread] F:is S:old U:.] U:, A:Omar P:said U:,~2]
  amr: |-
    (s / say-01
      :ARG0 (p / person
        :name (n / name :op1 "Omar"))
      :ARG1 (o / old
        :domain (b / bread)))

- text: He closed the shop in March.
  tokens: He/PRON/PRP closed=close/VERB/VBD the/DET/DT shop/NOUN/NN in/ADP/IN March/PROPN/NNP/B-DATE ./PUNCT/.
  dm: He pron:x; ^closed v_cause:e-i-p ARG1>He ARG2>shop; the q:i-h-h BV>shop; shop n_of:x-i;
    in p:e-u-i ARG1>closed ARG2>March; March mofy:x-c
  psd: He=#PersPron; ^closed ev-w9016f2 ACT-arg>He PAT-arg>shop TWHEN>March; shop; March
  eds: pron@He; pronoun_q@He BV>He; ^_close_v_cause@closed ARG1>He ARG2>shop; _the_q@the BV>shop;
    _shop_n_of@shop; _in_p_temp@in ARG1>closed ARG2>March; mofy(Mar)@March; proper_q@March BV>March
  ucca: H[A:He P:closed A[F:the C:shop] T[R:in C:March U:.]]
  amr: |-
    (c / close-01
      :ARG0 (h / he)
      :ARG1 (s / shop)
      :time (d / date-entity :month 3))
