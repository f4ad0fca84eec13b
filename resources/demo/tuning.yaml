# The demo corpus: validation set (ii), for the search and the ensembles. README.md explains the notation.
# Invented and model-labelled, so it says nothing about accuracy. The PSD frame ids are invented too.

- text: Mira Reyes left Malmö in 2021.
  tokens: Mira/PROPN/NNP/B-PERSON Reyes/PROPN/NNP/I-PERSON left=leave/VERB/VBD Malmö/PROPN/NNP/B-GPE in/ADP/IN
    2021/NUM/CD/B-DATE ./PUNCT/.
  dm: Mira named:x-c compound>Reyes; Reyes named:x-c; ^left v:e-i-p ARG1>Reyes ARG2>Malmö; Malmö named:x-c;
    in p:e-u-i ARG1>left ARG2>2021; 2021 yofc:x-c
  psd: Mira=Mira; Reyes NE>Mira; ^left ev-w9009f1 ACT-arg>Reyes DIR1-arg>Malmö TWHEN>2021; Malmö; 2021
  eds: proper_q@Mira..Reyes BV>Reyes; compound@Mira..Reyes ARG1>Reyes ARG2>Mira; named(Mira)@Mira;
    proper_q@Mira BV>Mira; named(Reyes)@Reyes; ^_leave_v_1@left ARG1>Reyes ARG2>Malmö; named(Malmö)@Malmö;
    proper_q@Malmö BV>Malmö; _in_p_temp@in ARG1>left ARG2>2021; yofc(2021)@2021; proper_q@2021 BV>2021
  ucca: H[A:Mira+Reyes P:left A:Malmö T[R:in C:2021 U:.]]
  amr: |-
    (l / leave-11
      :ARG0 (p / person
        :name (n / name :op1 "Mira" :op2 "Reyes"))
      :ARG1 (c / city
        :name (n2 / name :op1 "Malmö"))
      :time (d / date-entity :year 2021))

- text: The baker likes apples and plums.
  tokens: The/DET/DT baker/NOUN/NN likes=like/VERB/VBZ apples=apple/NOUN/NNS and/CCONJ/CC plums=plum/NOUN/NNS
    ./PUNCT/.
  dm: The q:i-h-h BV>baker; baker n:x; ^likes v:e-i-p ARG1>baker ARG2>apples; apples n:x _and_c>plums;
    plums n:x
  psd: baker; ^likes ev-w9007f1 ACT-arg>baker PAT-arg>apples PAT-arg>plums; apples;
    and CONJ.member>apples CONJ.member>plums; plums
  eds: _the_q@The BV>baker; _baker_n_1@baker; ^_like_v_1@likes ARG1>baker ARG2>and;
    udef_q@apples..plums BV>and; _apple_n_1@apples; udef_q@apples BV>apples;
    _and_c@and L-INDEX>apples R-INDEX>plums; _plum_n_1@plums; udef_q@plums BV>plums
  ucca: H[A[F:The C[P:baker A:baker]] S:likes A[C:apples N:and C:plums U:.]]
  amr: |-
    (l / like-01
      :ARG0 (p / person
        :ARG0-of (b / bake-01))
      :ARG1 (a / and
        :op1 (a2 / apple)
        :op2 (p2 / plum)))

- text: He painted Zoë's small boat.
  tokens: He/PRON/PRP painted=paint/VERB/VBD Zoë/PROPN/NNP/B-PERSON 's/PART/POS small/ADJ/JJ boat/NOUN/NN
    ./PUNCT/.
  dm: He pron:x; ^painted v:e-i-p ARG1>He ARG2>boat; Zoë named:x-c poss>boat; small a:e-p ARG1>boat; boat n:x
  psd: He=#PersPron; ^painted ev-w9006f1 ACT-arg>He PAT-arg>boat; Zoë; small; boat APP>Zoë RSTR>small
  eds: pron@He; pronoun_q@He BV>He; ^_paint_v_1@painted ARG1>He ARG2>boat; named(Zoë)@Zoë;
    proper_q@Zoë BV>Zoë; def_explicit_q@'s BV>boat; poss@'s ARG1>boat ARG2>Zoë; _small_a_1@small ARG1>boat;
    _boat_n_1@boat
  ucca: H[A:He P:painted A[E[A:Zoë S:'s A*boat] E[S:small A*boat] C:boat U:.]]
  amr: |-
    (p / paint-03
      :ARG0 (h / he)
      :ARG1 (b / boat
        :mod (s / small)
        :poss (p2 / person
          :name (n / name :op1 "Zoë"))))

- text: The children smiled because Omar sang.
  tokens: The/DET/DT children=child/NOUN/NNS smiled=smile/VERB/VBD because/SCONJ/IN Omar/PROPN/NNP/B-PERSON
    sang=sing/VERB/VBD ./PUNCT/.
  dm: The q:i-h-h BV>children; children n:x; smiled v:e-i-p ARG1>children;
    ^because x:e-h-h ARG1>smiled ARG2>sang; Omar named:x-c; sang v:e-i-p ARG1>Omar
  psd: children; ^smiled ev-w9018f1 ACT-arg>children CAUS>sang; Omar; sang ev-w9014f1 ACT-arg>Omar
  eds: _the_q@The BV>children; _child_n_1@children; _smile_v_1@smiled ARG1>children;
    ^_because_x@because ARG1>smiled ARG2>sang; named(Omar)@Omar; proper_q@Omar BV>Omar;
    _sing_v_1@sang ARG1>Omar
  ucca: H[A[F:The C:children] P:smiled] L:because H[A:Omar P:sang U:.]
  amr: |-
    (s / smile-01
      :ARG0 (c / child)
      :ARG1-of (c2 / cause-01
        :ARG0 (s2 / sing-01
          :ARG0 (p / person
            :name (n / name :op1 "Omar")))))
