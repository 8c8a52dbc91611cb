# Each target does its own set-up on a machine with Go, gcc, git and Node.

.PHONY: build dist fixture demo test test-servers test-programs check lint generate bench browser pytest postgresql ctags

GOLANGCI_VERSION := 2.15.0
GOLANGCI_OWN := .tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
# The one on PATH serves when it has that version.
GOLANGCI := $(if $(filter $(GOLANGCI_VERSION),$(shell golangci-lint version --short 2>/dev/null)),golangci-lint,$(GOLANGCI_OWN))
NODE_MODULES := node_modules/.package-lock.json
RUNNERS := internal/engine/runner/testdata/js
SERVER_PACKAGES := gitea=1.25.5 seaweedfs=4.18
# A folder that holds gitea and weed.
ASSAY_TEST_SERVERS ?= $(CURDIR)/.tools/servers/bin
# The baseline workflow's tests replay in a browser, so they run on SQLite only.
ON_POSTGRES = $(filter-out %/baseline,$(shell go list ./internal/storage/... ./internal/workflow/... ./internal/app))
# No cached results: Go cannot see that the tests in e2e depend on the whole program. Vetting is left to lint.
TEST := go test -count=1 -vet=off -timeout 20m
BENCH := go test -p 1 -timeout 30m -run '^$$' -bench
APT_INSTALL = as_root=$$([ "$$(id -u)" = 0 ] || echo sudo); $$as_root apt-get update -qq && $$as_root apt-get install -y -qq

build:
	go build -o bin/assay ./cmd/assay

# Only a clean checkout of the tag vNUMBER is that release. The archive's owners and times do not depend on the machine.
dist: NUMBER = $(shell cat internal/version/VERSION)
dist: COMMIT = $(shell git rev-parse --short=12 HEAD)$(if $(shell git status --porcelain),-dirty)
dist: VERSION = $(NUMBER)$(if $(and $(filter v$(NUMBER),$(shell git tag --points-at HEAD)),$(filter-out %-dirty,$(COMMIT))),,-dev)
dist: NAME = assay-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
dist:
	rm -rf dist && mkdir -p dist/$(NAME)
	go build -trimpath -o dist/$(NAME)/assay \
		-ldflags '-s -w -X assay/internal/version.release=$(VERSION) -X assay/internal/version.commit=$(COMMIT)' ./cmd/assay
	cp -R README.md docs dist/$(NAME)/
	tar --create --file dist/$(NAME).tar --directory dist --sort=name --owner=0 --group=0 --numeric-owner --mode=go=u-w \
		--mtime=@$$(git log -1 --format=%ct) $(NAME)
	cd dist && rm -r $(NAME) && gzip --no-name $(NAME).tar && sha256sum $(NAME).tar.gz | tee SHA256SUMS

# Writes the data folder, backup and .assay/ folder that every later version must open.
fixture: browser
	go run ./internal/fixture/write bin/assay internal/fixture/testdata

# The demo also runs with no browser; its golden check then says what is missing.
demo: build
	-bin/assay doctor --install
	bin/assay demo $(ARGS)

test: browser pytest $(NODE_MODULES) $(RUNNERS)/$(NODE_MODULES)
	$(TEST) ./...

# pg_virtualenv runs a command beside a PostgreSQL server of its own.
test-servers: browser pytest postgresql $(ASSAY_TEST_SERVERS)/gitea
	ASSAY_TEST_SERVERS="$(ASSAY_TEST_SERVERS)" $(TEST) -tags servers ./e2e/servers/...
	pg_virtualenv -t -o max_connections=400 sh -c \
		'ASSAY_TEST_DATABASE="postgres://$$PGUSER:$$PGPASSWORD@localhost:$$PGPORT/postgres?sslmode=disable" $(TEST) $(ON_POSTGRES)'

# What both kinds of test need from elsewhere, but for the browser.
test-programs: pytest postgresql $(NODE_MODULES) $(RUNNERS)/$(NODE_MODULES) $(ASSAY_TEST_SERVERS)/gitea

# Pixels depend on the machine, so the pages are compared with a replay of the commit that last accepted them.
check: browser
	[ "$$(git rev-parse --is-shallow-repository)" = false ] || git fetch --unshallow
	bin/assay check --against "$$(git log -1 --format=%H -- .assay/golden)"

# The figures of docs/benchmarks.md.
bench: browser ctags
	$(BENCH) Move -benchtime 6x ./internal/engine/check/moves
	$(BENCH) Golden -benchtime 5x ./e2e
	$(BENCH) Odiff -benchtime 20x ./internal/engine/imagediff
	$(BENCH) WarmSelection -benchtime 200x ./e2e
	$(BENCH) GoTree -benchtime 4x ./e2e
	$(BENCH) . -benchtime 100x ./internal/workflow/decision ./internal/workflow/attempt
	$(BENCH) LargeChange -benchtime 50x ./web
	$(BENCH) 'Pages|IdleServer' -benchtime 1x ./web ./e2e

browser: build
	bin/assay doctor --install

lint: $(NODE_MODULES) $(filter $(GOLANGCI_OWN),$(GOLANGCI))
	go vet -tags servers ./...
	$(GOLANGCI) run --allow-parallel-runners --build-tags servers ./...
	npm run --silent lint
	npm run --silent typecheck

generate: $(NODE_MODULES)
	go tool templ generate -path views
	npm run --silent vendor
	go build -o bin/assay ./cmd/assay
	for name in budgets policy scenario steps; do bin/assay schema $$name >docs/schemas/$$name.json || exit; done
	bin/assay help --markdown >docs/reference/cli.md

$(NODE_MODULES): package.json package-lock.json
	npm ci --no-audit --no-fund

# The tests drive real test runners. A pytest that is not at hand comes from Debian.
pytest:
	pytest --version || { $(APT_INSTALL) python3-pytest; }

ctags:
	ctags --version | grep Universal || { $(APT_INSTALL) universal-ctags; }

postgresql:
	ls /usr/lib/postgresql/*/bin/initdb || { $(APT_INSTALL) postgresql; }

$(CURDIR)/.tools/servers/bin/gitea:
	@command -v micromamba || { echo 'Gitea and SeaweedFS come from conda-forge. Install micromamba, or set ASSAY_TEST_SERVERS to a folder that holds gitea and weed.' >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.tools/servers" --override-channels --channel conda-forge $(SERVER_PACKAGES)

$(RUNNERS)/$(NODE_MODULES): $(RUNNERS)/package.json $(RUNNERS)/package-lock.json
	npm ci --prefix $(RUNNERS) --no-audit --no-fund --ignore-scripts

$(GOLANGCI_OWN):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)
