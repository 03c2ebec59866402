package main

import (
	"runtime"
	"runtime/debug"
)

type versionCommand struct{}

// Run prints the version that Go stamped on the binary: a tag, a commit, or (devel).
func (versionCommand) Run() error {
	version := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		version = build.Main.Version
	}
	stdout.printf("tenon %s %s %s/%s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return stdout.err
}
