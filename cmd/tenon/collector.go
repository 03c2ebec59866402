package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The garbage that may gather before a collection: half of the memory in use, and at least minGarbage.
const minGarbage, minGarbagePercent, maxGarbagePercent = 32 << 20, 50, 400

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
