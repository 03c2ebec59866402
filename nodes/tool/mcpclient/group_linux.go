package mcpclient

import "syscall"

// attributes gives a server a process group of its own, and ends it if Tenon is killed.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
