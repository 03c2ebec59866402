//go:build linux

package crashtest

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// A process is one life of a tenon.
type process struct {
	t testing.TB
	// name is its connections' credential, by which the outside knows it.
	name string
	// url is empty for a worker.
	url    string
	cmd    *exec.Cmd
	exited chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

var readyLine = regexp.MustCompile(`Tenon is (?:serving at (\S+)|working on runs)\n`)

func launch(t testing.TB, name, dir string, env []string, args ...string) *process {
	path, err := binary()
	check(t, err)
	p := &process{t: t, name: name, cmd: exec.Command(path, args...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = dir, append([]string{"PROCESS=" + name}, env...), p, p
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome.
		close(p.exited)
	}()
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			printed := p.printed()
			t.Logf("%s printed:\n%s", name, printed[max(0, len(printed)-3000):])
		}
	})
	return p
}

func (p *process) awaitReady() {
	eventually(p.t, p.name+" is ready", func() bool { return readyLine.MatchString(p.printed()) || !p.alive() })
	if !p.alive() {
		p.t.Fatalf("%s did not start", p.name)
	}
	p.url = readyLine.FindStringSubmatch(p.printed())[1]
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

func (p *process) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) signal(signal os.Signal) { check(p.t, p.cmd.Process.Signal(signal)) }

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.exited
}

// freeze returns once every thread has stopped.
func (p *process) freeze() {
	p.signal(syscall.SIGSTOP)
	var status syscall.WaitStatus
	_, err := syscall.Wait4(p.cmd.Process.Pid, &status, syscall.WUNTRACED, nil)
	check(p.t, err)
}

// exitsCleanly waits for the end that a SIGTERM began.
func (p *process) exitsCleanly() {
	eventually(p.t, p.name+" exits", func() bool { return !p.alive() })
	if !p.cmd.ProcessState.Success() {
		p.t.Errorf("%s ended with %s", p.name, p.cmd.ProcessState)
	}
}

func (p *process) awaitLine(pattern string) {
	line := regexp.MustCompile(pattern)
	eventually(p.t, p.name+" prints "+pattern, func() bool { return line.MatchString(p.printed()) })
}

// awaitLoss waits until the process has given a run up.
func (p *process) awaitLoss(id string) { p.awaitLine("lost a run.*run=" + id) }
