package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// The garbage that may gather before a collection: a third of the memory in use, and at least minGarbage.
const minGarbage, minGarbagePercent, maxGarbagePercent = 32 << 20, 33, 400

// paceCollector sets Go's collector anew after each collection, unless GOGC has set it. At Go's
// own pace a small heap is collected dozens of times a second, and a large one takes twice its size.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	use := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(use)
	debug.SetGCPercent(garbagePercent(use[0].Value.Uint64() + use[1].Value.Uint64()))
	// Nothing refers to this value, so the next collection calls back.
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}

func garbagePercent(inUse uint64) int {
	return int(min(max(100*minGarbage/max(inUse, 1), minGarbagePercent), maxGarbagePercent))
}

// A process is quiet if it allocates under quietBytes in a quietSpan. Its polls take a few KiB.
const quietSpan, quietBytes = 500 * time.Millisecond, 128 << 10

// releaseWhenQuiet gives the system back the garbage of a start or a burst, which Go would keep for minutes.
func releaseWhenQuiet(ctx context.Context) {
	use := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(use)
	before, released := use[0].Value.Uint64(), uint64(0)
	for ticks := time.Tick(quietSpan); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(use)
		// A collection costs by the memory in use, so there must be garbage to match.
		now := use[0].Value.Uint64()
		if now-before < quietBytes && now-released > use[1].Value.Uint64()/2 {
			debug.FreeOSMemory()
			released = now
		}
		before = now
	}
}
