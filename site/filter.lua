-- Sets the classes that ballotbook.book writes in the PDF, and heads each page of the site.

local function wrapped(element, raw, opening)
  local content = element.content
  content:insert(1, raw("typst", opening .. "["))
  content:insert(raw("typst", "]"))
  return content
end

local for_pdf = {
  Div = function(div)
    for _, class in ipairs({ "data-table", "table-title", "note", "standfirst", "sources", "dense" }) do
      if div.classes:includes(class) then
        return wrapped(div, pandoc.RawBlock, "#" .. class)
      end
    end
  end,
  Span = function(span)
    if span.classes[1] == "odds" then
      return wrapped(span, pandoc.RawInline, '#odds("' .. span.classes[2] .. '")')
    end
  end,
  -- Left to itself, Typst sets the apostrophe of "version 1's" as a prime.
  Str = function(str)
    local before, after = str.text:match("^(.*%d)’(s.*)$")
    if before then
      return { pandoc.Str(before), pandoc.RawInline("typst", "’"), pandoc.Str(after) }
    end
  end,
  -- Paper has no race pages and no files to link to.
  Link = function(link)
    if link.classes:includes("site-link") then
      return link.content
    end
  end,
}

local for_site = {
  Pandoc = function(document)
    -- The front page writes the masthead, since only a chapter learns the as-of date.
    local masthead = io.open(quarto.project.directory .. "/generated/masthead.html")
    if masthead then
      quarto.doc.include_text("before-body", masthead:read("a"))
      masthead:close()
    end
    return document
  end,
}

return { quarto.doc.is_format("typst") and for_pdf or for_site }
