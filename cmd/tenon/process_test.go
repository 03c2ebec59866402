//go:build unix

package main

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/creack/pty"
)

const adminKey = "the-admin-key-of-the-tests"

// process is a real tenon, and all that it has printed.
type process struct {
	t   *testing.T
	cmd *exec.Cmd
	// keyboard is nil unless the process has a terminal.
	keyboard io.Writer
	chunks   chan string
	printed  string
	// matched is how much of printed expect has used up.
	matched int
}

func (o *outside) command(args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(o.program, "tenon"), args...)
	cmd.Dir, cmd.Env = o.dir, []string{"TENON_CONNECTIONS=connections.yaml", "TENON_ADMIN_KEY=" + adminKey}
	cmd.Env = append(cmd.Env, o.env...)
	return cmd
}

func (o *outside) start(args ...string) *process {
	cmd := o.command(args...)
	output, input, err := os.Pipe()
	check(o.t, err)
	cmd.Stdout, cmd.Stderr = input, input
	check(o.t, cmd.Start())
	check(o.t, input.Close())
	return follow(o.t, cmd, output)
}

func (o *outside) startAtTerminal(args ...string) *process {
	cmd := o.command(args...)
	terminal, err := pty.Start(cmd)
	check(o.t, err)
	p := follow(o.t, cmd, terminal)
	p.keyboard = terminal
	return p
}

func follow(t *testing.T, cmd *exec.Cmd, output *os.File) *process {
	p := &process{t: t, cmd: cmd, chunks: make(chan string, 10_000)}
	go func() {
		defer close(p.chunks)
		for buffer := make([]byte, 4096); ; {
			n, err := output.Read(buffer)
			if p.chunks <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	t.Cleanup(func() {
		if cmd.ProcessState == nil {
			p.kill()
		}
		check(t, output.Close())
	})
	return p
}

// more waits for output, and reports false at its end.
func (p *process) more() bool {
	p.t.Helper()
	select {
	case chunk, ok := <-p.chunks:
		p.printed += chunk
		return ok
	case <-time.After(patience):
		p.t.Fatalf("tenon is stuck after:\n%s", p.printed)
		return false
	}
}

// expect waits for a pattern past the last one, and returns its last group.
func (p *process) expect(pattern string) string {
	p.t.Helper()
	for re := regexp.MustCompile(pattern); ; {
		rest := p.printed[p.matched:]
		if at := re.FindStringSubmatchIndex(rest); at != nil {
			p.matched += at[1]
			return rest[at[len(at)-2]:at[len(at)-1]]
		}
		if !p.more() {
			p.t.Fatalf("tenon ended without printing %q:\n%s", pattern, p.printed)
		}
	}
}

// answer types keys once a prompt has been shown.
func (p *process) answer(prompt, keys string) {
	p.t.Helper()
	p.expect(prompt)
	_, err := io.WriteString(p.keyboard, keys)
	check(p.t, err)
}

func (p *process) signal(signal os.Signal) { check(p.t, p.cmd.Process.Signal(signal)) }

// exits waits for the end. A death by a signal is -1.
func (p *process) exits(want int) {
	p.t.Helper()
	for open := true; open; {
		open = p.more()
	}
	if err := p.cmd.Wait(); p.cmd.ProcessState.ExitCode() != want {
		p.t.Fatalf("got %v, want exit code %d:\n%s", err, want, p.printed)
	}
}

func (p *process) kill() {
	p.signal(os.Kill)
	_ = p.cmd.Wait() // It reports the kill.
}
