version: "2"

run:
  build-tags: [realmodel]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, revive, unconvert, unparam]
  settings:
    # Imports run one way: graph ← nodes ← runtime → store, then fixtures, web and cmd.
    depguard:
      rules:
        leaves:
          files: ["${base-path}/graph/*.go", "${base-path}/store/*.go", "${base-path}/nodes/model/*.go", "!$test"]
          deny:
            - {pkg: tenon/, desc: imports nothing else of Tenon}
        graph:
          files: ["${base-path}/graph/*.go", "!$test"]
          deny:
            - {pkg: os$, desc: compiling does no I/O}
            - {pkg: net/http, desc: compiling does no I/O}
        nodes:
          files: ["${base-path}/nodes/**", "!$test"]
          deny:
            - {pkg: tenon/runtime, desc: a node acts only through its Step}
            - {pkg: tenon/store, desc: a node acts only through its Step}
            - {pkg: tenon/fixtures, desc: sits above nodes}
            - {pkg: tenon/web, desc: sits above nodes}
        runtime:
          files: ["${base-path}/runtime/**", "!$test"]
          deny:
            - {pkg: tenon/nodes/agent, desc: the runtime knows no node type}
            - {pkg: tenon/nodes/builtin, desc: the runtime knows no node type}
            - {pkg: tenon/nodes/flow, desc: the runtime knows no node type}
            - {pkg: tenon/nodes/output, desc: the runtime knows no node type}
            - {pkg: tenon/nodes/tool, desc: the runtime knows no node type}
            - {pkg: tenon/fixtures, desc: sits above the runtime}
            - {pkg: tenon/web, desc: sits above the runtime}
        fixtures:
          files: ["${base-path}/fixtures/**", "!$test"]
          deny:
            - {pkg: tenon/web, desc: sits above fixtures}
        storage:
          files: ["!${base-path}/store/**", "!$test"]
          deny:
            - {pkg: gorm.io, desc: only the store knows SQL}
            - {pkg: github.com/riverqueue, desc: only the store knows River}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
