package main

import (
	"runtime"
	"runtime/debug"
)

// release is set by the linker in a release's binary.
var release string

// version is the release's, or what Go stamped on the binary: a tag, a commit, or (devel).
func version() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

type versionCommand struct{}

// Run prints the version.
func (versionCommand) Run() error {
	stdout.printf("tenon %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return stdout.err
}
