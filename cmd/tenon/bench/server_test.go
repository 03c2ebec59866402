//go:build linux

// Package bench measures the binary at TENON_BIN from outside, with its default settings, and checks every answer.
// docs/performance.md has the figures. It reads CPU time and memory from /proc, so it needs Linux.
package bench

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"tenon/store/storetest"
)

var postgres = flag.String("postgres", "", "the `URL` of a Postgres server on which databases may be made and dropped; unset, SQLite")

const key = "the-benchmark's-key-which-guards-nothing"

// server is a tenon serve on a database of its own.
type server struct {
	b             *testing.B
	dir, database string
	origin        string
	process       *exec.Cmd
	client        *http.Client
	// ready is how long it last took from exec to its first healthy answer.
	ready time.Duration
}

// serve starts a server whose connection mock is the model at a URL.
func serve(b *testing.B, model string) *server {
	if os.Getenv("TENON_BIN") == "" {
		b.Skip("set TENON_BIN to the path of a built tenon, as make bench does")
	}
	s := &server{b: b, dir: b.TempDir(), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	s.must(os.WriteFile(filepath.Join(s.dir, "connections.yaml"), []byte("mock: {type: openai_compatible, base_url: '"+model+"/v1'}"), 0o600))
	if *postgres != "" {
		address, err := url.Parse(*postgres)
		s.must(err)
		name := "bench_" + strings.ToLower(rand.Text())
		s.must(storetest.Exec(*postgres, "CREATE DATABASE "+name))
		b.Cleanup(func() { s.must(storetest.Exec(*postgres, "DROP DATABASE "+name+" WITH (FORCE)")) })
		address.Path = name
		s.database = address.String()
	}
	s.start()
	b.Cleanup(s.stop)
	return s
}

func (s *server) must(err error) {
	s.b.Helper()
	if err != nil {
		s.b.Fatal(err)
	}
}

func (s *server) start() {
	s.process = exec.Command(os.Getenv("TENON_BIN"), "serve", "--addr", "127.0.0.1:0", "--data", "data", "--connections", "connections.yaml")
	s.process.Dir, s.process.Stderr = s.dir, os.Stderr
	s.process.Env = []string{"TENON_ADMIN_KEY=" + key, "TENON_SECRET_KEY=" + key, "TENON_DATABASE=" + s.database}
	s.process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	output, err := s.process.StdoutPipe()
	s.must(err)
	began := time.Now()
	s.must(s.process.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	s.must(err)
	s.origin = regexp.MustCompile(`http://\S+`).FindString(line)
	s.must(s.call("GET", "/healthz", "", nil))
	s.ready = time.Since(began)
}

// stop kills the process, which a server must be able to take at any moment.
func (s *server) stop() {
	s.client.CloseIdleConnections()
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (s *server) call(method, path, body string, answer any) error {
	request, err := http.NewRequest(method, s.origin+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+key)
	if method == "POST" {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	switch {
	case err == nil && response.StatusCode >= 300:
		return fmt.Errorf("%s %s: %s: %.500s", method, path, response.Status, data)
	case err != nil || answer == nil:
		return err
	}
	return json.Unmarshal(data, answer)
}

// publish makes a document the latest version of the graph named work.
func (s *server) publish(document string) {
	s.must(s.call("PUT", "/api/v1/graphs/work", document, nil))
	s.must(s.call("POST", "/api/v1/graphs/work/publish", "", nil))
}

type run struct {
	ID, Status    string
	Output, Error json.RawMessage
}

// run runs the graph on a number, and fails unless it comes to the status and output wanted.
func (s *server) run(n int, status, output string) (r run, err error) {
	err = s.call("POST", "/api/v1/graphs/work/runs?wait=60s", fmt.Sprintf(`{"input": {"n": %d}}`, n), &r)
	if err == nil && (r.Status != status || output != "" && string(r.Output) != output) {
		err = fmt.Errorf("want %s with %.200s, got %s with %.200s %s", status, output, r.Status, r.Output, r.Error)
	}
	return r, err
}

// cpu is the time that the process has run for, in all its threads.
func (s *server) cpu() (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.process.Process.Pid))
	s.must(err)
	for _, thread := range threads {
		total += time.Duration(s.numberIn(thread, ""))
	}
	return total
}

// mebibytes reads a line of the process's status, such as VmRSS.
func (s *server) mebibytes(name string) float64 {
	return float64(s.numberIn(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid), name+":")) / 1024
}

func (s *server) numberIn(file, after string) (n int64) {
	text, err := os.ReadFile(file)
	s.must(err)
	_, text, _ = bytes.Cut(text, []byte(after))
	_, err = fmt.Sscan(string(text), &n)
	s.must(err)
	return n
}
