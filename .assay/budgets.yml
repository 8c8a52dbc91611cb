internal/engine/check/hollow/javascript.go:
  lines: 243
internal/engine/replay/recorder/convert.go:
  lines: 238
internal/engine/replay/volatile/volatile.go:
  lines: 242
internal/engine/syntax/javascript/names.go:
  lines: 311
internal/engine/syntax/python/names.go:
  lines: 292
internal/engine/syntax/resolve/lexical.go:
  lines: 244
internal/engine/syntax/resolve/names.go:
  lines: 271
internal/engine/syntax/rust/lookup.go:
  lines: 305
internal/engine/syntax/rust/names.go:
  lines: 237
internal/engine/syntax/rust/tree.go:
  lines: 242
