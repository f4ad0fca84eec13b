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
