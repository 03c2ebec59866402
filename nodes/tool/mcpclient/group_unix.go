//go:build unix

package mcpclient

import (
	"os"
	"syscall"
)

// signalAll reaches what the server started too, since a launcher such as npx is not the server itself.
func signalAll(leader *os.Process, signal syscall.Signal) {
	_ = syscall.Kill(-leader.Pid, signal) // It fails if none is left.
}
