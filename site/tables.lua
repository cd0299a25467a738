-- Reads the tables that ballotbook.book writes. They pass through Quarto's own filters as plain
-- text, since walking every cell in each of them would take longer than all the rest of a page.

local finish = dofile(quarto.utils.resolve_path("filter.lua"))[1]

function RawBlock(raw)
  if raw.format ~= "table" then
    return nil
  end
  -- With no limit to a line, the columns fit their contents.
  local table = pandoc.read(raw.text, "markdown", { columns = 1000000 }).blocks[1]
  table.classes = quarto.doc.is_format("typst") and { "typst:no-figure" } or { "table" }
  return table:walk(finish)
end
