-- For Neovim 0.11 or later. Put this in init.lua, or in plugin/hlspv.lua beside it.
vim.filetype.add({ extension = { hlsl = "hlsl", hlsli = "hlsl", fx = "hlsl", fxh = "hlsl" } })
vim.lsp.config("hlspv", { cmd = { "hlspv-lsp" }, filetypes = { "hlsl" }, root_markers = { ".git" } })
vim.lsp.enable("hlspv")
vim.lsp.inlay_hint.enable()
