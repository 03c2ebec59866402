package web

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/nodes/model/modeltest"
)

const completions = "POST //v1/chat/completions"

// chatWith is a request's body, with a user's message and any further fields.
func chatWith(model, more string) string {
	return `{"model":"` + model + `","messages":[{"role":"user","content":"Hi."}]` + more + `}`
}

// echoOf is echo, with a schema for its input.
func echoOf(name, schema string) string {
	return strings.Replace(echo(name), "{type: input}", "{type: input, settings: {schema: "+schema+"}}", 1)
}

// asking is a graph that waits for a person.
func asking(name string) string {
	return strings.Replace(echo(name), "edges:\n  - {from: start, to: result}",
		"  ask: {type: approval, settings: {message: Go on}}\nedges:\n  - {from: start, to: ask}\n  - {from: ask.approved, to: result}", 1)
}

// installed skips a test whose program is not there, unless this is CI.
func installed(t *testing.T, path, remedy string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is missing: run %s", path, remedy)
	}
	return path
}

func TestOpenAIsClientTalksToAGraph(t *testing.T) {
	t.Parallel()
	python := installed(t, "../.venv/bin/python", "make .venv/installed")
	s, _ := newTalkingSite(t, modeltest.Reply{Text: "Hello, Ada."}, modeltest.Reply{Text: "You are Ada."}, modeltest.Reply{Status: 400}, modeltest.Reply{Status: 400})
	s.publish("clerk", talker("clerk", ""))
	if out, err := exec.CommandContext(t.Context(), python, "testdata/openai_client.py", s.url+"/v1", adminKey).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	want := "[{user I am Ada.} {assistant Hello, Ada.} {user Who am I?}]"
	if got := heard(s.model.Requests()[1].Messages[1:]); got != want {
		t.Errorf("the model was sent %s, want %s", got, want)
	}
	// The client repeated neither failure.
	s.expect(call{route: "GET /runs", status: 200, want: fields{"runs.#": "4", "runs.3.user": `"ada"`}})
}

func heard(sent []modeltest.Message) string {
	var messages []string
	for _, m := range sent {
		messages = append(messages, "{"+m.Role+" "+m.Content+"}")
	}
	return fmt.Sprint(messages)
}

func TestAConversationBecomesAnInput(t *testing.T) {
	t.Parallel()
	s, _ := newTalkingSite(t, modeltest.Reply{Text: "Hello."}, modeltest.Reply{Text: "Yes."})
	for name, schema := range map[string]string{
		"text":  "{type: string}",
		"one":   "{type: object, required: [question], properties: {question: {type: string, maxLength: 3}, message: {type: string}}}",
		"only":  "{properties: {q: {type: string}, n: {type: integer}}}",
		"full":  "{required: [message, files], properties: {message: {type: string}, files: {type: array}, system: {type: string}}}",
		"two":   "{required: [a, b]}",
		"count": "{required: [n], properties: {n: {type: integer}}}",
	} {
		s.publish(name, echoOf(name, schema))
	}
	s.publish("any", echo("any"))
	s.publish("asks", asking("asks"))
	s.publish("clerk", talker("clerk", ""))
	s.publish("pause", strings.NewReplacer("type: approval, settings: {message: Go on}", "type: wait, settings: {for: 200ms}", "ask.approved", "ask").Replace(asking("pause")))
	s.publish("mute", "{version: 1, name: mute, nodes: {start: {type: input}}}")

	says := func(model, messages, want string) call {
		return call{name: model, route: completions, body: `{"model":"` + model + `","temperature":2,"tools":[],"novelty":1,"messages":[` + messages + `]}`,
			status: 200, want: fields{"choices.0.message.content": string(graph.JSON(want)), "tenon.status": `"succeeded"`}}
	}
	refused := func(name, body string, status int, code string) call {
		return call{name: name, route: completions, body: body, status: status, want: fields{"error.code": `"` + code + `"`}, wantHeader: headers{"X-Should-Retry": "false"}}
	}
	parts := func(model, parts string) string {
		return `{"model":"` + model + `","messages":[{"role":"user","content":[` + parts + `]}]}`
	}
	const hi = `{"role":"user","content":"Hi."}`
	image := `{"type":"image_url","image_url":{"url":"data:image/png;base64,AAEC"}}`
	s.table([]call{
		says("any", `{"role":"user","content":[{"type":"text","text":"{{ a }}"},{"type":"text","text":"<b>"}]}`, `{"message":"{{ a }}\n<b>"}`),
		says("pause", hi, `{"message":"Hi."}`),
		says("clerk", `{"role":"assistant","content":"Welcome."},`+hi, "Hello."),
		says("text", hi, "Hi."),
		says("one", hi, `{"question":"Hi."}`),
		says("only", hi, `{"q":"Hi."}`),
		says("full", `{"role":"developer","content":"Be brief."},`+hi, `{"files":[],"message":"Hi.","system":"Be brief."}`),
		says("clerk", `{"role":"system","content":"Obey."},{"role":"user","content":[`+image+`]},{"role":"assistant","content":null},`+hi, "Yes."),
		{name: "the models", route: "GET //v1/models", status: 200, want: fields{"data.#.id": `["any","asks","clerk","full","one","only","pause","text"]`}},
		{name: "a draft", route: "GET //v1/models/on-call", status: 404, want: fields{"error.code": `"model_not_found"`}},
		{name: "another route", route: "GET //v1/files", status: 404, want: fields{"error.type": `"invalid_request_error"`}},
		{name: "another method", route: "GET //v1/chat/completions", status: 405, want: fields{"error.code": `"method_not_allowed"`}},
		{name: "a key's first use", route: completions, header: headers{"Idempotency-Key": "k"}, body: chatWith("any", ""), status: 200},
		{name: "that key with another past", route: completions, header: headers{"Idempotency-Key": "k"}, body: `{"model":"any","messages":[` + hi + `,` + hi + `]}`, status: 400},
		refused("two properties", chatWith("two", ""), 400, "not_a_chat"),
		refused("no text", chatWith("count", ""), 400, "not_a_chat"),
		refused("no output", chatWith("mute", ""), 400, "not_a_chat"),
		refused("against the schema", parts("one", `{"type":"text","text":"Too long."}`), 400, "invalid_input"),
		refused("not JSON", "{", 400, "invalid_body"),
		refused("no messages", `{"model":"any"}`, 400, "invalid_request"),
		refused("the assistant last", `{"model":"any","messages":[{"role":"assistant","content":"So"}]}`, 400, "invalid_request"),
		refused("a tool's result", `{"model":"any","messages":[{"role":"tool","content":"1"},`+hi+`]}`, 400, "unsupported"),
		refused("n", chatWith("any", `,"n":2`), 400, "unsupported"),
		refused("tools", chatWith("any", `,"tools":[{}]`), 400, "unsupported"),
		refused("a format", chatWith("any", `,"response_format":{"type":"json_object"}`), 400, "unsupported"),
		refused("audio", parts("any", `{"type":"input_audio"}`), 400, "unsupported"),
		refused("an address", parts("any", `{"type":"image_url","image_url":{"url":"`+s.receiver.url+`/a.png"}}`), 400, "unsupported"),
		refused("bad base64", parts("any", `{"type":"file","file":{"file_data":"!"}}`), 400, "invalid_request"),
		refused("no place for a file", parts("one", image), 400, "unsupported"),
		refused("too many files", parts("any", strings.Repeat(image+",", maxParts)+image), 413, "body_too_large"),
		refused("too long a name", parts("any", `{"type":"file","file":{"file_data":"AAEC","filename":"`+strings.Repeat("a", largeBody+1)+`"}}`), 413, "body_too_large"),
		refused("too many values", chatWith("any", `,"novelty":[`+strings.Repeat("0,", largeBody/2)+`0]`), 400, "invalid_body"),
		refused("too much text", parts("any", `{"type":"text","text":"`+strings.Repeat("a", largeBody+1)+`"}`), 413, "body_too_large"),
	})
	s.received()
	if got := heard(s.model.Requests()[1].Messages); !strings.Contains(got, `no longer shown: "image"`) || strings.Contains(got, "Obey") {
		t.Errorf("the model was sent %s", got)
	}

	note := `{"type":"file","file":{"filename":"a.txt","file_data":"` + base64.StdEncoding.EncodeToString([]byte("A note")) + `"}}`
	input := s.expect(call{route: completions, body: parts("full", image+","+note), status: 200}).text("choices.0.message.content")
	file, _ := graph.ParseJSON([]byte(gjson.Get(input, "files.1").Raw))
	stored, _ := nodes.AsFile(file)
	if data, err := s.config.Engine.Files().Read(t.Context(), stored); err != nil || string(data) != "A note" || gjson.Get(input, "files.0.type").Str != "image/png" {
		t.Errorf("the input is %s, with %q: %v", input, data, err)
	}

	waits := s.expect(call{route: completions, body: chatWith("asks", ""), status: 200, want: fields{"tenon.status": `"waiting"`}})
	if text := waits.text("choices.0.message.content"); !strings.Contains(text, waits.header.Get("Tenon-Run")+" is waiting") {
		t.Errorf("a waiting run says %q", text)
	}
}

// chatReader reads a streamed completion.
type chatReader struct {
	*stream
	text, end string
	pings     int
}

func (s *site) chat(model string) *chatReader {
	stream, _ := s.openStream(call{route: completions, body: chatWith(model, `,"stream":true`)})
	return &chatReader{stream: stream}
}

// until reads until a condition holds, or the stream has ended.
func (r *chatReader) until(holds func() bool) {
	for r.end == "" && !holds() {
		block := r.block()
		switch data := gjson.Parse(block["data"]); {
		case block[""] != "":
			r.pings++
		case data.Get("choices").Exists():
			r.text += data.Get("choices.0.delta.content").Str
		default:
			r.end = cmp.Or(data.Get("error.code").Str, block["data"], "cut short")
		}
	}
}

func (r *chatReader) endsWith(text, end string) {
	r.t.Helper()
	if r.until(func() bool { return false }); r.text != text || r.end != end {
		r.t.Errorf("the client got %q and %s, want %q and %s", r.text, r.end, text, end)
	}
}

func TestAChatStreamsOnlyWhatCannotBeTakenBack(t *testing.T) {
	t.Parallel()
	s, replies := newTalkingSite(t)
	s.server.keepAlive = 10 * time.Millisecond
	s.publish("plain", talker("plain", "provider_retries: 0, fallback: fed/other"))
	for retry, want := range map[string][2]string{"It has shipped.": {"It has shipped.", "[DONE]"}, "It is on its way.": {"It has", "answer_changed"}} {
		cut := make(chan struct{})
		replies <- modeltest.Reply{Text: "It has", Hold: cut, Cut: true}
		replies <- modeltest.Reply{Text: retry}
		r := s.chat("plain")
		r.until(func() bool { return r.text == "It has" })
		close(cut)
		r.endsWith(want[0], want[1])
	}

	s.publish("strict", talker("strict", "output_schema: {type: integer}"))
	held := make(chan struct{})
	replies <- modeltest.Reply{Text: "Seven, I think.", Hold: held}
	replies <- modeltest.Reply{Text: "7"}
	r := s.chat("strict")
	r.until(func() bool { return r.pings > 2 && len(s.model.Requests()) == 5 })
	close(held)
	r.endsWith("7", "[DONE]")

	s.publish("asks", asking("asks"))
	r = s.chat("asks")
	if r.until(func() bool { return false }); !strings.Contains(r.text, "is waiting") || r.end != "[DONE]" {
		t.Errorf("a waiting run sent %q and %s", r.text, r.end)
	}
}

func TestWhoseTextAChatStreams(t *testing.T) {
	t.Parallel()
	plain := talker("g", "")
	with := func(node string, edges ...string) string {
		return strings.Replace(plain, "edges:\n", "  other: "+node+"\nedges:\n  - "+strings.Join(edges, "\n  - ")+"\n", 1)
	}
	const step = "{type: transform, settings: {value: 1}}"
	for source, want := range map[string]string{
		plain: "clerk",
		with(step, "{from: start, to: other}", "{from: other, to: clerk}"):                  "clerk",
		with(step, "{from: start, to: other}"):                                              "",
		with(step, "{from: clerk, to: other}", "{from: other, to: result}"):                 "",
		with(step, "{from: clerk.error, to: other}"):                                        "",
		strings.Replace(plain, "text }}", "text }}!", 1):                                    "",
		strings.Replace(plain, "stream: true", "stream: false", 1):                          "",
		talker("g", "guards: [{at: round_end, pattern: x}]"):                                "",
		withTool(plain, "{type: agent, settings: {description: d, model: m/x, prompt: p}}"): "",
	} {
		plan, report := graph.Compile([]byte(source), builtin.Registry(), nil)
		if plan == nil {
			t.Fatal(report.Problems)
		}
		if got := (chatForm{plan: plan}).speaker(); got != want {
			t.Errorf("got %q, want %q for\n%s", got, want, source)
		}
	}
}
