// Lays out the blocks of model.py, which pdf.py saves beside this file.
#let data = json("document.json")

#set document(title: data.title)
#let is-cut = data.blocks.any(item => item.kind == "HalfPage")
#set page(paper: "a4", margin: data.margin * 1mm, footer: context if counter(page).final().first() > 1 and not is-cut {
  align(center, text(size: 10pt, counter(page).display()))
})
// Sizes are given for type of 12 points.
#let scaled(points) = points * data.size / 12 * 1pt
#set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono"), size: scaled(12), lang: "ru")
#set par(leading: if data.dense { 0.48em } else { 0.55em }, spacing: if data.dense { 0.7em } else { 0.95em })
#show heading: set block(above: if data.dense { 0.9em } else { 1.2em }, below: if data.dense { 0.6em } else { 0.8em })
#show heading.where(level: 1): set text(size: scaled(15))
#show heading.where(level: 2): set text(size: scaled(13))
#show raw: set text(font: "DejaVu Sans Mono", size: scaled(9))

#let grid-of(item) = block(breakable: item.rows.len() > 12, {
  set text(size: scaled(10.5))
  table(
    columns: item.widths.map(width => width * 1mm),
    align: (x, y) => horizon + if item.centred.at(x) { center } else { left },
    stroke: 0.5pt,
    inset: (x: 4pt, y: if data.dense and not is-cut { 2.5pt } else { 5pt }),
    ..if item.header.len() > 0 {
      (table.header(..item.header.map(cell => table.cell(align: center + horizon, fill: luma(238), strong(cell)))),)
    },
    ..item.rows.flatten().map(cell => table.cell(breakable: cell.len() > 2000, cell)),
  )
})

#if data.title != "" { block(below: 1.1em, text(size: 18pt, weight: "bold", data.title)) }

#let lay-out(blocks) = for item in blocks {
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
      if item.caption != "" { text(size: scaled(10), item.caption) }
    }))
  } else if item.kind == "Grid" {
    if item.widths.len() > 0 { grid-of(item) }
  } else if item.kind == "HalfPage" {
    context {
      let body = block(width: page.width - 2 * data.margin * 1mm, inset: (top: 4mm, bottom: 1mm), lay-out(item.blocks))
      let height = calc.max(measure(body).height, data.half * 1mm)
      let cut = (bottom: (thickness: 0.4pt, paint: luma(120), dash: "dashed"))
      if height > 2 * data.half * 1mm { body } else { block(height: height, breakable: false, spacing: 0pt, stroke: cut, body) }
    }
  } else {
    pagebreak(weak: true)
  }
}

#if data.attached { pdf.attach("table.csv", mime-type: "text/csv") }
#lay-out(data.blocks)
