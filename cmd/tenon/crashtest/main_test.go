//go:build linux

// Package crashtest tests the guarantee of docs/guarantee.md on real processes: it kills and
// freezes them, takes their database away, and compares each ledger with what a receiver got.
package crashtest

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	runs = flag.Int("runs", 200, "how many runs each test of kill -9 makes")
	seed = flag.Uint64("seed", 1, "chooses the moments of the faults")
)

// patience only bounds a test that has gone wrong.
const patience = 3 * time.Minute

const moduleRoot = "../../.."

var binaryDir string

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "tenon-crashtest-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(binaryDir) }()
	m.Run()
}

// binary builds tenon, once.
var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryDir, "tenon")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "..").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	// go test keeps a result until a file that the test looked at changes, and cannot see what go build reads.
	return path, filepath.WalkDir(moduleRoot, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == "node_modules" || entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".sql"):
			_, err = os.Stat(name)
		}
		return err
	})
})

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// eventually polls for what another process gives no signal of.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
