package web

import (
	"encoding/base64"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"tenon/nodes/model/modeltest"
)

func evalBody(data, more string) string {
	return fmt.Sprintf(`{"file":"rows.csv","concurrency":1,"data":%q%s}`, base64.StdEncoding.EncodeToString([]byte(data)), more)
}

// awaitEval polls, as a client must, until an eval's field has a value.
func (s *site) awaitEval(path, field, want string) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); s.expect(call{route: "GET " + path, status: 200}).text(field) != want; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("the eval's %s never became %s", field, want)
		}
	}
}

func TestAnEvalIsStoredAndSendsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, sendAnswer, modeltest.Reply{Text: "No idea."})
	s.publish("desk", desk)
	const start = "POST /graphs/desk/evals"
	compare := `,"draft":true,"against":{"version":1},"expect":["effects[0].node == 'send'"]`
	path := "/graphs/desk/evals/" + s.expect(call{
		route: start, body: evalBody(`{"id":`+bigID+`}`, compare), status: 202, want: fields{"status": `"running"`, "summary.rows": "1"},
	}).text("id")
	s.awaitEval(path, "status", "finished")
	s.table([]call{
		{name: "summary", route: "GET " + path, status: 200, want: fields{"summary.versions.#.name": `["draft","version 1"]`, "summary.comparison.fixed": "1"}},
		{name: "rows", route: "GET " + path + "/rows", status: 200, want: fields{"rows.0.row.id": bigID, "rows.0.versions.#.runs.0.writes.0.node": `["send","fallback"]`}},
		{name: "no more rows", route: "GET " + path + "/rows?after=1", status: 200, want: fields{"rows": "[]"}},
		{name: "list", route: "GET /graphs/desk/evals", status: 200, want: fields{"evals.#.setup.file": `["rows.csv"]`}},
		{name: "no run is kept", route: "GET /runs", status: 200, want: fields{"runs": "[]"}},
		{name: "a late cancel", route: "POST " + path + "/cancel", status: 200, want: fields{"status": `"finished"`}},
		{name: "bad data", route: start, body: evalBody("id\n\"1", ""), status: 422, code: "invalid_data", detail: "rows.csv: line 2"},
		{name: "bad check", route: start, body: evalBody(`{"id":1}`, `,"expect":["("]`), status: 422, code: "invalid_check"},
		{name: "bad repeat", route: start, body: evalBody(`{"id":1}`, `,"repeat":21`), status: 422, code: "invalid_request"},
		{name: "no such version", route: start, body: evalBody(`{"id":1}`, `,"version":9`), status: 404, code: "not_found"},
		{name: "delete", route: "DELETE " + path, status: 204},
		{name: "gone", route: "GET " + path + "/rows", status: 404, code: "not_found"},
	})
	s.received()
}

func TestAnEvalThatIsCutShortSaysSo(t *testing.T) {
	t.Parallel()
	for _, status := range []string{"cancelled", "interrupted"} {
		t.Run(status, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, modeltest.Reply{Text: "Done."}, modeltest.Reply{Text: "Wait", Hold: make(chan struct{})})
			s.publish("desk", desk)
			path := "/graphs/desk/evals/" + s.expect(call{route: "POST /graphs/desk/evals", body: evalBody(`{"id":1} {"id":2}`, ""), status: 202}).text("id")

			// All else goes through another server on the same database.
			other, err := New(t.Context(), s.config)
			must(t, err)
			listener := httptest.NewServer(other)
			t.Cleanup(listener.Close)
			s.url = listener.URL
			if s.awaitEval(path, "summary.finished", "1"); status == "cancelled" {
				s.expect(call{route: "POST " + path + "/cancel", status: 200})
			} else {
				s.shutDown()
			}
			s.awaitEval(path, "status", status)
			s.expect(call{route: "GET " + path + "/rows", status: 200, want: fields{"rows.#.number": "[1]"}})
		})
	}
}
