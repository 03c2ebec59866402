package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// onSignal calls say at the first SIGINT or SIGTERM, and then ends. A second one kills the process.
func onSignal(parent context.Context, say func()) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		select {
		case <-signals:
			signal.Stop(signals)
			say()
			cancel()
		case <-ctx.Done():
			signal.Stop(signals)
		}
	}()
	return ctx, cancel
}

// untilSignal is onSignal, and says what happens next.
func untilSignal(parent context.Context, next string) (context.Context, context.CancelFunc) {
	return onSignal(parent, func() {
		stderr.printf("\n%s once the writes in flight are recorded. Press Ctrl-C again to quit now.\n", next)
	})
}
