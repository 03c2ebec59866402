//go:build linux

package crashtest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"tenon/store/storetest"
)

// awaitRefusal returns once a server has answered 503 to a write.
func (c *cluster) awaitRefusal() {
	before := c.unavailable.Load()
	eventually(c.t, "a request is refused as unavailable", func() bool {
		err := c.try(c.t.Context(), "POST", "/keys", "", `{"name": "probe"}`, nil)
		if err != nil && !errors.Is(err, errTryAgain) {
			c.t.Errorf("during an outage: %v", err)
		}
		return c.unavailable.Load() > before
	})
}

// wantSurvivors checks that service came back with no process restarted, and no run condemned.
func (c *cluster) wantSurvivors() {
	for _, p := range c.processes() {
		if !p.alive() || strings.Contains(p.printed(), "cannot go on") {
			c.t.Errorf("%s did not come through", p.name)
		}
	}
}

func TestPostgresRestartsUnderLoad(t *testing.T) {
	t.Parallel()
	server := storetest.NewServer(t)
	s := threeOn(server.Database(t))
	s.lease = 3 * time.Second
	// A server that is tuned for speed must not lose an intent either.
	check(t, storetest.Exec(s.database, "ALTER ROLE CURRENT_USER SET synchronous_commit = off"))
	c, restarts := newCluster(t, s), 0
	ids, _ := c.weather(storm{runs: *runs, gap: 80, intents: true, strike: func(b blow) {
		if restarts++; restarts%3 == 0 {
			server.Stop(t)
		} else {
			server.Crash(t)
		}
		b.answer()
		c.awaitRefusal()
		server.Start(t)
	}})
	c.wantSurvivors()
	if t.Logf("%d restarts; %s", restarts, c.audit(ids...)); restarts == 0 {
		t.Error("Postgres was never restarted")
	}
}

// A disk can be filled under a process, and emptied again.
type disk interface {
	fill(p *process)
	free(p *process)
}

// smallDisk is a file system of its own.
type smallDisk struct{ filler string }

func (d smallDisk) fill(p *process) {
	file, err := os.Create(d.filler)
	check(p.t, err)
	for block := make([]byte, 1<<16); err == nil; {
		_, err = file.Write(block)
	}
	if check(p.t, file.Close()); !errors.Is(err, syscall.ENOSPC) {
		p.t.Fatal(err)
	}
}

func (d smallDisk) free(p *process) { check(p.t, os.Remove(d.filler)) }

// sizeLimit fails every write of a process past a file's first page. Unlike a mount, it takes no privilege.
type sizeLimit struct{}

func (l sizeLimit) fill(p *process) { l.set(p, 4096) }
func (l sizeLimit) free(p *process) { l.set(p, unix.RLIM_INFINITY) }

func (sizeLimit) set(p *process, size uint64) {
	var limit unix.Rlimit
	check(p.t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, nil, &limit))
	limit.Cur = min(size, limit.Max)
	check(p.t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
}

func newDisk(t *testing.T) (d disk, dir string) {
	dir = t.TempDir()
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=64m"); err != nil {
		t.Logf("a limit on file size stands in for a full disk, since a tmpfs cannot be mounted: %v", err)
		return sizeLimit{}, dir
	}
	// The janitor's input ends with the test binary, so that no mount outlives one that is killed.
	janitor := exec.Command("sh", "-c", `trap '' INT TERM HUP; read -r _; umount -l "$0"`, dir)
	leash, err := janitor.StdinPipe()
	check(t, err, janitor.Start())
	t.Cleanup(func() { check(t, leash.Close(), janitor.Wait()) })
	return smallDisk{filepath.Join(dir, "filler")}, dir
}

func TestTheSQLiteDiskFillsUp(t *testing.T) {
	t.Parallel()
	d, dir := newDisk(t)
	c, fills := newCluster(t, setup{data: filepath.Join(dir, "data"), commands: []string{"serve"}, lease: 3 * time.Second}), 0
	p := c.processes()[0]
	ids, _ := c.weather(storm{runs: *runs, gap: 60, intents: true, strike: func(b blow) {
		fills++
		d.fill(p)
		b.answer()
		c.awaitRefusal()
		d.free(p)
	}})
	c.wantSurvivors()
	sum := c.audit(ids...)
	if t.Logf("the disk filled %d times; %s", fills, sum); fills == 0 || sum.cutShort > 0 {
		t.Error("want a full disk, and the outcome of every write in flight recorded later")
	}
}
