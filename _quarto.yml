project:
  type: book
  output-dir: _book
  execute-dir: project
  resources:
    - site/js/*.js
    - site/fonts/LICENSE

book:
  title: Ballot Book
  subtitle: A forecast of the 2026 US midterms, county turnout first
  output-file: ballot-book
  favicon: site/favicon.svg
  page-navigation: true
  search:
    type: overlay
  chapters:
    - index.qmd

bibliography: references.bib
filters:
  - site/filter.lua
lang: en-GB
tbl-colwidths: false
number-depth: 1

execute:
  warning: false

format:
  html:
    theme: [default, site/theme.scss, site/tools.scss]
    css: site/fonts/fonts.css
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
