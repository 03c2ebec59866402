package sandbox

import (
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"
)

// maxIdle is how long a child waits for another job.
const maxIdle = 10 * time.Second

// slots bounds the children. There are a few even on one core, so that one endless loop does not hold up all other code.
var slots = make(chan struct{}, max(4, runtime.GOMAXPROCS(0)))

// idle holds the children that have no job, the last to finish at the end.
var idle struct {
	sync.Mutex
	children []*child
}

// A child does one job at a time, each in an engine of its own.
type child struct {
	process *exec.Cmd
	// stdin is held open for as long as the child may live.
	stdin   io.Closer
	jobs    *gob.Encoder
	reports *gob.Decoder
	expiry  *time.Timer
}

// hand gives a job to an idle child, or else to a new one.
func hand(ctx context.Context, job Job) (*child, error) {
	for c := wake(); c != nil; c = wake() {
		if c.take(ctx, job) == nil {
			return c, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	c, err := start()
	if err == nil {
		err = c.take(ctx, job)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("cannot start a process for the code: %w", err))
	}
	return c, nil
}

func start() (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.Command(self, childArgument)
	process.Env = []string{}
	stdin, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &child{process: process, stdin: stdin, jobs: gob.NewEncoder(stdin), reports: gob.NewDecoder(stdout)}, process.Start()
}

// take returns once the child has the whole job. A child that fails to is ended.
func (c *child) take(ctx context.Context, job Job) error {
	err := c.within(ctx, func() error {
		if err := c.jobs.Encode(job); err != nil {
			return err
		}
		return c.reports.Decode(new(report))
	})
	if err != nil {
		return cmp.Or(c.end(), err)
	}
	return nil
}

// await gathers the log until the job ends.
func (c *child) await(ctx context.Context, log *Log) (last report, err error) {
	err = c.within(ctx, func() error {
		for {
			last = report{}
			switch err := c.reports.Decode(&last); {
			case err != nil || last.Done:
				return err
			case last.Truncated:
				log.Truncated = true
			default:
				log.Lines = append(log.Lines, last.Line)
			}
		}
	})
	return last, err
}

// within kills the child if ctx ends before talk does.
func (c *child) within(ctx context.Context, talk func() error) error {
	spare := context.AfterFunc(ctx, func() { _ = c.process.Process.Kill() })
	err := talk()
	if !spare() {
		return ctx.Err()
	}
	return err
}

// end returns how the process exited.
func (c *child) end() error {
	_ = c.process.Process.Kill() // It fails only if the process has ended by itself.
	return c.process.Wait()
}

func (c *child) rest() {
	idle.Lock()
	defer idle.Unlock()
	idle.children = append(idle.children, c)
	c.expiry = time.AfterFunc(maxIdle, c.expire)
}

func (c *child) expire() {
	idle.Lock()
	defer idle.Unlock()
	if at := slices.Index(idle.children, c); at >= 0 {
		idle.children = slices.Delete(idle.children, at, at+1)
		_ = c.end()
	}
}

// wake returns nil if no child is idle.
func wake() *child {
	idle.Lock()
	defer idle.Unlock()
	last := len(idle.children) - 1
	if last < 0 {
		return nil
	}
	c := idle.children[last]
	idle.children = idle.children[:last]
	c.expiry.Stop()
	return c
}
