package main

import "testing"

func TestGarbageMayGrowWithTheMemoryInUse(t *testing.T) {
	for inUse, want := range map[uint64]int{0: 400, 4 << 20: 400, 16 << 20: 200, 64 << 20: 50, 1 << 30: 33} {
		if got := garbagePercent(inUse); got != want {
			t.Errorf("with %d MiB in use it is %d%%, want %d%%", inUse>>20, got, want)
		}
	}
}
