package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

// MaxNoticeData is the most that a Notice's Data may hold, since Postgres takes 8000 bytes in all.
const MaxNoticeData = 5000

const (
	jobsNotice    = "jobs"
	noticeBacklog = 4096
	// noticePause lets notices gather under load, since each sending is a transaction.
	noticePause   = 5 * time.Millisecond
	relistenAfter = 500 * time.Millisecond
)

// Notice is a hint from one process to the others that share its database.
// Notices come in order, but any may be lost, so whoever waits for one must also poll.
type Notice struct {
	Kind  string `json:"kind"`
	RunID string `json:"run,omitempty"`
	Data  []byte `json:"data,omitempty"`
}

type envelope struct {
	Notice
	From string `json:"from"`
	// Place tells equal notices apart, which Postgres would fold into one.
	Place int `json:"place"`
}

// peers carries notices over LISTEN and NOTIFY. They are sent after the commit
// that they tell of: a NOTIFY within it would make all commits take turns.
type peers struct {
	self        string
	outbox      chan Notice
	hearer      atomic.Pointer[func(Notice)]
	bell        bell
	revocations *revocations
}

// Tell sends a notice to the other processes, if there can be any. It never blocks.
func (s *Store) Tell(n Notice) {
	if s.peers == nil || len(n.Data) > MaxNoticeData {
		return
	}
	select {
	case s.peers.outbox <- n:
	default:
	}
}

// Hear gives other processes' notices to fn, one at a time, until stop. A store has one hearer, which must not block.
func (s *Store) Hear(fn func(Notice)) (stop func()) {
	if s.peers == nil {
		return func() {}
	}
	s.peers.hearer.Store(&fn)
	return func() { s.peers.hearer.CompareAndSwap(&fn, nil) }
}

func (s *Store) joinPeers(ctx context.Context, config *pgx.ConnConfig, pool *sql.DB) error {
	conn, err := listen(ctx, config)
	if err != nil {
		return err
	}
	s.peers = &peers{self: rand.Text(), outbox: make(chan Notice, noticeBacklog), bell: s.queue.bell, revocations: &s.revocations}
	life, leave := context.WithCancel(context.Background())
	var loops sync.WaitGroup
	loops.Go(func() { s.peers.send(life, pool) })
	loops.Go(func() { s.peers.keepListening(life, conn, config) })
	s.closers = append(s.closers, func() error {
		leave()
		loops.Wait()
		return nil
	})
	return nil
}

// send goes on until ctx has ended and the outbox is empty, so that a process's last handovers are told.
func (p *peers) send(ctx context.Context, pool *sql.DB) {
	for ctx.Err() == nil || len(p.outbox) > 0 {
		select {
		case first := <-p.outbox:
			sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
			_, _ = pool.ExecContext(sending, "SELECT pg_notify('tenon', payload) FROM unnest($1::text[]) AS payload", p.gather(first))
			cancel()
			time.Sleep(noticePause)
		case <-ctx.Done():
		}
	}
}

// gather empties the outbox. A notice with no data says no more the second time.
func (p *peers) gather(first Notice) (payloads []string) {
	notices := []Notice{first}
	for range len(p.outbox) {
		notices = append(notices, <-p.outbox)
	}
	seen := map[[2]string]bool{}
	for place, n := range notices {
		if key := [2]string{n.Kind, n.RunID}; n.Data != nil || !seen[key] {
			seen[key] = true
			payload, _ := json.Marshal(envelope{n, p.self, place}) // Strings and bytes always encode.
			payloads = append(payloads, string(payload))
		}
	}
	return payloads
}

func listen(ctx context.Context, config *pgx.ConnConfig) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, fmt.Sprintf("SELECT pg_advisory_lock_shared(%d, 0); LISTEN tenon", presenceLock)); err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

func (p *peers) keepListening(ctx context.Context, conn *pgx.Conn, config *pgx.ConnConfig) {
	for {
		if conn != nil {
			p.receive(ctx, conn)
			_ = conn.Close(ctx) // It is broken, or no longer wanted.
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(relistenAfter):
			conn, _ = listen(ctx, config) // Leases report a database that is down.
		}
	}
}

func (p *peers) receive(ctx context.Context, conn *pgx.Conn) {
	for {
		message, err := conn.WaitForNotification(ctx)
		if err != nil {
			return
		}
		var e envelope
		switch hear := p.hearer.Load(); {
		case json.Unmarshal([]byte(message.Payload), &e) != nil:
		case e.Kind == jobsNotice: // The sender hears it no sooner than the others, so that runs spread.
			p.bell.ring()
		case e.Kind == revocationNotice:
			p.revocations.announce()
		case e.From != p.self && hear != nil:
			(*hear)(e.Notice)
		}
	}
}
