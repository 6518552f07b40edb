// Lays out the blocks of model.py, which pdf.py saves beside this file.
#let data = json("document.json")

#set document(title: data.title)
#set page(paper: "a4", margin: data.margin * 1mm, footer: context if counter(page).final().first() > 1 {
  align(center, text(size: 10pt, counter(page).display()))
})
#set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono"), size: 12pt, lang: "ru")
#set par(leading: 0.55em, spacing: 0.95em)
#show heading: set block(above: 1.2em, below: 0.8em)
#show heading.where(level: 1): set text(size: 15pt)
#show heading.where(level: 2): set text(size: 13pt)
#show raw: set text(font: "DejaVu Sans Mono", size: 9pt)

#let grid-of(item) = block(breakable: item.rows.len() > 12, {
  set text(size: 10.5pt)
  table(
    columns: item.widths.map(width => width * 1mm),
    align: (x, y) => horizon + if item.centred.at(x) { center } else { left },
    stroke: 0.5pt,
    inset: (x: 4pt, y: 5pt),
    ..if item.header.len() > 0 {
      (table.header(..item.header.map(cell => table.cell(align: center + horizon, fill: luma(238), strong(cell)))),)
    },
    ..item.rows.flatten().map(cell => table.cell(breakable: cell.len() > 2000, cell)),
  )
})

#if data.title != "" { block(below: 1.1em, text(size: 18pt, weight: "bold", data.title)) }

#for item in data.blocks {
  if item.kind == "Heading" {
    heading(level: calc.max(item.level, 1), item.text)
  } else if item.kind == "Paragraph" {
    par({
      if item.lead != "" { strong(item.lead) + " " }
      item.text
    })
  } else if item.kind == "Code" {
    let code = item.text.trim("\n", at: end)
    block(fill: luma(245), inset: 7pt, width: 100%, breakable: code.split("\n").len() > 40, raw(code, block: true))
  } else if item.kind == "Picture" {
    block(width: 100%, breakable: false, align(center, {
      image(item.file, width: item.width * 1mm)
      if item.caption != "" { text(size: 10pt, item.caption) }
    }))
  } else if item.kind == "Grid" {
    if item.widths.len() > 0 { grid-of(item) }
  } else {
    pagebreak(weak: true)
  }
}
