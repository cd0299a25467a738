project:
  type: book
  output-dir: _book
  execute-dir: project
  post-render: site/passages.py
  # Without the leading slash, Quarto looks for these in every folder, .venv too.
  resources:
    - /site/js/*.js
    - /site/vendor/*.js
    - /site/vendor/*.LICENSE
    - /site/fonts/LICENSE
    - /lib/ballotbook/**/*.py

book:
  title: Ballot Book
  subtitle: A forecast of US elections, county turnout first
  output-file: ballot-book
  # With the site's address, links in previews, the feed and the PDF are whole. The workflow gives it
  # in _quarto.yml.local.
  # site-url: https://example.org/ballot-book/
  favicon: site/favicon.svg
  page-navigation: true
  # The glossary has the book's search. Quarto's is heavy, and would take the explorers' ?q=.
  search: false
  chapters:
    - index.qmd
    - part: The forecast
      chapters:
        - chapters/outlook.qmd
        - chapters/races.qmd
        - chapters/counties.qmd
        - chapters/polls.qmd
        - chapters/paths.qmd
        - chapters/what-if.qmd
        - chapters/voters.qmd
    - part: What happened
      chapters:
        - chapters/record.qmd
        - chapters/scorecard.qmd
    - part: How it works
      chapters:
        - chapters/data.qmd
        - chapters/turnout.qmd
        - chapters/votes.qmd
        - chapters/house.qmd
        - chapters/president.qmd
        - chapters/county-votes.qmd
    - part: How good it is
      chapters:
        - chapters/backtests.qmd
        - chapters/ledger.qmd
        - chapters/rivals.qmd
        - chapters/limits.qmd
  appendices:
    - chapters/glossary.qmd
    - chapters/every-race.qmd
    - chapters/downloads.qmd
    - chapters/diagnostics.qmd
    - chapters/references.qmd

bibliography: references.bib
filters:
  - site/filter.lua
  - at: post-finalize
    path: site/tables.lua
lang: en-GB
tbl-colwidths: false
number-depth: 1

execute:
  warning: false

format:
  html:
    theme: [default, site/theme.scss, site/tools.scss]
    css: site/fonts/fonts.css
    include-in-header:
      text: <script>document.documentElement.classList.toggle("scripted", location.protocol != "file:")</script>
    include-after-body:
      text: <script type="module" src="/site/js/main.js"></script>
    html-math-method: mathml
    syntax-highlighting: a11y
    code-fold: true
    code-copy: false
    anchor-sections: false
    citations-hover: false
    crossrefs-hover: false
    format-links: false
    toc-depth: 2
    toc-title: On this page
    grid:
      sidebar-width: 250px
      body-width: 730px
      margin-width: 220px
  typst:
    template-partials:
      - site/typst/page.typ
      - site/typst/typst-show.typ
    font-paths: site/fonts
    echo: false
    callout-icon: false
