//go:build unix && !linux

package mcpclient

import "syscall"

// attributes gives a server a process group of its own.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
