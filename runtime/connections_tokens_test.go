package runtime_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"tenon/nodes"
	"tenon/runtime"
	"tenon/store/storetest"
)

func TestServersShareAnAuthorization(t *testing.T) {
	t.Parallel()
	a, join := pair(t)
	b, p := join(), newOAuthProvider(t)
	a.must(a.connections.Save(t.Context(), "c", p.connection(true)))
	sql := func(statement string) { a.must(storetest.Exec(a.database.URL, statement)) }
	p.change(func() { p.life = -1 })
	p.connect(a, b)

	// One server is held in its refresh, which has spent the refresh token.
	asked, answer := make(chan struct{}, 16), make(chan struct{})
	p.change(func() { p.life, p.beforeAnswer = 3600, func() { asked <- struct{}{}; <-answer } })
	first, hangUp := context.WithCancel(t.Context())
	var refresher sync.WaitGroup
	tokens := a.connectionC().Tokens
	refresher.Go(func() { _, _ = tokens.Token(first) })
	<-asked
	hangUp()
	sql("BEGIN; SELECT FROM tokens FOR UPDATE NOWAIT; COMMIT")
	impatient, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := b.connectionC().Tokens.Token(impatient)
	if failure, ok := errors.AsType[*nodes.Failure](err); !ok || !failure.Refused || !failure.Transient {
		t.Errorf("a wait for another's refresh ended in %#v", err)
	}
	var ids []string
	for _, server := range []*rig{a, b, a, b} {
		ids = append(ids, server.begin(p.calling("method: POST")))
	}
	close(answer)
	for _, id := range ids {
		b.rest(id, runtime.Succeeded)
	}
	refresher.Wait()
	p.want(t, "authorization_code refresh_token", "POST POST POST POST")

	// A server died with the lease.
	sql("UPDATE tokens SET state = 'rejected', holder = 'dead', lease_until = extract(epoch FROM clock_timestamp()) * 1000 + 100")
	b.run(p.calling(""), runtime.Succeeded)
	p.want(t, "authorization_code refresh_token refresh_token", "POST POST POST POST GET")
	sql("DO $$ BEGIN ASSERT (SELECT position('hush-' IN sealed) FROM tokens) = 0; END $$")

	for name, spoil := range map[string]func(state, code string) (who string){
		"another person": func(string, string) string { return "someone else" },
		"too late":       func(string, string) string { sql("UPDATE authorizations SET expires_at = 0"); return "tester" },
		"twice": func(state, code string) string {
			_, err := a.connections.CompleteAuthorization(t.Context(), state, code, "tester")
			a.must(err)
			return "tester"
		},
	} {
		t.Log(name)
		address, err := a.connections.BeginAuthorization(t.Context(), "c", oauthRedirect, "tester")
		a.must(err)
		state, code := p.consent(address)
		_, err = b.connections.CompleteAuthorization(t.Context(), state, code, spoil(state, code))
		b.wantCode(err, "invalid_state")
	}
	a.must(a.connections.Disconnect(t.Context(), "c"))
	b.wantAuthorization("needed")
}

func TestTokensThatArriveInAnOutageAreNotLost(t *testing.T) {
	t.Parallel()
	server, p := storetest.NewServer(t), newOAuthProvider(t)
	r := newRigOn(t, postgresAt(server.Database(t)))
	r.stopServing()
	r.must(r.connections.Save(t.Context(), "c", p.connection(true)))
	p.change(func() { p.life = -1 })
	p.connect(r, r)

	asked, answer, renewed := make(chan struct{}), make(chan struct{}), make(chan error)
	p.change(func() { p.life, p.beforeAnswer = 3600, func() { close(asked); <-answer } })
	tokens := r.connectionC().Tokens
	go func() {
		_, err := tokens.Token(t.Context())
		renewed <- err
	}()
	<-asked
	server.Stop(t)
	close(answer)
	server.Start(t)
	r.must(<-renewed)
	r.restart()
	r.run(p.calling(""), runtime.Succeeded)
	p.want(t, "authorization_code refresh_token", "GET")
}
