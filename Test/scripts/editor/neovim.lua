-- Works on a shader as a person would, through Neovim's own commands, and prints what came of it.
local function await(what, find)
  local found
  assert(vim.wait(30000, function()
    found = find()
    return found
  end, 10), "there was no " .. what)
  return found
end

local function go_to(word)
  assert(vim.fn.search(word, "cw") > 0)
end

local seen = {}
vim.cmd.edit("main.hlsl")
local diagnostic = await("diagnostic", function()
  return vim.diagnostic.get(0)[1]
end)
seen.diagnostic = { diagnostic.lnum + 1, diagnostic.col, diagnostic.message }

go_to("colur")
vim.lsp.buf.code_action({ apply = true })
await("fix", function()
  return #vim.diagnostic.get(0) == 0
end)
seen.hints = vim.tbl_map(function(hint)
  return hint.inlay_hint.label
end, await("hint", function()
  local hints = vim.lsp.inlay_hint.get({ bufnr = 0 })
  return #hints > 0 and hints
end))

go_to("darken")
vim.lsp.buf.definition()
await("jump", function()
  return vim.fn.expand("%:t") ~= "main.hlsl"
end)
seen.definition = { vim.fn.expand("%:t"), vim.fn.line("."), vim.fn.expand("<cword>") }

vim.lsp.buf.rename("dim")
await("rename", function()
  return vim.bo.modified
end)
vim.cmd("silent wall")
io.stdout:write(vim.json.encode(seen))
