package tool

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"

	"tenon/nodes"
)

func TestAMailServerThatTalksWithoutEndIsLeft(t *testing.T) {
	ours, theirs := net.Pipe()
	said := make(chan int)
	go func() {
		total, line := 0, []byte("220-"+strings.Repeat("x", 500)+"\r\n")
		for n, err := 0, error(nil); err == nil && total < 4*maxMailReplies; total += n {
			n, err = theirs.Write(line)
		}
		_ = theirs.Close()
		said <- total
	}()
	_, err := mailServer{}.submit(t.Context(), func(context.Context, string, string) (net.Conn, error) { return ours, nil }, "a@example.com", nil, nil)
	if total := <-said; total > maxMailReplies || !errors.Is(err, nodes.ErrNotSent) {
		t.Errorf("it read %d bytes, and gave %.100v", total, err)
	}
}
