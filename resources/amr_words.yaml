# English words that AMR writes in another way (section 7.1). General knowledge, not drawn from a corpus.

months: [january, february, march, april, may, june, july, august, september, october, november, december]

cardinals: {
  zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10,
  eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17,
  eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70,
  eighty: 80, ninety: 90,
}

scales: {dozen: 12, hundred: 100, thousand: 1000, million: 1000000, billion: 1000000000, trillion: 1000000000000}

ordinals: {
  first: 1, second: 2, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7, eighth: 8, ninth: 9, tenth: 10,
  eleventh: 11, twelfth: 12, thirteenth: 13, fourteenth: 14, fifteenth: 15, sixteenth: 16, seventeenth: 17,
  eighteenth: 18, nineteenth: 19, twentieth: 20, thirtieth: 30, fortieth: 40, fiftieth: 50, sixtieth: 60,
  seventieth: 70, eightieth: 80, ninetieth: 90, hundredth: 100, thousandth: 1000, last: -1,
}

# AMR names the place where the text has its adjective.
places: {
  Afghan: Afghanistan, African: Africa, American: America, Argentine: Argentina, Asian: Asia,
  Australian: Australia, Austrian: Austria, Belgian: Belgium, Brazilian: Brazil, British: Britain,
  Canadian: Canada, Chinese: China, Cuban: Cuba, Czech: Czech Republic, Danish: Denmark,
  Dutch: Netherlands, Egyptian: Egypt, European: Europe, Finnish: Finland, French: France, German: Germany,
  Greek: Greece, Hungarian: Hungary, Indian: India, Indonesian: Indonesia, Iranian: Iran, Iraqi: Iraq,
  Irish: Ireland, Israeli: Israel, Italian: Italy, Japanese: Japan, Korean: Korea, Mexican: Mexico,
  North Korean: North Korea, Norwegian: Norway, Pakistani: Pakistan, Polish: Poland, Portuguese: Portugal,
  Russian: Russia, Scottish: Scotland, South African: South Africa, South Korean: South Korea,
  Spanish: Spain, Swedish: Sweden, Swiss: Switzerland, Syrian: Syria, Thai: Thailand, Turkish: Turkey,
  Ukrainian: Ukraine, Vietnamese: Vietnam, Welsh: Wales,
}

# For the switch `concept_lexicon`. The sentence often has the plain pronoun too, so alignment misses these.
pronouns: {
  my: i, myself: i, your: you, yourself: you, yourselves: you, his: he, himself: he, her: she, herself: she,
  its: it, itself: it, our: we, ourselves: we, their: they, themselves: they,
}

# For the same switch: AMR writes a derived word as its verb (v) or adjective (a). A suffix is
# replaced by the ending beside it, if that gives such a word.
derivations:
  - {tag: RB, stem: a, suffixes: [[ily, "y"], [bly, ble], [ly, ""], [ally, ""], [ly, le]]}
  - {tag: JJ, stem: v, suffixes: [[ied, "y"], [ed, e], [ed, ""], [ing, e], [ing, ""]]}
  - {tag: NN, stem: a, suffixes: [[iness, "y"], [ness, ""], [bility, ble], [ity, ""], [ity, e], [nce, nt]]}
  - tag: NN
    stem: v
    suffixes: [
      [ication, "y"], [ation, ate], [ation, e], [ation, ""], [ition, e], [tion, t], [tion, te], [sion, ss],
      [ssion, ss], [sion, de], [sion, se], [ment, ""], [ance, ""], [ance, e], [ence, ""], [ing, e], [ing, ""],
    ]
