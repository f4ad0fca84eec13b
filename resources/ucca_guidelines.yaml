# Word lists for corpora/ucca_guidelines. A word matches by form or lemma, in lower case.
# `_` joins the words of one terminal.

articles: a an the
determiners: a an the this that these those
relative_words: that which who whom whose whereby whether

# Verbs beside a main verb: auxiliaries are F, and modals D. "Would" can be either, and keeps Wiki's choice.
auxiliaries: be been being have having do will shall 's 'm 're 've 'll wo
modals: can ca could may might must should ought not n't
# These stay in the main relation, as F, when its centre is a noun.
light_verbs: have having do make take give get receive pay put hold go play
secondary_verbs: begin start continue keep stop cease try attempt fail manage refuse
stative_verbs: have own know love

currencies: $ £ €
quantifiers: >-
  all some every each few fewer many both several any most enough half multiple numerous various countless
  dozen hundred thousand million billion
  first second third fourth fifth sixth seventh eighth ninth tenth
# Quantities before "of".
portions: >-
  all some each few many much more most both several any none half lot lots plenty number couple pair bunch
  series group majority percent % amount portion variety handful dozen hundred thousand million string total

months: january february march april may june july august september october november december
times: >-
  january february march april may june july august september october november december
  monday tuesday wednesday thursday friday saturday sunday spring summer autumn fall winter
  minute hour day night morning afternoon evening week weekend month year decade century period era moment age
  date today tonight tomorrow yesterday now then later earlier early late soon ever always often sometimes
  usually frequently occasionally regularly rarely seldom constantly already recently currently previously
  formerly originally initially finally eventually ultimately subsequently immediately shortly briefly
  afterwards afterward thereafter before after since once forever anymore daily weekly monthly annually annual
  longer no_longer long temporarily permanently meanwhile previous recent future so_far
occasions: time
time_relators: during until till since before after ago later earlier

# Nouns that are a process.
events: >-
  work job service review sale deal change event death birth performance appearance arrival departure visit
  decision marriage wedding meeting interview attack fight trip treatment investigation election discussion

# Nouns that are a participant and a state (relations), or a participant and a process (occupations).
relations: >-
  mother father parent mom dad son daughter child brother sister sibling wife husband spouse uncle aunt cousin
  nephew niece grandmother grandfather grandparent grandson granddaughter grandchild stepfather stepmother
  family friend girlfriend boyfriend partner neighbor neighbour colleague owner customer client employee staff
occupations: >-
  actor actress singer songwriter writer author director producer manager teacher instructor worker researcher
  driver player coach dancer performer composer editor reporter journalist critic reviewer biographer designer
  photographer painter drummer guitarist musician doctor lawyer leader founder listener viewer reader visitor

# A possessive with one of these is not ownership, and stays an elaborator.
inalienables: >-
  body head face hair eye ear nose mouth tooth neck throat shoulder arm hand finger leg knee foot back chest
  heart lung skin voice mind name life way

# Adjectives that stay elaborators.
limiting_adjectives: >-
  other same next last own only such whole entire more less least most much certain different former latter
  following previous past early late later earlier latest recent current subsequent main front rear top right
  left single solo extra further senior junior human best
classifying_endings: al ic ary ian
