//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tenon/graph"
	"tenon/runtime"
)

// server is a tenon serve on a free port, with its data in the default folder.
type server struct {
	*process
	dir, url string
}

func (o *outside) serve() server {
	p := o.start("serve", "--addr", "127.0.0.1:0")
	return server{p, o.dir, p.expect(`serving at (http://127\.0\.0\.1:[1-9]\d*)\n`)}
}

func (s server) send(method, path, key, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	if strings.HasSuffix(path, "/events") {
		request.Header.Set("Accept", "text/event-stream")
	}
	return http.DefaultClient.Do(request)
}

func (s server) call(method, path, key, body string) (status int, answer []byte) {
	s.t.Helper()
	response, err := s.send(method, path, key, body)
	check(s.t, err)
	answer, err = io.ReadAll(response.Body)
	check(s.t, errors.Join(err, response.Body.Close()))
	return response.StatusCode, answer
}

func (s server) must(method, path, body string) []byte {
	s.t.Helper()
	status, answer := s.call(method, path, adminKey, body)
	if status >= 300 {
		s.t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	return answer
}

func (s server) publish(name string) {
	source, err := os.ReadFile(filepath.Join(s.dir, name+".yaml"))
	check(s.t, err)
	tree, _ := graph.Parse(source)
	s.must("PUT", "/graphs/"+name, string(tree.JSON()))
	s.must("POST", "/graphs/"+name+"/publish", "")
}

// run makes a request that answers with a run, and checks its status unless want is empty.
func (s server) run(method, path, body string, want runtime.Status) (run runtime.Run) {
	s.t.Helper()
	answer := s.must(method, path, body)
	check(s.t, json.Unmarshal(answer, &run))
	if want != "" && run.Status != want {
		s.t.Fatalf("%s %s: want a run that is %s, got %s", method, path, want, answer)
	}
	return run
}

func (s server) await(id string, want runtime.Status) runtime.Run {
	s.t.Helper()
	return s.run("GET", "/runs/"+id+"?wait=1m", "", want)
}

func (s server) decide(run runtime.Run, choice runtime.Choice) runtime.Run {
	s.t.Helper()
	decision := graph.JSON(runtime.Decision{ID: run.Pending[0].ID, Decision: choice})
	return s.run("POST", "/runs/"+run.ID+"/decisions?wait=1m", string(decision), runtime.Succeeded)
}

func serving(t *testing.T, name string) (*outside, server) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	s := o.serve()
	s.publish(name)
	return o, s
}

func TestAPublishedGraphRunsWithTheAdminKey(t *testing.T) {
	o, s := serving(t, "desk")
	const path, body = "/graphs/desk/runs?wait=1m", `{"input": {"say": "text:Hello."}}`
	for _, key := range []string{"", adminKey + "x"} {
		if status, _ := s.call("POST", path, key, body); status != http.StatusUnauthorized {
			t.Errorf("with the key %q: got %d", key, status)
		}
	}
	if run := s.run("POST", path, body, runtime.Succeeded); string(run.Output) != `"Hello."` || run.Version != 1 {
		t.Errorf("got output %s from version %d", run.Output, run.Version)
	}
	o.received(`{"text":"Hello."}`)
	if got := o.model.Requests()[0].Header.Get("Authorization"); got != "Bearer sk-of-the-tests" {
		t.Errorf("the model got the credential %q", got)
	}
}

func TestTheSetupLinkIsPrintedUntilItIsUsed(t *testing.T) {
	o, s := serving(t, "echo")
	token := s.expect(`link: ` + s.url + `/setup#(\w+)\n`)
	setup := `{"token": "` + token + `", "email": "admin@example.com", "password": "a long enough password"}`
	if status, answer := s.call("POST", "/setup", "", setup); status >= 300 {
		t.Fatalf("got %d %s", status, answer)
	}
	s.signal(syscall.SIGINT)
	s.exits(0)

	s = o.serve()
	s.signal(syscall.SIGINT)
	s.exits(0)
	if strings.Contains(s.printed, "setup") || !strings.Contains(s.printed, `warning: connection "keyless"`) {
		t.Errorf("want no link, and a warning of the unset variable:\n%s", s.printed)
	}
}

func TestADataFolderHasOneProcess(t *testing.T) {
	o, _ := serving(t, "echo")
	for _, args := range [][]string{{"serve", "--addr", "127.0.0.1:0"}, {"run", "echo.yaml", "--data", "tenon-data"}} {
		second := o.start(args...)
		second.expect("tenon-data is in use by another tenon process")
		second.exits(exitFailed)
	}
}

func TestAWaitingRunSurvivesAKillAndDeliversOnce(t *testing.T) {
	o, s := serving(t, "desk")
	id := s.run("POST", "/graphs/desk/runs?wait=1m", `{"input": {"say": "call:Hello."}}`, runtime.Waiting).ID
	s.kill()

	s = o.serve()
	waiting := s.await(id, runtime.Waiting)
	o.received()
	if reply := s.decide(waiting, runtime.Approve).Nodes["reply"]; reply.Status != runtime.Superseded || reply.Owner != "send" {
		t.Errorf("the output is %+v", reply)
	}
	s.kill()

	o.serve().await(id, runtime.Succeeded)
	o.received(`{"text":"Hello."}`)
	if calls := len(o.model.Requests()); calls != 1 {
		t.Errorf("the model was called %d times", calls)
	}
}

func TestAWriteInFlightAtAKillComesBackInDoubt(t *testing.T) {
	o, s := serving(t, "notify")
	id := s.run("POST", "/graphs/notify/runs", `{"input": {"how": "hold"}}`, "").ID
	o.awaitHeld()
	s.kill()

	s = o.serve()
	run := s.await(id, runtime.Waiting)
	if run.Pending[0].Kind != runtime.PendingInDoubt || run.Effects[0].Status != runtime.EffectInDoubt {
		t.Fatalf("got pending %+v and effects %+v", run.Pending, run.Effects)
	}
	s.decide(run, runtime.MarkDelivered)
	o.received(ping)
}

func TestAServerFinishesARunThatTenonRunKept(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	p := o.start("run", "desk.yaml", "--input", `{"say": "call:Hello."}`, "--data", "tenon-data")
	id := p.expect(`run (\S+) is waiting`)
	p.exits(exitWaiting)

	s := o.serve()
	s.decide(s.await(id, runtime.Waiting), runtime.Approve)
	o.received(`{"text":"Hello."}`)
}

func TestStoppingAnswersLongPollsEndsStreamsAndHandsRunsBack(t *testing.T) {
	o, s := serving(t, "desk")
	polled := make(chan int, 1)
	go func() {
		defer close(polled)
		if response, err := s.send("POST", "/graphs/desk/runs?wait=5m", adminKey, `{"input": {"say": "hang:Hello."}}`); err == nil {
			polled <- response.StatusCode
			_ = response.Body.Close()
		}
	}()
	o.awaitHeld()
	var list struct{ Runs []runtime.RunSummary }
	check(t, json.Unmarshal(s.must("GET", "/runs", ""), &list))
	id := list.Runs[0].ID
	stream, err := s.send("GET", "/runs/"+id+"/events", adminKey, "")
	check(t, err)

	s.signal(syscall.SIGTERM)
	s.exits(0)
	// A connection that was cut, and not answered, would be an error in each.
	_, err = io.ReadAll(stream.Body)
	check(t, errors.Join(err, stream.Body.Close()))
	if status := <-polled; status != http.StatusAccepted {
		t.Errorf("the long poll got %d", status)
	}
	if strings.Contains(s.printed, "level=") {
		t.Errorf("the stop was not quiet:\n%s", s.printed)
	}

	close(o.release)
	o.serve().await(id, runtime.Succeeded)
	o.received(`{"text":"Hello."}`)
}

func TestStoppingWaitsForTheWriteInFlight(t *testing.T) {
	o, s := serving(t, "notify")
	id := s.run("POST", "/graphs/notify/runs", `{"input": {"how": "hold"}}`, "").ID
	o.awaitHeld()
	s.signal(syscall.SIGTERM)
	s.expect("Stopping")
	close(o.release)
	s.exits(0)

	o.serve().await(id, runtime.Succeeded)
	o.received(ping)
}
