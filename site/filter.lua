-- Sets the classes that ballotbook.book writes in the PDF, and heads each page of the site.

local function wrapped(element, raw, opening)
  local content = element.content
  content:insert(1, raw("typst", opening .. "["))
  content:insert(raw("typst", "]"))
  return content
end

local function from_root(path)
  local is_from_root = path:match("^/") or path:match("^chapters/") or path:match("^index%.")
  return is_from_root and path:gsub("^/", "") or "chapters/" .. path
end

local function chapter_label(page)
  local file = assert(io.open(quarto.project.directory .. "/" .. from_root(page)))
  local label = ("\n" .. file:read("a")):match("\n# [^\n]*{#([%w-]+)")
  file:close()
  return assert(label, page .. " needs a label on its title, for the PDF to link to it")
end

-- Paper has no race pages and no files. It links to them if the site has an address, and if not,
-- names the page, unless the link's own words name a race or a file.
local function on_the_site(link)
  local path = from_root(link.target):gsub("%.qmd", ".html")
  local site = quarto.metadata.get("book.site-url")
  if site then
    link.target = pandoc.utils.stringify(site):gsub("/?$", "/", 1) .. path
    return link
  elseif link.attributes.download or path:match("#%d") or pandoc.utils.stringify(link) == path then
    return link.content
  end
  return link.content .. { pandoc.Str(" ("), pandoc.Code(path), pandoc.Str(")") }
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
  Link = function(link)
    local page, fragment = link.target:match("^([^#]*)#?(.*)$")
    if link.classes:includes("site-link") then
      return on_the_site(link)
    elseif page:match("^[^:]*%.qmd$") then
      link.target = "#" .. (fragment ~= "" and fragment or chapter_label(page))
      return link
    end
  end,
}

-- The front page writes these, since only a chapter learns the day and the odds.
local function include(place, name)
  local file = io.open(quarto.project.directory .. "/generated/" .. name)
  if file then
    quarto.doc.include_text(place, file:read("a"))
    file:close()
  end
end

local for_site = {
  Pandoc = function(document)
    include("in-header", "head.html")
    include("before-body", "masthead.html")
    return document
  end,
}

return { quarto.doc.is_format("typst") and for_pdf or for_site }
