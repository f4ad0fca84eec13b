# What each kind of job asks a scheduler for, by --size: megabytes and minutes. They are generous
# estimates. provenance.json has what each job really used.
small:
  corpus: {mem_mb: 4000, runtime: 60}
  references: {mem_mb: 3000, runtime: 30}
  features: {mem_mb: 4000, runtime: 120}
  train: {mem_mb: 3000, runtime: 360}
  cell: {mem_mb: 3000, runtime: 60}
  arm: {mem_mb: 3000, runtime: 60}
  semeval: {mem_mb: 3000, runtime: 30}  # these five are GCN-Sem's
  conversion: {mem_mb: 2000, runtime: 30}
  elmo: {mem_mb: 3000, runtime: 120}
  tagger: {mem_mb: 3000, runtime: 240}
  sets: {mem_mb: 3000, runtime: 60}
large:  # --size small on the open corpus, whose graphs take more memory than the networks
  corpus: {mem_mb: 7000, runtime: 120}
  references: {mem_mb: 6000, runtime: 60}
  features: {mem_mb: 4000, runtime: 240}
  train: {mem_mb: 7000, runtime: 720}
  cell: {mem_mb: 4000, runtime: 60}
  arm: {mem_mb: 3000, runtime: 60}
paper:
  corpus: {mem_mb: 8000, runtime: 240}
  references: {mem_mb: 8000, runtime: 240}
  features: {mem_mb: 12000, runtime: 1440}
  train: {mem_mb: 10000, runtime: 1440}
  cell: {mem_mb: 16000, runtime: 720}  # an ensemble holds all its members at once
  arm: {mem_mb: 10000, runtime: 720}
  semeval: {mem_mb: 3000, runtime: 30}
  conversion: {mem_mb: 2000, runtime: 30}
  elmo: {mem_mb: 12000, runtime: 1440}
  tagger: {mem_mb: 8000, runtime: 1440}
  sets: {mem_mb: 8000, runtime: 240}
