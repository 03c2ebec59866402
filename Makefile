GOLANGCI_LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
NPM := npm --prefix web/ui
MODULES := web/ui/node_modules/.package-lock.json
BIN := TENON_BIN=$(CURDIR)/bin/tenon
VENV := .venv/installed
GENERATED := docs/nodes.md docs/schema web/openapi.json web/ui/src/api/schema.d.ts web/ui/dist go.mod go.sum

.PHONY: build test bench bench-canvas crash-long lint generate fresh screenshot

# The tag leaves out a large codec of gin's that Tenon never uses.
build:
	CGO_ENABLED=0 go build -tags nomsgpack -o bin/tenon ./cmd/tenon

# The packages that share memory between goroutines. Checking SQLite's own memory would only slow them.
SHARING = $(shell go list ./runtime/... ./web ./store ./nodes/... ./fixtures/eval)
RACE_FLAGS := -race -gcflags='modernc.org/...=-d=checkptr=0' $(foreach p,sqlite/lib libc,-gcflags='modernc.org/$(p)=-race=false -d=checkptr=0')

# Every test. The browser tests need Chromium, and say so if it is missing. RACE=1 adds the race detector, which needs a C compiler.
test: build $(MODULES) $(VENV)
ifdef RACE
	go test $(RACE_FLAGS) -p 4 $(SHARING)
	go test -p 4 $(filter-out $(SHARING),$(shell go list ./...))
else
	go test -p 4 ./...
endif
	$(BIN) go test ./cmd/tenon/bench -short -bench . -benchtime 1x
	$(NPM) test
	$(BIN) $(NPM) run e2e

# The figures of docs/performance.md. BENCH=Chain chooses some, and POSTGRES=URL measures on that server.
BENCH ?= .
bench: build
	$(BIN) go test ./cmd/tenon/bench -bench '$(BENCH)' -benchtime 1x -timeout 0 -postgres '$(POSTGRES)'

bench-canvas: build $(MODULES)
	$(BIN) $(NPM) run bench

# The tests of kill -9, with 5,000 runs each and a new seed. SEED=N repeats one.
SEED ?= $(shell date +%s)
crash-long:
	go test ./cmd/tenon/crashtest -run KillAtAnyMoment -v -timeout 0 -runs 5000 -seed $(SEED)

lint: $(MODULES)
	$(GOLANGCI_LINT) run
	$(NPM) run lint
	$(NPM) run typecheck

# In the order that each is made from the last.
generate: $(MODULES)
	go mod tidy
	go test ./nodes/builtin -run Reference -update
	go test ./cmd/tenon -run SchemasAreFresh -update
	go run ./cmd/tenon openapi > web/openapi.json
	$(NPM) run generate
	$(NPM) run build

# Fails if generating changes what is committed.
fresh: generate
	@stale=$$(git status --porcelain -- $(GENERATED)); \
	if [ -n "$$stale" ]; then echo "$$stale"; echo "These are stale: run make generate, and commit them."; exit 1; fi

# The README's pictures, of the canvas as it is committed.
screenshot: build $(MODULES)
	$(BIN) $(NPM) run screenshot

$(MODULES): web/ui/package-lock.json
	$(NPM) ci

# OpenAI's own client, which a test has talk to a graph.
$(VENV): web/testdata/requirements.txt
	python3 -m venv --clear .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
