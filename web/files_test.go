package web

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
	"tenon/store/storetest"
)

const (
	billPDF    = "%PDF-1.7\n\x00\xff the total is 42"
	billReader = `version: 1
name: bills
nodes:
  start: {type: input, settings: {schema: {type: object, properties: {bill: {type: file}}}}}
  reader: {type: agent, settings: {model: local/m, prompt: "What is owed?", attachments: "{{ input.bill }}"}}
  result: {type: output.response, settings: {value: "{{ input.bill }}"}}
edges:
  - {from: start, to: reader}
  - {from: reader, to: result}
`
)

// uploadForm posts a form with a field, and a file of each name.
func uploadForm(c call, content string, names ...string) call {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_ = form.WriteField("note", "first")
	for _, name := range names {
		part, _ := form.CreateFormFile("file", name)
		_, _ = io.WriteString(part, content)
	}
	_ = form.Close()
	c.route, c.body, c.header = "POST /files", body.String(), headers{"Content-Type": form.FormDataContentType()}
	return c
}

func TestFilesAreUploadedAndDownloaded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const page = "<html><script>alert(1)</script>"
	get := "GET /files/" + store.Digest([]byte(page))
	named := func(name, disposition string) call {
		return call{name: name, route: get + "?name=" + url.QueryEscape(name), status: 200, wantHeader: headers{
			"Content-Disposition": disposition, "Content-Type": "application/octet-stream", "X-Content-Type-Options": "nosniff",
		}}
	}
	cut := uploadForm(call{name: "a form that breaks off", status: 400, code: "invalid_body"}, billPDF, "a.pdf")
	cut.body = cut.body[:len(cut.body)-20]
	s.table([]call{
		{name: "not there yet", route: get, status: 404, code: "not_found"},
		{name: "with its type", route: "POST /files?name=a.html", header: headers{"Content-Type": "Text/HTML"}, body: page, status: 201, want: fields{
			"name": `"a.html"`, "type": `"text/html"`, "size": fmt.Sprint(len(page)), "digest": `"` + store.Digest([]byte(page)) + `"`,
		}},
		{name: "as curl --data-binary sends it", route: "POST /files", body: billPDF, status: 201, want: fields{"name": `"file"`, "type": `"application/pdf"`}},
		{name: "broken JSON is bytes too", route: "POST /files", header: headers{"Content-Type": "application/json"}, body: "{", status: 201, want: fields{"size": "1"}},
		{name: "empty", route: "POST /files", status: 201, want: fields{"size": "0"}},
		{name: "empty, back", route: "GET /files/" + store.Digest(nil), status: 200, wantHeader: headers{"Content-Length": "0"}},
		uploadForm(call{name: "a form", status: 201, want: fields{"name": `"청구서.pdf"`, "type": `"application/pdf"`, "size": fmt.Sprint(len(billPDF))}}, billPDF, "청구서.pdf"),
		uploadForm(call{name: "a form with no file", status: 422, code: "invalid_request", detail: "file=@PATH"}, ""),
		uploadForm(call{name: "a form with two", status: 422, code: "invalid_request", detail: "several"}, billPDF, "a.pdf", "b.pdf"),
		cut,
		named("a.html", "attachment; filename=a.html"),
		named("", "attachment; filename=file"),
		named("차 1.pdf", "attachment; filename*=utf-8''%EC%B0%A8%201.pdf"),
		named("../a\"; b\r\nX: 1", `attachment; filename="a_; b__X_ 1"`),
		{name: "no digest", route: "GET /files/a.html", status: 422, code: "invalid_request"},
		{name: "a stranger's download", route: get, header: anonymous, status: 401, code: "unauthorized"},
		{name: "a stranger's upload", route: "POST /files", header: anonymous, status: 401, code: "unauthorized"},
	})

	// With a length, no byte is asked for. Without one, reading stops at the limit.
	for length, most := range map[int64]int{nodes.MaxFileSize + 1: 0, -1: nodes.MaxFileSize + 1} {
		body := &endlessUpload{}
		req := httptest.NewRequest(http.MethodPost, prefix+"/files", body)
		if req.Header.Set("Authorization", "Bearer "+adminKey); length > 0 {
			req.ContentLength = length
		}
		got := httptest.NewRecorder()
		if s.server.ServeHTTP(got, req); got.Code != 413 || !strings.Contains(got.Body.String(), "25 MiB") || body.read != most {
			t.Errorf("with a length of %d, it read %d bytes and answered %s", length, body.read, got.Body)
		}
	}
}

type endlessUpload struct{ read int }

func (e *endlessUpload) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestAFileUploadedAtOneServerIsReadAtAnother(t *testing.T) {
	t.Parallel()
	database, model, log := storetest.Database(t), modeltest.New(t, modeltest.Reply{Text: "42."}), slog.New(slog.DiscardHandler)
	open := func() (*site, *runtime.Engine) {
		db, err := store.Open(t.Context(), store.Options{URL: database, SecretKey: storetest.SecretKey, Log: log})
		must(t, err)
		t.Cleanup(func() { must(t, db.Close()) })
		connections, _ := runtime.NewConnections(db, fmt.Appendf(nil, "local: {type: anthropic, api_key: k, base_url: %q}", model.URL), nil)
		engine := runtime.New(runtime.Config{Store: db, Types: builtin.Registry(), World: runtime.Live(connections)})
		server, err := New(t.Context(), Config{Store: db, Engine: engine, Connections: connections, Types: builtin.Registry(), AdminKey: adminKey, Log: log})
		must(t, err)
		listener := httptest.NewServer(server)
		t.Cleanup(listener.Close)
		return &site{t: t, url: listener.URL}, engine
	}
	first, _ := open()
	second, worker := open()
	served := make(chan error)
	go func() { served <- worker.Serve(t.Context(), func() {}) }()
	t.Cleanup(func() { must(t, <-served) })

	bill := first.expect(call{route: "POST /files?name=bill.pdf", body: billPDF, status: 201})
	first.expect(call{route: "PUT /graphs/bills", body: billReader, status: 200})
	run := second.expect(call{
		route: "POST /graphs/bills/runs?wait=60s", body: `{"draft": true, "conversation": "c", "input": {"bill": ` + bill.body + `}}`,
		status: 200, want: fields{"status": `"succeeded"`},
	})
	if files := model.Requests()[0].Files; len(files) != 1 || string(files[0].Data) != billPDF {
		t.Errorf("the model got %q", files)
	}
	if got := second.expect(call{route: "GET /files/" + run.text("output.digest"), status: 200}); got.body != billPDF {
		t.Errorf("the download is %q", got.body)
	}
	for _, kept := range []string{"/runs/" + run.text("id") + "/events", "/graphs/bills/memory"} {
		if body := second.expect(call{route: "GET " + kept, status: 200}).body; !strings.Contains(body, "bill.pdf") || strings.Contains(body, "the total") || strings.Contains(body, "JVBERi0") {
			t.Errorf("%s lacks the file's name, or has its bytes: %s", kept, body)
		}
	}
}

func TestAPlayStoresTheFilesOfItsFixture(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	fixture := `graph: bills.yaml
cases:
  - {name: inline, input: {bill: {$file: bill.txt, text: Pay 42.}}, models: {reader: [{text: "42"}]}, expect: {status: succeeded}}
  - {name: on disk, input: {bill: {$file: files_test.go}}, expect: {status: succeeded}}`
	_, err := s.config.Store.SaveGraph(t.Context(), store.Draft{Name: "bills", Source: []byte(billReader), Fixture: []byte(fixture)}, 0)
	must(t, err)
	run := s.expect(call{route: "POST /graphs/bills/play?wait=60s", status: 200, want: fields{"status": `"succeeded"`}})
	if got := s.expect(call{route: "GET /files/" + run.text("output.digest"), status: 200}); got.body != "Pay 42." {
		t.Errorf("the download is %q", got.body)
	}
	s.expect(call{route: "POST /graphs/bills/play", body: `{"case": "on disk"}`, status: 422, code: "invalid_fixture", detail: "as text or base64"})
}
