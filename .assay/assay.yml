# Assay's own policy. `make check` runs it; the tests run in `make test`.
setup: go build -o bin/pages ./e2e/pages
timeout: 20m
surface:
  modules: [handlers, handlers/api, handlers/mcp, migrations, models, static, views, web]
golden:
  app:
    command: bin/pages
    ready: /healthz
  volatile:
    - field: csrf
gate:
  protected: [.ci/, migrations/, internal/fixture/testdata/]
