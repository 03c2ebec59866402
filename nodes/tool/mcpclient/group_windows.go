package mcpclient

import (
	"os"
	"syscall"
)

func attributes() *syscall.SysProcAttr { return nil }

// signalAll can only kill, and only the server itself. What it started sees its stdin close.
func signalAll(server *os.Process, _ syscall.Signal) {
	_ = server.Kill() // It fails if the server has ended.
}
