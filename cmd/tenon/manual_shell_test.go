//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// reader follows one page, with a folder, a shell and a server of their own.
type reader struct {
	t   *testing.T
	dir string
	*standIns
	shell *interp.Runner
	// scripts bring the reader to where a page begins, by the page's name.
	scripts map[string]string
	printed transcript
}

// transcript is written by all the programs of a pipeline.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *transcript) take() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.text.Next(s.text.Len()))
}

func newReader(t *testing.T) *reader {
	r := &reader{t: t, dir: t.TempDir(), scripts: map[string]string{}}
	r.standIns = newStandIns(t, r.dir)
	check(t, os.CopyFS(filepath.Join(r.dir, "docs/chat-page"), os.DirFS(repository+"/docs/chat-page")))
	for _, name := range []string{"repair-desk.yaml", "support-triage.yaml"} {
		source, err := os.ReadFile(repository + "/fixtures/examples/" + name)
		check(t, err)
		r.write(name, r.confine(name, string(source)))
	}
	archive, err := txtar.ParseFile("testdata/manual.txtar")
	check(t, err)
	for _, file := range archive.Files {
		if name, ok := strings.CutSuffix(file.Name, ".sh"); ok {
			r.scripts[name+".md"] = string(file.Data)
		} else {
			r.write(file.Name, r.confine(file.Name, string(file.Data)))
		}
	}
	r.shell, err = interp.New(
		interp.Dir(r.dir), interp.Env(expand.ListEnviron(r.environment()...)), interp.Params("-u", "-o", "pipefail"),
		interp.StdIO(nil, &r.printed, &r.printed),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return r.execute }),
	)
	check(t, err)
	return r
}

func (r *reader) write(name, text string) {
	check(r.t, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600))
}

func (r *reader) prepare(p page) { r.run("manual.txtar", r.scripts[filepath.Base(p.path)]) }

var (
	statedExit = regexp.MustCompile(`# .*exits with (\d)`)
	// A run that fails is a 200 too.
	failedRun = regexp.MustCompile(`"status": ?"failed"`)
)

// run runs each statement, which must exit with 0 or as its comment says, and returns what they printed.
func (r *reader) run(place, script string) (printed string) {
	script = r.confine(place, script)
	file, err := syntax.NewParser().Parse(strings.NewReader(script), place)
	check(r.t, err)
	lines := strings.Split(script, "\n")
	for _, statement := range file.Stmts {
		want := 0
		if stated := statedExit.FindStringSubmatch(lines[statement.End().Line()-1]); stated != nil {
			want, _ = strconv.Atoi(stated[1])
		}
		ctx, cancel := context.WithTimeout(r.t.Context(), 2*patience)
		err := r.shell.Run(ctx, statement)
		cancel()
		status, exited := errors.AsType[interp.ExitStatus](err)
		output := r.printed.take()
		if err != nil && !exited || int(status) != want || want == 0 && failedRun.MatchString(output) {
			r.t.Fatalf("%s: %s\ngot %v, want exit status %d and no failed run:\n%s", place, lines[statement.Pos().Line()-1], err, want, output)
		}
		printed += output
	}
	return printed
}

// replay runs the commands of a console block, which must print its other lines.
func (r *reader) replay(b block) {
	var printed string
	for line := range strings.Lines(b.text) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			printed = r.run(b.place, command)
		} else if !strings.Contains(printed, r.confine(b.place, line)) {
			r.t.Errorf("%s: the line %q is not in:\n%s", b.place, line, printed)
		}
	}
}

// execute runs only the programs that cannot leave the folder and the stand-ins.
func (r *reader) execute(ctx context.Context, args []string) error {
	if i := slices.IndexFunc(args, func(arg string) bool { return filepath.IsAbs(arg) || strings.HasPrefix(arg, "..") }); i >= 0 {
		return fmt.Errorf("%s is outside the reader's folder", args[i])
	}
	switch program := args[0]; program {
	case "go", "make": // See unknownTargets.
		return nil
	case "cat", "cp", "jq", "mkdir":
	case "openssl":
		if !slices.Contains(args, "rand") {
			return errors.New("of openssl, only rand is run")
		}
	case "curl":
		args = slices.Insert(args, 1, "--disable", "--fail-with-body", "--no-progress-meter", "--connect-to", "::"+r.front.Listener.Addr().String())
	case "pg_dump", "pg_restore":
		if !r.namesADatabase(args) {
			return errors.New(program + " must name a database by its URL")
		}
	case "tenon":
		if needsTheFolder(args) {
			r.stopServer()
		}
	default:
		return fmt.Errorf("%s is not run here; if the block cannot do without, put <!-- not run: REASON --> before it", program)
	}

	shell := interp.HandlerCtx(ctx)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = shell.Dir, shell.Stdin, shell.Stdout, shell.Stderr
	for name, value := range shell.Env.Each {
		if value.Exported {
			cmd.Env = append(cmd.Env, name+"="+value.String())
		}
	}
	run := cmd.Run
	if args[0] == "tenon" && len(args) > 1 && (args[1] == "serve" || args[1] == "worker") {
		run = func() error {
			if _, err := startService(cmd); err != nil {
				return err
			}
			return stopService(cmd)
		}
	}
	err := run()
	if exited, ok := errors.AsType[*exec.ExitError](err); ok && exited.ExitCode() > 0 {
		return interp.ExitStatus(exited.ExitCode())
	}
	return err
}

// needsTheFolder reports whether the manual has the reader stop the server before a command.
func needsTheFolder(args []string) bool {
	hasOneOf := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	return hasOneOf("--data", "serve", "restore", "rotate-key") && !hasOneOf("backup", "reset-password")
}

// startService starts a server or a worker, and returns the line in which it says that it is ready.
func startService(cmd *exec.Cmd) (string, error) {
	cmd.Stdout = nil
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if errors.Is(err, io.EOF) {
		return "", errors.Join(errors.New("it ended before it was ready"), cmd.Wait())
	}
	return strings.TrimSpace(line), err
}

func stopService(cmd *exec.Cmd) error {
	return errors.Join(cmd.Process.Signal(syscall.SIGTERM), cmd.Wait())
}
