//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tenon/graph"
	"tenon/runtime"
	"tenon/store/storetest"
)

const (
	// releasedAddr is the only address in the kept data. The test listens there before any server starts.
	releasedAddr       = "127.0.0.1:17309"
	releasedAdmin      = `"email": "admin@example.com", "password": "the password of the release"`
	releasedDeskKey    = "the-desk-key-of-the-release"
	releasedModelKey   = "the-model-key-of-the-release"
	releasedHookSecret = "the-webhook-secret-of-the-release"
	releasedFile       = "A bill.\x00\xff\r\n"

	everySecond = "version: 1\nname: clock\nnodes:\n  tick: {type: input, settings: {schedule: '* * * * * *'}}\n"
)

// releasedData is what a released binary said of a database that it wrote.
type releasedData struct {
	Key  string
	File json.RawMessage
	Runs map[string]string
	// Answers is by path.
	Answers map[string]json.RawMessage
}

// To add a release: go test ./cmd/tenon -run Released -written-by /path/to/tenon -kept-as NAME
func TestWhatAReleasedVersionWroteOpensWhole(t *testing.T) {
	t.Parallel()
	if *writtenBy != "" {
		keepRelease(t, filepath.Join("testdata/released", *keptAs))
	}
	databases, err := filepath.Glob("testdata/released/*/tenon.db.gz")
	if check(t, err); len(databases) == 0 {
		t.Fatal("no release is kept")
	}
	for _, database := range databases {
		dir := filepath.Dir(database)
		inFolder := func(t *testing.T) *outside {
			o := releasedOutside(t)
			check(t, os.Mkdir(filepath.Join(o.dir, "tenon-data"), 0o700))
			for _, name := range []string{"tenon.db", "secret.key"} {
				check(t, os.WriteFile(filepath.Join(o.dir, "tenon-data", name), unpacked(t, dir, name), 0o600))
			}
			return o
		}
		t.Run(filepath.Base(dir)+"/sqlite", func(t *testing.T) { inFolder(t).opensWhole(unpacked(t, dir, "sqlite.json")) })
		t.Run(filepath.Base(dir)+"/postgres", func(t *testing.T) {
			o, database := releasedOutside(t), storetest.Database(t)
			check(t, storetest.Exec(database, string(unpacked(t, dir, "postgres.sql"))))
			check(t, storetest.Exec(database, "DELETE FROM marks WHERE name = 'home'")) // It stands for an upgrade, not a restore.
			o.env = []string{"TENON_DATABASE=" + database, "TENON_SECRET_KEY=" + storetest.SecretKey}
			o.opensWhole(unpacked(t, dir, "postgres.json"))
		})
		t.Run(filepath.Base(dir)+"/copied to postgres", func(t *testing.T) {
			o := inFolder(t)
			o.env = []string{"TENON_DATABASE=" + storetest.Database(t)}
			o.finishes(0, `(?s) 1 users\n.*set to the key in tenon-data/secret.key`, "copy")
			o.finishes(1, `not empty`, "copy")
			o.env = append(o.env, "TENON_SECRET_KEY="+strings.TrimSpace(string(unpacked(t, dir, "secret.key"))))
			o.opensWhole(unpacked(t, dir, "sqlite.json"))
		})
	}
}

// releasedOutside also answers at releasedAddr, to those that bring the stored secrets.
func releasedOutside(t *testing.T) *outside {
	o := newOutside(t, t.TempDir())
	var listener net.Listener
	eventually(t, releasedAddr+" to be free", func() bool {
		var err error
		listener, err = net.Listen("tcp", releasedAddr)
		return err == nil
	})
	origin, err := url.Parse(strings.TrimSuffix(o.model.URL, "/v1"))
	check(t, err)
	model := httputil.NewSingleHostReverseProxy(origin)
	fixed := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("Authorization") {
		case "Bearer " + releasedModelKey:
			model.ServeHTTP(w, r)
		case "Bearer " + releasedDeskKey:
			o.receive(w, r)
		default:
			t.Errorf("%s came without a stored secret", r.URL)
		}
	})}
	go func() { _ = fixed.Serve(listener) }() // Only Close ends it.
	t.Cleanup(func() { check(t, fixed.Close()) })
	return o
}

func (o *outside) opensWhole(said []byte) {
	t := o.t
	var kept releasedData
	check(t, json.Unmarshal(said, &kept))
	o.env = append(o.env, "TENON_CONNECTIONS=")
	opened, s := time.Now(), o.serve()
	for path, then := range kept.Answers {
		before, err := graph.ParseJSON(then)
		check(t, err)
		now, err := graph.ParseJSON(s.must("GET", path, ""))
		check(t, err)
		keeps(t, path, now, before)
	}
	if got := s.must("GET", "/files/"+field(t, kept.File, "digest"), ""); string(got) != releasedFile {
		t.Errorf("the file has %q", got)
	}
	if status, answer := s.call("POST", "/session", "", "{"+releasedAdmin+"}"); status != http.StatusOK {
		t.Errorf("the password: %d %s", status, answer)
	}

	// The key works, and the run finds its conversation and its state.
	_, answer := s.call("POST", "/graphs/office/runs?wait=1m", kept.Key, `{"user": "ü-1", "conversation": "succeeded", "input": {"do": "talk", "say": "text:Again."}}`)
	if asked := o.model.Requests(); field(t, answer, "output") != "Second: Again. false" || !bytes.Contains(asked[0].Body, []byte("Grüß dich.")) {
		t.Errorf("the next turn: %s", answer)
	}
	s.deliver(field(t, kept.Answers["/graphs/office/webhook"], "path"), `{"do": "nothing"}`)
	s.must("POST", "/graphs/office/publish", "") // It runs the fixture.

	eventually(t, "the sleeping run's end", func() bool { return s.await(kept.Runs["sleeping"], "").Status == runtime.Succeeded })
	s.decide(s.await(kept.Runs["approval"], runtime.Waiting), runtime.Approve)
	s.decide(s.await(kept.Runs["in doubt"], runtime.Waiting), runtime.MarkDelivered)
	o.received(`{"after":"sleep"}`, `{"after":"approval"}`)
	eventually(t, "a scheduled run", func() bool {
		return slices.ContainsFunc(s.runs("graph=clock&status=succeeded"), func(run runtime.RunSummary) bool { return run.CreatedAt.After(opened) })
	})
	s.signal(syscall.SIGTERM)
	s.exits(0)
}

func (s server) deliver(path, body string) {
	mac := hmac.New(sha256.New, []byte(releasedHookSecret))
	mac.Write([]byte(body))
	request, err := http.NewRequestWithContext(s.t.Context(), "POST", s.url+path, strings.NewReader(body))
	check(s.t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", mac.Sum(nil))}}
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	if check(s.t, response.Body.Close()); response.StatusCode/100 != 2 {
		s.t.Errorf("a signed delivery got %d", response.StatusCode)
	}
}

// keeps checks that a value has all that it had. It may have gained fields.
func keeps(t *testing.T, at string, now, before any) {
	t.Helper()
	switch before := before.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range before {
			keeps(t, at+"."+name, fields[name], value)
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(before) {
			t.Errorf("%s has %d items, and had %d", at, len(items), len(before))
			return
		}
		for i := range before {
			keeps(t, fmt.Sprint(at, "[", i, "]"), items[i], before[i])
		}
	default:
		if !bytes.Equal(graph.JSON(now), graph.JSON(before)) && !sameMoment(now, before) {
			t.Errorf("%s is %v, and was %v", at, now, before)
		}
	}
}

// sameMoment allows for Postgres, which keeps microseconds.
func sameMoment(a, b any) bool {
	first, err := time.Parse(time.RFC3339Nano, fmt.Sprint(a))
	second, _ := time.Parse(time.RFC3339Nano, fmt.Sprint(b))
	return err == nil && first.Sub(second).Abs() < time.Microsecond
}

func unpacked(t *testing.T, dir, name string) []byte {
	r, err := gzip.NewReader(bytes.NewReader(contents(t, dir, name+".gz")))
	check(t, err)
	data, err := io.ReadAll(r)
	check(t, err)
	return data
}
