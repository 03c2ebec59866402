package runtime_test

import (
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"tenon/nodes"
	"tenon/runtime"
	"tenon/store/storetest"
)

func (r *rig) connectionC() nodes.Connection {
	r.t.Helper()
	conn, err := r.connections.Get(r.t.Context(), "c", nodes.ForHTTP)
	r.must(err)
	return conn
}

func (r *rig) wantAuthorization(want string) {
	r.t.Helper()
	infos, err := r.connections.List(r.t.Context())
	if r.must(err); infos[0].Authorization != want {
		r.t.Errorf("the authorization is %q, want %q", infos[0].Authorization, want)
	}
}

func (r *rig) wantFailure(run *runtime.Run, code, words string) {
	r.t.Helper()
	if run.Error.Code != code || !strings.Contains(run.Error.Message, words) {
		r.t.Errorf("the run failed with %+v, want %s with %q", run.Error, code, words)
	}
}

func TestClientCredentialsGetATokenAndAfterA401Another(t *testing.T) {
	t.Parallel()
	r, p := newRig(t), newOAuthProvider(t)
	r.must(r.connections.Save(t.Context(), "c", p.connection(false)))
	p.change(func() { p.outages = 1 })
	unsent := r.run(p.calling("method: POST, retries: 0"), runtime.Failed)
	r.wantFailure(unsent, "no_token", "temporarily_unavailable")
	r.wantEffects(unsent, "n failed")
	retry, err := r.Retry(t.Context(), unsent.ID, runtime.Retry{}, patience) // It was transient, so the gate lets it by.
	r.must(err)
	r.wantStatus(retry, runtime.Succeeded)
	r.run(p.calling(""), runtime.Succeeded)
	p.want(t, "client_credentials client_credentials", "POST GET")

	p.change(func() { p.access, p.grants, p.served = "", nil, nil })
	again := r.run(p.calling("method: POST"), runtime.Succeeded)
	p.want(t, "client_credentials", "POST")
	if journal := r.journalWithout(again.ID, "hush-"); strings.Count(journal, "effect.intended") != 2 {
		t.Errorf("the ledger must have both attempts: %s", journal)
	}
	denied := r.run(p.calling("query: {forbidden: 1}, retries: 5"), runtime.Failed)
	r.wantFailure(denied, "http_status", "401")
	p.want(t, "client_credentials client_credentials", "POST")

	wrong := p.connection(false)
	wrong.ClientSecret = "wrong/hush-"
	r.must(r.connections.Save(t.Context(), "c", wrong))
	refused := r.run(p.calling(""), runtime.Failed)
	r.wantFailure(refused, "no_token", "invalid_client")
	r.journalWithout(refused.ID, base64.RawStdEncoding.EncodeToString([]byte("tenon:"+url.QueryEscape(wrong.ClientSecret))))
	p.want(t, "client_credentials client_credentials client_credentials", "POST")
}

func TestAnAuthorizationLastsUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	r, p := newRig(t), newOAuthProvider(t)
	r.must(r.connections.Save(t.Context(), "c", p.connection(true)))
	r.wantAuthorization("needed")
	_, err := r.Start(t.Context(), runtime.Start{Source: []byte(p.calling(""))}, 0)
	r.wantCode(err, "not_connected")

	p.change(func() { p.life = -1 })
	p.connect(r, r)
	p.change(func() { p.life = 3600 })
	waiting := r.run(p.calling("method: POST, approval: always"), runtime.Waiting)
	r.journalWithout(r.run(p.calling(""), runtime.Succeeded).ID, "hush-")
	r.restart()
	r.must(r.decide(waiting, runtime.Approve, ""))
	r.until(waiting.ID, func(run *runtime.Run) bool { return run.Status == runtime.Succeeded }) // The refresh has not voided the approval.
	p.want(t, "authorization_code refresh_token", "GET POST")
	r.wantAuthorization("connected")

	p.change(func() { p.access, p.refresh = "", "revoked" })
	for range 2 {
		lapsed := r.run(p.calling(""), runtime.Failed)
		r.wantFailure(lapsed, "not_connected", "connect it again")
		r.journalWithout(lapsed.ID, "hush-")
	}
	p.want(t, "authorization_code refresh_token refresh_token", "GET POST")
	r.wantAuthorization("expired")

	before := r.connectionC()
	p.connect(r, r)
	if _, err := before.Tokens.Token(t.Context()); err == nil || r.connectionC().Revision == before.Revision {
		t.Error("what was approved for one authorization can be sent with the next")
	}
	r.must(r.connections.Save(t.Context(), "c", p.connection(true)))
	r.wantAuthorization("connected")
	moved := p.connection(true)
	moved.BaseURL = r.receiver.URL
	r.must(r.connections.Save(t.Context(), "c", moved))
	r.wantAuthorization("needed")
}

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
