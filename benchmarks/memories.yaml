# Mu et al.'s comparison on two real memories, with small models. docs/results.md has the outcome.
results: results/memories

corpora:
  libreoffice: &memory
    title: LibreOffice help
    path: resources/data/tm/libreoffice-help/en-de.tsv.xz
    first: en
    clean: {deduplicate: true, min_tokens: 1, max_tokens: 100, max_ratio: 1.5}
    holdout: 200
  gcc:
    <<: *memory
    title: GCC messages
    path: resources/data/tm/gcc/en-de.tsv.xz
  koran:
    title: Koran
    path: resources/data/tm/multi-domain/koran.train.en-de.tsv.xz
    first: en
  koran-test:
    path: resources/data/tm/multi-domain/koran.test.en-de.tsv.xz
    first: en

models:
  flan-t5-base: {name: google/flan-t5-base}
  t5-small: {name: google-t5/t5-small, source_prefix: "translate {src} to {tgt}: "}

defaults: {selector: fms, metric: bleu}

tables:
  prompting:
    title: flan-t5-base, German into English
    settings: {direction: de-en, model: flan-t5-base, baseline: {method: copy, selector: fms}}
    rows:
      System:
        No examples: {k: 0}
        Five random examples: {selector: random}
        Copy the best match: {method: copy}
        One match: {k: 1}
        Five matches: {k: 5}
        One match, template 14: {k: 1, template: mu14}
        Five matches, template 14: {k: 5, template: mu14}
    columns: &columns
      Memory: {LibreOffice: {pool: libreoffice}, GCC: {pool: gcc}}
      Metric: {BLEU: {metric: bleu}, chrF: {metric: chrf}}

  nmt:
    title: t5-small, English into German
    settings: {direction: en-de, model: t5-small, baseline: {method: copy}}
    rows:
      System:
        Copy the best match: {method: copy}
        NMT: {method: nmt}
        NMT with the memory: {method: nmt-tm}
        kNN-MT: {method: knn, neighbours: {k: 8, temperature: 100, weight: 0.5}}
    columns: *columns

  koran:
    title: Per cent of test sentences by their best fuzzy match score
    settings: {pool: koran, test: koran-test, direction: de-en, show: match_share}
    rows:
      Dataset: {Koran: {}}
    columns:
      FMS:
        0 to 0.2: {match_below: 0.2}
        0.2 to 0.4: {match_from: 0.2, match_below: 0.4}
        0.4 to 0.6: {match_from: 0.4, match_below: 0.6}
        0.6 to 0.8: {match_from: 0.6, match_below: 0.8}
        0.8 to 1: {match_from: 0.8}
