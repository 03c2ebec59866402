package sandbox

import (
	"encoding/gob"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const childArgument = "__sandbox"

// The limits on a job's log.
const (
	maxLines      = 100
	maxLineLength = 2000
)

// A child is entered here, so that any binary can be one, whatever its main does.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		serve()
	}
}

// serve does jobs until stdin closes, as it does however the parent ends.
func serve() {
	// A signal to the whole group is the parent's to act on. Dying of it would fail a node that should be resumed.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	// Date must not depend on the machine. The engine's C library reads TZ on Linux, and asks Go elsewhere.
	_ = os.Setenv("TZ", "UTC0")
	time.Local = time.UTC

	jobs := make(chan Job)
	go func() {
		for decoder := gob.NewDecoder(os.Stdin); ; {
			var job Job
			if decoder.Decode(&job) != nil {
				os.Exit(1)
			}
			jobs <- job
		}
	}()
	encoder := gob.NewEncoder(os.Stdout)
	send := func(r report) { _ = encoder.Encode(r) } // If the parent is gone, stdin is closed too.
	for job := range jobs {
		send(report{})
		result, fault := evaluate(job, send)
		send(report{Done: true, Result: result, Fault: fault})
	}
}
