// The parts of a page that chapters call for. Colours follow lib/ballotbook/display/.
#let ink = rgb("#1d2228")
#let muted = rgb("#59626d")
#let faint = rgb("#dfe2e6")
#let accent = rgb("#0b6b66")
#let sans = ("Public Sans", "Libertinus Serif")
#let bands = (
  safe-d: ("#1c5aa6", white), likely-d: ("#6f9fd6", ink), lean-d: ("#bcd4ee", ink),
  toss-up: ("#e9e2cf", ink), independent: ("#e6b422", ink),
  lean-r: ("#f5c2b8", ink), likely-r: ("#e5826f", ink), safe-r: ("#b9362c", white),
)

// The front page records the version and the as-of date.
#let edition = context query(<edition>).map(found => found.value).join()

#let table-title(body) = block(sticky: true, below: 7pt, text(font: sans, weight: "bold", size: 10pt, body))
#let note(body) = block(above: 8pt, text(font: sans, size: 7.5pt, fill: muted, body))
#let standfirst(body) = text(size: 13pt, body)
#let dense(body) = {
  show table: set text(size: 6.8pt)
  set table(inset: (x: 3pt, y: 3pt))
  body
}
// Left to itself, Typst gives each column of long text the same width.
#let sources(body) = dense({
  show table: it => if it.columns.first() != auto { it } else {
    table(columns: (2.2fr, 3.1fr, 2fr, 3.4fr), align: left, ..it.children)
  }
  show link: it => {
    show regex("_|[A-Z][a-z]+"): word => word + sym.zws
    it
  }
  body
})
#let odds(band, body) = {
  let (fill, colour) = bands.at(band)
  box(fill: rgb(fill), inset: (x: 3pt), outset: (y: 2pt), radius: 1.5pt, text(fill: colour, body))
}

// Quarto wraps each output in a block of its own, which swallows outer spacing but not an inset.
#let chart(path, title, alt, small-print, width) = block(breakable: false, inset: (y: 4pt), {
  table-title(title)
  // At full width, a chart's labels would be larger than a table's.
  block(width: 85% * width, spacing: 0pt, image(path, alt: alt, width: 100%))
  if small-print != "" { note(small-print) }
})

// A long, narrow table is set as two halves, side by side.
#let two-up(whole, room) = {
  let (width, height) = measure(whole, width: room)
  if height < 200pt or 2 * width + 12pt > room { return whole }
  let is-cell(child) = child.func() == table.cell
  let rows = whole.children.filter(is-cell).chunks(whole.columns.len())
  let half(rows) = table(
    columns: whole.columns, align: whole.align, column-gutter: 0pt,
    ..whole.children.filter(child => not is-cell(child)), ..rows.flatten(),
  )
  let halves = rows.chunks(calc.ceil(rows.len() / 2)).map(half)
  block(breakable: height > 800pt, grid(columns: 2, column-gutter: 12pt, ..halves))
}

// A short table stays on one page.
#let data-table(body) = block(width: 100%, inset: (y: 4pt), layout(room => {
  // The gutter marks a half, which is not split again.
  show table: it => if it.column-gutter == () { two-up(it, room.width) } else { it }
  block(breakable: measure(body, width: room.width).height > 200pt, body)
}))

#let callout(body: [], title: none, ..unused) = block(
  width: 100%, stroke: (left: 1.5pt + faint), inset: (left: 10pt, y: 3pt), above: 14pt, below: 14pt,
  { table-title(title); set text(size: 9.5pt); body },
)

// A part has no page of its own: it is named in the contents, and above its chapters.
#let part(title) = {
  pagebreak(weak: true)
  [#metadata(title) <part>]
}

#let appendices(title, hide-parent: false, body) = {
  counter(heading).update(0)
  state("appendix-state", none).update(title)
  show heading.where(level: 1): set heading(supplement: [Appendix])
  set heading(numbering: (..numbers) => numbering("A.1", ..numbers))
  body
}

#let headline(dateline, words) = block(below: 14pt, {
  set text(font: sans, weight: "bold")
  block(below: 9pt, text(size: 9pt, fill: accent, dateline))
  par(leading: 0.4em, text(size: 19pt, words))
})

#let cards(contents) = block(breakable: false, above: 14pt, inset: (bottom: 6pt), grid(columns: (1fr,) * 3, gutter: 18pt, ..contents.map(card => {
  let (dem, rep) = (rgb(bands.safe-d.first()), rgb(bands.safe-r.first()))
  let marks = (circle(radius: 2.8pt, fill: dem), circle(radius: 2.6pt, stroke: 0.4pt + muted), square(size: 5.6pt, fill: rep))
  let side(party, figure, colour) = text(fill: colour)[#party \ #text(size: 19pt, weight: "bold", figure)]
  set text(font: sans, size: 8pt)
  set par(spacing: 7pt, leading: 0.5em)
  line(length: 100%, stroke: 1pt + ink)
  par(text(size: 10pt, weight: "bold", card.title))
  par(card.call)
  grid(
    columns: (1fr, auto, 1fr), align: (left + bottom, bottom, right + bottom),
    side("Dem.", card.figures.first(), dem), text(fill: muted, card.unit), side("Rep.", card.figures.last(), rep),
  )
  let dots = marks.zip(card.dots).map(((mark, n)) => (mark,) * n).flatten()
  grid(columns: (1fr,) * 20, ..dots.chunks(5).map(column => grid(rows: 7.2pt, ..column)))
  par(text(fill: muted, card.detail))
})))
