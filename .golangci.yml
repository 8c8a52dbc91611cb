version: "2"

linters:
  default: standard
  disable: [govet] # `make lint` runs go vet itself
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gochecknoinits
    - gocognit
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - sqlclosecheck
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    gosec:
      # Running a repository's commands and reading its files is Assay's job.
      excludes: [G204, G304, G702, G703]
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      test: {begin: false}
      benchmark: {begin: false}
      tb: {begin: false, name: false}

    # The import table. Each rule names what a folder must not import.
    depguard:
      rules:
        engines:
          files: ["${base-path}/internal/engine/**"]
          deny:
            - {pkg: assay/models, desc: engines know no database}
            - {pkg: assay/migrations, desc: engines know no database}
            - {pkg: assay/internal/storage, desc: engines know no database}
            - {pkg: github.com/uptrace/bun, desc: engines know no database}
            - {pkg: github.com/labstack/echo, desc: engines know no web request}
            - &workflow {pkg: assay/internal/workflow, desc: workflows stand above this layer}
            - &app {pkg: assay/internal/app, desc: the wiring stands above this layer}
            - &demo {pkg: assay/internal/demo, desc: only the program starts the demo}
            - &web {pkg: assay/web, desc: the server stands above this layer}
            - &handlers {pkg: assay/handlers, desc: handlers stand above this layer}
            - &views {pkg: assay/views, desc: only handlers and the server render pages}
            - &static {pkg: assay/static, desc: only views and the server know the assets}
        storage:
          files: ["${base-path}/internal/storage/**"]
          deny:
            - {pkg: assay/internal/engine, desc: storage knows only the migrations}
            - {pkg: assay/models, desc: storage knows only the migrations}
            - *workflow
            - *app
            - *demo
            - *web
            - *handlers
            - *views
            - *static
        leaves:
          files: ["${base-path}/migrations/**", "${base-path}/static/**", "!$test"]
          deny:
            - {pkg: assay/, desc: this folder imports nothing of Assay}
        models:
          files: ["${base-path}/models/**"]
          deny:
            - &storage {pkg: assay/internal/storage, desc: only workflows reach storage}
            - *workflow
            - *app
            - *demo
            - *web
            - *handlers
            - *views
            - *static
        workflows:
          files: ["${base-path}/internal/workflow/**", "!$test"]
          deny: [*app, *demo, *web, *handlers, *views, *static]
        # A workflow imports only those before it. An effect on a later one is a job.
        account:
          files: ["${base-path}/internal/workflow/account/**", "!$test"]
          deny:
            - &repo {pkg: assay/internal/workflow/repo, desc: &later a later workflow is reached by a job}
            - &change {pkg: assay/internal/workflow/change, desc: *later}
            - &code {pkg: assay/internal/workflow/code, desc: *later}
            - &audit {pkg: assay/internal/workflow/audit, desc: *later}
            - &review {pkg: assay/internal/workflow/review, desc: *later}
            - &baseline {pkg: assay/internal/workflow/baseline, desc: *later}
            - &probe {pkg: assay/internal/workflow/probe, desc: *later}
            - &panel {pkg: assay/internal/workflow/panel, desc: *later}
            - &testlog {pkg: assay/internal/workflow/testlog, desc: *later}
            - &issue {pkg: assay/internal/workflow/issue, desc: *later}
            - &decision {pkg: assay/internal/workflow/decision, desc: *later}
            - &merge {pkg: assay/internal/workflow/merge, desc: *later}
            - &attempt {pkg: assay/internal/workflow/attempt, desc: *later}
            - &forge {pkg: assay/internal/workflow/forge, desc: *later}
            - &insight {pkg: assay/internal/workflow/insight, desc: *later}
            - &upkeep {pkg: assay/internal/workflow/upkeep, desc: *later}
        repo:
          files: ["${base-path}/internal/workflow/repo/**", "!$test"]
          deny: [*change, *code, *audit, *review, *baseline, *probe, *panel, *testlog, *issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        change:
          files: ["${base-path}/internal/workflow/change/**", "!$test"]
          deny: [*code, *audit, *review, *baseline, *probe, *panel, *testlog, *issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        code:
          files: ["${base-path}/internal/workflow/code/**", "!$test"]
          deny: [*audit, *review, *baseline, *probe, *panel, *testlog, *issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        audit:
          files: ["${base-path}/internal/workflow/audit/**", "!$test"]
          deny: [*review, *baseline, *probe, *panel, *testlog, *issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        review:
          files: ["${base-path}/internal/workflow/review/**", "!$test"]
          deny: [*baseline, *probe, *panel, *testlog, *issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        baseline:
          files: ["${base-path}/internal/workflow/baseline/**", "!$test"]
          deny: [*probe, *panel, *testlog, *issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        probe:
          files: ["${base-path}/internal/workflow/probe/**", "!$test"]
          deny: [*panel, *testlog, *issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        panel:
          files: ["${base-path}/internal/workflow/panel/**", "!$test"]
          deny: [*testlog, *issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        testlog:
          files: ["${base-path}/internal/workflow/testlog/**", "!$test"]
          deny: [*issue, *decision, *merge, *attempt, *forge, *insight, *upkeep]
        issue:
          files: ["${base-path}/internal/workflow/issue/**", "!$test"]
          deny: [*decision, *merge, *attempt, *forge, *insight, *upkeep]
        decision:
          files: ["${base-path}/internal/workflow/decision/**", "!$test"]
          deny: [*merge, *attempt, *forge, *insight, *upkeep]
        merge:
          files: ["${base-path}/internal/workflow/merge/**", "!$test"]
          deny: [*attempt, *forge, *insight, *upkeep]
        attempt:
          files: ["${base-path}/internal/workflow/attempt/**", "!$test"]
          deny: [*forge, *insight, *upkeep]
        wiring:
          files: ["${base-path}/internal/app/**", "!$test"]
          deny: [*demo, *web, *handlers, *views, *static]
        demo:
          files: ["${base-path}/internal/demo/**", "!$test"]
          deny: [*storage, *web, *handlers, *views, *static]
        views:
          files: ["${base-path}/views/**", "!$test"]
          deny: [*storage, *workflow, *app, *demo, *web, *handlers]
        handlers:
          files: ["${base-path}/handlers/**", "!$test"]
          deny: [*storage, *demo, *web]
        server:
          files: ["${base-path}/web/**", "!$test"]
          deny: [*storage, *demo]

  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests seed their randomness, and hold sample secrets, scripts and servers.
      - {path: _test\.go, linters: [gosec], text: "G(101|301|302|306|404|504|705)"}
      # The workflows' tests use the helpers of apptest as their own.
      - {path: _test\.go, linters: [revive], text: dot-imports, source: assay/internal/app/apptest}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [assay]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
