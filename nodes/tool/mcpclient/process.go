package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/nodes"
)

const (
	// grace is how long a server has for each step of its ending.
	grace = time.Second
	// More of its output is kept than is shown, so that the cut cannot leave half a secret unmasked.
	tailKept, tailShown = 16 << 10, 1500
)

// inherited names what a server gets of Tenon's environment. All but the first two are Windows's.
var inherited = []string{"PATH", "HOME", "PATHEXT", "SYSTEMROOT", "COMSPEC", "USERPROFILE", "APPDATA", "LOCALAPPDATA"}

// process is a server that speaks over stdio.
type process struct {
	command       *exec.Cmd
	stdin, stdout *os.File
	exited        chan struct{}
	tail          tail
}

func start(conn nodes.Connection) (*process, error) {
	command := exec.Command(conn.Command, conn.Args...)
	command.Env = []string{}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	for name, value := range conn.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	// The pipes are not the command's own, since Wait would close those with a last reply unread.
	theirIn, stdin, inErr := os.Pipe()
	stdout, theirOut, outErr := os.Pipe()
	defer closeAll(theirIn, theirOut)
	p := &process{command: command, stdin: stdin, stdout: stdout, exited: make(chan struct{})}
	command.Stdin, command.Stdout, command.Stderr = theirIn, theirOut, &p.tail
	command.SysProcAttr, command.WaitDelay = attributes(), grace/4

	err := errors.Join(inErr, outErr)
	if err == nil {
		started := make(chan error)
		go p.run(started)
		err = <-started
	}
	if err != nil {
		closeAll(stdin, stdout)
		return nil, err
	}
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (p *process) run(started chan<- error) {
	runtime.LockOSThread() // Linux takes the end of the starting thread for the parent's.
	defer runtime.UnlockOSThread()
	err := p.command.Start()
	if started <- err; err == nil {
		_ = p.command.Wait() // ProcessState has the outcome.
		signalAll(p.command.Process, syscall.SIGKILL)
		close(p.exited)
	}
}

// transport passes on only the lines that are messages. Many servers print a banner or a log to stdout too.
func (p *process) transport() mcp.Transport {
	messages, into := io.Pipe()
	go func() {
		lines := bufio.NewScanner(p.stdout)
		lines.Buffer(nil, maxMessage)
		for lines.Scan() {
			line := append(bytes.Clone(bytes.TrimSpace(lines.Bytes())), '\n')
			var message struct{ JSONRPC string }
			if json.Unmarshal(line, &message) != nil || message.JSONRPC == "" {
				_, _ = p.tail.Write(line)
			} else {
				_, _ = into.Write(line) // It fails once the session is closed.
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			into.CloseWithError(errTooLarge)
		}
		_ = into.Close()
	}()
	return &mcp.IOTransport{Reader: messages, Writer: p.stdin, MaxLineLength: 2 * maxMessage}
}

// stop asks the server to end, as the protocol says, and then makes it.
func (p *process) stop() {
	defer closeAll(p.stdout)
	closeAll(p.stdin)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-p.exited:
			return
		case <-time.After(grace):
			signalAll(p.command.Process, signal)
		}
	}
	<-p.exited
}

// lastWords ends a message about a server that has failed to answer.
func (p *process) lastWords(ctx context.Context, conn nodes.Connection) (words string) {
	select {
	case <-p.exited:
		words = "; the server ended (" + p.command.ProcessState.String() + ")"
	case <-time.After(grace):
	case <-ctx.Done():
	}
	if said := strings.TrimSpace(conn.Mask(p.tail.String())); said != "" {
		words += "; it last wrote: " + strings.ToValidUTF8(said[max(len(said)-tailShown, 0):], "")
	}
	return words
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-tailKept, 0):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
