package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this binary on the PATH as tenon.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tenon": main}) }

type outsideKey struct{}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			o := newOutside(t, env.WorkDir)
			env.Values[outsideKey{}] = o
			env.Setenv("BUSY_ADDR", o.receiver.Listener.Addr().String())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": stdoutIsJSON, "received": received, "variant": variant, "encode": encode, "capture": capture,
		},
	})
}

// exits CODE ARG... runs tenon, and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("tenon", args[1:]...)
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exited.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// capture PATTERN NAME... sets variables to the groups of a pattern in the last command's stderr.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	groups := regexp.MustCompile(args[0]).FindStringSubmatch(ts.ReadFile("stderr"))
	if groups == nil {
		ts.Fatalf("stderr does not match %s", args[0])
	}
	for i, name := range args[1:] {
		ts.Setenv(name, groups[i+1])
	}
}

// json checks that stdout is one JSON value.
func stdoutIsJSON(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), new(json.RawMessage)))
}

// received BODY... checks all that the receiver has got.
func received(ts *testscript.TestScript, _ bool, want []string) {
	if got := ts.Value(outsideKey{}).(*outside).bodies(); !slices.Equal(got, want) {
		ts.Fatalf("the receiver got %q, want %q", got, want)
	}
}

// variant FROM TO OLD NEW copies a file with one change.
func variant(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(strings.Replace(ts.ReadFile(args[0]), args[2], args[3], 1)), 0o600))
}

// encode FROM TO BOM WIDTH copies an ASCII file with a byte order mark, and WIDTH bytes to a character.
func encode(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + args[2] + `"`)
	ts.Check(err)
	width, err := strconv.Atoi(args[3])
	ts.Check(err)
	for _, r := range ts.ReadFile(args[0]) {
		text += string(r) + strings.Repeat("\x00", width-1)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o600))
}
