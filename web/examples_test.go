package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/nodes/tool/slacktest"
	"tenon/nodes/tool/smtptest"
	"tenon/store/storetest"
)

// liveExample is an example as it ships, published on a site, with its hosts served on loopback.
type liveExample struct {
	*site
	name string
	// hosts stands in for every host of the example, and is the origin of the connection shop.
	hosts *http.ServeMux
	slack *slacktest.Server
	smtp  *smtptest.Server
	// recorded has a fixture for each run that record was given.
	recorded []string
}

var exampleHost = regexp.MustCompile(`https://([a-z]+\.example|api\.telegram\.org)`)

func newLiveExample(t *testing.T, name string, replies ...modeltest.Reply) *liveExample {
	t.Parallel()
	examples := fixtures.Examples()
	example := examples[slices.IndexFunc(examples, func(other fixtures.Example) bool { return other.Name == name })]
	return newLiveGraph(t, name, string(example.Graph), replies...)
}

// newLiveGraph replays, with crashes too, all that the test has recorded, once every server has stopped.
func newLiveGraph(t *testing.T, name, source string, replies ...modeltest.Reply) *liveExample {
	e := &liveExample{name: name, hosts: http.NewServeMux()}
	t.Cleanup(func() { replayRecorded(t, source, e.recorded) })
	e.site, e.slack, e.smtp = newSite(t, replies...), slacktest.New(t), smtptest.New(t, smtptest.Options{})
	hosts := httptest.NewServer(e.hosts)
	t.Cleanup(hosts.Close)
	e.connect("shop", nodes.Connection{Type: "http", BaseURL: hosts.URL, APIKey: "the-shops-own-key"})
	e.connect("slack", nodes.Connection{Type: "slack", BaseURL: e.slack.URL, APIKey: slacktest.Token})
	e.connect("mail", nodes.Connection{Type: "smtp", BaseURL: e.smtp.URL, From: "office@example.com"})
	e.connect("telegram", nodes.Connection{Type: "http", BaseURL: hosts.URL + "/bot{secret}", APIKey: "12:the-bots-own-token"})
	source = exampleHost.ReplaceAllString(source, hosts.URL)
	e.publish(name, source)
	return e
}

func (e *liveExample) connect(name string, conn nodes.Connection) {
	must(e.t, e.config.Connections.Save(e.t.Context(), name, conn))
}

func (e *liveExample) serve(pattern, contentType, body string) {
	e.hosts.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	})
}

func (e *liveExample) starting(input string) call {
	return call{route: "POST /graphs/" + e.name + "/runs?wait=60s", body: `{"input":` + input + `}`, status: 200}
}

func (e *liveExample) run(input string, want fields) answer {
	e.t.Helper()
	c := e.starting(input)
	c.want = want
	return e.expect(c)
}

// decide answers a run's first question. decision is the rest of the body.
func (e *liveExample) decide(run answer, decision string, want fields) answer {
	e.t.Helper()
	return e.expect(call{
		route: "POST /runs/" + run.text("id") + "/decisions?wait=60s", body: `{"id":` + run.raw("pending.0.id") + "," + decision + "}", status: 200, want: want,
	})
}

// told fails unless the model's request with this index has each text.
func (e *liveExample) told(index int, texts ...string) {
	e.t.Helper()
	request := fmt.Sprint(e.model.Requests()[index].Messages)
	for _, text := range texts {
		if !strings.Contains(request, text) {
			e.t.Errorf("request %d lacks %q: %s", index, text, request)
		}
	}
}

func saying(text string) modeltest.Reply { return modeltest.Reply{Text: text} }

func callingTool(name, args string) modeltest.Reply {
	return modeltest.Reply{Calls: []modeltest.Call{{Name: name, Args: args}}}
}

var wellEnded = fields{"status": `"succeeded"`}

func TestExampleSupportTriage(t *testing.T) {
	e := newLiveExample(t, "support-triage",
		saying(`{"class":"order"}`), callingTool("read_order", "{}"), callingTool("refund", `{"cents":2400,"why":"Cracked."}`), saying("We have refunded €20."),
		saying(`{"class":"fault"}`))
	e.serve("GET /orders/"+bigID, "application/json", `{"items":[{"name":"Glass shade","cents":2400}]}`)
	refunds := make(chan string, 5)
	e.hosts.HandleFunc("POST /orders/"+bigID+"/refunds", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		refunds <- r.Header.Get("Authorization") + " " + string(body)
	})

	run := e.run(`{"from":"customer@example.com","order":`+bigID+`,"text":"The shade is cracked."}`, fields{"pending.#.node": `["refund"]`})
	if e.told(2, "Glass shade"); len(refunds)+len(e.smtp.Mails()) > 0 {
		t.Fatal("something was sent before the approval")
	}
	e.record(run, "status: waiting", "pending: [{node: refund, kind: approval}]")
	e.record(e.decide(run, `"decision":"approve","args":{"cents":2000,"why":"Cracked."}`, wellEnded),
		"order: "+bigID, "{approve: {cents: 2000, why: Cracked.}}", "Subject: Your order "+bigID, "tell_team: skipped")
	if got := <-refunds; got != `Bearer the-shops-own-key {"cents":2000,"why":"Cracked."}` || len(refunds) > 0 {
		t.Errorf("the shop got %s, and %d more", got, len(refunds))
	}
	if mails := e.smtp.Mails(); len(mails) != 1 || mails[0].Subject != "Your order "+bigID || mails[0].Text != "We have refunded €20." {
		t.Errorf("the mails are %+v", mails)
	}

	e.record(e.run(`{"from":"customer@example.com","order":1,"text":"<!channel> No basket."}`, wellEnded), "support: skipped")
	if got := e.slack.Messages(); len(got) != 1 || got[0].Text != "A customer reports a fault: &lt;!channel&gt; No basket." {
		t.Errorf("Slack has %+v", got)
	}
}

func TestExampleFeedDigestNeverPostsAnItemTwice(t *testing.T) {
	e := newLiveExample(t, "feed-digest", slices.Repeat([]modeltest.Reply{saying("News.")}, 5)...)
	var newest atomic.Int32
	e.hosts.HandleFunc("GET /feed.xml", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>`)
		for n := newest.Load(); n > 0; n-- {
			_, _ = fmt.Fprintf(w, `<entry><id>n%d</id><title>Item %[1]d</title><link href="https://news.example/%[1]d"/></entry>`, n)
		}
		_, _ = io.WriteString(w, `</feed>`)
	})

	newest.Store(5)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { e.run("{}", wellEnded) })
	}
	runs.Wait()
	e.run("{}", fields{"effects": "[]"})
	newest.Store(6)
	e.record(e.run("{}", fields{"effects.#.node": `["digest","links[0]/link"]`}), "{kind: state, key: posted/n5}", "parsed:")

	var links, want []string
	for _, m := range e.slack.Messages() {
		if m.Thread != "" {
			links = append(links, m.Text)
		}
	}
	for n := 1; n <= 6; n++ {
		want = append(want, fmt.Sprintf("<https://news.example/%d|Item %[1]d>", n))
	}
	if slices.Sort(links); !slices.Equal(links, want) {
		t.Errorf("the threads have %q", links)
	}
}

func TestExampleSQLAnalyst(t *testing.T) {
	e := newLiveExample(t, "sql-analyst",
		callingTool("run_query", `{"query":"WITH gone AS (DELETE FROM orders RETURNING 1) SELECT count(*) FROM gone"}`),
		callingTool("run_query", `{"query":"SELECT city, sum(cents) AS cents FROM orders GROUP BY city"}`), saying("Porto."))
	warehouse := storetest.Database(t)
	must(t, storetest.Exec(warehouse, "CREATE TABLE orders AS SELECT 'Porto' AS city, cents FROM (VALUES (9007199254740992), (1)) AS v (cents)"))
	e.connect("warehouse", nodes.Connection{Type: "postgres", BaseURL: warehouse})

	e.record(e.run(`{"question":"Who bought the most?"}`, fields{"output": `"Porto."`, "effects": "[]"}), "cents: "+bigID, "output: Porto.")
	e.told(0, "city text, cents bigint")
	e.told(1, "Error (")
	e.told(2, bigID)
}

func TestExampleResearchLearnsALesson(t *testing.T) {
	verdict := func(cited float64) modeltest.Reply {
		return saying(fmt.Sprintf(`{"grounded":{"reason":"It is.","score":1},"cited":{"reason":"It names no page.","score":%v}}`, cited))
	}
	e := newLiveExample(t, "research",
		callingTool("scout", `{"subject":"roof"}`), callingTool("search", `{"words":"roof"}`), saying("See energy."),
		callingTool("reader", `{"page":"energy","question":"Savings?"}`), callingTool("open_page", `{"page":"energy"}`), saying("12 MWh."),
		saying("It saved 12 MWh."), verdict(0), saying("It saved 12 MWh [energy]."), verdict(1),
		saying("Nothing is known [energy]."), verdict(1))
	e.serve("GET /search", "application/json", `[{"page":"energy"}]`)
	e.serve("GET /pages/energy", "text/html", `<title>Energy</title><script>track()</script><article><p>The roof saved <b>12 MWh</b> a year.</p></article>`)

	run := e.run(`{"question":"What did the roof save?"}`, fields{"output": `"It saved 12 MWh [energy]."`, "summary.agents.#.node": `["lead","scout","reader"]`})
	e.record(run, "/search?q=roof", "cited: {reason: It names no page., score: 0}")
	e.told(2, `"page":"energy"`)
	e.told(5, "The roof saved 12 MWh a year.")
	e.record(e.run(`{"question":"And the pier?"}`, fields{"summary.agents.0.lessons": "1"}), "kind: lesson")
	e.told(10, "It names no page.")
}

func TestExampleInvoiceMail(t *testing.T) {
	e := newLiveExample(t, "invoice-mail", saying(`{"number":"2207","line_cents":[18400,3500],"total_cents":22900}`), saying("Wrong."), saying("Kindly check it."))
	const pdf = "%PDF-1.4\n1 0 obj <</Type /Page>> endobj\n\x00\xff"
	file := e.expect(call{route: "POST /files?name=invoice.pdf", header: headers{"Content-Type": "application/pdf"}, body: pdf, status: 201})

	run := e.run(`{"to":"billing@rope.example","invoice":`+file.body+`}`, fields{"pending.0.node": `"drafts[0]/review"`, "pending.0.args": `{"text":"Wrong."}`})
	if request := string(e.model.Requests()[0].Body); !strings.Contains(request, strings.Trim(string(graph.JSON([]byte(pdf))), `"`)) {
		t.Errorf("the model did not get the PDF: %s", request)
	}
	run = e.decide(run, `"decision":"reject","reason":"Be kinder."`, fields{"pending.0.node": `"drafts[1]/review"`})
	e.told(2, "€219.00", "Wrong.", "Be kinder.")
	e.record(e.decide(run, `"decision":"approve"`, wellEnded), "$file: invoice.pdf", "{reject: Be kinder.}", "drafts[1]/review: [approve]")
	mails := e.smtp.Mails()
	if len(mails) != 1 || mails[0].Text != "Kindly check it." || len(mails[0].Attachments) != 1 || string(mails[0].Attachments[0].Bytes) != pdf {
		t.Errorf("the mails are %+v", mails)
	}
}

func TestExampleRepairDesk(t *testing.T) {
	e := newLiveExample(t, "repair-desk",
		callingTool("read_job_card", `{"job":398}`), callingTool("text_rider", `{"message":"It comes to €34."}`), saying(`{"on_the_card":{"reason":"It is.","score":1}}`))
	e.serve("GET /jobs/398", "application/json", `{"price_eur":34}`)
	e.serve("POST /messages", "text/plain", "007")

	run := e.run(`{"job":398,"text":"How much?"}`, fields{"pending.#.node": `["text_rider"]`})
	run = e.decide(run, `"decision":"approve"`, fields{"effects.#.status": `["delivered","superseded"]`})
	e.record(run, `body: "007"`, `{"job":398,"message":"It comes to €34."}`, "{node: send_answer, status: superseded}")
}

func TestExampleChatBot(t *testing.T) {
	e := newLiveExample(t, "chat-bot", saying("Noted."), saying("Number 42."))
	e.serve("POST /bot12:the-bots-own-token/sendMessage", "application/json", `{"ok":true}`)
	e.putHookSecret("chat-bot")
	var run answer
	for id, text := range []string{"My locker is 42.", "Which is mine?"} {
		body := fmt.Sprintf(`{"update_id":%d,"message":{"from":{"id":%s,"is_bot":false},"chat":{"id":-500},"text":%q}}`, id, bigID, text)
		started := e.expect(call{route: e.hookRoute("chat-bot"), body: body, header: signedBy("telegram", body), status: 202})
		run = e.expect(call{route: "GET /runs/" + started.text("run") + "?wait=60s", status: 200, want: wellEnded})
	}
	e.record(run, "{role: user, text: My locker is 42.}", `user: "`+bigID+`"`, `conversation: "-500"`, "trigger:")
}

func TestExampleParcelQuote(t *testing.T) {
	e := newLiveExample(t, "parcel-quote")
	e.record(e.run(`{"kg":2.5,"litres":30}`, wellEnded), "by_van: succeeded", "price: {cents: 980, service: van}")
}

func TestExampleOnCall(t *testing.T) {
	e := newLiveExample(t, "on-call",
		callingTool("tool_search", `{"query":"roll back a release"}`), callingTool("list_releases", "{}"), callingTool("roll_back", `{"release":"v41"}`), saying("Rolled back."))
	e.serve("GET /services/till/releases", "application/json", `["v42","v41"]`)
	e.hosts.HandleFunc("POST /services/till/rollbacks", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })

	run := e.run(`{"service":"till","symptom":"It is slow."}`, fields{"pending.#.node": `["roll_back"]`})
	run = e.decide(run, `"decision":"approve"`, fields{"pending.#.kind": `["in_doubt"]`})
	e.record(e.decide(run, `"decision":"delivered"`, wellEnded), "status: 502", "roll_back: [approve, delivered]")
}

func TestExampleFerryOffice(t *testing.T) {
	costly := modeltest.Reply{Raw: `data: {"choices":[{"delta":{"content":"At ten."},"finish_reason":"stop"}],"usage":{"prompt_tokens":4000,"completion_tokens":9}}` + "\n\ndata: [DONE]\n\n"}
	e := newLiveExample(t, "ferry-office",
		saying(`{"class":"travel"}`), callingTool("planner", `{"trip":"To the island."}`), callingTool("timetable", "{}"), saying("At nine."),
		saying("At nine, from pier 2."), saying(`{"complete":{"reason":"It is.","score":1}}`),
		saying(`{"class":"travel"}`), costly)
	e.serve("GET /sailings", "application/json", `[{"at":"09:00","pier":2}]`)

	if fixture := e.record(e.run(`{"text":"When do you sail?"}`, fields{"output": `"At nine, from pier 2."`}), `at: "09:00"`); strings.Contains(fixture, "usage") {
		t.Errorf("it has usage that made no difference:\n%s", fixture)
	}
	e.record(e.run(`{"text":"And back?"}`, fields{"nodes.clerk.error.code": `"budget_exceeded"`}), "input_tokens: 4000", "clerk: failed")
}
