// Package storetest gives tests a real Postgres server, on loopback. It needs
// Postgres's programs, and knows nothing of what Tenon stores.
package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// SecretKey is a key that is long enough to open a store with.
const SecretKey = "a secret key for tests, and for nothing else"

// Server is a Postgres of its own. It is stopped and removed when the test binary exits, however that happens.
type Server struct {
	programs, dir, password string
	port                    int

	// janitor clears up once leash is closed.
	janitor *exec.Cmd
	leash   io.Closer
}

var (
	shared     = sync.OnceValues(newServer)
	errMissing = errors.New("no initdb was found on the PATH or in /usr/lib/postgresql: install Postgres")
)

// Database returns the URL of an empty database, on a server that the binary's tests share.
// Without Postgres it skips the test, or fails it if CI is set.
func Database(t testing.TB) string {
	t.Helper()
	s, err := shared()
	check(t, err)
	return s.Database(t)
}

// NewServer starts a server for one test, which may stop it and start it again.
func NewServer(t testing.TB) *Server {
	t.Helper()
	s, err := newServer()
	check(t, err)
	t.Cleanup(func() { check(t, errors.Join(s.leash.Close(), s.janitor.Wait())) })
	return s
}

// Database returns the URL of a new, empty database. The URL has a password.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	check(t, Exec(s.url("postgres"), "CREATE DATABASE "+name))
	// The test may have stopped the server, which takes its databases with it in the end.
	t.Cleanup(func() { _ = Exec(s.url("postgres"), "DROP DATABASE "+name+" WITH (FORCE)") })
	return s.url(name)
}

// Exec runs a statement on the database at a URL.
func Exec(url, statement string, args ...any) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement, args...)
	return errors.Join(err, conn.Close(ctx))
}

// Start returns once a stopped server takes connections again, at the same URLs.
func (s *Server) Start(t testing.TB) {
	t.Helper()
	check(t, s.start())
}

// Stop shuts the server down as an operator would: open transactions are rolled back.
func (s *Server) Stop(t testing.TB) {
	t.Helper()
	check(t, s.run("pg_ctl", "-D", "data", "stop", "-m", "fast"))
}

// Crash stops the server with no shutdown, so that Start recovers from its log.
func (s *Server) Crash(t testing.TB) {
	t.Helper()
	check(t, s.run("pg_ctl", "-D", "data", "stop", "-m", "immediate"))
}

func check(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, errMissing) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://tenon:%s@127.0.0.1:%d/%s?sslmode=disable", s.password, s.port, database)
}

func newServer() (s *Server, err error) {
	s = &Server{password: rand.Text()}
	if s.programs, err = findPrograms(); err != nil {
		return nil, err
	}
	if s.port, err = freePort(); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "tenon-postgres-"); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(s.dir, "password"), []byte(s.password), 0o600); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		if err := exec.Command("chown", "-R", "nobody", s.dir).Run(); err != nil {
			return nil, fmt.Errorf("giving the folder to the user nobody: %w", err)
		}
	}
	stop := s.command("pg_ctl", "-D", "data", "stop", "-m", "immediate")
	s.janitor = exec.Command("sh", append([]string{"-c", `trap '' INT TERM HUP; read -r _; "$@"; cd /; rm -rf "$0"`, s.dir}, stop.Args...)...)
	s.janitor.Dir = s.dir
	if s.leash, err = s.janitor.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.janitor.Start(); err != nil {
		return nil, err
	}
	if err := s.run("initdb", "-D", "data", "-U", "tenon", "--auth=password", "--pwfile=password", "--encoding=UTF8", "--no-locale", "--no-sync"); err != nil {
		return nil, err
	}
	return s, s.start()
}

// start turns fsync off: tests kill processes, never the machine.
func (s *Server) start() error {
	settings := fmt.Sprintf("-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c max_connections=300", s.port)
	err := s.run("pg_ctl", "-D", "data", "-l", "log", "-o", settings, "start")
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

// command runs one of Postgres's programs, which refuse to run as root.
func (s *Server) command(program string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(s.programs, program)}, args...)
	if os.Geteuid() == 0 {
		args = append([]string{"runuser", "-u", "nobody", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = s.dir
	return cmd
}

func (s *Server) run(program string, args ...string) error {
	if output, err := s.command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

func findPrograms() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path), nil
	}
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[len(debian)-1]), nil
	}
	return "", errMissing
}

// freePort looks below the ports that the system hands out, so that none takes it while the server is stopped.
func freePort() (port int, err error) {
	for range 100 {
		port = 20000 + mathrand.IntN(10000)
		var listener net.Listener
		if listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, err
}
