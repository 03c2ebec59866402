// Release builds Tenon's archives, from the root of its repository: go run ./cmd/release
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
)

type release struct {
	Targets []string `arg:"" optional:"" default:"linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64" help:"As OS/ARCH. By default Linux, macOS and Windows, on amd64 and arm64."`
	Version string   `help:"By default, what git describe says."`
	Out     string   `default:"dist" help:"The folder for the archives and their checksums."`
	Quick   bool     `help:"Build with Go's own settings, so that its cache serves. The binary may need this machine's C library: do not publish it."`

	// source is the repository's root, if that is not the current folder.
	source string
}

func main() {
	var r release
	command := kong.Parse(&r, kong.Name("release"), kong.Description("Build Tenon's release archives."))
	command.FatalIfErrorf(r.build())
}

var (
	validVersion = regexp.MustCompile(`^[\w.+-]+$`)
	validTarget  = regexp.MustCompile(`^\w+/\w+$`)
)

func (r release) build() error {
	if r.Version == "" {
		described, err := r.output(nil, "git", "describe", "--tags", "--always", "--dirty")
		if err != nil {
			return fmt.Errorf("%w: give --version", err)
		}
		r.Version = strings.TrimSpace(described)
	}
	if !validVersion.MatchString(r.Version) {
		return fmt.Errorf("the version %q must be letters, digits and . + - _ only", r.Version)
	}
	for _, target := range r.Targets {
		if !validTarget.MatchString(target) {
			return fmt.Errorf("a target is OS/ARCH, such as linux/arm64, not %q", target)
		}
	}
	if err := os.MkdirAll(r.Out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range r.Targets {
		system, arch, _ := strings.Cut(target, "/")
		files, err := r.contents(system, arch)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		name, archive, err := pack(fmt.Sprintf("tenon_%s_%s_%s", r.Version, system, arch), system, files)
		if err == nil {
			err = os.WriteFile(filepath.Join(r.Out, name), archive, 0o666)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(r.Out, name))
	}
	return os.WriteFile(filepath.Join(r.Out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// contents builds the binary for a target, and gathers what goes with it.
func (r release) contents(system, arch string) (_ []file, err error) {
	scratch, err := os.MkdirTemp("", "tenon-release-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	env, built := []string{"GOOS=" + system, "GOARCH=" + arch}, filepath.Join(scratch, "tenon")
	args := []string{"build", "-o", built, "-ldflags=-s -w -X main.release=" + r.Version}
	if !r.Quick {
		env, args = append(env, "CGO_ENABLED=0"), append(args, "-trimpath", "-tags=nomsgpack")
	}
	if _, err := r.output(env, "go", append(args, "./cmd/tenon")...); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(built)
	if err != nil {
		return nil, err
	}
	licences, err := r.licences(env)
	if err != nil {
		return nil, err
	}
	documents, err := r.documents()
	return append([]file{{name: "tenon", data: binary, program: true}, {name: "THIRD-PARTY-LICENSES.txt", data: licences}}, documents...), err
}

// documents are the manual, and the project's own licence if it has one.
func (r release) documents() (files []file, err error) {
	names, err := r.output(nil, "git", "ls-files", "-z", "README.md", "CHANGELOG.md", "LICENSE*", "docs")
	if err != nil {
		return nil, err
	}
	for name := range strings.FieldsFuncSeq(names, func(c rune) bool { return c == 0 }) {
		data, err := os.ReadFile(filepath.Join(r.source, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, data: data})
	}
	return files, nil
}

func (r release) output(env []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Dir, command.Env, command.Stderr = r.source, append(os.Environ(), env...), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return string(printed), nil
}
