#set document(title: [$title$])
#set text(font: ("Source Serif 4", "Libertinus Serif"), size: 10pt, fill: ink, lang: "en", region: "GB")
#set par(leading: 0.68em, spacing: 1.1em)
#set page(paper: "us-letter", margin: (x: 0.95in, top: 0.8in, bottom: 0.9in))
#show link: set text(fill: accent)
#show ref: set text(fill: accent)

#show raw.where(block: true): set text(size: 7.2pt)
#let Skylighting(lines, ..unused) = block(
  fill: rgb("#f6f7f8"), width: 100%, inset: 7pt, radius: 2pt,
  { show raw: set text(size: 7.2pt); set text(size: 7.2pt); lines.join(linebreak()) },
)

#set table(
  inset: (x: 7pt, y: 4pt),
  stroke: (_, row) => (bottom: if row == 0 { 0.7pt + ink } else { 0.4pt + faint }),
)
#set table.hline(stroke: 0.7pt + ink)
#show table: set text(font: sans, size: 8.3pt, number-width: "tabular")
#show table: set par(leading: 0.5em)
#show table.cell.where(y: 0): set text(weight: "bold")
#show table.cell: set block(breakable: false)
#set table.cell(breakable: false)
#set bibliography(title: none, style: "chicago-author-date")
#show figure: set block(breakable: true)

#set heading(numbering: "1.1")
#show heading: set text(font: sans)
#show heading: it => block(above: 20pt, below: 9pt, sticky: true,
  text(size: if it.level == 2 { 13pt } else { 11pt }, it.body))
#show heading.where(level: 1): set heading(supplement: [Chapter])
#show heading.where(level: 1): it => {
  if it.body == [Appendices] { return part(it.body) }
  pagebreak(weak: true)
  counter(math.equation).update(0)
  if it.numbering != none {
    text(size: 9pt, fill: accent, tracking: 0.5pt, upper[
      #it.supplement #counter(heading).display(it.numbering)
      #if it.supplement == [Chapter] [· #query(selector(<part>).before(here())).last().value]
    ])
  }
  block(above: 9pt, below: 18pt, text(size: 23pt, it.body))
}

#page(margin: (x: 1.1in, y: 1.6in), {
  set text(font: sans)
  grid(columns: 2, gutter: 8pt,
    circle(radius: 14pt, fill: rgb(bands.safe-d.first())), square(size: 28pt, fill: rgb(bands.safe-r.first())))
  v(0.5in)
  block(below: 20pt, text(size: 46pt, weight: "bold")[$title$])
  text(font: "Source Serif 4", size: 16pt)[$subtitle$]
  v(1fr)
  line(length: 100%, stroke: 0.7pt + ink)
  text(weight: "bold", edition)
  parbreak()
  text(size: 9.5pt, fill: muted)[
    Version 1 was built after the election of 3 November 2026, without sight of the results.
    Later versions were made knowing them, so their figures for 2026 are a replay.

    “The site” is this book’s web edition, which has a page for every race and county, and all the files.
$if(book.site-url)$
    It is at #link("$book.site-url$".replace("\\", "")).
$else$
    #raw("make book") builds it beside this PDF, where it opens at #raw("index.html").
$endif$
  ]
})

#set page(footer: text(font: sans, size: 7.5pt, fill: muted)[
  $title$ · #edition #h(1fr) #context counter(page).display()
])

#block(below: 18pt, text(font: sans, size: 23pt, weight: "bold")[Contents])
#context for found in query(selector(heading.where(level: 1)).or(<part>)) {
  set text(font: sans, size: 10pt)
  if found.func() == metadata {
    block(above: 17pt, below: 8pt, text(size: 8pt, weight: "bold", fill: muted, upper(found.value)))
  } else if found.body != [Appendices] {
    let number = if found.numbering != none {
      numbering(found.numbering, ..counter(heading).at(found.location()))
    }
    block(spacing: 8pt, link(found.location(), text(fill: ink)[
      #box(width: 22pt, number)#found.body #box(width: 1fr, repeat(text(fill: faint)[.]))
      #counter(page).at(found.location()).first()
    ]))
  }
}
