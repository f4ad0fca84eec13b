# The results of the GCN-Sem paper, as published.
table1:  # `average` is F1 over primary and remote edges together. The rest are of primary edges.
  english-wiki:
    labeled: {average: 0.657, p: 0.673, r: 0.655, f: 0.664}
    unlabeled: {average: 0.809, p: 0.829, r: 0.807, f: 0.818}
  english-20k:
    labeled: {average: 0.626, p: 0.632, r: 0.642, f: 0.637}
    unlabeled: {average: 0.8, p: 0.808, r: 0.821, f: 0.814}
  german-20k:
    labeled: {average: 0.71, p: 0.72, r: 0.72, f: 0.72}
    unlabeled: {average: 0.851, p: 0.863, r: 0.862, f: 0.862}
  french-20k:
    labeled: {average: 0.438, p: 0.443, r: 0.447, f: 0.445}
    unlabeled: {average: 0.690, p: 0.698, r: 0.705, f: 0.702}
categories: [D, C, N, E, F, G, L, H, A, P, U, R, S, Terminal]
table2:
  english-wiki: [0.7, 0.708, 0.866, 0.738, 0.801, 0.286, 0.836, 0.289, 0.582, 0.451, 0.948, 0.914, 0, 0.997]
  english-20k: [0.521, 0.733, 0.776, 0.743, 0.647, 0.04, 0.719, 0.248, 0.538, 0.527, 0.978, 0.844, 0, 0.997]
  german-20k: [0.691, 0.813, 0.796, 0.82, 0.845, 0.778, 0.834, 0.375, 0.697, 0.561, 0.997, 0.916, 0, 0.998]
  french-20k: [0.223, 0.569, 0.579, 0.551, 0.378, 0, 0.536, 0.118, 0.314, 0.358, 0.987, 0.711, 0, 0.993]
section5: {dependencies: 0.71, graphs: 0.685, round_trip: 0.897}  # on English-Wiki
