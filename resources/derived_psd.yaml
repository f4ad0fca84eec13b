# Word lists for deriving PSD graphs from DM graphs. They are model-written, after the Prague
# tectogrammatical guidelines for English and the public sample's training sentences.
# A list of words is one string, and `+` joins the parts of a multiword.

# A preposition's usual functor, and any other that it has before a `time`, a `clause` (or a gerund),
# an `amount`, a `deed` or a `person`, or after a verb of `motion`, an `adjective` or a `noun`.
prepositions:
  aboard alongside amid among amongst beneath beside in+front+of next+to opposite underneath: {usual: LOC}
  above behind below inside outside under: {usual: LOC, motion: DIR3}
  about: {usual: REG, time: TWHEN, noun: PAT, adjective: PAT, motion: LOC}
  according+to: {usual: CRIT}
  across along down past round up via: {usual: DIR2, noun: LOC, time: TWHEN}
  after: {usual: TWHEN, motion: DIR3, time: TWHEN, clause: TWHEN}
  against versus: {usual: CONTRA, motion: DIR3}
  ago before prior+to: {usual: TWHEN}
  along+with together+with: {usual: ACMP}
  apart+from aside+from besides but except except+for excluding including other+than save: {usual: RESTR}
  around near: {usual: LOC, time: TWHEN}
  as: {usual: COMPL, noun: RSTR}
  as+for as+to concerning per regarding a an: {usual: REG}
  at: {usual: LOC, time: TWHEN, amount: EXT}
  because+of due+to on+account+of owing+to thanks+to: {usual: CAUS}
  between beyond: {usual: LOC, time: TWHEN}
  by: {usual: MEANS, time: TTILL, amount: DIFF, noun: ACT}
  despite in+spite+of regardless+of: {usual: CNCS}
  during: {usual: TPAR}
  for: {usual: BEN, time: TFHL, clause: AIM, amount: EXT, deed: AIM}
  from: {usual: DIR1, time: TSIN, amount: ORIG}
  off off+of out out+of away+from: {usual: DIR1}
  in: {usual: LOC, time: TWHEN, clause: REG}
  in+case+of: {usual: COND}
  instead+of rather+than: {usual: SUBS}
  into onto toward towards: {usual: DIR3}
  like than unlike: {usual: CPR}
  of: {usual: PAT, noun: APP}
  on upon: {usual: LOC, time: TWHEN, clause: TWHEN, motion: DIR3}
  over: {usual: LOC, time: TPAR, motion: DIR2}
  since: {usual: TSIN}
  through: {usual: DIR2, time: TTILL, clause: MEANS, deed: MEANS}
  throughout: {usual: LOC, time: TPAR}
  till until: {usual: TTILL}
  to up+to: {usual: DIR3, time: TTILL, amount: PAT, adjective: PAT, person: ADDR}
  with without: {usual: ACMP}
  within: {usual: LOC, time: TWHEN}

subordinators:
  ACMP: with without
  AIM: to in+order+to in+order so+that so+as+to lest
  CAUS: because since for cause now+that
  CNCS: although though even+though even+if whether albeit however whatever
  COND: if unless provided providing assuming in+case as+long+as so+long+as suppose had were should
  CONTRD: whereas
  CPR: as+if as+though like than
  LOC: where wherever
  RESTR: except except+that save
  RESL: that
  THO: whenever
  TPAR: while whilst
  TSIN: ever+since
  TTILL: until till
  TWHEN: when after before once as as+soon+as

coordinators:
  ADVS: but yet but+not though only however
  APPS: such+as i.e. e.g. namely
  CSQ: so therefore thus
  DISJ: or or+else and/or
  REAS: for

# The others are MANN, or EXT where they modify an adjective or an adverb.
adverbs:
  ATT: >-
    actually alas anyway basically frankly fortunately hopefully honestly indeed naturally obviously of+course
    please really typically unfortunately luckily surprisingly in+fact after+all
  CAUS: why
  COMPL: all both each
  DIR1: thence whence
  DIR3: abroad ahead aside away back backward backwards down downstairs forward in off out over up upstairs
  DIR2: across along past round through
  EXT: >-
    a+bit a+little a+lot about absolutely almost altogether approximately at+all at+least barely completely
    enough entirely extremely far fully greatly half hardly largely least less little more most mostly much
    nearly partly pretty quite rather roughly scarcely slightly so somewhat too totally utterly very
  LOC: >-
    above anywhere around behind below elsewhere everywhere here home inside nearby nowhere outside overseas
    somewhere there where
  MOD: apparently certainly definitely evidently likely maybe perhaps possibly presumably probably surely
  MANN: how on together
  PREC: >-
    accordingly besides consequently furthermore hence however instead moreover nevertheless nonetheless
    otherwise therefore though thus
  RHEM: alone also as+well either especially even exactly for+example just merely not only simply
  TFHL: forever
  THL: long briefly
  THO: >-
    again annually daily frequently occasionally often once+again once+more rarely regularly repeatedly seldom
    sometimes twice usually weekly
  TSIN: since
  TTILL: so+far hitherto
  TWHEN: >-
    afterward afterwards already always as+yet at+first at+last at+once
    before currently earlier early eventually ever finally
    first formerly immediately initially instantly late lately later meanwhile never next no+longer now once
    originally presently previously recently shortly soon still subsequently suddenly then to-day today
    to-morrow to-night tomorrow tonight ultimately when yesterday yet

# The others are RSTR.
adjectives:
  THL: brief
  THO: annual daily everyday frequent monthly occasional weekly yearly
  TWHEN: early future latest

# One object is usually PAT, and two are ADDR and PAT. What is reported is EFF; a lone person who is addressed
# is ADDR; what is predicated of an object is EFF; a raising verb's clause is ACT. After a verb of motion,
# a place is DIR3. A goal and a position are arguments. What something is used to do is AIM.
verbs:
  reporting: >-
    answer cry exclaim gasp groan murmur mutter remark reply retort say scream shout sigh state tell whisper
    write yell
  addressing: tell ask answer inform teach warn remind assure advise thank
  predicating: >-
    appoint believe call consider declare deem elect find get have hear hold keep leave make name prove render
    see set term think title turn watch
  using: employ use
  raising: appear happen seem turn
  motion: >-
    arrive bring carry climb come drive drop fall fling fly get go head hurry jump lay lead move place pour
    pull push put return ride run rush send step take throw travel turn walk
  goal: bring come get go head lay place put return throw
  position: base be lie live locate remain sit situate stand stay

# Prepositions that a verb or an adjective governs.
governed:
  PAT:
    about: ask be care complain dream forget hear know learn read say speak talk tell think wonder worry write
    at: aim gaze glance good laugh look point pull smile stare
    for: apply ask beg call care hope long look pay ready responsible search thank wait wish
    in: believe consist engage interest interested participate result specialize succeed
    of: hear know speak think
    on upon: agree base call concentrate count decide depend focus insist rely settle work
    to: agree apply belong happen lead listen object occur open refer relate reply respond
    with: agree begin cope deal do help meet start
  ADDR:
    to: explain give hand offer owe pay read reveal say sell send show speak talk whisper write
    with: argue discuss share speak talk
  ORIG:
    from: borrow buy get hear learn make obtain receive
    of: ask make
  EFF:
    as: describe know regard see treat use
    into: change divide make transform translate turn
    with: fill replace

# A light verb's nouns.
light_verbs:
  give: advice answer call order permission
  have: chance doubt effect idea look right
  make: attempt choice decision difference effort mistake progress sense use
  pay: attention visit
  take: action advantage care look part place step

nouns:
  time: >-
    afternoon age autumn beginning breakfast century dawn day daybreak decade dinner dusk era evening fall
    future hour instant lunch midnight minute moment month morning night noon now occasion past period present
    season second spring summer sunrise sunset then time today tomorrow tonight week weekend while winter year
    year-end yesterday
  quantity: >-
    amount bag bit bottle box bunch couple crowd cup deal dozen drop glass group handful heap hundred lot
    million pair piece pile plenty sack series set sheet team thousand
  manner: fashion manner style tone voice way
  title: captain colonel dr dr. lady lord miss mister mr mr. mrs mrs. ms ms. prof. professor sir st.

# Endings of nouns that name a deed or its doer, and so take arguments.
deed_endings: tion sion ment ing ure ysis

words:
  article: a an the
  interjection: >-
    ah aha alright bye goodbye ha hello hey hi hm hmm no nope oh ok okay oops ouch thanks uh um well wow yeah
    yep yes
  free_relative: what whatever whichever whoever
  relative: that which who whom
  modal: can could going gonna got gotta had has have having may might must ought shall should used would
