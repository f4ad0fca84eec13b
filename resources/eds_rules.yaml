# Section 5: the rules that turn DM into EDS. The paper does not print its own. These invert the sections
# of the grammar's dm.cfg that are named in brackets, and follow the conventions of release 1214.

# [relational], [predicates]: a DM edge that stands for a node, with that node's roles to the edge's source
# and target. Labels that end in _c are coordinations, like `conj`, and name their own predicate.
relations:
  appos: {predicate: appos}
  compound: {predicate: compound}
  conj: {predicate: implicit_conj, source: L-INDEX, target: R-INDEX, heads_phrase: true}
  discourse: {predicate: discourse, source: L-HNDL, target: R-HNDL, heads_phrase: true}
  instrument: {predicate: with_p}
  loc: {predicate: loc_nonsp}
  manner: {predicate: unspec_manner}
  measure: {predicate: measure}
  of: {predicate: of_p}
  paren: {predicate: parenthetical}
  parenthetical: {predicate: parenthetical}
  plus: {predicate: plus, source: ARG2, target: ARG3}
  poss: {predicate: poss}
  subord: {predicate: subord, heads_phrase: true}
  temp: {predicate: temp_loc_x}
  times: {predicate: times, source: ARG2, target: ARG3}
  unspec_manner: {predicate: unspec_manner}

# Words that DM shows only as an edge, with its label.
coordinators: {and: _and_c, but: _but_c, nor: _nor_c, or: _or_c}

# [transparent]: nodes that DM merges with a word, so that the word receives their edges.
stand_ins: [eventuality, generic_entity, nominalization, part_of]

# [lexical]: words that stand for several predicates, or for one that their frame does not give away. The
# first entry whose conditions (words, tags, frames or frame types, outgoing edges) all hold is used. Its
# first node takes the word's edges, and WORD is the word's own predicate. `relation` is how the word
# attaches to what it modifies; that node lies on the word too.
entries:
  - edges: [neg]
    nodes: &negation {neg: {}}
  - words: ["n't"]
    nodes: *negation
  - words: [mine, yours, hers, ours, theirs]
    tags: [PRP, PRP$]
    nodes:
      generic_entity: {}
      def_implicit_q: {BV: generic_entity}
      poss: {ARG1: generic_entity, ARG2: pron}
      pron: {}
      pronoun_q: {BV: pron}
  - tags: [PRP$]
    relation: poss
    nodes: &pronoun {pron: {}, pronoun_q: {BV: pron}}
  - tags: [PRP]
    nodes: *pronoun
  - frames: [pron]
    nodes: *pronoun

  - words: [this, that, these, those]
    frames: ["x:x", generic_entity, part_of]
    nodes: {generic_entity: {}, WORD: {BV: generic_entity}}
    type: q_dem
  - {words: [something], nodes: {thing: {}, _some_q: {BV: thing}}}
  - {words: [anything], nodes: {thing: {}, _any_q: {BV: thing}}}
  - {words: [everything], nodes: {thing: {}, every_q: {BV: thing}}}
  - {words: [nothing], nodes: {thing: {}, _no_q: {BV: thing}}}
  - {words: [someone, somebody], nodes: {person: {}, _some_q: {BV: person}}}
  - {words: [anyone, anybody], nodes: {person: {}, _any_q: {BV: person}}}
  - {words: [everyone, everybody], nodes: {person: {}, every_q: {BV: person}}}
  - {words: [nobody, no+one], nodes: {person: {}, _no_q: {BV: person}}}
  - {words: [somewhere], relation: loc, nodes: {place_n: {}, _some_q: {BV: place_n}}}
  - {words: [anywhere], relation: loc, nodes: {place_n: {}, _any_q: {BV: place_n}}}
  - {words: [everywhere], relation: loc, nodes: {place_n: {}, every_q: {BV: place_n}}}
  - {words: [nowhere], relation: loc, nodes: {place_n: {}, _no_q: {BV: place_n}}}

  - {words: [what, which], edges: [BV], nodes: {_which_q: {}}}
  - {words: [what], frames: [q], nodes: {thing: {}, free_relative_q: {BV: thing}}}
  - {words: [what], nodes: {thing: {}, which_q: {BV: thing}}}
  - {words: [whatever], nodes: {thing: {}, free_relative_ever_q: {BV: thing}}}
  - {words: [who, whom], nodes: &who {person: {}, which_q: {BV: person}}}
  - {words: [whose], relation: poss, nodes: *who}
  - {words: [whoever], nodes: {person: {}, free_relative_ever_q: {BV: person}}}
  - {words: [where], frames: [q], relation: loc, nodes: {place_n: {}, free_relative_q: {BV: place_n}}}
  - {words: [where], frames: [x], nodes: {_where_x_subord: {}}}
  - {words: [where], relation: loc, nodes: {place_n: {}, which_q: {BV: place_n}}}
  - {words: [when], edges: [loc, temp], relation: loc, nodes: {time_n: {}, which_q: {BV: time_n}}}
  - {words: [why], nodes: {_for_p: {ARG2: reason}, reason: {}, which_q: {BV: reason}}}
  - words: [how]
    frames: [q]
    edges: [measure]
    relation: measure
    nodes: {abstr_deg: {}, free_relative_q: {BV: abstr_deg}}
  - {words: [how], frames: [q], relation: manner, nodes: {manner: {}, free_relative_q: {BV: manner}}}
  - {words: [how], frames: [x], nodes: {WORD: {}}}
  - {words: [how], edges: [measure], relation: measure, nodes: {abstr_deg: {}, which_q: {BV: abstr_deg}}}
  - {words: [how], relation: manner, nodes: {manner: {}, which_q: {BV: manner}}}

  - words: [here, there]
    tags: [RB]
    relation: loc
    nodes: &place {place_n: {}, def_implicit_q: {BV: place_n}, WORD: {ARG1: place_n}}
    type: a
  - {words: [now], frames: [a], nodes: {WORD: {}}}
  - words: [later, earlier]
    frames: [time_n]
    relation: loc
    nodes: {time_n: {}, def_explicit_q: {BV: time_n}, WORD: {ARG1: time_n}}
    type: a
  - words: [now, today, tomorrow, tonight, yesterday]
    relation: loc
    nodes: &time {time_n: {}, def_implicit_q: {BV: time_n}, WORD: {ARG1: time_n}}
    type: a
  - {words: [then], frames: [time_n], relation: loc, nodes: *time, type: p_temp}
  - {words: [soon, sooner], frames: [time_n], relation: loc, nodes: *time, type: p}
  - {words: [back, home], frames: [place_n], relation: loc, nodes: *place, type: p}
  - {frames: [place_n], relation: loc, nodes: *place, type: a}
  - {frames: [time_n], relation: loc, nodes: *time, type: a}

  - {words: [so], frames: ["x:e-u"], nodes: {comp_so: {}}}
  - {words: [too], frames: ["x:e-u"], nodes: {comp_too: {}}}
  - {words: [much, many], tags: [JJ], nodes: {much-many_a: {}}}
  - {words: [few], nodes: {little-few_a: {}}}

# [contracted]: the verb in "can't" can have the frame of the negation. Its own, by lemma; else a modal's.
contracted_frames: {be: "v_id:e-p-i", do: "v:e-i-p", have: "v:e-i-i"}

# The frame type to assume from the start of a tag, where the DM frame is missing or names no predicate.
types_by_tag: {NNP: named, N: n, V: v, MD: v_modal, J: a, RB: a, IN: p, TO: p, RP: p, DT: q, CD: card, CC: c}

# Frame types of names and dates, which take proper_q, and of times, before which "in" is _in_p_temp.
proper_types: [named, dofw, mofy, yofc, holiday]
time_types: [dofm, dofw, holiday, mofy, numbered_hour, season, time_n, yofc]

# Words whose predicate has another stem, by word and part of speech.
stems:
  "$ n": dollar
  "% n": percent
  "an q": a
  "ca v": can
  "co. n": company
  "corp. n": corporation
  "dr. n": doctor
  "mr. n": mister
  "to x": in+order+to

# Endings to undo when the SEM-I lacks a word as it stands. An adverb has the predicate of its adjective.
endings:
  ly: ["", le, l, e]
  ily: ["y"]
  ally: [""]
  er: ["", e]
  est: ["", e]
  ier: ["y"]
  iest: ["y"]
  s: [""]
  ed: ["", e]
  ing: ["", e]

# The constant arguments of numbers in words.
numbers:
  {
    zero: 0, a: 1, an: 1, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9,
    ten: 10, eleven: 11, twelve: 12, dozen: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16,
    seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60,
    seventy: 70, eighty: 80, ninety: 90, hundred: 100, thousand: 1000, million: 1000000,
    billion: 1000000000, trillion: 1000000000000, first: 1, second: 2, third: 3, fourth: 4, fifth: 5,
    sixth: 6, seventh: 7, eighth: 8, ninth: 9, tenth: 10, eleventh: 11, twelfth: 12, thirteenth: 13,
    fourteenth: 14, fifteenth: 15, sixteenth: 16, seventeenth: 17, eighteenth: 18, nineteenth: 19,
    twentieth: 20, midnight: 0, noon: 12,
  }
